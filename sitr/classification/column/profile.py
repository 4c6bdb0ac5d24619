"""What a column's values look like. Nothing here is stored or shown."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property

import polars as pl

from sitr.saudi.checksums import passes_luhn
from sitr.saudi.dates import DateOrder, WrittenDate, orders_that_fit, read_date, style_of
from sitr.saudi.identifiers import CHECKS, compact
from sitr.saudi.names import looks_like_name
from sitr.saudi.spotting import WORTH_A_LOOK, email_or_iban, long_numbers
from sitr.tables.blanks import BLANKS
from sitr.techniques.hierarchies import STAR
from sitr.techniques.moving_dates import at_midnight
from sitr.text.numbers import as_number
from sitr.text.words import fold, plain
from sitr.vocabulary.kinds import KINDS, Kind, Shape

_SAMPLED_VALUES = 300
_MOST_LABELS = 30
_SAMPLED_CHARACTERS = 300
_FLAG_WORDS = frozenset("0 1 0.0 1.0 y n yes no true false t f unknown نعم لا".split())
_WRITTEN_DATE = (
    r"\b(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?[- ][A-Za-z]{3}[- ](19|20)\d\d)(\D|$)"
)
_SAUDI_ID = re.compile(r"[12]\d{9}")


class Profile:
    def __init__(self, cells: pl.Series) -> None:
        self.header = cells.name
        stripped = cells.alias("value").str.strip_chars()
        self._filled = stripped.filter(~stripped.str.to_lowercase().is_in([*BLANKS, STAR]))
        self._distinct = self._filled.unique().sort()
        self.filled = len(self._filled)
        self.distinct = len(self._distinct)

    @cached_property
    def sample(self) -> dict[str, int]:
        """Values from all over the column, with how often each was met."""
        rows = self._filled
        if self.distinct > _SAMPLED_VALUES:
            rows = rows.sample(_SAMPLED_VALUES, seed=0)
        return dict(rows.str.head(_SAMPLED_CHARACTERS).value_counts().sort("value").iter_rows())

    def share(self, test: Callable[[str], object]) -> float:
        """Of the filled cells."""
        met = sum(rows for value, rows in self.sample.items() if test(value))
        return met / max(sum(self.sample.values()), 1)

    def share_like(self, pattern: str) -> float:
        regex = re.compile(pattern, re.IGNORECASE)
        return self.share(lambda value: regex.fullmatch(plain(value)))

    @cached_property
    def patterns(self) -> Counter[tuple[Kind, Shape]]:
        """How many sampled cells fit each identifier's shape, counting each cell once."""
        found: Counter[tuple[Kind, Shape]] = Counter()
        for value, rows in self.sample.items():
            if shape := _shape_of(value):
                found[shape] += rows
        return found

    @property
    def pattern_share(self) -> float:
        return self.patterns.total() / max(sum(self.sample.values()), 1)

    @cached_property
    def ten_digit_numbers(self) -> list[str]:
        return [number for value in self.sample if _SAUDI_ID.fullmatch(number := compact(value))]

    @property
    def has_valid_ids(self) -> bool:
        """One number in ten passes by chance, so only a column's pass rate means anything."""
        numbers = self.ten_digit_numbers
        return len(numbers) >= 3 and sum(map(passes_luhn, numbers)) >= 0.8 * len(numbers)

    @cached_property
    def numbers(self) -> list[float]:
        return [number for value in self.sample if (number := as_number(value)) is not None]

    @cached_property
    def is_numeric(self) -> bool:
        return self.share(lambda value: as_number(value) is not None) >= 0.9

    @property
    def is_flag(self) -> bool:
        return 0 < self.distinct <= 6 and all(fold(value) in _FLAG_WORDS for value in self.sample)

    @property
    def is_short_list(self) -> bool:
        """A few labels, none of them a name: "cellular" and "telephone" under "contact"."""
        return self.distinct <= 5 and self.variety < 0.2 and not self.share(looks_like_name)

    @property
    def variety(self) -> float:
        return self.distinct / max(self.filled, 1)

    @property
    def is_ascending(self) -> bool:
        numbers = self._filled.cast(pl.Float64, strict=False)
        return not numbers.has_nulls() and numbers.is_sorted()

    @cached_property
    def date_orders(self) -> list[DateOrder]:
        """Judged on the whole column, since one 13 in a million rows settles the order."""
        orders = orders_that_fit(self.sample)
        if orders[0] not in ("dmy", "mdy"):
            return orders
        return orders_that_fit(at_midnight(self._distinct, "dmy").values)

    @cached_property
    def dates(self) -> dict[str, WrittenDate]:
        """The sampled values that can be read as dates, whole or in part."""
        style = style_of(self.sample, orders_that_fit(self.sample)[0])
        return {value: date for value in self.sample if (date := read_date(value, style))}

    @cached_property
    def date_share(self) -> float:
        """Years and months count beside whole dates. Alone, a year is a number."""
        precisions = {date.precision for date in self.dates.values()}
        share = self.share(self.dates.__contains__)
        return share if "day" in precisions or ("month" in precisions and share >= 0.95) else 0

    def stray_identifiers(self, measured: bool) -> int:
        """How many distinct values, anywhere in the column, hold an identifier.

        A failed check digit clears nothing, unless the column is known to hold measurements.
        """
        return len(self._with_identifiers(measured))

    def stray_dates(self) -> int:
        return len(self._with_dates())

    def stray_names(self) -> list[str]:
        """Full names on a row or two, among a few labels or among numbers: cells that slipped."""
        worded = self._distinct.filter(self._distinct.str.contains(r"\p{L}{2}"))
        if len(worded) > _MOST_LABELS:
            return []
        names = [cell for cell in worded if " " in cell and looks_like_name(cell)]
        rows = int(self._filled.is_in(names).sum()) if names else 0
        return names if rows <= min(2 * len(names), self.filled / 4) else []

    def strays(self) -> list[str]:
        return self._with_identifiers(measured=False) + self._with_dates() + self.stray_names()

    def _with_identifiers(self, measured: bool) -> list[str]:
        def holds_one(text: str) -> bool:
            shaped = (n.shape and (not measured or text[0] in "+0") for n in long_numbers(text))
            return bool(email_or_iban(text)) or any(shaped)

        suspects = self._distinct.filter(self._distinct.str.contains(WORTH_A_LOOK))
        return [cell for cell in suspects if holds_one(plain(cell))]

    def _with_dates(self) -> list[str]:
        return self._distinct.filter(self._distinct.str.contains(_WRITTEN_DATE)).to_list()


def _shape_of(cell: str) -> tuple[Kind, Shape] | None:
    spelt, packed = plain(cell), compact(cell)
    for kind, shape, regex in _shapes():
        text = packed if shape.compact else spelt
        if regex.fullmatch(text) and (shape.check is None or CHECKS[shape.check](text)):
            return kind, shape
    return None


@cache
def _shapes() -> list[tuple[Kind, Shape, re.Pattern[str]]]:
    return [
        (kind, shape, re.compile(shape.compact or shape.pattern, re.IGNORECASE))
        for kind, facts in KINDS.items()
        for shape in facts.shapes
    ]
