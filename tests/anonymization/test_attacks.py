"""Each attack against a brute force over the released rows."""

import json
import random
from datetime import datetime, timedelta

import polars as pl
import pytest

from sitr.assessment import attacks, knowledge
from sitr.report.summary import measure_lines
from tests.anonymization.brute_force import brute_force, found_by
from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI, columns, plan_fields, rehearsed
from tests.large import command, streaming

ROLES = {"who": LINKAGE, "card": DIRECT, "sex": QUASI, "tenure": KEPT, "shop": KEPT, "day": DATE}
KNOWN = ("sex", "tenure"), ("shop",), "day"


def purchases(seed, people=40, most_rows=attacks.ROWS_ALL_PAIRED):
    draw = random.Random(seed)
    shops, days, hours = draw.randint(1, 9), draw.choice([2, 6, 300]), draw.choice([1, 1, 3])
    rows = [
        (
            f"c{who}",
            f"k{who}-{draw.randrange(2)}",
            "MF"[who % 2],
            tenure,
            draw.randrange(shops),
            day,
        )
        for who in range(people)
        for tenure in [draw.randrange(1 + seed % 4 * 3)]
        for _ in range(draw.randint(1, most_rows))
        for day in [datetime(2024, 1, 1, draw.randrange(hours)) + timedelta(draw.randrange(days))]
    ]
    return columns(**dict(zip(ROLES, zip(*rows, strict=True), strict=True)))


def released_rows(report):
    return report.draft.table.with_columns(who=report.draft.released_who).to_dicts()


def found(report):
    return {attack.knows: attack.found for attack in report.attacks}


@pytest.mark.parametrize("seed", range(24))
def test_each_attack_finds_whom_a_brute_force_finds(seed, monkeypatch):
    """Rows are tied by the person's pseudonym, by that of their card, or by none."""
    monkeypatch.setattr(knowledge, "shards_for", lambda _: 1 + seed % 5 % 3)
    key, weekdays = ("who", "card", None)[seed % 3], seed % 2 == 0
    roles = ROLES | {"who": DIRECT} | ({key: LINKAGE} if key else {})
    data = purchases(seed).with_columns(pl.col("who").replace("c0", ""))
    report = rehearsed(data, roles, k=2, subject="who", shift_weeks=weekdays)
    true = brute_force(released_rows(report), *KNOWN, key=key, weekdays=weekdays)
    assert found(report) == pytest.approx(true, abs=1e-6)
    assert not any(attack.interval for attack in report.attacks)


def test_some_pairs_of_many_rows_stand_for_them_all():
    report = rehearsed(purchases(5, people=150, most_rows=20), ROLES, k=2, subject="who")
    true = brute_force(released_rows(report), *KNOWN)
    assert 0.1 < true["two_rows"] < 0.9 and found(report) == pytest.approx(true, abs=0.03)


def test_a_sample_gives_an_interval_that_holds_the_true_share(monkeypatch):
    monkeypatch.setattr(attacks, "ROWS_ATTACKED_WHOLE", 500)
    monkeypatch.setattr(attacks, "MOST_TARGETS", 120)
    report = rehearsed(purchases(2, people=300), ROLES, k=2, subject="who")
    true = brute_force(released_rows(report), *KNOWN)
    for attack in report.attacks:
        low, high = attack.interval
        assert low <= true[attack.knows] <= high < low + 0.2


def write_linked(folder):
    """Tenure and pay are only in the file of people."""
    data = purchases(5).with_columns(pay=pl.col("who").str.tail(1))
    data.select("who", "sex", "tenure", "pay").unique("who").write_csv(folder / "people.csv")
    data.select("who", "shop", "day").write_csv(folder / "events.csv")
    roles = {name: role for name, role in ROLES.items() if name != "card"} | {"pay": KEPT}
    (folder / "linked.json").write_text(json.dumps(plan_fields(roles, k=2, subject="who")))
    return folder / "people.csv", folder / "events.csv", "--plan", folder / "linked.json"


