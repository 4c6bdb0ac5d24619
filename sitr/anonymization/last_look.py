"""A last look for identifiers in the columns that are released as text.

It shares no code with the scrubber, and trusts no one's idea of what a column holds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from sitr.anonymization.keys import TOKEN_PATTERN
from sitr.anonymization.measures import Rows
from sitr.anonymization.notes import hidden_columns
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import CODE_KINDS, Kind, Technique
from sitr.errors import ThresholdError
from sitr.saudi.identifiers import canonical
from sitr.saudi.places import find_place
from sitr.saudi.spotting import WORTH_A_LOOK, Sighting, email_or_iban, long_numbers
from sitr.saudi.text import plain, words
from sitr.tables.cells import per_value

# These can pass a cell through unchanged.
_LOOKED_AT = (
    Technique.KEEP,
    Technique.SCRUB,
    Technique.GENERALIZE,
    Technique.ROUND,
    Technique.COARSEN,
)
_NEARLY_AS_LONG = r"^\s*-?\d{8,9}(\.\d*)?\s*$"
_FEW_NUMBERS = 10
# One number in ten has a good check digit.
_ABOVE_CHANCE = 0.4
_SHORTEST_CODE = 6
_SHORTEST_TELLING_NUMBER = 8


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
        cells = table.get_column(name).alias("cell")
        if technique not in (Technique.KEEP, Technique.SCRUB):
            # Only what came through as it was: a band or a rounded sum is nobody's number.
            unchanged = cells.is_in(original[1].get_column(name).str.strip_chars().implode())
            cells = cells.zip_with(unchanged, pl.repeat("", len(cells), eager=True))
        what = valid_identifier(cells) or (own is not None and _own_found(who, cells, own))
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


def valid_identifier(cells: pl.Series) -> str | None:
    """What sort of valid identifier the cells hold, beyond what chance would give."""
    distinct = cells.unique()
    # Among enough pseudonyms, some spell a valid number by chance.
    distinct = distinct.filter(~distinct.str.contains(TOKEN_PATTERN))
    # Numbers of one length and first digit are a family, judged by the share that is valid.
    families: defaultdict[tuple[int, str], dict[str, Sighting]] = defaultdict(dict)
    for cell in map(plain, distinct.filter(distinct.str.contains(WORTH_A_LOOK)).sort()):
        if what := email_or_iban(cell):
            return what
        for number in long_numbers(cell):
            if number.valid and number.announced:
                return number.shape
            families[len(number.digits), number.digits[0]][number.digits] = number
    large_amounts = distinct.str.replace_all(",", "").str.contains(_NEARLY_AS_LONG).any()
    numeric = not distinct.str.contains(r"\p{L}{2}").any()
    for family in families.values():
        valid = [number for number in family.values() if number.valid]
        # Among amounts of much the same size, one or two good check digits are chance.
        amounts = numeric and (large_amounts or len(valid) < len(family))
        if not valid or (amounts and len(valid) < 3 and valid[0].digits[0] != "0"):
            continue
        if len(family) < _FEW_NUMBERS or len(valid) >= _ABOVE_CHANCE * len(family):
            return valid[0].shape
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
    return text if "@" in cell or (digits >= 3 and characters >= _SHORTEST_CODE) else ""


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
    suspects = distinct.filter(distinct.str.contains(r"\p{L}.{4}|\d([ ,-]?\d){5}"))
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
    # An amount can equal a short key by chance, but not for person after person.
    short = pl.col("value").str.contains(rf"^ \d{{1,{_SHORTEST_TELLING_NUMBER - 1}}} $")
    if matches["who"].n_unique() < max(3, who.n_unique() // 10):
        matches = matches.filter(~short | pl.col("cell").str.contains(r"\p{L}"))
    return None if matches.is_empty() else f"a person's own {min(matches['source'])}"
