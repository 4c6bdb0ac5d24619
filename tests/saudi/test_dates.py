import pytest

from sitr.saudi.dates import orders_that_fit, read_date, style_of


def moved(cell, days, *others):
    cells = [cell, *others]
    written = read_date(cell, style_of(cells, orders_that_fit(cells)[0]))
    return written and written.rewritten(days)


@pytest.mark.parametrize(
    ("cell", "ten_days_on"),
    [
        ("2024-02-25", "2024-03-06"),
        ("2024-01-01T10:30:00.123+03:00", "2024-01-11T10:30:00.123+03:00"),
        ("2024-01-01 10:30:00 UTC", "2024-01-11 10:30:00 UTC"),
        ("25/12/2023", "04/01/2024"),
        ("12/25/2023 3:05 PM", "01/04/2024 3:05 PM"),
        ("25/1/2023", "4/2/2023"),
        ("25.12.99", "04.01.00"),
        ("20240315", "20240325"),
        ("20240315143000", "20240325143000"),
        ("20240315.0", "20240325.0"),
        ("25032024", "04042024"),
        ("Oct  2 2020  6:54PM", "Oct  12 2020  6:54PM"),
        ("02-Oct-20 06.54.07.000000 PM", "12-Oct-20 06.54.07.000000 PM"),
        ("02Oct2020:18:54:07", "12Oct2020:18:54:07"),
        ("2020-10-02-18.54.07.000000", "2020-10-12-18.54.07.000000"),
        ("25/10/2020 - 18:54", "04/11/2020 - 18:54"),
        ("25-DEC-23", "04-JAN-24"),
        ("25.Dec.23", "04.Jan.24"),
        ("2164-10-23 21:09", "2164-11-02 21:09"),
        ("25 December 2023", "04 January 2024"),
        ("March 22nd, 2024", "April 1st, 2024"),
        ("Monday, 25 March 2024", "Thursday, 04 April 2024"),
        ("25 مارس 2024م", "04 أبريل 2024م"),
        ("1446/07/25", "1446/08/05"),
        ("1445-02-30", "1445-03-10"),
        ("١٤٤٥/٠٩/٠١هـ", "١٤٤٥/٠٩/١١هـ"),
        ("27/05/1444 AH", "07/06/1444 AH"),
        ("25 رمضان 1445", "05 شوال 1445"),
        ("13 Rabi Al-Thani 1382H", "23 Rabi Al-Thani 1382H"),
        ("14450901", "14450911"),
        ("1700000000", "1700864000"),
        ("1700000000123", "1700864000123"),
        ("45000.5", "45010.5"),
    ],
)
def test_calendar_and_spelling_are_kept(cell, ten_days_on):
    assert moved(cell, 10) == ten_days_on


@pytest.mark.parametrize(
    "cell",
    [
        "2024-02-30",
        "1445-13-01",
        "1900-01-01",
        "2099-12-31",
        "2200-01-01",
        "1889",
        "2013-13",
        "Sara 2024",
        "2024-01-05 Sara",
        "5 Sara 2024",
        "1 رمضان 2024",
    ],
)
def test_near_misses_are_not_dates(cell):
    assert moved(cell, 10) is None


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        (["01/02/2024", "13/02/2024"], ["dmy"]),
        (["01/02/2024", "02/13/2024"], ["mdy"]),
        (["01/02/2024", "03/04/2024"], ["dmy", "mdy"]),
        (["2024-01-02"], ["ymd"]),
    ],
)
def test_the_whole_column_decides_the_order(cells, orders):
    assert orders_that_fit(cells) == orders


def test_padding_is_the_columns_so_that_it_hints_at_nothing():
    assert moved("25/12/2023", 10, "1/2/2023") == "4/1/2024"
    assert moved("25 May 2023", 10, "13 January 2023") == "04 June 2023"


def test_a_two_digit_year_can_come_first():
    assert moved("20/05/25", 10, *(f"21/01/{day:02}" for day in range(1, 20))) == "20/06/04"


@pytest.mark.parametrize(
    ("cell", "days", "expected"),
    [
        ("2013-07", -40, "2013-06"),
        ("2013-01", -20, "2012-12"),
        ("2012", -100, "2012"),
        ("2012", -300, "2011"),
        ("07/2013", 200, "01/2014"),
        ("Jul 2013", -60, "May 2013"),
        ("2013-07-UN", -40, "2013-06-UN"),
        ("UN-JUL-2013", -40, "UN-JUN-2013"),
        ("2013-07-00", -40, "2013-06-00"),
        ("١٤٤٥/٠١", -30, "١٤٤٤/١٢"),
        ("رمضان 1445هـ", -30, "شعبان 1445هـ"),
    ],
)
def test_a_partial_date_moves_at_its_own_precision(cell, days, expected):
    assert moved(cell, days) == expected


@pytest.mark.parametrize(
    ("cell", "year"),
    [("15/03/99هـ", 1399), ("15/03/99 H", 1399), ("15 رجب 65", 1365), ("15/03/45هـ", 1445)],
)
def test_a_short_hijri_year_is_not_far_in_the_future(cell, year):
    assert read_date(cell, style_of([cell], "dmy")).moved(0)[0] == year


def test_a_column_that_mixes_both_orders_is_in_doubt():
    days = [f"{day}/02/2024" for day in range(13, 29)]
    assert orders_that_fit([*days, "02/13/2024"]) == ["dmy"]
    assert orders_that_fit([*days, "02/13/2024", "02/14/2024", "02/15/2024"]) == ["dmy", "mdy"]
