"""A field's name as evidence of what its value is: "mobile": 5012, surname=Stone."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.numbers import kind_of_number
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context, field_words
from sitr.text.words import without_article, words

QUANTITY = "QUANTITY"
# The field may name a person, or a thing.
_PERSON_OR_THING = "NAME?"
_FEWEST_DIGITS = {"PHONE": 3, "ID": 3, "IBAN": 3, "CARD": 4, "CODE": 3, "DATE": 6, "COORDINATES": 3}
_FEWEST_DIGITS |= {"PLATE": 1, "IP": 4}
_PERSONAL = ("NAME", "PHONE", "EMAIL", "ID", "IBAN", "CARD")
_DEGREES = re.compile(r"-?[1-9]\d{1,2}\.\d{3,}")
_LONGEST_NAME = 10
_NAME = r"[^\W\d][\w.-]{0,39}"
_FIELDS = [
    re.compile(pattern)
    for pattern in (
        rf"""(?<![\w.-])(?P<key>{_NAME})["']? ?(?::|=>?) ?(["'])(?P<it>[^"\n]{{1,200}}?)\2(?!\w)""",
        rf"""["'](?P<key>{_NAME})["'] ?: ?(?P<it>-?\d[\d.]*)""",
        rf"""(?<![\w.-])(?P<key>{_NAME})=(?P<it>[^\s&;,"'<>=|)\]}}]{{1,200}})""",
        rf"<(?P<key>{_NAME})>(?P<it>[^<>\n]{{1,200}})</",
    )
]
_MAY_HAVE_FIELDS = re.compile(r"""=|</|: ?["']|["'] ?:""")


def find_fields(note: Note) -> Iterator[Span]:
    """In a log line, a query, XML, or JSON that is cut short or stands in a sentence."""
    for pattern in _FIELDS if _MAY_HAVE_FIELDS.search(note.text) else ():
        for field in pattern.finditer(note.text):
            start, end = field.span("it")
            key, value = note.written(*field.span("key")), note.written(start, end)
            is_left = any(map(str.isalnum, note.remaining[start:end]))
            if is_left and (kind := _kind_of_value((key,), value)):
                yield Span(start, end, kind)


def kinds_of_values(keys: Sequence[tuple[str, ...]], values: Sequence[str]) -> list[str | None]:
    """For the values of one document, each of which may say what the others are."""
    kinds = list(map(_kind_of_value, keys, values))
    people = {path[:-1] for path, kind in zip(keys, kinds, strict=True) if kind in _PERSONAL}
    for place, (path, value) in enumerate(zip(keys, values, strict=True)):
        # Beside a phone number, Sunny Day is a person.
        if path[:-1] in people and not value.islower():
            kinds[place] = _kind_of_value(path, value, of_person=True)
    for _, group in groupby(range(len(keys)), keys.__getitem__):
        pair = list(group)
        if len(pair) == 2 and all(_DEGREES.fullmatch(values[place]) for place in pair):
            kinds[pair[0]] = kinds[pair[1]] = "COORDINATES"
    return kinds


def _kind_of_value(keys: tuple[str, ...], value: str, of_person: bool = False) -> str | None:
    """The placeholder for the whole of a value, if its keys say that it identifies."""
    kind = kind_of_field(keys[-3:])
    if kind in (None, QUANTITY) or ("@" in value and kind not in ("EMAIL", "SECRET")):
        return None
    said = words(value)
    if all(word in context("no_value") or word in ("n", "a", "غير", "لا") for word in said):
        return None
    digits = "".join(filter(str.isdigit, said))
    if kind in ("NAME", _PERSON_OR_THING):
        letters = [word for word in said if word.isalpha()]
        if not 0 < len(letters) <= _LONGEST_NAME or (digits and kind != "NAME"):
            return None
        is_odd = any(grade(word) is not Grade.WORD for word in letters)
        return "NAME" if kind == "NAME" or of_person or is_odd else None
    if kind == "SECRET":
        return "CODE"
    if kind == "EMAIL":
        return kind if "@" in value else None
    if kind == "ADDRESS":
        return kind if digits or len(said) > 1 or grade(said[0]) is not Grade.WORD else None
    if kind in _FEWEST_DIGITS and (len(digits) < _FEWEST_DIGITS[kind] or len(said) > 12):
        return None
    if kind == "DATE" and re.fullmatch(r"[\d:]{8}|\d{1,7}(?:\.\d+)?|\d\d:[\d:.]+", value):
        return kind if value.isdigit() and len(value) == len("20240426") else None
    return kind_of_number(digits) if kind == "CODE" and said == [digits] else kind


@lru_cache(maxsize=10_000)
def kind_of_field(keys: tuple[str, ...]) -> str | None:
    """The last word of a name decides (phone_type is a type), and in Arabic the first."""
    said = [word for key in keys for word in _head_last(key)]
    own = _head_last(keys[-1]) if keys else []
    while len(said) > 1 and said[-1] in field_words("transparent"):
        said.pop()
    if not own or not said:
        return None
    *owners, head = said
    owner = owners[-1] if owners else ""
    if head in field_words("numbers"):
        kind = _kinds().get(owner + head) or _kinds().get(owner)
        if kind in _FEWEST_DIGITS and kind != "DATE":
            return kind
        return (
            "SECRET" if _is_person(owner) and head != "code" else None if head == "code" else "CODE"
        )
    if kind := _kinds().get(owner + head) or _kinds().get(head):
        return kind
    if head in field_words("names"):
        if owner in field_words("things"):
            return None
        if (kind := _kinds().get(owner)) in ("PLACE", "ORGANIZATION", "ADDRESS"):
            return kind
        return (
            "NAME" if _is_person(owner) or owner in field_words("name_parts") else _PERSON_OR_THING
        )
    if head in field_words("name_parts") and owner in field_words("names"):
        return "NAME"
    return _PERSON_OR_THING if _is_person(head) or head in field_words("people") else None


def _head_last(key: str) -> list[str]:
    said = [without_article(word) for word in words(key) if word.isalpha()]
    said = [half for word in said for half in _halves(word)]
    return said if key.isascii() else said[::-1]


def _halves(word: str) -> tuple[str, ...]:
    """customername, phoneno and the plural phones."""
    known = _kinds().keys() | field_words("names") | field_words("numbers") | field_words("things")
    if word in known:
        return (word,)
    if word.removesuffix("s") in known or word.removesuffix("es") in known:
        return (word[:-1] if word[:-1] in known else word[:-2],)
    for cut in range(3, len(word) - 1):
        first, last = word[:cut], word[cut:]
        if last in known and (first in known | field_words("name_parts") or _is_person(first)):
            return first, last
    return (word,)


def _is_person(word: str) -> bool:
    is_role = any(cues(form) & (Cue.ROLE | Cue.TITLE) for form in (word, word.removesuffix("s")))
    return is_role or word == "person"


@cache
def _kinds() -> dict[str, str]:
    kinds = (*_FEWEST_DIGITS, "NAME", "EMAIL", "ADDRESS", "PLACE", "ORGANIZATION", "SECRET")
    return {word: kind for kind in (*kinds, QUANTITY) for word in field_words(kind)}
