"""Whether 03/04/2024 is in March or April."""

import polars as pl

from sitr.classification.profile import Profile
from sitr.saudi.dates import DateOrder, DateStyle, read_date

_COMPARED_ROWS = 200


def date_orders(
    table: pl.DataFrame, stated: dict[str, DateOrder | None]
) -> dict[str, DateOrder | None]:
    """The order of each date column: as stated, or from its values, or from the other columns.

    None where nothing settles it.
    """
    fitting = {
        name: [order] if order else Profile(table.get_column(name)).date_orders
        for name, order in stated.items()
    }
    settled = {name: orders[0] for name, orders in fitting.items() if len(orders) == 1}
    return {name: settled.get(name) or _from_others(table, name, settled) for name in stated}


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
