import pytest

from sitr.text.number_words import in_digits, numbers_in
from sitr.text.periods import periods


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Seventy-two hours", "72"),
        ("خلال اثنتين وسبعين ساعة", "72"),
        ("two hundred and fifty thousand", "250000"),
        ("ثلاثمائة وخمسين ألف ريال", "350000"),
        ("ثلاث مئة", "300"),
        ("ألف ومئة", "1100"),
        ("SAR 1.5 million", "1500000"),
        ("١٫٥ مليون", "1500000"),
        ("SAR 1,500,000.", "1500000"),
        ("بمليوني ريال", "2000000"),
        ("لسنتين", "2"),
        ("أحد عشر", "11"),
        ("twice", "2"),
        ("between five and ten", "5 10"),
        ("clauses 3.10 and 3.3.1", "3.10 3.3.1"),
        ("a tenant often weighs no one", ""),
        ("لست أحد الموظفين يوم الأحد", ""),
    ],
)
def test_numbers_are_read_in_words_and_in_digits(text, numbers):
    assert numbers_in(text) == set(numbers.split())


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("three working days", {"3": {(4320, "minutes")}}),
        ("اثنتين وسبعين ساعة", {"72": {(4320, "minutes")}}),
        ("شهرين", {"2": {(2, "months")}}),
        ("one year, and quarterly", {"1": {(12, "months")}, "each": {(3, "months")}}),
        ("1.5 days, 3 daycares", {}),
    ],
)
def test_periods(text, found):
    assert periods(in_digits(text)) == found
