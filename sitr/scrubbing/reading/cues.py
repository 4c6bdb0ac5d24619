"""What a word says about the words beside it."""

import re
from functools import lru_cache

from sitr.saudi.lexicon import is_listed_name
from sitr.scrubbing.reading.vocabulary import context, unprefixed


class Cue:
    """Bits of a plain integer: `enum.Flag` is too slow to test on every word."""

    FUNCTION = 1
    TITLE = 2
    NAMING = 4
    ROLE = 8
    VERB = 16
    PREPOSITION = 32
    LINEAGE = 64
    KUNYA = 128
    SERVANT = 256
    # Any word that belongs to a name only together with the next.
    PARTICLE = 512
    # A particle that is nothing else, so that any word may follow it.
    OPENER = 1024
    # A verb whose next word is a person, if it is no common word.
    PERSONAL = 2048


_EXACT = {
    "function": Cue.FUNCTION,
    "prepositions": Cue.PREPOSITION,
    "possessions": Cue.PREPOSITION,
    "lineage": Cue.LINEAGE | Cue.PARTICLE,
    "kunya": Cue.KUNYA | Cue.PARTICLE,
    "servant": Cue.SERVANT | Cue.PARTICLE,
    "particles": Cue.PARTICLE,
    "openers": Cue.OPENER | Cue.PARTICLE,
}
_NOUN_ENDING = re.compile(r"(?:ت?(?:ه|ها|ي|ك|هم)|ين|ون|ات)$")
_PRONOUN = re.compile(r"(?:ه|ها|ي|ك|هم|نا|كم)$")
_VERB_ENDING = re.compile(r"(?:ت|وا|و?ن|[تو]?(?:نا|ني|ها|هم)|[تو]ه)$")


@lru_cache(maxsize=200_000)
def cues(word: str) -> int:
    found = 0
    for name, bits in _EXACT.items():
        if word in context(name):
            found |= bits
    if word.startswith(("و", "ف")) and word[1:] in context("function") and not is_listed_name(word):
        found |= Cue.FUNCTION
    forms = {word, *(rest for _, rest in unprefixed(word))}
    nouns = {form.removeprefix("ال") for form in forms}
    nouns |= {_NOUN_ENDING.sub(ending, noun) for noun in nouns for ending in ("", "ه")}
    # The ت of بنتها and أختها is their own.
    nouns |= {_PRONOUN.sub("", form) for form in forms}
    verbs = {word, word.removeprefix("و"), word.removeprefix("ف")}
    verbs |= {
        start + verb[1:] for verb in verbs if verb.startswith(("ي", "ت")) for start in ("", "ا")
    }
    verbs |= {_VERB_ENDING.sub("", verb) for verb in verbs}
    for cue, candidates, name in (
        (Cue.TITLE, forms, "titles"),
        (Cue.NAMING, forms, "naming"),
        (Cue.ROLE, nouns, "roles"),
        (Cue.VERB, verbs, "verbs"),
        (Cue.VERB | Cue.PERSONAL, verbs, "personal_verbs"),
    ):
        if not context(name).isdisjoint(candidates):
            found |= cue
    if word.removeprefix("و") == "ابي":
        # In the Gulf it is "I want" far more often than "my father".
        found &= ~Cue.ROLE
    return found
