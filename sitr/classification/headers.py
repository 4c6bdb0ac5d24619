"""What a header says of its column."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sitr.anonymization.vocabulary import Kind
from sitr.saudi.text import without_article, words

_ASIDE = re.compile(r"/\*.*?\*/|\(.*?\)|\[.*?\]")
# A copy number or a language says nothing of the content: phone_2, name_ar.
_TAIL = re.compile(r"(?<=\w)(?<!last)(?<!unnamed)( (\d|ar|en|arabic|english|عربي|انجليزي))+$")


class _Rule(NamedTuple):
    kind: Kind
    pattern: re.Pattern[str]
    unless: re.Pattern[str] | None


def header_words(header: str) -> str:
    return " ".join(map(without_article, words(header)))


def header_kinds(header: str) -> list[Kind]:
    """Every kind that the header suggests, likeliest first."""
    for text in (_ASIDE.sub(" ", header), header):
        spoken = _TAIL.sub("", header_words(text))
        kinds = [
            rule.kind
            for rule in _rules()
            if rule.pattern.search(spoken) and not (rule.unless and rule.unless.search(spoken))
        ]
        if kinds:
            return list(dict.fromkeys(kinds))
    return []


def mentions(header: str, pattern: str) -> bool:
    """Whether the header holds a whole-word pattern, which may use the lexicon's {lists}."""
    return bool(_compiled(pattern).search(header_words(header)))


@cache
def _lexicon() -> tuple[dict[str, str], list[dict[str, str]]]:
    data = tomllib.loads(files(__package__).joinpath("headers.toml").read_text(encoding="utf-8"))
    return data["lists"], data["rules"]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern.format(**_lexicon()[0])})\b")


@cache
def _rules() -> list[_Rule]:
    return [
        _Rule(
            Kind(rule["kind"]),
            _compiled("|".join(rule["patterns"])),
            _compiled(rule["unless"]) if "unless" in rule else None,
        )
        for rule in _lexicon()[1]
    ]
