"""What a header says of its column."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sitr.classification.column.spelling import mended, with_ends_parted
from sitr.text.words import without_article, words
from sitr.vocabulary.kinds import KINDS, Kind

_ASIDE = re.compile(r"/\*.*?\*/|\(.*?\)|\[.*?\]|<.*?>")
# A copy number or a language says nothing of the content: phone_2, name_ar.
_TAIL = re.compile(r"(?<=\w)(?<!last)(?<!unnamed)( (\d|ar|en|arabic|english|عربي|انجليزي))+$")
# "Your age" and "his age" are one word in Arabic. عمله and سنه are other words.
_OWNED = re.compile(r"(?P<word>\w{2,})(?:ك|كم)|(?P<third>عمر|جنس|اسم|جوال|\w{3,}ت)(?:ه|ها)")


class Hint(NamedTuple):
    kind: Kind
    # Whether the header names it, as "home email" does, or only mentions it, as "email opens".
    is_named: bool


class _HeaderRule(NamedTuple):
    kind: Kind
    pattern: re.Pattern[str]
    unless: re.Pattern[str]


class _Lexicon(NamedTuple):
    lists: dict[str, str]
    abbreviations: dict[str, str]


@cache
def header_words(header: str) -> str:
    abbreviations = _lexicon().abbreviations
    return " ".join(abbreviations.get(word) or _bare(word) for word in words(header))


def written_out(header: str) -> str:
    return " ".join(mended(word, _lexicon().abbreviations) for word in header_words(header).split())


def hints(header: str) -> list[Hint]:
    """Every kind that the header suggests, in the order of the rules."""
    plain = _ASIDE.sub(" ", header)
    for spoken in (header_words(plain), header_words(header)):
        if found := _matching(spoken):
            return found
    if found := _matching(written_out(plain)):
        return found
    # The last letters of a word that no one knows are slight evidence.
    parted = header_words(" ".join(map(with_ends_parted, header_words(plain).split())))
    return [Hint(hint.kind, is_named=False) for hint in _matching(parted)]


def header_kinds(header: str) -> list[Kind]:
    return [hint.kind for hint in hints(header)]


def mentions(header: str, pattern: str) -> bool:
    """Whether the header holds a whole-word pattern, which may use the lexicon's {lists}."""
    return bool(_compiled(pattern).search(header_words(header)))


def _bare(word: str) -> str:
    if owned := _OWNED.fullmatch(word):
        stem = re.sub("ت$", "ه", owned["word"] or owned["third"])
        if _compiled("{owned}").fullmatch(stem):
            return stem
    return without_article(word)


def _matching(spoken: str) -> list[Hint]:
    spoken = _compiled("^({asking}) ").sub("", _TAIL.sub("", spoken)) or spoken
    found: dict[Kind, bool] = {}
    for rule in _rules():
        if rule.pattern.search(spoken) and not rule.unless.search(spoken):
            named = any(_is_head(match) for match in rule.pattern.finditer(spoken))
            found[rule.kind] = found.get(rule.kind, False) or named
    return [Hint(*hint) for hint in found.items()]


def _is_head(match: re.Match[str]) -> bool:
    """The main noun is the last before any preposition in English, and the first in Arabic."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if _compiled("^({question})").search(before):
        return False
    if not match[0].isascii():
        return not _compiled(r"{qualifier}|[a-z0-9]+").sub("", before).strip()
    rest = _compiled("({preposition}).*").sub("", after)
    rest = _compiled(r"{qualifier}|\d+|[^\Wa-z]+").sub("", rest)
    return not rest.strip() and not _compiled("{preposition}").search(before)


@cache
def _lexicon() -> _Lexicon:
    text = files(__package__).joinpath("headers.toml").read_text(encoding="utf-8")
    data = tomllib.loads(text)
    abbreviations = {
        short: word for word, shorts in data["abbreviations"].items() for short in shorts.split()
    }
    return _Lexicon(data["lists"], abbreviations)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern.format(**_lexicon().lists)})\b")


@cache
def _rules() -> list[_HeaderRule]:
    ranked = ((rule, kind) for kind, facts in KINDS.items() for rule in facts.headers)
    return [
        _HeaderRule(kind, _compiled("|".join(rule.patterns)), _compiled(rule.unless or "(?!)"))
        for rule, kind in sorted(ranked, key=lambda pair: pair[0].rank)
    ]
