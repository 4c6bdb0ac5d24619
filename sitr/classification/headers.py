"""What a header says of its column."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sitr.anonymization.vocabulary import Kind
from sitr.classification.spelling import mended
from sitr.saudi.text import without_article, words

_ASIDE = re.compile(r"/\*.*?\*/|\(.*?\)|\[.*?\]")
# A copy number or a language says nothing of the content: phone_2, name_ar.
_TAIL = re.compile(r"(?<=\w)(?<!last)(?<!unnamed)( (\d|ar|en|arabic|english|عربي|انجليزي))+$")


class _Rule(NamedTuple):
    kind: Kind
    pattern: re.Pattern[str]
    unless: re.Pattern[str] | None


class _Lexicon(NamedTuple):
    lists: dict[str, str]
    abbreviations: dict[str, str]
    rules: list[dict[str, str]]


def header_words(header: str) -> str:
    abbreviations = _lexicon().abbreviations
    return " ".join(abbreviations.get(word, without_article(word)) for word in words(header))


def written_out(header: str) -> str:
    return " ".join(mended(word, _lexicon().abbreviations) for word in header_words(header).split())


def header_kinds(header: str, mending: bool = True) -> list[Kind]:
    """Every kind that the header suggests, likeliest first."""
    plain = _ASIDE.sub(" ", header)
    for spoken in (header_words(plain), header_words(header)):
        if kinds := _matching(spoken):
            return kinds
    return _matching(written_out(plain)) if mending else []


def _matching(spoken: str) -> list[Kind]:
    spoken = _TAIL.sub("", spoken)
    kinds = (
        rule.kind
        for rule in _rules()
        if rule.pattern.search(spoken) and not (rule.unless and rule.unless.search(spoken))
    )
    return list(dict.fromkeys(kinds))


def mentions(header: str, pattern: str) -> bool:
    """Whether the header holds a whole-word pattern, which may use the lexicon's {lists}."""
    return bool(_compiled(pattern).search(header_words(header)))


@cache
def _lexicon() -> _Lexicon:
    text = files(__package__).joinpath("headers.toml").read_text(encoding="utf-8")
    data = tomllib.loads(text)
    abbreviations = {
        short: word for word, shorts in data["abbreviations"].items() for short in shorts.split()
    }
    return _Lexicon(data["lists"], abbreviations, data["rules"])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern.format(**_lexicon().lists)})\b")


@cache
def _rules() -> list[_Rule]:
    return [
        _Rule(
            Kind(rule["kind"]),
            _compiled("|".join(rule["patterns"])),
            _compiled(rule["unless"]) if "unless" in rule else None,
        )
        for rule in _lexicon().rules
    ]
