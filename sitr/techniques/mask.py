"""Mask: only the last characters show, never more than half of a value, and not its length."""

from typing import Self

import polars as pl
from pydantic import model_validator

from sitr.errors import FieldError
from sitr.fields import LastDigits
from sitr.language import Text
from sitr.saudi.identifiers import compact
from sitr.tables.blanks import is_blank
from sitr.tables.cells import per_value
from sitr.techniques.column import About, Column, Output, Rows, Setting
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="MASK",
    role=Role.DIRECT,
    output=Output.INVENTED,
    done=Text("masked", "يُحجب جزئيًا"),
    why=Text("All but its last characters are hidden.", "تُحجب قيمه ولا تظهر إلا خاناتها الأخيرة."),
    cited_as="MASK",
    strength=6,
    chosen_by={"show_last": 4},
    risk=Text(
        "The part that shows can single someone out.", "والجزء الظاهر قد يكفي لتمييز شخص بعينه."
    ),
)
_SHOWN = Text("at most the last {n} shown", "تظهر آخر {n} خانات على الأكثر")
_LAST = Text("last {n}", "آخر {n}")
_A_SECRET = Text(
    "holds a PIN, code or password, of which no part may be shown",
    "فيه رقم سري أو رمز أو كلمة مرور، ولا يجوز إظهار أي جزء منها",
)


class Mask(Column):
    show_last: LastDigits

    @model_validator(mode="after")
    def _is_no_secret(self) -> Self:
        if self.kind is Kind.CARD_SECRET:
            raise FieldError(_A_SECRET)
        return self

    @staticmethod
    def about() -> About:
        return _ABOUT

    @staticmethod
    def suits(kind: Kind) -> bool:
        return kind.facts.role is not Role.DATE and kind is not Kind.CARD_SECRET

    @property
    def strength(self) -> int:
        return _ABOUT.strength - self.show_last

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        def masked(cell: str) -> str:
            value = "" if is_blank(cell) else compact(cell)
            return value and "****" + value[len(value) - min(self.show_last, len(value) // 2) :]

        return per_value(cells, masked)

    def details(self) -> list[Text]:
        return [_SHOWN.fill(n=self.show_last)]

    def setting(self) -> Setting:
        lengths = {str(n): _LAST.fill(n=n) for n in range(1, 5)}
        return Setting("show_last", str(self.show_last), lengths)
