"""Telling from its words alone that a question is about rules which are not stored."""

import re

from sitr.regulations.search.inflection import split
from sitr.regulations.search.terms import names_foreign_country, terms
from sitr.regulations.topics import read_question
from sitr.saudi.text import without_article

# A foreign country is written FOREIGN, and Arabic words lose their article, before these run.
_LAW = (
    r"(?:laws?|act|decree|regulations?|legislation|rules|pdpl"
    r"|[بل]?(?:قانون|قوانين|نظام|انظمه|لايحه))"
)
_OF_DATA = r"(?: (?:s|new|federal|personal|data|protection|privacy|حمايه|بيانات|شخصيه|خصوصيه))*"
_FOREIGN_LAW = re.compile(
    rf"FOREIGN{_OF_DATA} {_LAW}\b|(?<!saudi )\b{_LAW}{_OF_DATA}(?: (?:of|in|في))?(?: the)? FOREIGN"
)
_IN_FOREIGN_COUNTRY = re.compile(r"\b(?:in|في)(?: the)? FOREIGN")
_SAUDI = re.compile(r"\b(?:saudi|ksa|kingdom|pdpl|sama|sdaia|سعودي|مملكه|ساما|سدايا|نظام)")
_REGIONS = frozenset({"europe", "european", "eu", "dubai", "اوروبا", "دبي"})
# With one of these, a foreign country is where the data goes and not whose law is asked about.
_DATA_MOVES = frozenset(
    "send share store vendor outsource cloud headquarters scope adequate clauses backup access "
    "thirdparty employee records".split()
)


def names_other_rules(question: str) -> bool:
    lists = read_question(question).lists
    if lists & {"other_laws", "unstored_subjects"}:
        return True
    if "other_subjects" in lists and "privacy_words" not in lists:
        return True
    text = " ".join(map(_marked, split(question))).replace("the us ", "the FOREIGN ")
    if _FOREIGN_LAW.search(text):
        return True
    stays_there = _DATA_MOVES.isdisjoint(terms(question).groups) and not _SAUDI.search(text)
    return stays_there and _IN_FOREIGN_COUNTRY.search(text) is not None


def _marked(word: str) -> str:
    bare = without_article(word)
    return "FOREIGN" if bare in _REGIONS or names_foreign_country(word) else bare
