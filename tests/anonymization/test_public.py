"""A public file, judged by a brute force that shares no code with Sitr."""

import json
import random
import re
from collections import Counter, defaultdict
from datetime import date, timedelta

import polars as pl
import pytest

import sitr
from sitr.anonymization import pipeline
from sitr.anonymization.k_anonymity import frequencies
from sitr.errors import InputError, ThresholdError
from sitr.plan.plan import Plan
from sitr.proposal import for_audience
from tests.helpers import (
    DATE,
    DIRECT,
    KEPT,
    LINKAGE,
    QUASI,
    columns,
    plan_fields,
    planned,
    read_csv,
    rehearsed,
    released,
)
from tests.large import ROLES, command, streaming, transactions, write_bank

PURCHASES = {
    "customer_id": LINKAGE,
    "gender": QUASI,
    "age": QUASI,
    "day": DATE,
    "shop": KEPT,
    "amount": {"role": KEPT, "round_to": 5},
    "fraud": KEPT,
    "note": "free_text",
}
PUBLIC = {"audience": "public", "subject": "customer_id"}
MONTH_OR_WIDER = r"\d{4}(-\d\d|-Q\d|-\d{4})?|\*|"


def purchases(seed, people=60, rows=400):
    """One customer makes a quarter of them, March is busy, and a few have no customer."""
    draw = random.Random(seed)
    customers = [(f"C-{n}", draw.choice("FM"), draw.randint(20, 60)) for n in range(people)]
    table = []
    for number in range(rows):
        who, gender, age = customers[0] if number % 4 == 0 else draw.choice(customers)
        days = draw.randrange(59, 90) if draw.random() < 0.2 else draw.randrange(365)
        table.append(
            (
                *("" if draw.random() < 0.03 else who, gender, age),
                f"{date(2025, 1, 1) + timedelta(days)} 10:{number % 60:02}",
                *(draw.choice(["cafe", "fuel", "grocer"]), int(draw.lognormvariate(4, 0.7))),
                *(int(draw.random() < 0.05), f"paid at the till, visit {number}"),
            )
        )
    return columns(**dict(zip(PURCHASES, zip(*table, strict=True), strict=True)))


def covers(label, cell):
    if band := re.fullmatch(r"(?!\d{4}-\d\d$)(\d+)(?:-| to )(\d+)", label):
        return int(band[1]) <= int(cell.split("-")[0]) <= int(band[2])
    if quarter := re.fullmatch(r"(\d{4})-Q(\d)", label):
        return cell[:4] == quarter[1] and (int(cell[5:7]) + 2) // 3 == int(quarter[2])
    return label in ("*", cell) or (":" in cell and cell.startswith(label))


def groups_of(report, data, outside=()):
    """The input rows behind each distinct released row, which must be true of them."""
    table, groups = report.draft.table, defaultdict(list)
    for row, source in zip(
        table.to_dicts(), data[report.draft.source_rows].to_dicts(), strict=True
    ):
        assert all(covers(label, source[name]) for name, label in row.items()), row
        groups[tuple(label for name, label in row.items() if name not in outside)].append(source)
    return groups.values()


@pytest.mark.parametrize("seed", range(6))
def test_every_group_of_identical_rows_holds_k_people(seed):
    data, k = purchases(seed), 2 + seed
    recoding = "global" if seed % 3 == 2 else "local"
    report = rehearsed(data, PURCHASES, k=k, recoding=recoding, **PUBLIC)
    table = report.draft.table
    assert table.columns == ["gender", "age", "day", "shop", "amount", "fraud"]
    assert all(re.fullmatch(MONTH_OR_WIDER, cell) for cell in table["day"])
    fewest = min(len({row["customer_id"] for row in group}) for group in groups_of(report, data))
    assert fewest == report.after.k >= k
    assert table.height >= 0.95 * data.height
    assert len(report.attacks) > 1 and not any(attack.found for attack in report.attacks)
    # The plan asked for the input's order.
    assert list(report.draft.source_rows) != sorted(report.draft.source_rows)


def test_one_person_s_many_rows_make_no_group():
    data = columns(customer_id=["A"] * 50 + [*"BCDEF"], shop=["rare"] * 50 + ["usual"] * 5)
    report = rehearsed(data, {"customer_id": LINKAGE, "shop": KEPT}, **PUBLIC)
    assert set(report.draft.table["shop"]) == {"*"}
    with pytest.raises(ThresholdError, match="only 6 people"):
        rehearsed(data, {"customer_id": LINKAGE, "shop": KEPT}, k=7, **PUBLIC)


def test_seasons_shops_and_the_rate_of_fraud_survive():
    data = purchases(0, people=300, rows=2_500)
    table = rehearsed(data, PURCHASES, **PUBLIC).draft.table
    march = sum(day.startswith("2025-03") for day in data["day"])
    assert (table["day"] == "2025-03").sum() >= 0.9 * march
    assert (table["shop"] == "*").mean() < 0.1
    assert (table["amount"] == "*").mean() < 0.2
    assert (table["fraud"] == "1").sum() >= 0.85 * (data["fraud"] == "1").sum()


