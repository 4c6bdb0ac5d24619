"""Work that is done for a whole column at once gives what it would cell by cell."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.anonymization.people import canonical_cells
from sitr.anonymization.shifting import shifted
from sitr.saudi.dates import DateStyle, read_date
from sitr.saudi.identifiers import canonical

DAYS = [
    *(
        "2024-03-15",
        "2023-12-31",
        "15/03/2024",
        "01/02/24",
        "1445/09/01هـ",
        "١٤٤٥/٠٩/٠١",
        "20240315",
    ),
    *(
        "15-MAR-24",
        "15-May-24",
        "Friday, March 15th, 2024",
        "1 رمضان 1445",
        "15MAR2024",
        "soon",
        "",
    ),
]
TIMES = [
    *("", "T10:30:45Z", " 10:30", " 3:05 PM", " 23:59:59.123456+03:00", " 00:00", ":10:30:00"),
    *(" 10:30:45,5", " 10.30", " 10:30:45.123:12", " 100:30", " ١٠:٣٠", " 10:30 Sara", " 9:15 م"),
]
COUNTS = ["1710498645", "1710498645123", "1000000001.25", "999999999", "45366.4375", "45000"]


@pytest.mark.parametrize("unit", [None, "hour", "day"])
@pytest.mark.parametrize("order", ["dmy", "unix", "excel"])
def test_a_column_of_dates_moves_as_each_cell_would(order, unit):
    cells = [day + time for day in DAYS for time in TIMES] + COUNTS * 3
    days = [(-365, 17, -1, 200, 17)[position % 5] for position in range(len(cells))]
    style = DateStyle(order)
    assert shifted(pl.Series(cells), pl.Series(days), style, unit).to_list() == [
        ((was := read_date(cell, style)) and was.rewritten(moved, unit)) or ""
        for cell, moved in zip(cells, days, strict=True)
    ]


@settings(max_examples=50)
@given(st.lists(st.text("aZ01,.-+ \t\x1cßİ٣\u200f", max_size=6), min_size=20))
def test_a_column_of_keys_has_the_canonical_form_of_each(cells):
    assert canonical_cells(pl.Series(cells)).to_list() == list(map(canonical, cells))
