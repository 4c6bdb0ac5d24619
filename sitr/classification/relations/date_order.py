"""Whether 03/04/2024 is in March or April."""

import polars as pl

from sitr.classification.column.profile import Profile
from sitr.errors import InputError
from sitr.language import Text, joined, listed
from sitr.plan.plan import Plan
from sitr.saudi.dates import DateOrder, DateStyle, read_date
from sitr.techniques import Column
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_COMPARED_ROWS = 200

WHICH_ORDER = Text(
    "Is {name} written day first or month first? Its dates fit both, and nothing is released until "
    "that is settled.",
    "هل يُكتب {name} باليوم أولًا أم بالشهر أولًا؟ تواريخه تحتمل الوجهين، ولن يصدر شيء قبل حسم ذلك.",
)
ORDERS_TO_CHOOSE = (Text("day first", "اليوم أولًا"), Text("month first", "الشهر أولًا"))
_STATE_IT = Text(
    'In the plan, give it "date_order": "dmy" or "mdy".',
    'حدّد له في الخطة "date_order": "dmy" أو "mdy".',
)
_OTHER_ORDER = Text(
    "The date_order of {name} is {order}, but its dates are written as {other}. Correct the plan.",
    "قيمة date_order للعمود {name} هي {order}، لكن تواريخه مكتوبة بترتيب {other}. صحّح الخطة.",
)


def date_orders(
    table: pl.DataFrame, stated: dict[str, DateOrder | None]
) -> dict[str, DateOrder | None]:
    """The order of each date column: as stated, or from its values, or from the other columns.

    None where nothing settles it.
    """
    for name, order in stated.items():
        _require_fit(table.get_column(name), order)
    # That the year came first in another file says nothing of this one's days and months.
    stated = {
        name: None if order == "ymd" and _is_open(table[name]) else order
        for name, order in stated.items()
    }
    fitting = {
        name: [order] if order else Profile(table.get_column(name)).date_orders
        for name, order in stated.items()
    }
    settled = {name: orders[0] for name, orders in fitting.items() if len(orders) == 1}
    return {name: settled.get(name) or _from_others(table, name, settled) for name in stated}


def unsettled_dates(plan: Plan) -> list[str]:
    """The columns that would be treated wrongly if day and month were taken for each other."""
    return [
        name
        for name, column in plan.columns.items()
        if column.date_order is None
        and (column.role is Role.DATE or (column.kind is Kind.DATE and _is_generalized(column)))
    ]


def require_date_orders(plan: Plan) -> None:
    if names := unsettled_dates(plan):
        raise InputError(joined([WHICH_ORDER.fill(name=listed(names)), _STATE_IT], " "))


def _is_generalized(column: Column) -> bool:
    return column.is_quasi or column.has("level")


def _is_open(cells: pl.Series) -> bool:
    """Two-digit years may well come first."""
    return bool(cells.head(_COMPARED_ROWS).str.contains(r"^\s*\d\d?\D\d\d?\D\d{4}").any())


def _require_fit(cells: pl.Series, order: DateOrder | None) -> None:
    """A plan that was made for last month's file may not suit this one."""
    if order not in ("dmy", "mdy"):
        return
    other: DateOrder = "mdy" if order == "dmy" else "dmy"
    days = at_midnight(cells, order).values
    own, others = (sum(bool(read_date(day, DateStyle(o))) for day in days) for o in (order, other))
    if others > own and Profile(cells).date_orders == [other]:
        raise InputError(_OTHER_ORDER.fill(name=cells.name, order=order, other=other))


def _from_others(table: pl.DataFrame, name: str, settled: dict[str, DateOrder]) -> DateOrder | None:
    days = {other: _days(table, other, order) for other, order in settled.items()}
    orders: tuple[DateOrder, ...] = ("dmy", "mdy")
    for order in orders:
        # A twin, such as the same date in the Hijri calendar.
        if _days(table, name, order) in days.values():
            return order
    # One program wrote the whole file. It may still write Hijri dates day first, by custom.
    habits = {
        order
        for other, order in settled.items()
        if order in orders and not _is_hijri(table.get_column(other), order)
    }
    return habits.pop() if len(habits) == 1 else None


def _days(table: pl.DataFrame, name: str, order: DateOrder) -> list[int | None]:
    cells = table.get_column(name).head(_COMPARED_ROWS)
    return [date.day if (date := read_date(cell, DateStyle(order))) else None for cell in cells]


def _is_hijri(cells: pl.Series, order: DateOrder) -> bool:
    dates = (read_date(cell, DateStyle(order)) for cell in cells.head(_COMPARED_ROWS))
    return any(date and date.hijri for date in dates)
