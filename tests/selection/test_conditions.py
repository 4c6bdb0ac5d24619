"""Which rows a condition keeps, against plain Python that reads no cell."""

import operator
import random
from datetime import date, datetime, timedelta

import pytest
from hijridate import Gregorian

from sitr.errors import InputError
from sitr.plan.conditions import Selection
from tests.helpers import DIRECT, KEPT, QUASI, columns, rehearsed, treated

ARABIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
CITIES = [("Jeddah", "جدة", " JEDDAH"), ("Riyadh", "الرياض", "Ar Riyadh"), ("Hail", "حائل", "hail")]
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def kept(cells, op, value, kind=None, **options):
    data = columns(n=range(len(cells)), x=cells)
    roles = {"n": {"role": KEPT, "kind": "number"}, "x": {"role": DIRECT, "kind": kind, **options}}
    rows = [{"column": "x", "op": op, "value": value}]
    return [cells[int(n)] for n in treated(data, roles, subject=None, rows=rows)["n"]]


def spelt(draw, name, truth):
    if truth is None:
        return draw.choice(["", "NULL", " "])
    if name == "city":
        return draw.choice(CITIES[truth])
    if name == "age":
        return draw.choice([str(truth), f"{truth} years", str(truth).translate(ARABIC)])
    if name == "amount":
        return draw.choice([f"{truth:.2f}", f"{truth:,.2f}", f"SAR {truth:,.2f}"])
    moment = datetime.combine(truth, datetime.min.time()) + timedelta(minutes=draw.randrange(1440))
    hijri = Gregorian.fromdate(truth).to_hijri()
    return draw.choice([str(truth), str(moment), f"{truth:%d/%m/%Y}", hijri.isoformat()])


def truth_of(draw, name):
    return {
        "city": draw.randrange(3),
        "age": draw.randrange(15, 22),
        "amount": draw.randrange(-2, 6) * 750.25,
        "day": date(2025, 2, 26) + timedelta(draw.randrange(6)),
    }[name]


def holds(truth, op, values):
    if op in ORDERS:
        return truth is not None and ORDERS[op](truth, values[0])
    return (truth in values) == (op in ("=", "in"))


@pytest.mark.parametrize("seed", range(40))
def test_the_rows_kept_are_those_whose_true_values_meet_every_condition(seed):
    draw, kinds = (
        random.Random(seed),
        {"city": "place", "age": "age", "amount": "amount", "day": "date"},
    )
    truths = [
        {name: None if draw.random() < 0.1 else truth_of(draw, name) for name in kinds}
        for _ in range(120)
    ]
    data = columns(n=range(120), **{k: [spelt(draw, k, row[k]) for row in truths] for k in kinds})
    conditions, rows = [], []
    for name in draw.sample(sorted(kinds), draw.randint(1, 2)):
        op = draw.choice(["=", "!=", "in", "not in", *(ORDERS if name != "city" else ())])
        values = [truth_of(draw, name) for _ in range(2 if "in" in op else 1)]
        # A time of day would ask for that very second.
        said = [str(v) if name == "day" else spelt(draw, name, v) for v in values]
        said = values if name in ("age", "amount") and draw.random() < 0.5 else said
        conditions.append((name, op, values))
        rows.append({"column": name, "op": op, "value": said if "in" in op else said[0]})
    expected = [
        str(n)
        for n, row in enumerate(truths)
        if all(holds(row[c], *rest) for c, *rest in conditions)
    ]
    roles = {"n": KEPT} | {name: {"role": DIRECT, "kind": kind} for name, kind in kinds.items()}
    roles["day"]["date_order"] = "dmy"
    if not expected:
        with pytest.raises(InputError, match="No row meets"):
            rehearsed(data, roles, subject=None, rows=rows)
        return
    report = rehearsed(data, roles, subject=None, rows=rows)
    assert report.draft.table["n"].to_list() == expected
    assert (report.fields["rows_filtered"], report.before.rows) == (
        120 - len(expected),
        len(expected),
    )


TIMES = ["2025-06-30 23:59", "2025-07-01", "2025-07-01 09:30 AM", "2025-07-01 1:00 PM", "2025"]
BANDS = ["<18", "15-19", "20-24", "65+"]


