import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitr.errors import InputError
from sitr.text.numbers import NumberStyle, as_number
from tests.helpers import KEPT, columns, treated


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1,234.50", 1234.5),
        ("1.234,50", 1234.5),
        ("1 234.50", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.50", 1234.5),
        ("12,34,567", 1234567),
        ("١٬٢٣٤٫٥٠", 1234.5),
        ("0,875", 0.875),
        ("1.234.567", 1234567),
        (".5", 0.5),
        ("1.5e3", 1500),
        ("SAR 1,234.50", 1234.5),
        ("SR1234", 1234),
        ("1,234.50 ر.س", 1234.5),
        ("٥٠٠ ريال", 500),
        ("-$12", -12),
        ("$-12", -12),
        ("$ (1,234.50)", -1234.5),
        ("(SAR 80)", -80),
        ("1,234.50-", -1234.5),
        ("\u221215", -15),
        ("12.5%", 12.5),
    ],
)
def test_numbers_as_people_write_them(cell, number):
    assert as_number(cell) == number


@pytest.mark.parametrize(
    "cell",
    [
        *("", "-", ".", ",", "$", "()", "nan", "inf", "1_000", "10-20", "--5", "(-5)", "1,2,3"),
        *("055 123 456", "12 34", "1.2.3", "2024-01-05", "(011) 234", "SRT 5", "5 kg", "$5 SAR"),
    ],
)
def test_near_misses_are_no_numbers(cell):
    assert as_number(cell) is None


@given(st.lists(st.integers(-(10**10), 10**10), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_a_column_is_read_as_it_was_written(thousandths, marks):
    numbers = [0.5, *(number / 1000 for number in thousandths)]
    cells = [f"{number:,.3f}".translate(str.maketrans(",.", marks)) for number in numbers]
    mark = NumberStyle.of(cells).mark
    assert [as_number(cell, mark) for cell in cells] == numbers


def rounded(cells, **options):
    return treated(columns(x=cells), {"x": {"role": KEPT, "round_to": 1} | options})["x"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3,250", "4,5"], ["3", "5"]),
        (["3,250", "4.5"], ["3250", "5"]),
        (["3,250", "4"], ["3250", "4"]),
        (["3.250", "1.000,5"], ["3250", "1001"]),
        (["SAR 7.20", "(3.40)", "9.90 ر.س", "N/A"], ["7", "-3", "10", ""]),
        (["$7.20", "SAR 3.40"], ["7 USD", "3 SAR"]),
        (["7.2%", "3.4 CR"], ["7%", "3 CR"]),
    ],
)
def test_the_column_decides_and_rounding_loses_no_unit(cells, expected):
    assert rounded(cells) == expected


def test_a_column_with_both_marks_is_asked_about():
    cells = ["3,250", "4,5", "6.5"]
    with pytest.raises(InputError, match="decimal_mark"):
        rounded(cells)
    assert rounded(cells, decimal_mark=",") == ["3", "5", "7"]
    assert rounded(cells[1:]) == ["5", "7"]