def test_a_protected_column_is_kept_and_diverse_in_every_group():
    data, thresholds = purchases(1), {"l": 2, "t": 0.4, "max_risk": 0.15}
    report = rehearsed(data, PURCHASES, protect=["shop"], thresholds=thresholds, **PUBLIC)
    whole = Counter(data["shop"])
    for group in groups_of(report, data, outside=["shop"]):
        shops = Counter(row["shop"] for row in group)
        distance = sum(abs(shops[s] / len(group) - whole[s] / data.height) for s in whole) / 2
        assert len(shops) >= 2 and "*" not in shops and distance <= 0.4 + 1e-9
        assert len({row["customer_id"] for row in group}) >= 7
    assert not any(attack.found or "shop" in attack.columns for attack in report.attacks)
    assert "protected_in_public" in [warning.code for warning in report.warnings]


def test_nothing_that_links_or_dates_gets_out_whatever_the_plan_calls_it():
    roles = {
        "customer_id": KEPT,
        "card": {"role": DIRECT, "show_last": 4},
        "name": {"role": DIRECT, "stand_in": True},
        "seen": {"role": KEPT, "kind": "category"},
        "paid": KEPT,
        "at": {"role": KEPT, "kind": "category"},
    }
    data = columns(
        customer_id=range(100, 120),
        card=["4111111111111111"] * 20,
        name=["Sara Alharbi"] * 20,
        seen=["14/03/2025"] * 20,
        paid=["1446-09-14"] * 20,
        at=["09:30"] * 20,
    )
    frame = sitr.anonymize(data.to_pandas(), plan_fields(roles, protect=["paid", "seen"], **PUBLIC))
    assert frame.fillna("").drop_duplicates().to_dict("records") == [
        {"seen": "2025-03", "paid": "1446-09", "at": ""}
    ]


@pytest.mark.parametrize(
    ("roles", "settings", "cause"),
    [({"day": {"role": QUASI, "level": "day"}}, {}, "pinned to the day"), ({}, {"k": 1}, "k of")],
)
def test_what_contradicts_a_public_file_is_refused(roles, settings, cause):
    fields = plan_fields(PURCHASES | roles, **settings, **PUBLIC)
    with pytest.raises(InputError, match=cause):
        sitr.anonymize(purchases(0).to_pandas(), fields)


@pytest.mark.parametrize(
    ("module", "name", "fault", "failure"),
    [
        (frequencies.Witnesses, "of", lambda shard, kind: None, "k is"),
        (pipeline.Shard, "_treat", lambda shard, cells: cells.str.head(10), "day holds a day"),
    ],
)
def test_the_written_file_is_refused_if_the_search_erred(
    module, name, fault, failure, monkeypatch, tmp_path
):
    data = pl.concat([purchases(0, rows=80).with_columns(day=pl.lit("2025-03-14"))] * 5)
    monkeypatch.setattr(module, name, fault)
    with pytest.raises(ThresholdError, match=failure):
        released(data, planned(data, PURCHASES, **PUBLIC), tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_the_plan_goes_back_to_what_it_was():
    data = purchases(0)
    plan = planned(data, PURCHASES, subject="customer_id", keep_order=False)
    public = plan.changed(audience="public")
    assert public.released != plan.released
    assert public.changed(audience="contracted").digest == plan.digest


def test_streaming_and_the_saved_plan_give_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_TUPLES", 600)
    monkeypatch.chdir(tmp_path)
    transactions(400).write_csv("in.csv")
    (tmp_path / "plan.json").write_text(json.dumps(plan_fields(ROLES, audience="public")))
    command(
        "anonymize", "in.csv", "--plan", "plan.json", "-o", "a.csv", "--save-plan", "saved.json"
    )
    streaming(monkeypatch, shard_bytes=50_000)
    command("anonymize", "in.csv", "--plan", "saved.json", "-o", "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert json.loads((tmp_path / "saved.json").read_text())["subject"] == "customer_id"
    assert json.loads(command("check", "b.csv", "--plan", "plan.json").stdout)["k"] >= 5


def test_linked_files_have_no_key_and_each_stands_alone(tmp_path):
    files, plan = write_bank(tmp_path), tmp_path / "public.json"
    options = ("--audience", "public", "--purpose", "research", "--recipient", "Open data")
    plan.write_text(command("classify", *files, *options).stdout)
    fields = Plan.from_dict(json.loads(plan.read_text()))
    assert (fields.purposes, fields.scope, fields.subject) == (
        ("research",),
        "Open data",
        "customer_id",
    )
    command("anonymize", *files, "--plan", plan, "-o", tmp_path / "out")
    for file in files:
        frame = read_csv(tmp_path / "out" / file.name)
        assert not [name for name in frame if name.endswith("id") or name == "name"]
        assert min(Counter(map(tuple, frame.to_numpy())).values()) >= 5
        assert len(frame) >= 0.9 * len(read_csv(file))


def test_the_proposal_for_a_wide_table_drops_what_would_be_stars():
    draw = random.Random(0)
    cells = {f"answer_{n}": draw.choices(["red", "green", "blue", "grey"], k=300) for n in range(9)}
    data = columns(gender=draw.choices("FM", k=300), left=draw.choices("NNNY", k=300), **cells)
    plan = planned(data, dict.fromkeys(data.columns, KEPT) | {"gender": QUASI}, subject=None)
    proposal = for_audience(plan, "public", data)
    gone = [name for name in data.columns if name not in proposal.plan.released]
    assert gone and {"gender", "left"} <= {*proposal.plan.released}
    assert all(name in proposal.remarks[0].en for name in gone)
    frame = sitr.anonymize(data.to_pandas(), proposal.plan.to_dict())
    assert (frame == "*").mean().mean() < 0.35
