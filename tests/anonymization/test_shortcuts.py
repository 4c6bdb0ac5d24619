"""Work that is done for a whole column at once gives what it would cell by cell."""

import hmac
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.anonymization.people import encoded_subjects
from sitr.keys import Key, ScopedKey
from sitr.saudi.dates import DateStyle, read_date
from sitr.saudi.identifiers import canonical
from sitr.tables.blanks import is_blank
from sitr.tables.cells import encoded
from sitr.tables.identities import canonical_cells
from sitr.tables.shapes import extracted, model_cell
from sitr.techniques.moving_dates import shifted
from sitr.techniques.pseudonymize import tokens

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


@pytest.mark.parametrize("unit", [None, "hour"])
@pytest.mark.parametrize("day", DAYS)
def test_a_column_of_one_shape_moves_as_each_cell_would(day, unit):
    style = DateStyle("dmy")
    for time in TIMES:
        cells = ["", day + time, (day + time).replace("3", "1"), (day + time).replace("1", "9")]
        assert shifted(pl.Series(cells), pl.Series([40] * 4), style, unit).to_list() == [
            ((was := read_date(cell, style)) and was.rewritten(40, unit)) or "" for cell in cells
        ]


@pytest.mark.parametrize(
    ("cells", "has_one_shape"),
    [
        (["", "2024-03-15 10:30 (+3)", None, "1999-01-01 00:59 (+0)"], True),
        (["15.03.2024", "01.01.1999"], True),
        (["15.03.2024 10:30", "15x03x2024 10:30"], False),
        (["2024-03-15 10:30"] * 1500 + ["2024-03-15 9:30"], False),
        (["2024-03-15 10:30", "2024-03-15 ١٠:٣٠"], False),
        (["10:30", "10:30\n"], False),
        (["10:30", "10:3", "010:30"], False),
        (["", None], False),
    ],
)
def test_cutting_by_position_finds_what_a_search_would(cells, has_one_shape):
    cells, clock = pl.Series(cells, dtype=pl.String), r"\d+:\d\d\S*"
    assert (model_cell(cells) is not None) is has_one_shape
    assert extracted(cells, clock).to_list() == cells.str.extract(clock, 0).to_list()


@pytest.mark.parametrize("last", ["K-2", "", None, "1,000", "12.0", " k", "K\t", "ß", "\x7f"])
def test_one_odd_key_after_many_simple_ones_is_still_made_canonical(last):
    cells = ["K-1"] * 200 + [last]
    expected = [cell and canonical(cell) for cell in cells]
    assert canonical_cells(pl.Series(cells)).to_list() == expected


@settings(max_examples=50)
@given(st.lists(st.text("aZ01,.-+ \t\x1cßİ٣\u200fاأيـ\u0654", max_size=6), min_size=20))
def test_a_column_of_keys_has_the_canonical_form_of_each(cells):
    expected = list(map(canonical, cells))
    assert canonical_cells(pl.Series(cells)).to_list() == expected
    expected = ["" if is_blank(cell) else cell for cell in expected]
    who = encoded_subjects(pl.DataFrame({"id": cells}), "id")
    assert who.per_row(who.values).to_list() == expected
    assert who.first.tolist() == [expected.index(value) for value in who.values]
    assert len(who.values) == len(set(expected))


def test_a_column_of_tokens_is_the_hmac_of_each_value():
    key, values = Key(b"k" * 32), ["a", "", "سارة", "a\nb", "\0", "x" * 200]
    secret = key.derived("token", "")
    assert tokens(pl.Series(values), ScopedKey(key, "")).to_list() == [
        value and "P" + hmac.digest(secret, value.encode(), "sha256")[:12].hex() for value in values
    ]


@pytest.mark.parametrize("later_values", [3, 20_000])
def test_a_long_column_that_begins_with_few_values_is_encoded_whole(later_values):
    draw = random.Random(0)
    cells = ["a", None] * 1000 + [str(draw.randrange(later_values)) for _ in range(40_000)]
    found = encoded(pl.Series(cells))
    first = {cell: row for row, cell in reversed(list(enumerate(cells)))}
    assert found.per_row(found.values).to_list() == cells
    assert sorted(found.first) == sorted(first.values())
