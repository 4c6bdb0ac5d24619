"""What is said to be kept or lost is so, by counts that owe nothing to Sitr."""

import json
import random
from collections import Counter
from datetime import date, timedelta

import polars as pl
import pytest

from sitr.anonymization.engines.opening import open_table
from sitr.assessment.usefulness import sample
from sitr.errors import InputError
from sitr.release import Unwritten, release
from sitr.report.summary import measure_lines
from sitr.report.usefulness import in_brief
from sitr.tables.read import ReadOptions
from tests.helpers import DATE, DIRECT, KEPT, KEY, LINKAGE, QUASI, columns, planned, rehearsed
from tests.large import streaming
from tests.usefulness.purchases import ROLES, WEEKS, figures, purchases

DATA = purchases()
BY_MONTH = ROLES | {"day": {"role": KEPT, "level": "month"}}


def calendar(found, part):
    return next(entry for entry in found["calendar"] if entry["part"] == part)


def spread(found, name):
    return next(entry for entry in found["distributions"] if entry["column"] == name)


@pytest.mark.parametrize(
    ("roles", "settings", "survives"),
    [(ROLES, WEEKS, True), (ROLES, {"subject": "customer_id"}, False), (BY_MONTH, WEEKS, False)],
)
def test_fraud_at_the_weekend_survives_only_whole_weeks(roles, settings, survives):
    found = figures(DATA, roles, outcome="is_fraud", **settings)
    [relation], model = found["relations"], found["model"]
    assert (relation["columns"], relation["part"]) == (["day", "is_fraud"], "weekday")
    assert relation["example"]["among"] == ["5", "6"]
    assert relation["example"]["before"] == pytest.approx([0.2, 0.02], rel=0.3)
    assert relation["kept"] == 1 if survives else relation["kept"] < 0.2
    assert model["before"] > 0.7
    assert model["after"] == pytest.approx(model["before"] if survives else 0.5, abs=0.06)
    kept, lost = in_brief(found)[0].en.split("It loses")
    assert "the weekday of day and is_fraud" in (kept if survives else lost)


def test_the_months_are_those_of_the_two_tables_and_dates_count_in_the_loss():
    report = rehearsed(DATA, ROLES, **WEEKS)
    months = calendar(report.fields["usefulness"], "year_month")
    for when, table in (("before", DATA), ("after", report.draft.table)):
        true = Counter(table["day"].str.head(7))
        told = {each["value"]: each[when] for each in months["counts"] if each[when]}
        assert len(told) >= 12 and all(abs(true[month] - told[month]) <= 5 for month in told)
    assert months["has_pattern"] and months["kept"] < 0.4
    assert "day 100%" in measure_lines(report).en
    assert list(report.fields["loss_by_column"]) == ["age"]
    assert report.usefulness.loss == pytest.approx((report.fields["loss"] + 1) / 2)


@pytest.mark.parametrize(
    ("roles", "settings", "days"),
    [
        (ROLES, WEEKS | {"max_shift_days": 28}, 28),
        (ROLES, {"subject": "customer_id", "max_shift_days": 28}, 56),
        (BY_MONTH, WEEKS, 29.6),
        (ROLES | {"day": {"role": KEPT, "level": "quarter"}}, WEEKS, 90),
        (ROLES | {"day": KEPT}, WEEKS, 0),
    ],
)
def test_a_date_loses_the_share_of_its_span_that_it_may_stand_for(roles, settings, days):
    loss = rehearsed(DATA, roles, **settings).usefulness.loss_by_column["day"]
    assert loss == pytest.approx(days / 364, abs=0.003)


def test_a_label_is_compared_by_what_it_covers():
    ages = [20 + n % 40 for n in range(800)]
    data = columns(age=ages, paid=[int(age >= 40) for age in ages], odd=[age % 2 for age in ages])

    def at(level):
        found = figures(data, {"age": {"role": QUASI, "level": level}, "paid": KEPT, "odd": KEPT})
        [relation] = (r for r in found["relations"] if r["columns"] == ["age", "paid"])
        return spread(found, "age")["distance"], relation["kept"]

    assert at("bands of 10") == (0, pytest.approx(1, abs=0.01))
    assert at("*") == (1, 0)


