"""Numbers as people write them. The column decides whether 1,250 is a thousand or a fraction."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sitr.text.words import plain

DecimalMark = Literal[".", ","]

_RIYAL = r"SAR|S\.?R\.?|ر\.? ?س\.?|ريال(?:ا|ات)?(?: سعودي)?|﷼|\u20c1|(?:Saudi )?riyals?"
_CURRENCY = (
    rf"{_RIYAL}|(?:US)?\$|[€£¥₹]|USD|EUR|GBP|AED|KWD|BHD|QAR|OMR|EGP|JOD|INR|PKR|CHF"
    r"|دولار|يورو|درهم|دينار|جنيه|د\.[إك]\.?"
)
# Percent, and a statement's credit and debit.
_SUFFIX = r"[%٪]|CR|DR"
_UNIT = re.compile(rf"(?<![^\W\d])(?:{_CURRENCY}|{_SUFFIX})(?![^\W\d])|[$€£¥₹%٪]", re.IGNORECASE)
_SIGNED = re.compile(
    r"\( ?(?P<bracketed>[^()+-]+?) ?\)|(?P<trailing>[^()+-]+?) ?-|(?P<sign>[+-]?) ?(?P<rest>.+)"
)
_SPACES = str.maketrans("\u00a0\u202f\u2009\u2212\u2013", "   --")
_LONGEST = 40
# Fewer than one telling cell in ten on the other side is a slip of the hand.
_SETTLED = 0.9


def _digits(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<by>[{grouping} '’])(?:\d{{2,3}}(?P=by))*\d{{3}}"
    return re.compile(rf"(?=[{mark}]?\d)(?:{grouped}|\d*)(?:[{mark}]\d*)?(?:[eE][+-]?\d{{1,2}})?")


_DIGITS: dict[DecimalMark, re.Pattern[str]] = {".": _digits(".", ","), ",": _digits(",", ".")}


class _Number(NamedTuple):
    # Its value under each decimal mark that it can be read with.
    values: dict[DecimalMark, float]
    unit: str


@dataclass(frozen=True)
class NumberStyle:
    """What a column's numbers have in common. The styles of its parts add up."""

    # The cells that can be read with only one of the marks, by that mark.
    telling: Counter[DecimalMark] = field(default_factory=Counter)
    has_ambiguous: bool = False
    currencies: frozenset[str] = frozenset()

    @classmethod
    def of(cls, cells: Iterable[str] | Mapping[str, int]) -> "NumberStyle":
        """From the cells, or from how many rows hold each."""
        telling, has_ambiguous, currencies = Counter[DecimalMark](), False, set()
        for cell, rows in Counter(cells).items():
            values, unit = _read(cell)
            if len(values) == 1:
                telling[next(iter(values))] += rows
            has_ambiguous |= len(set(values.values())) > 1
            if values and _is_currency(unit):
                currencies.add(unit)
        return cls(telling, has_ambiguous, frozenset(currencies))

    def __add__(self, other: "NumberStyle") -> "NumberStyle":
        return NumberStyle(
            self.telling + other.telling,
            self.has_ambiguous or other.has_ambiguous,
            self.currencies | other.currencies,
        )

    @property
    def mark(self) -> DecimalMark:
        """With nothing to tell, the point, as is the custom in the Kingdom."""
        return "," if self.telling[","] > self.telling["."] else "."

    @property
    def is_ambiguous(self) -> bool:
        """Both marks are in use, and some cell could be read with either."""
        return self.has_ambiguous and self.telling[self.mark] < _SETTLED * self.telling.total()

    def unit_to_keep(self, cell: str) -> str:
        """What a bare number would lose. A currency that the whole column shares is not that."""
        unit = _read(cell).unit
        return "" if _is_currency(unit) and len(self.currencies) == 1 else unit


def as_number(cell: str, mark: DecimalMark = ".") -> float | None:
    """`mark` is the column's, and decides only where the cell could be read with either."""
    values = _read(cell).values
    return values.get(mark, next(iter(values.values()), None))


def number_text(number: float) -> str:
    """Without an exponent, a final .0 or the noise of binary fractions."""
    return f"{number + 0.0:.9f}".rstrip("0").rstrip(".")


def _read(cell: str) -> _Number:
    text = plain(cell)
    if len(text) > _LONGEST:
        return _Number({}, "")
    if text.isascii() and text.isdigit():
        return _Number(dict.fromkeys(_DIGITS, float(text)), "")
    units = _UNIT.findall(text)
    signed = _SIGNED.fullmatch(_UNIT.sub("", text, count=1).translate(_SPACES).strip())
    if signed is None:
        return _Number({}, "")
    digits = signed["bracketed"] or signed["trailing"] or signed["rest"]
    sign = "-" if signed["rest"] is None else signed["sign"]
    values = {
        mark: float(sign + (digits.replace(m["by"], "") if m["by"] else digits).replace(",", "."))
        for mark, form in _DIGITS.items()
        if (m := form.fullmatch(digits))
    }
    return _Number(values, _unit(units[0]) if units else "")


def _unit(written: str) -> str:
    if re.fullmatch(_RIYAL, written, re.IGNORECASE):
        return "SAR"
    return {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "٪": "%"}.get(
        written, written.upper()
    )


def _is_currency(unit: str) -> bool:
    return bool(unit) and not re.fullmatch(_SUFFIX, unit)
