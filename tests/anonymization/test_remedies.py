"""Each remedy, put in the plan, gives the figure that it promised."""

import json
import random
from datetime import datetime, timedelta

import pytest

from sitr.assessment import risk
from sitr.assessment.remedies import FEW, trials
from sitr.classification.resolve import resolve
from sitr.plan.plan import Plan
from sitr.release import rehearse
from sitr.source import Source
from tests.helpers import (
    DATE,
    KEPT,
    KEY,
    LINKAGE,
    QUASI,
    columns,
    merged,
    plan_fields,
    planned,
    released,
)
from tests.large import command, streaming, write_bank

ROLES = {"who": LINKAGE, "age": QUASI, "grade": KEPT, "shop": KEPT, "amount": KEPT, "time": DATE}


def purchases(people=120, most_rows=9, ages=3):
    draw = random.Random(0)
    rows = [
        (f"c{who}", 20 + who % ages, grade, draw.choice("ab"), round(draw.uniform(1, 400), 2), time)
        for who in range(people)
        for grade in [draw.randrange(4)]
        for _ in range(draw.randint(1, most_rows))
        for time in [datetime(2024, 1, 1) + timedelta(minutes=draw.randrange(10**5))]
    ]
    return columns(**dict(zip(ROLES, zip(*rows, strict=True), strict=True)))


def worst_of(report):
    return max((attack.found for attack in report.attacks), default=0)


def tried_and_applied(data, plan):
    remedies = rehearse(Source(data), plan, KEY).fields["remedies"]
    for remedy in remedies:
        edited = Plan.from_dict(merged(plan.to_dict(), remedy["fix"]["plan"]))
        yield remedy, worst_of(rehearse(Source(data), resolve(edited, data), KEY))


@pytest.mark.parametrize(
    ("most_rows", "dropped", "settings", "codes"),
    [
        (9, [], {}, "round cut_times coarsen_dates under_k remove unlink combination public"),
        (1, ["time"], {}, "round under_k remove public"),
        (1, ["time", "shop"], {"protect": ["amount"], "thresholds": {"l": 2}}, None),
    ],
)
def test_each_remedy_gives_the_figure_that_it_promised(most_rows, dropped, settings, codes):
    data = purchases(most_rows=most_rows).drop(dropped)
    plan = planned(data, {name: ROLES[name] for name in data.columns}, subject="who", **settings)
    results = list(tried_and_applied(data, plan))
    assert codes is None or {remedy["code"] for remedy, _ in results} == set(codes.split())
    for remedy, found in results:
        assert found == pytest.approx(remedy["found"], abs=0.05 * remedy["estimate"])
        assert remedy["helps"] == (found < 0.9) and not (remedy["helps"] and remedy["estimate"])
    assert min(found for remedy, found in results if remedy["code"] != "public") <= FEW


def test_some_whole_groups_give_an_estimate_for_a_large_table(monkeypatch):
    monkeypatch.setattr(risk, "MOST_ROWS", 1_000)
    monkeypatch.setattr(trials, "_ROWS_WANTED", 700)
    data = purchases(people=900, most_rows=3, ages=45).drop("grade", "time")
    plan = planned(data, {name: ROLES[name] for name in data.columns}, subject="who")
    results = {remedy["code"]: (remedy, found) for remedy, found in tried_and_applied(data, plan)}
    assert results["round"][0]["estimate"] and 0.1 < results["round"][1] < 0.9
    for remedy, found in results.values():
        assert found == pytest.approx(remedy["found"], abs=0.07)


def test_no_remedy_promises_to_take_back_what_an_earlier_release_told(tmp_path):
    data = purchases(most_rows=1, ages=20).select("who", "age", "grade")
    plan = planned(data, {name: ROLES[name] for name in data.columns}, subject="who")
    released(data, plan, tmp_path / "first.csv")
    results = {remedy["code"]: (remedy, found) for remedy, found in tried_and_applied(data, plan)}
    assert results["under_k"][0]["found"] == results["under_k"][1] > 0


@pytest.mark.parametrize("is_linked", [False, True])
def test_the_command_prints_changes_that_do_what_it_says(tmp_path, monkeypatch, is_linked):
    """Of a streamed table."""
    streaming(monkeypatch, shard_bytes=40_000)
    if is_linked:
        files = write_bank(tmp_path, people=60)
    else:
        purchases().write_csv(*(files := [tmp_path / "in.csv"]))
        (tmp_path / "plan.json").write_text(json.dumps(plan_fields(ROLES, subject="who")))
    plan = json.loads((tmp_path / "plan.json").read_text())

    def run(name, fields):
        (tmp_path / "run.json").write_text(json.dumps(fields))
        papers = "--plan", tmp_path / "run.json", "--report", tmp_path / "report.json"
        said = command("anonymize", *files, "-o", tmp_path / name, *papers).stderr
        return said, json.loads((tmp_path / "report.json").read_text())

    said, report = run("first", plan)
    remedy = report["remedies"][0]
    assert f"Put in the plan: {json.dumps(remedy['fix']['plan'])}" in said
    assert "of little or no help: round amount to 100" in said
    command("register", "withdraw", "1")
    _, again = run("second", merged(plan, remedy["fix"]["plan"]))
    assert max(attack["found"] for attack in again["attacks"]) == remedy["found"] < 0.9
