"""What a word says about the words beside it."""

from functools import lru_cache

from sitr.saudi.lexicon import is_listed_name
from sitr.scrubbing.reading.vocabulary import context
from sitr.text.clitics import noun_stems, unprefixed, verb_stems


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


@lru_cache(maxsize=200_000)
def cues(word: str) -> int:
    found = 0
    for name, bits in _EXACT.items():
        if word in context(name):
            found |= bits
    if word.startswith(("و", "ف")) and word[1:] in context("function") and not is_listed_name(word):
        found |= Cue.FUNCTION
    forms = {word, *(rest for _, rest in unprefixed(word))}
    verbs = verb_stems(word)
    for cue, candidates, name in (
        (Cue.TITLE, forms, "titles"),
        (Cue.NAMING, forms, "naming"),
        (Cue.ROLE, noun_stems(word), "roles"),
        (Cue.VERB, verbs, "verbs"),
        (Cue.VERB | Cue.PERSONAL, verbs, "personal_verbs"),
    ):
        if not context(name).isdisjoint(candidates):
            found |= cue
    if word.removeprefix("و") == "ابي":
        # In the Gulf it is "I want" far more often than "my father".
        found &= ~Cue.ROLE
    return found
