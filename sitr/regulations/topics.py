"""Finding what a question is about from its words."""

import re
from dataclasses import dataclass
from functools import cache

from sitr.language import Text
from sitr.regulations.citations import RELATIONS, Citation
from sitr.regulations.package_data import read_table
from sitr.regulations.provisions import provision
from sitr.saudi.text import without_article, words

_BRITISH_ENDING = re.compile(r"(?<=[lmnr])is(?=(?:e[sd]?|ing|ations?)$)")
_ENDINGS = ("s", "es", "d", "ed", "ing", "ها", "هم", "ه")
_PARTICLES = ("و", "ب", "ل", "ف")


@dataclass(frozen=True)
class Topic:
    summary: Text
    citations: tuple[Citation, ...]
    technique: str | None
    kind: str | None
    overview: bool


@dataclass(frozen=True)
class Reading:
    """What the words of a question point to."""

    topics: tuple[Topic, ...]  # in the order asked
    names_other_law: bool
    has_legal_word: bool
    has_unknown_words: bool


# A topic, or the name of the list in vocabulary.toml that a phrase came from.
_Meaning = Topic | str


def read_question(question: str) -> Reading:
    unread = {position: _forms(word) for position, word in enumerate(words(question))}
    found: dict[int, _Meaning] = {}
    for phrase, meaning in _phrases_longest_first():
        for start in list(unread):
            if all(word in unread.get(at, ()) for at, word in enumerate(phrase, start)):
                found[start] = meaning
                for at in range(start, start + len(phrase)):
                    del unread[at]
    meanings = dict.fromkeys(found[start] for start in sorted(found))
    return Reading(
        topics=tuple(meaning for meaning in meanings if isinstance(meaning, Topic)),
        names_other_law="other_laws" in meanings,
        has_legal_word="legal_words" in meanings,
        has_unknown_words=bool(unread),
    )


def _base(word: str) -> str:
    return without_article(_BRITISH_ENDING.sub("iz", word))


def _forms(word: str) -> set[str]:
    """The listed words that this one could be an inflection of."""
    bases = {_base(word)} | {word[1:] for p in _PARTICLES if word.startswith(p) and len(word) > 3}
    stems = {base.removesuffix(ending) for base in bases for ending in _ENDINGS}
    stems |= {base[:-3] + "e" for base in bases if base.endswith("ing")}
    # ة is written ت before a pronoun: مشاركتها.
    stems |= {base[:-3] + "ه" for base in bases if base.endswith(("تها", "تهم"))}
    # Shorter stems collide: "ping" is not "p", nor "ks" the threshold k.
    return bases | {stem for stem in stems if len(stem) > 2}


@cache
def _phrases_longest_first() -> list[tuple[tuple[str, ...], _Meaning]]:
    phrases: list[tuple[str, _Meaning]] = []
    for entry in read_table("topics").values():
        topic = Topic(
            summary=Text(**entry["summary"]),
            citations=tuple(
                Citation(provision(id), relation, provision(id).paraphrase)
                for relation in RELATIONS
                for id in entry.get(relation, ())
            ),
            technique=entry.get("technique"),
            kind=entry.get("kind"),
            overview=entry.get("overview", False),
        )
        phrases += [(phrase, topic) for phrase in entry["words"]]
    vocabulary = read_table("vocabulary")
    for name in ("other_laws", "false_friends", "legal_words", "filler"):
        phrases += [(phrase, name) for phrase in vocabulary[name]]
    split = [(tuple(map(_base, words(phrase))), meaning) for phrase, meaning in phrases]
    return sorted(split, key=lambda pair: -len(pair[0]))
