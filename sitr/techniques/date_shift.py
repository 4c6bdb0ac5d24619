"""Date shift: all of a person's dates move by one keyed offset. A birth date then goes under k."""

from typing import Self

import polars as pl
from pydantic import model_validator

from sitr.language import Text
from sitr.saudi.dates import DateStyle, TimeUnit, style_of
from sitr.tables.shapes import model_cell
from sitr.tables.types import ColumnType
from sitr.techniques.column import About, Column, Output, Rows, Setting, needs_role
from sitr.techniques.hierarchies import require_hierarchy
from sitr.techniques.moving_dates import at_midnight, birth_years, shifted
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="DATE_SHIFT",
    role=Role.DATE,
    output=Output.INVENTED,
    done=Text("date-shifted", "يُزاح"),
    why=Text(
        "An exact date can be matched to a known event, so it is shifted; intervals are kept.",
        "التاريخ الدقيق يمكن مطابقته بحدث معروف، ولذلك يُزاح مع بقاء الفترات كما هي.",
    ),
    cited_as="DATE_SHIFT",
    limit=Text(
        "All of a person's dates move together, so one true date, or the key, gives back the rest.",
        "تُزاح تواريخ الشخص كلها بمقدار واحد، فمن عرف تاريخًا حقيقيًا واحدًا أو ملك المفتاح عرف "
        "بقيتها.",
    ),
)
WHY_BIRTH_DATES = Text(
    "A birth date gives away the age, so it is shifted and then generalized to a year or a band.",
    "تاريخ الميلاد يكشف العمر، ولذلك يُزاح ثم يُعمَّم إلى سنة أو نطاق من السنوات.",
)
_BIRTH_DATES = Text("shifted, then generalized to years", "يُزاح ثم يُعمَّم إلى سنوات")
_CUT = {
    "hour": Text("times cut to the hour", "الأوقات مقتطعة إلى الساعة"),
    "day": Text("times cut to the day", "الأوقات مقتطعة إلى اليوم"),
}
_TIME_UNITS = {
    "": Text("time kept", "الوقت كما هو"),
    "hour": Text("to the hour", "حتى الساعة"),
    "day": Text("to the day", "حتى اليوم"),
}


class DateShift(Column):
    time_unit: TimeUnit | None = None

    @model_validator(mode="after")
    def _only_births_have_levels(self) -> Self:
        for option in ("weight", "level"):
            if self.has(option) and self.kind is not None and not self.is_quasi:
                raise needs_role(option, Role.QUASI)
        return self

    @staticmethod
    def about() -> About:
        return _ABOUT

    @property
    def is_quasi(self) -> bool:
        """A birth date that was only shifted would give back the age."""
        return self.kind is Kind.BIRTH_DATE

    @property
    def done(self) -> Text:
        return _BIRTH_DATES if self.is_quasi else _ABOUT.done

    @property
    def why(self) -> Text:
        return WHY_BIRTH_DATES if self.is_quasi else _ABOUT.why

    def survey(self, cells: pl.Series) -> DateStyle | None:
        """The style depends on no digit's value, so one cell speaks for all of its shape."""
        if self.is_quasi:
            return None
        order, model = self.date_order or "dmy", model_cell(cells)
        telling = cells if model is None else pl.Series([model])
        return style_of(at_midnight(telling, order).values, order)

    def treat(self, cells: pl.Series, rows: Rows, survey: DateStyle) -> pl.Series:
        if self.is_quasi:
            return birth_years(cells, rows.offsets, self.date_order or "dmy")
        return shifted(cells, rows.offsets, survey, self.time_unit)

    def require_treatable(self, cells: pl.Series) -> None:
        if self.is_quasi:
            require_hierarchy(self, cells)

    def stored_as(self, before: ColumnType) -> ColumnType | None:
        return None if self.is_quasi else before

    def details(self) -> list[Text]:
        return [_CUT[self.time_unit]] if self.time_unit else []

    def setting(self) -> Setting:
        return Setting("time_unit", self.time_unit or "", _TIME_UNITS)
