"""Round: numbers go to the nearest multiple, or stop at a cap."""

from decimal import ROUND_HALF_UP, Decimal

import polars as pl

from sitr.errors import InputError
from sitr.fields import Amount, Positive
from sitr.language import Text
from sitr.tables.cells import counted_values, per_value
from sitr.tables.types import ColumnType
from sitr.techniques.column import About, Column, Output, Rows, Setting
from sitr.text.numbers import NumberStyle, as_number, number_text
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="ROUND",
    role=Role.KEPT,
    output=Output.LABELS,
    done=Text("rounded", "يُقرَّب"),
    why=Text(
        "An exact figure can single someone out, so it is rounded or capped, outside k.",
        "الرقم الدقيق قد يميّز صاحبه، ولذلك يُقرَّب أو يوضع له حد أعلى، خارج k.",
    ),
    cited_as="ROUND",
    chosen_by={"round_to": 10, "top_code": None},
)
_NEAREST = Text("to the nearest {:,g}", "إلى أقرب {:,g}")
_CAPPED = Text("capped at {:,.10g}", "بحد أعلى {:,.10g}")
_NO_NUMBERS = Text(
    "{name} holds no numbers, so it cannot be rounded or top-coded.",
    "ليس في {name} أرقام، فلا يمكن تقريبه أو وضع حد أعلى له.",
)


def number_style(cells: pl.Series) -> NumberStyle:
    """No digit but a leading zero tells anything, so each shape is read once."""
    shapes = cells.str.replace_all("[1-9]", "1").str.replace_all(r"\B0", "1")
    return NumberStyle.of(counted_values(shapes))


class Round(Column):
    round_to: Positive | None = None
    top_code: Amount | None = None

    @staticmethod
    def about() -> About:
        return _ABOUT

    @staticmethod
    def suits(kind: Kind) -> bool:
        return kind in (Kind.AMOUNT, Kind.NUMBER, Kind.CREDIT, Kind.HEALTH, Kind.AGE)

    def survey(self, cells: pl.Series) -> NumberStyle:
        return number_style(cells)

    def treat(self, cells: pl.Series, rows: Rows, survey: NumberStyle) -> pl.Series:
        """A cell that is no number becomes blank."""
        mark = self.mark_for(cells.name, survey)

        def rounded(cell: str) -> str:
            if (number := as_number(cell, mark)) is None:
                return ""
            if self.round_to is not None:
                step = Decimal(repr(self.round_to))
                number = float(
                    (Decimal(repr(number)) / step).to_integral_value(ROUND_HALF_UP) * step
                )
            if self.top_code is not None and number >= self.top_code:
                number = self.top_code
            elif self.round_to is None:
                return cell
            return f"{number_text(number)} {survey.unit_to_keep(cell)}".strip().replace(" %", "%")

        return per_value(cells, rounded)

    def require_treatable(self, cells: pl.Series) -> None:
        if all(as_number(cell) is None for cell in cells.unique()):
            raise InputError(_NO_NUMBERS.fill(name=cells.name))

    def stored_as(self, before: ColumnType) -> ColumnType | None:
        if not before.dtype.is_numeric():
            return None
        has_fractions = any(step and step % 1 for step in (self.round_to, self.top_code))
        is_whole = before.dtype.is_integer() and not has_fractions
        return ColumnType(pl.Int64() if is_whole else pl.Float64(), before.mixed)

    def details(self) -> list[Text]:
        stated = ((_NEAREST, self.round_to), (_CAPPED, self.top_code))
        return [
            Text(*(t.format(value) for t in text)) for text, value in stated if value is not None
        ]

    def setting(self) -> Setting:
        return Setting("round_to", f"{self.round_to:.15g}" if self.round_to else "", {})