@pytest.mark.parametrize(
    ("cells", "op", "value", "kind", "expected"),
    [
        (["9", "10", "100"], ">", "9", "number", ["10", "100"]),
        (["1,250", "0,5", "2,75", "1.250"], "<", 1.5, "amount", ["1,250", "0,5"]),
        (["1,250", "0,5", "2,75"], "<", "1,5", "amount", ["1,250", "0,5"]),
        (["6 months", "19 سنة", "17 years"], "<", 18, "age", ["6 months", "17 years"]),
        (BANDS, ">=", 18, "age", ["20-24", "65+"]),
        ([">= 30", ">= 40"], "=", ">= 30", "age", [">= 30"]),
        (BANDS, "!=", 17, "age", ["20-24", "65+"]),
        (["17", "18", "old", ""], "!=", 17, "age", ["18", ""]),
        (["17", "18", "n/a"], "not in", [17, None], "age", ["18"]),
        (["5", "05", "A"], "!=", 5, "category", ["A"]),
        (["true", "False"], "=", False, "category", ["False"]),
        (["none", "", "flu"], "=", "None", "category", ["none"]),
        (TIMES, "<=", "2025-06-30", "date", TIMES[:1]),
        (TIMES, "=", "2025-07-01", "date", TIMES[1:4]),
        (TIMES, ">", "2025-07-01 12:00", "date", TIMES[3:4]),
        (TIMES, ">", "2025-06", "date", TIMES[1:4]),
        (TIMES, "=", 2025, "date", TIMES),
        (["2025-02-28", "2025-03-01", "2025-03-30"], "=", "1446-09", "date", ["2025-03-01"]),
        (["1751327999", "1751328000"], ">=", "2025-07-01", "date", ["1751328000"]),
        (["M", "أنثى", "female"], "=", "F", "sex", ["أنثى", "female"]),
        (["SA", "سعودي", "Egypt"], "!=", "Saudi Arabia", "nationality", ["Egypt"]),
        (["Scotland", "England"], "=", "Scotland", "place", ["Scotland"]),
        (["Dammam", "الخبر", "Jeddah"], "!=", "Eastern Province", "place", ["Jeddah"]),
        (["Makkah", "Jeddah", "منطقة مكة المكرمة"], "!=", "مكة", "place", ["Jeddah"]),
        (["0551234567", "0551234568"], "!=", "+966 55 123 4567", "phone", ["0551234568"]),
        (["أحمد علي", "Sara Noor"], "!=", "احمد  علي", "name", ["Sara Noor"]),
        (["499", "501"], "<", 500, "record_key", ["499"]),
    ],
)
def test_cells_are_compared_as_what_they_are(cells, op, value, kind, expected):
    assert kept(cells, op, value, kind) == expected


@pytest.mark.parametrize(
    ("cells", "op", "value", "kind", "cause"),
    [
        (["17", "18"], ">=", "eighteen", "age", "cannot be judged"),
        (["17", "18"], "!=", "eighteen", "age", "cannot be judged"),
        (["Abha", "Taif"], ">", 5, "place", "cannot be judged"),
        (["2025-01-31"], "!=", "2025-13-45", "date", "cannot be judged"),
        (["2025-01-31"], "!=", 18, "date", "cannot be judged"),
        (["2025-01-31"], "<", "03/04/2025", "date", "year first"),
        (["01/02/2025", "03/04/2025"], "<", "2025-03-01", "date", "date_order"),
        (["1,250", "1.5", "1,5"], "<", 2, "amount", "decimal_mark"),
        (["17", "18"], ">", 99, "age", "No row meets the conditions on x"),
        (["17", "18"], ">", [1, 2], "age", "needs the op in"),
        (["17", "18"], "in", [], "age", "empty list"),
        (["17", "18"], "~", 1, "age", "must be"),
        (["1012345678"], ">", "1012345670", "national_id", "has no order"),
    ],
)
def test_what_cannot_be_judged_is_refused_with_its_cause(cells, op, value, kind, cause):
    with pytest.raises(InputError, match=cause):
        kept(cells, op, value, kind)


def test_blanks_unreadable_cells_and_values_that_match_nothing_are_told():
    data = columns(age=[30, 40, "", "old", 50], city=["Abha", "", "Abha", "Abha", "Hail"])
    rows = Selection.of(["age >= 18", "city not in Hail, Narnia"], None).rows
    report = rehearsed(data, {"age": QUASI, "city": KEPT}, k=1, subject=None, rows=rows)
    told = {warning.code: warning.text.en for warning in report.warnings}
    assert told["unjudged_rows"].startswith("2 row(s)")
    assert "blank in 1 row(s)" in told["blanks_not_filtered"]
    assert "Narnia" in told["unmatched_values"] and "Hail" not in told["unmatched_values"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("age>=18", ("age", ">=", "18")),
        ("days in care == '3'", ("days in care", "=", "3")),
        ("days in care not in 3, 4", ("days in care", "not in", ("3", "4"))),
        ("المدينة in جدة، الرياض", ("المدينة", "in", ("جدة", "الرياض"))),
        ("city !=", ("city", "!=", "")),
    ],
)
def test_a_condition_may_be_written_out(text, fields):
    (found,) = Selection.of([text], None).rows
    assert (found.column, found.op, found.value) == fields


@pytest.mark.parametrize(
    ("rows", "sample"), [(["age"], None), (["age <> 3"], None), ([], "10"), ([], "0%"), ([], 1.5)]
)
def test_other_words_are_refused(rows, sample):
    with pytest.raises(InputError):
        Selection.of(rows, sample)
