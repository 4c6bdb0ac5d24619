"""A last look for identifiers in the columns that are released as text.

It shares no code with the scrubber, and trusts no one's idea of what a column holds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from sitr.anonymization.measures import Rows
from sitr.anonymization.notes import hidden_columns
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import CODE_KINDS, Kind, Technique
from sitr.errors import ThresholdError
from sitr.saudi.checksums import passes_iban_check, passes_luhn
from sitr.saudi.identifiers import EMAIL, canonical
from sitr.saudi.places import find_place
from sitr.saudi.text import plain, words
from sitr.tables.cells import as_number, per_value

_LOOKED_AT = (Technique.KEEP, Technique.SCRUB)
_WORTH_A_LOOK = r"@|\d([ -]?\d){8}"
_EMAIL = re.compile(EMAIL)
_IBAN = re.compile(r"SA\d\d(?: ?[A-Z0-9]{4}){5}|\b[A-Z]{2}\d\d[A-Z0-9]{11,30}\b", re.IGNORECASE)
_LONG_NUMBER = re.compile(
    r"(?<![\d.])(?<![\da-f][a-f])"
    r"(?:\d{10,19}|(?:\d{4}[ -]){3}\d{4}|(?:966[ -]?|0)5\d(?:[ -]?\d){7})"
    r"(?!\d|\.\d*[1-9]|[a-f]+\d)"
)
_PHONE = re.compile(r"(?:(?:00)?9660?|0)5[013-9]\d{7}|(?:(?:00)?966|0)1[1-467]\d{7}")
_NEARLY_AS_LONG = r"^\s*-?\d{8,9}(\.\d*)?\s*$"
_SHORTEST_CODE = 6
_SHORTEST_NUMBER = 8


class IdentifierFoundError(ThresholdError):
    """A released column would have held an identifier."""


def last_look(released: Rows, plan: Plan, original: Rows) -> None:
    who, table = released
    looked_at = {
        name: column.technique
        for name, column in plan.columns.items()
        if column.technique in _LOOKED_AT and not column.confirmed
    }
    own = _own_values(original, plan) if looked_at else None
    findings = []
    for name, technique in looked_at.items():
        cells = table.get_column(name)
        what = _validated(cells) or (own is not None and _own_found(who, cells, own))
        if what:
            cure = f"remove {name}" if technique is Technique.SCRUB else f"scrub {name}"
            findings.append(
                f"{name} holds {what}. Say “{cure}”, or “confirm {name}” to release it as it is."
            )
    if findings:
        raise IdentifierFoundError(
            f"The last look stopped the release. {' '.join(findings)} In a plan file, the role "
            'free_text scrubs a column, direct_identifier removes it, and "confirmed": true lets '
            "it pass."
        )


def _validated(cells: pl.Series) -> str | None:
    distinct = cells.unique()
    # Numbers of one length and first digit are a family, judged by the share that is valid.
    families: defaultdict[tuple[int, str], dict[str, str | None]] = defaultdict(dict)
    in_words = set()
    for cell in map(plain, distinct.filter(distinct.str.contains(_WORTH_A_LOOK)).sort()):
        if "@" in cell and _EMAIL.search(cell):
            return "an email address"
        if any(passes_iban_check(iban.replace(" ", "").upper()) for iban in _IBAN.findall(cell)):
            return "an IBAN"
        for written in _LONG_NUMBER.findall(cell):
            number = re.sub(r"\D", "", written)
            families[len(number), number[0]][number] = _valid_as(number)
            if as_number(cell) is None:
                in_words.add(number)
    # Among amounts of much the same size, a lone good check digit is chance.
    large = distinct.str.replace_all(",", "").str.contains(_NEARLY_AS_LONG).any()
    for family in families.values():
        valid = {number: what for number, what in family.items() if what}
        bare = not in_words & valid.keys() and "a phone number" not in valid.values()
        enough = 3 if bare and (large or len(valid) < len(family)) else 1
        if len(valid) >= max(enough, len(family) / 2):
            return next(iter(valid.values()))
    return None


def _valid_as(number: str) -> str | None:
    if _PHONE.fullmatch(number):
        return "a phone number"
    if re.fullmatch(r"[12]\d{9}", number) and passes_luhn(number):
        return "a national ID or iqama number"
    if re.fullmatch(r"[2-69]\d{14,15}", number) and passes_luhn(number):
        return "a card number"
    return None


def _spaced(text: str) -> str:
    """Folded words between single spaces, with the groups of a number joined."""
    return re.sub(r"(?<=\d) (?=\d)", "", f" {' '.join(words(canonical(text)))} ")


def _own_values(original: Rows, plan: Plan) -> pl.DataFrame | None:
    """Each person's withheld values that could be nobody else's, and the column of each."""
    who, table = original
    frames = [
        pl.DataFrame({"who": who, "value": values}).with_columns(source=pl.lit(name))
        for name, values in _distinctive(table, plan)
    ]
    if not frames:
        return None
    own = pl.concat(frames).filter(pl.col("value") != "").unique()
    # What many people share is a placeholder, such as "not available".
    return own.filter(pl.col("who").n_unique().over("value") <= max(3, who.n_unique() // 20))


def _distinctive(table: pl.DataFrame, plan: Plan) -> Iterator[tuple[str, pl.Series]]:
    for name in hidden_columns(plan, CODE_KINDS):
        is_phone = plan.columns[name].kind is Kind.PHONE
        yield name, per_value(table.get_column(name), _phone if is_phone else _code)
    names = hidden_columns(plan, (Kind.NAME,))
    for name in names:
        yield name, per_value(table.get_column(name), _full_name)
    for first, last in pairwise(names):
        both = table.get_column(first) + " " + table.get_column(last)
        yield f"{first} and {last}", per_value(both, _full_name)


def _code(cell: str) -> str:
    text = _spaced(cell)
    digits, characters = sum(map(str.isdigit, text)), len(text.replace(" ", ""))
    if "@" in cell or digits >= _SHORTEST_NUMBER:
        return text
    return text if 3 <= digits < characters and characters >= _SHORTEST_CODE else ""


def _phone(cell: str) -> str:
    """The last nine digits, whatever prefix goes before them."""
    digits = re.sub(r"\D", "", canonical(cell))
    return f"{digits[-9:]} " if len(digits) >= 9 else ""


def _full_name(cell: str) -> str:
    """One word proves nothing, and neither does a town that is also a surname."""
    text = _spaced(cell)
    if sum(len(word) > 2 for word in text.split()) < 2 or find_place(cell):
        return ""
    # Arabic attaches "to" and "and" to the front of a name.
    return text if text.isascii() else text.lstrip()


def _own_found(who: pl.Series, cells: pl.Series, own: pl.DataFrame) -> str | None:
    distinct = cells.unique()
    suspects = distinct.filter(distinct.str.contains(r"\p{L}.{4}|\d([ ,-]?\d){7}"))
    if suspects.is_empty():
        return None
    spaced = per_value(suspects, _spaced)
    found = pl.DataFrame(
        {
            "cell": suspects,
            "value": spaced.str.extract_many(own["value"].unique().implode(), overlapping=True),
        }
    ).explode("value")
    held = pl.DataFrame({"who": who, "cell": cells}).unique()
    matches = held.join(found, on="cell").join(own, on=["who", "value"])
    return None if matches.is_empty() else f"a person's own {min(matches['source'])}"
