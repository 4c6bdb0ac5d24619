import random
from dataclasses import replace

import polars as pl
import pytest

from sitr.anonymization import grouping
from sitr.anonymization.engines.local import held
from sitr.anonymization.verification import verify
from sitr.errors import InputError, ThresholdError
from sitr.plan.plan import Plan
from tests.helpers import (
    DATE,
    DIRECT,
    KEPT,
    KEY,
    LINKAGE,
    QUASI,
    columns,
    plan_fields,
    planned,
    read_csv,
    rehearsed,
    released,
    table,
    treated,
)

CITIES = ["Riyadh", "Buraydah", "Jeddah", "Taif", "Dammam", "Khobar", "Abha", "Jazan", "Tabuk"]


def customers(count, seed=1):
    draw = random.Random(seed)
    return columns(
        who=[f"c{n}" for n in range(count)],
        age=[draw.randint(18, 80) for _ in range(count)],
        city=draw.choices(CITIES, k=count),
        sex=draw.choices("MF", k=count),
    )


ROLES = {"who": LINKAGE, "age": QUASI, "city": QUASI, "sex": QUASI}


def check(data, plan):
    return verify.check(held(data), plan)


def checked(text, roles, **settings):
    return check(table(text), Plan.from_dict(plan_fields(roles, **settings)))


def test_five_rows_of_one_customer_are_not_a_group_of_five():
    data = columns(customer_id=["a"] * 5 + ["b"] * 5, age=[31] * 5 + [32] * 5)
    with pytest.raises(ThresholdError, match=r"only 2 people.*works: k = 2\."):
        treated(data, {"customer_id": LINKAGE, "age": QUASI})


def test_a_person_starts_from_the_common_ancestor_of_their_rows():
    data = table("who,city / a,Jeddah / a,Taif / b,Abha")
    cities = treated(data, {"who": LINKAGE, "city": QUASI}, k=1, subject="who")["city"]
    assert cities == ["Makkah Province", "Makkah Province", "Abha"]


def test_a_blank_is_a_value_of_its_own():
    text, roles = "sex,city / F,Riyadh / F,Riyadh / F,", {"sex": QUASI, "city": QUASI}
    assert checked(text, roles, k=2).k == 1
    report = rehearsed(table(text), roles, k=2)
    assert report.draft.table["city"].to_list() == ["*"] * 3
    assert any("a blank is a value of its own" in limit["en"] for limit in report.fields["limits"])


def test_blank_subjects_together_count_as_one_person():
    measures = checked("who,age / a,30 / ,30 / ,30", {"who": LINKAGE, "age": QUASI}, subject="who")
    assert (measures.k, measures.people) == (2, 2)


def test_a_person_in_two_groups_fails_the_check():
    text = "who,age / a,30 / b,30 / a,40 / c,40"
    measures = checked(text, {"who": LINKAGE, "age": QUASI}, subject="who", k=2)
    assert measures.k == 2 and not measures.passed


@pytest.mark.parametrize(
    ("rows", "l"),
    [
        ("a,flu / b,gout", 2),
        ("a,flu / b,FLU ", 1),
        ("a,flu / b,", 1),
        ("a,flu / b,N/A", 1),
        ("a, / b,", None),
        ("a,flu / a,gout / b,flu / b,acne", 1),
    ],
)
def test_l_counts_what_is_not_disclosed(rows, l):
    data = table(f"who,ill / {rows}").with_columns(sex=pl.lit("F"))
    fields = plan_fields(
        {"who": LINKAGE, "ill": KEPT, "sex": QUASI}, subject="who", protect=["ill"]
    )
    assert check(data, Plan.from_dict(fields)).l == l


def test_t_is_ordered_for_numbers_and_equal_for_codes():
    """The example of Li, Li and Venkatasubramanian (2007): 3, 4 and 5 of 3 to 11 give 0.375."""
    data = columns(group="aaabbbccc", pay=[3, 4, 5, 6, 8, 11, 7, 9, 10])
    for kind, t in (("amount", 0.375), ("health", 2 / 3)):
        fields = plan_fields({"group": QUASI, "pay": {"role": KEPT, "kind": kind}}, protect=["pay"])
        assert check(data, Plan.from_dict(fields)).t == pytest.approx(t)


def test_protecting_a_code_protects_its_description():
    data = columns(
        code=["E10", "E11", "J45"] * 4,
        description=["diabetes", "diabetes", "asthma"] * 4,
        paid=["yes", "no"] * 6,
    )
    plan = planned(data, dict.fromkeys(data.columns, KEPT), protect=["code"])
    assert plan.protect == ("code", "description")


def test_a_column_without_a_decision_stops_the_run():
    data = table("id,age,mother_mobile / 1,34,0551234567")
    with pytest.raises(InputError, match=r"does not name .*: mother_mobile"):
        treated(data, {"id": LINKAGE, "age": QUASI})
    with pytest.raises(InputError, match="the file lacks: city"):
        treated(data, dict.fromkeys([*data.columns, "city"], KEPT))