def test_two_spellings_of_a_city_are_one_value():
    data = columns(city=["Riyadh"] * 60 + ["الرياض"] * 10 + ["Jeddah"] * 30)
    assert spread(figures(data, {"city": QUASI}), "city")["distance"] == 0


def test_a_label_that_covers_everything_is_no_lucky_guess():
    data = columns(city=["Riyadh", "Jeddah", "Abha", "Dammam"] * 25)
    found = figures(data, {"city": {"role": QUASI, "level": "country"}})
    assert spread(found, "city")["distance"] == 1
    assert calendar(figures(DATA, BY_MONTH, **WEEKS), "weekday")["kept"] == 0


def test_a_removed_column_lowers_the_score_and_a_model_cannot_recall_people():
    draw = random.Random(1)
    own = [(draw.choice("abcd"), draw.randrange(2), draw.random()) for _ in range(300)] * 8
    data = columns(
        who=[f"CU{n % 300:05}" for n in range(len(own))],
        channel=[channel for channel, _, _ in own],
        left=[int(channel in "ab") for channel, _, _ in own],
        coin=[coin for _, coin, _ in own],
        score=[f"{score:.4f}" for _, _, score in own],
    )
    roles = {"who": LINKAGE, "channel": DIRECT, "left": KEPT, "coin": KEPT, "score": KEPT}
    model = figures(data, roles, subject="who", outcome="left")["model"]
    assert model["before"] == 1 and model["after"] < 0.6
    assert figures(data, roles, subject="who", outcome="coin")["model"]["before"] < 0.6
    assert figures(data, roles, subject="who", outcome="score")["model"]["before"] < 0.05


def test_an_outcome_changes_no_cell_and_must_be_one_that_is_studied():
    plain, named = (
        rehearsed(DATA, ROLES, keep_order=False, **WEEKS, **more)
        for more in ({}, {"outcome": "amount"})
    )
    assert plain.draft.table.equals(named.draft.table) and "outcome" not in plain.plan.to_dict()
    removed = named.plan.columns["amount"].changed("amount", role=DIRECT)
    assert named.plan.with_columns({"amount": removed}).outcome is None
    for name in ("customer_id", "day", "nothing"):
        with pytest.raises(InputError, match=f"outcome names '{name}'"):
            planned(DATA, ROLES, outcome=name)


@pytest.mark.parametrize(("rare", "named"), [(12, True), (3, False)])
def test_a_group_that_is_dropped_is_named_unless_it_is_small(rare, named):
    data = columns(
        age=[30 + n % 4 for n in range(400)] + [60 + n for n in range(rare)],
        ward=["general"] * 200 + ["surgery"] * 200 + ["geriatric"] * rare,
    )
    lost = figures(data, {"age": {"role": QUASI, "level": 0}, "ward": KEPT})["people_lost"]
    assert lost["share"] == (round(rare / data.height, 3) if named else None)
    group = {"column": "ward", "value": "geriatric", "lost": 1}
    assert group in lost["hit_harder"] if named else lost["hit_harder"] == []


@pytest.mark.parametrize("seed", range(8))
def test_no_figure_is_about_fewer_than_k_people(seed):
    draw = random.Random(seed)
    k, people = draw.choice((5, 8)), draw.randrange(30, 120)
    who = [int(people * draw.random() ** 2) for _ in range(600)]
    data = columns(
        who=[f"CU{person:05}" for person in who],
        sex=["FM"[person % 2] for person in who],
        illness=[f"illness-{int(person**0.5)}-{person % 3}" for person in who],
        day=[date(2024, 1, 1) + timedelta(7 * person + draw.randrange(40)) for person in who],
    )
    roles = {"who": LINKAGE, "sex": QUASI, "illness": KEPT, "day": DATE}
    found = figures(data, roles, k=k, subject="who")
    entries = [(spread(found, "illness"), data["illness"])]
    entries += [(calendar(found, "year_month"), data["day"].str.head(7))]
    withheld = 0
    for entry, values in entries:
        holders = dict(data.group_by(values).agg(pl.col("who").n_unique()).iter_rows())
        for each in filter(lambda each: each["before"], entry["counts"]):
            assert holders[each["value"]] >= k and each["before"] >= k
        few = [value for value in holders if holders[value] < k and "illness" in value]
        assert not any(value in json.dumps(found) for value in few)
        withheld += len(few)
    assert withheld and any(entry["counts"] for entry, _ in entries)


