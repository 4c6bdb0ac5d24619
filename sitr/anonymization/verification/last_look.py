"""A last look for identifiers in the columns that are released as text.

It shares no code with the scrubber, and trusts no one's idea of what a column holds.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import assert_never

import polars as pl
from xxhash import xxh3_64_intdigest

from sitr.anonymization.verification.own_values import OwnValues, Rows
from sitr.cores import side_by_side
from sitr.errors import ThresholdError
from sitr.keys import TOKEN_PATTERN
from sitr.language import Text, joined
from sitr.plan.plan import Plan
from sitr.saudi.phones import BARE_MOBILE
from sitr.saudi.spotting import A_PHONE, WORTH_A_LOOK, Sighting, email_or_iban, long_numbers
from sitr.tables.cells import distinct_values
from sitr.techniques import Output
from sitr.text.words import plain
from sitr.vocabulary.roles import Role

_NEARLY_AS_LONG = r"^\s*-?\d{8,9}(\.\d*)?\s*$"
_LIKE_A_MOBILE = r"^\s*5(\d\d,?\d{3},?\d{3}([.,]0+)?|\.\d+[eE]\+?0?8)\s*$"
_FEW_NUMBERS = 10
_MOST_NUMBERS_KEPT = 2_000
# One number in ten has a good check digit.
_ABOVE_CHANCE = 0.4

# Numbers of one length and first digit are a family, judged by the share that is valid.
_Families = dict[tuple[int, str], dict[str, Sighting]]
_REMOVE = Text("remove {name}", "احذف {name}")
_SCRUB = Text("scrub {name}", "نقِّ {name}")
_FINDING = Text(
    "{name} holds {what}. Say “{cure}”, or “confirm {name}” to release it as it is.",
    "في {name} {what}. قل «{cure}»، أو «أكّد {name}» ليصدر كما هو.",
)
_STOPPED = Text(
    "The last look stopped the release. {findings} In a plan file, the role free_text scrubs a "
    'column, direct_identifier removes it, and "confirmed": true lets it pass.',
    "أوقف الفحص الأخير الإصدار. {findings} وفي ملف الخطة: الدور free_text ينقّي العمود، والدور "
    'direct_identifier يحذفه، والخيار "confirmed": true يسمح بمروره.',
)


class IdentifierFoundError(ThresholdError):
    """A released column would have held an identifier."""


@dataclass(frozen=True)
class Look:
    """What was seen in some of a column's cells. The looks at its parts add up."""

    # What was found beyond doubt.
    certain: Text | None = None
    families: _Families = field(default_factory=dict)
    large_amounts: bool = False
    has_words: bool = False
    own: Text | None = None
    # Whether some cell holds a large number that is not a mobile's nine digits.
    other_numbers: bool = False

    @classmethod
    def at(cls, cells: pl.Series, own: Text | None = None) -> "Look":
        distinct = cells.alias("cell").unique()
        # Among enough pseudonyms, some spell a valid number by chance.
        distinct = distinct.filter(~distinct.str.contains(TOKEN_PATTERN))
        families: _Families = defaultdict(dict)
        for cell in map(plain, distinct.filter(distinct.str.contains(WORTH_A_LOOK)).sort()):
            if what := email_or_iban(cell):
                return cls(what)
            for number in long_numbers(cell):
                if number.valid and number.announced:
                    return cls(number.shape)
                families[len(number.digits), number.digits[0]][number.digits] = number
        large_amounts = distinct.str.replace_all(",", "").str.contains(_NEARLY_AS_LONG).any()
        has_words = distinct.str.contains(r"\p{L}{2}").any()
        others = distinct.str.contains(r"[1-9](,?\d){4}") & ~distinct.str.contains(_LIKE_A_MOBILE)
        return cls(None, _thinned(families), large_amounts, has_words, own, others.any())

    @classmethod
    def added(cls, looks: list["Look"]) -> "Look":
        families: _Families = defaultdict(dict)
        for look in looks:
            for family, numbers in look.families.items():
                families[family] |= numbers
        return cls(
            min(filter(None, (look.certain for look in looks)), default=None),
            _thinned(families),
            any(look.large_amounts for look in looks),
            any(look.has_words for look in looks),
            min(filter(None, (look.own for look in looks)), default=None),
            any(look.other_numbers for look in looks),
        )

    @property
    def found(self) -> Text | None:
        """What sort of identifier the cells hold, beyond what chance would give."""
        if self.certain:
            return self.certain
        for _, family in sorted(self.families.items()):
            valid = [number for number in family.values() if number.valid]
            # Among amounts of much the same size, one or two good check digits are chance.
            amounts = not self.has_words and (self.large_amounts or len(valid) < len(family))
            if not valid or (amounts and len(valid) < 3 and valid[0].digits[0] != "0"):
                continue
            if len(family) < _FEW_NUMBERS or len(valid) >= _ABOVE_CHANCE * len(family):
                return valid[0].shape
        if not self.other_numbers and any(
            map(BARE_MOBILE.fullmatch, self.families.get((9, "5"), ()))
        ):
            return A_PHONE
        return self.own


def look(released: Rows, plan: Plan, original: Rows) -> dict[str, Look]:
    """At the rows of some people, beside all that the input says of the same people."""

    def passed_through(name: str) -> pl.Series:
        cells = released[1][name]
        match output := plan.columns[name].about().output:
            case Output.TEXT:
                return distinct_values(cells)
            case Output.LABELS:
                # Only what came through as it was: a band or a rounded sum is nobody's number.
                cells, before = distinct_values(cells), distinct_values(original[1][name])
                return cells.filter(cells.is_in(before.str.strip_chars().implode()))
            case Output.TOKENS | Output.INVENTED | Output.NOTHING:
                return cells.clear()
            case _:
                assert_never(output)

    names = [name for name in plan.released if not plan.columns[name].confirmed]
    found = side_by_side([partial(passed_through, name) for name in names], len(original[0]))
    distinct = dict(zip(names, found, strict=True))
    own = OwnValues(original, plan).found(released, distinct)
    return {name: Look.at(cells, own.get(name)) for name, cells in distinct.items()}


def added_looks(parts: list[dict[str, Look]]) -> dict[str, Look]:
    return {name: Look.added([part[name] for part in parts]) for name in parts[0]}


def last_look(looks: dict[str, Look], plan: Plan) -> None:
    findings = []
    for name, seen in looks.items():
        if what := seen.found:
            scrubbed = plan.columns[name].role is Role.FREE_TEXT
            cure = _REMOVE.fill(name=name) if scrubbed else _SCRUB.fill(name=name)
            findings.append(_FINDING.fill(name=name, what=what, cure=cure))
    if findings:
        raise IdentifierFoundError(_STOPPED.fill(findings=joined(findings, " ")))


def _thinned(families: _Families) -> _Families:
    """A large family is judged on a sample, the same in whatever order it is met."""

    def turn(entry: tuple[str, Sighting]) -> int:
        return xxh3_64_intdigest(entry[0].encode())

    return {
        family: dict(heapq.nsmallest(_MOST_NUMBERS_KEPT, numbers.items(), key=turn))
        for family, numbers in families.items()
    }