def test_k_is_measured_after_the_shift_has_split_the_groups():
    data = table(
        "age,sex,visit / 31,F,2024-01-05 / 32,F,2024-01-05 / 41,M,2024-01-05 / 42,M,2024-01-05"
    )
    under_k = dict.fromkeys(data.columns, QUASI)
    assert rehearsed(data, under_k, k=2).after.k == 2
    shifted = rehearsed(data, under_k | {"visit": DATE}, k=2).draft.table
    assert check(shifted, Plan.from_dict(plan_fields(under_k, k=2))).k == 1


def test_verify_catches_a_search_that_lies_and_leaves_no_file(tmp_path, monkeypatch):
    honest = grouping.search
    monkeypatch.setattr(
        grouping, "search", lambda problem, *a, **kw: honest(replace(problem, k=1), *a, **kw)
    )
    data = customers(30)
    with pytest.raises(ThresholdError, match="failed its own check"):
        released(data, planned(data, ROLES | {"who": DIRECT}, subject="who"), tmp_path / "out.csv")
    assert [path for path in tmp_path.iterdir() if path.is_file()] == []


def test_ten_rows_with_fifteen_quasi_identifiers_get_an_answer():
    draw = random.Random(0)
    data = columns(**{f"q{n}": [draw.randint(0, 999) for _ in range(10)] for n in range(15)})
    for recoding in ("local", "global"):
        report = rehearsed(data, dict.fromkeys(data.columns, QUASI), recoding=recoding).fields
        assert report["measures"]["k"] >= 5 and 0 < report["loss"] <= 1
        assert report["search"]["optimal"] or "budget" in report["search"]["method"]["en"]


def test_a_weight_keeps_a_column_precise():
    data = customers(200)
    plain = rehearsed(data, ROLES).draft.cost.loss_by_column
    weighted = rehearsed(data, ROLES | {"age": {"role": QUASI, "weight": 10}}).draft.cost
    assert weighted.loss_by_column["age"] < plain["age"] / 2


def test_a_pinned_level_holds_for_every_row():
    roles = ROLES | {"city": {"role": QUASI, "level": "province"}}
    assert all(city.endswith("Province") for city in treated(customers(200), roles)["city"])


def test_losing_more_than_max_suppression_to_stars_is_told():
    report = rehearsed(columns(job=list("abcdef")), {"job": QUASI})
    assert report.draft.cost.rows_starred == 6
    assert "rows_lost" in [warning.code for warning in report.warnings]


@pytest.mark.parametrize(
    ("settings", "level", "fault", "remedies"),
    [
        ({"thresholds": {"l": 3}}, None, "l = 3 cannot be met on flag", ["l = 2"]),
        (
            {"thresholds": {"t": 0.1}},
            "exact",
            "t = 0.1 cannot be met on flag",
            ["t = 0.5", "unpin age"],
        ),
        ({"k": 4}, "exact", "k = 4 cannot be met on age", ["k = 3", "unpin age"]),
        ({"thresholds": {"max_risk": 0.01}}, None, "max_risk = 0.01 cannot", ["max_risk = 0.167"]),
    ],
)
def test_an_unmet_threshold_is_named_with_changes_that_work(settings, level, fault, remedies):
    data = columns(age=[30, 30, 30, 40, 40, 40], flag="yyynnn")
    roles = {"age": {"role": QUASI, "level": level}, "flag": KEPT}
    with pytest.raises(ThresholdError, match=fault) as raised:
        treated(data, roles, protect=["flag"], **{"k": 2} | settings)
    assert str(raised.value).split("works: ")[1].rstrip(".").split("; ") == remedies


def test_no_quasi_identifier_means_no_k():
    report = rehearsed(columns(id=["a"]), {"id": LINKAGE})
    assert report.after.k is None and report.after.passed
    assert "no_quasi_identifier" in [warning.code for warning in report.warnings]


def test_rows_are_shuffled_unless_asked_not_to():
    data = columns(n=range(50))
    assert treated(data, {"n": KEPT})["n"] == data["n"].to_list()
    shuffled = treated(data, {"n": KEPT}, keep_order=False)["n"]
    assert shuffled != data["n"].to_list() and sorted(shuffled) == sorted(data["n"])


def test_formulas_are_defused_in_cells_and_headers(tmp_path):
    data = columns(**{"=1+1": ["=A1", "@cmd", "-12.5", "+1+2", "-"]})
    released(data, planned(data, {"=1+1": KEPT}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf'=1+1\n")
    assert list(read_csv(tmp_path / "out.csv")["'=1+1"]) == ["'=A1", "'@cmd", "-12.5", "'+1+2", "-"]


def test_the_report_holds_no_key():
    assert KEY.secret.hex() not in str(rehearsed(customers(20), ROLES).fields) + repr(KEY)


def test_check_fails_a_file_whose_keys_were_never_pseudonymized():
    measures = checked("id,sex / 1000000008,F / 1000000016,F", {"id": LINKAGE, "sex": QUASI}, k=2)
    assert measures.to_dict()["failures"] == ["id holds a national ID or iqama number."]


@pytest.mark.parametrize(
    ("cell", "years"), [("1948", ["1948"]), ("01-MAR-34", ["1933", "1934", "1935"])]
)
def test_odd_birth_dates_stay_true(cell, years):
    assert treated(columns(dob=[cell]), {"dob": DATE}, k=1)["dob"][0] in years