def test_no_name_no_kept_identifier_and_no_month_that_tells_the_shift():
    data = columns(
        clerk=["Noura Al-Harbi", "Fahad Al-Qahtani"] * 50,
        mobile=["0551234567", "0557654321"] * 50,
        branch=["north", "south"] * 50,
        day=[date(2025, 3, 1) + timedelta(n % 35) for n in range(100)],
    )
    roles = {"clerk": {"role": KEPT, "kind": "category"}, "branch": KEPT, "day": DATE}
    found = figures(data, roles | {"mobile": {"role": KEPT, "confirmed": True}}, subject=None)
    text = json.dumps(found)
    assert "north" in text and not any(part in text for part in ("Noura", "0551", "2025-03"))
    assert figures(data.head(9).drop("mobile"), roles, subject=None).keys() >= {"too_few_people"}


@pytest.mark.parametrize("subject", ["customer_id", None])
def test_a_sample_is_of_whole_people_and_the_same_in_any_shards(tmp_path, monkeypatch, subject):
    for name, value in (("MOST_ROWS", 1_000), ("SAMPLED_ROWS", 1_000), ("_FEWEST_SAMPLED", 1_000)):
        monkeypatch.setattr(sample, name, value)
    DATA.write_csv(tmp_path / "in.csv")
    plan = planned(DATA, ROLES, outcome="is_fraud", **WEEKS | {"subject": subject})

    def tried():
        opened = open_table(tmp_path / "in.csv", ReadOptions(), tmp_path)
        return opened.table.shards, release([opened], plan, KEY, Unwritten.QUICK_TRIAL).usefulness

    _, held = tried()
    streaming(monkeypatch)
    shards, streamed = tried()
    assert shards > 1 and streamed.figures == held.figures
    assert 1_000 <= held.figures["sample"]["rows"] < 1_050
    assert "on a sample" in in_brief(held.figures)[0].en
    if subject:
        taken = DATA[held.rows.rows[" row"]][subject]
        assert DATA[subject].is_in(taken.implode()).sum() == len(taken)


def test_before_is_the_table_after_the_filter():
    rows = [{"column": "is_fraud", "op": "=", "value": "0"}]
    found = figures(DATA, rows=rows, **WEEKS)
    assert [each["value"] for each in spread(found, "is_fraud")["counts"]] == ["0"]
    assert found["people_lost"]["share"] == 0


@pytest.mark.parametrize("settings", [WEEKS, {"subject": "customer_id"}])
def test_whom_one_true_date_singles_out(settings):
    data = purchases(1, people=60, rows=300)
    report = rehearsed(data, ROLES, **settings | {"max_shift_days": 70})
    step, ways = (7, (-1,)) if settings is WEEKS else (1, (-1, 1))
    offsets = {way * days for way in ways for days in range(step, 71, step)}
    released = list(zip(data["customer_id"], *report.draft.table["age", "day"], strict=True))
    alone = {}
    for (who, age, _), true in zip(released, map(date.fromisoformat, data["day"]), strict=True):
        fitting = {
            other
            for other, label, day in released
            if label == age and (date.fromisoformat(day) - true).days in offsets
        }
        alone.setdefault(who, []).append(fitting == {who})
    found = sum(sum(tries) / len(tries) for tries in alone.values()) / len(alone)
    now = report.usefulness.seasons["now"]
    assert now["offsets"] == len(offsets) and now["found"] == pytest.approx(found, abs=0.005)


def test_dates_of_many_years_are_not_hidden_by_a_shift_of_one():
    days = [date(1950, 1, 1) + timedelta(400 * n) for n in range(60)]
    data = columns(sex="FM" * 30, hired=days)
    report = rehearsed(data, {"sex": QUASI, "hired": DATE}, subject=None)
    told = [w.text.en for w in report.warnings if w.code == "true_date_known"]
    assert max(attack.found for attack in report.attacks) > 0.9 or "could single out" in told[0]