def of_linked(folder):
    people, events = (pl.read_csv(folder / f"{name}.csv") for name in ("people", "events"))
    true = brute_force(events.join(people, on="who").to_dicts(), KNOWN[0], ("shop", "pay"), "day")
    assert 0 < true["one_row"] < true["two_rows"] < 1
    return pytest.approx(true, abs=1e-6)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_linked_files_are_attacked_as_joined_and_check_agrees(tmp_path, monkeypatch, is_streamed):
    if is_streamed:
        streaming(monkeypatch, shard_bytes=8_000)
    given, out = write_linked(tmp_path), tmp_path / "out"
    command("anonymize", *given, "-o", out, "--report", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert found_by(report) == of_linked(out)
    checked = command("check", *out.iterdir(), *given[2:])
    assert found_by(json.loads(checked.stdout)) == found_by(report)
    assert report["headline"][0]["en"] in checked.stderr


@pytest.mark.parametrize(
    ("cells", "role", "knows"),
    [
        ([f"01/02/2024 1:{n:02} PM" for n in range(20)], DATE, "one_row"),
        ([f"٢٠٢٤-٠٢-٠١ ١٠:{d}٠:{e}٠" for d in "٠١٢٣" for e in "٠١٢٣٤"], DATE, "one_row"),
        ([1_700_000_000 + n for n in range(20)], {"role": DATE, "date_order": "unix"}, "one_row"),
        ([f"40000000000{n:04}" for n in range(20)], {"role": DIRECT, "show_last": 4}, "traits"),
        ([f"staff-{n}" for n in range(20)], {"role": KEPT, "kind": "record_key"}, "traits"),
    ],
)
def test_times_of_day_and_identifiers_in_view_single_people_out(cells, role, knows):
    data = columns(sex="MF" * 10, shown=cells)
    attack = attacks.worst(rehearsed(data, {"sex": QUASI, "shown": role}, subject=None).attacks)
    assert (attack.knows, attack.found) == (knows, 1)


def test_a_shift_keeps_the_length_of_a_stay():
    left = [f"2024-01-{day:02}" for day in [*range(2, 7), *[20] * 15]]
    data = columns(sex="M" * 20, came=["2024-01-01"] * 20, left=left)
    report = rehearsed(data, {"sex": QUASI, "came": DATE, "left": DATE}, subject=None)
    assert found(report) == {"traits": 0, "one_row": 0.25}
    assert "5 of the 20 people (25%)" in report.headline[0].en


def test_the_headline_is_the_worst_attack_though_k_holds():
    data = columns(sex="MF" * 10, amount=range(20))
    report = rehearsed(data, {"sex": QUASI, "amount": KEPT})
    said = report.fields["summary"][0]["en"]
    assert said.startswith("Everyone can be found.") and "(amount) could single out all 20" in said
    lines = measure_lines(report).en.splitlines()
    assert lines[0] == said and "- k: 10 (was 10), which covers only sex" in lines
    assert "No one was singled out" in measure_lines(rehearsed(data[:, :1], {"sex": QUASI})).en


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_diagnosis_that_a_whole_group_has_is_learnt(tmp_path, monkeypatch, is_streamed):
    """All in Abha have had it, however spelt; in Taif all but one; in Hail it is blank."""
    if is_streamed:
        streaming(monkeypatch, shard_bytes=1_000)
    cities = {"Abha": ["Gout", "gout "] * 5, "Taif": ["Gout"] * 19 + ["Flu"], "Hail": ["N/A"] * 10}
    rows = [(f"{city}{n}", city, had) for city in cities for n, had in enumerate(cities[city])]
    data = pl.DataFrame(
        [*rows, ("Abha1", "Abha", "Flu")], ["id", "city", "diagnosis"], orient="row"
    )
    data.write_csv(tmp_path / "in.csv")
    roles = {"id": LINKAGE, "city": QUASI, "diagnosis": KEPT}
    (tmp_path / "plan.json").write_text(json.dumps(plan_fields(roles, subject="id")))
    files = "--plan", tmp_path / "plan.json", "--report", tmp_path / "report.json"
    run = command("anonymize", tmp_path / "in.csv", "-o", tmp_path / "out.csv", *files)
    report = (tmp_path / "report.json").read_text()
    assert json.loads(report)["learnt"] == [{"column": "diagnosis", "share": 0.25}]
    assert "diagnosis for 25% of people" in run.stderr
    assert "gout" not in (str(json.loads(report)["summary"]) + run.stderr).lower()
