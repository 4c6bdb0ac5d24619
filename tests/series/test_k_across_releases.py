"""k holds for someone who has every release of a scope."""

import json
import random
from collections import Counter

import polars as pl
import pytest

from sitr.errors import ThresholdError
from tests.helpers import (
    DIRECT,
    KEPT,
    KEY,
    QUASI,
    forget_releases,
    plan_fields,
    read_csv,
    smallest_group,
)
from tests.large import ROLES, command, streaming, transactions, write_bank
from tests.series.months import Office, months, person


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


def codes(report):
    return {warning.code for warning in report.warnings}


def found_by_earlier(report):
    (attack,) = (each for each in report.attacks if each.knows == "earlier_releases")
    return attack.found


@pytest.mark.parametrize("seed", range(2))
def test_six_months_of_joiners_and_leavers_leave_k_pseudonyms_in_the_very_file(office, seed):
    for people in months(seed):
        report = office.release(people, rows=1 + seed % 2)
        assert office.fewest() >= 5
        assert min(map(len, office.in_last_file().values())) >= 5
        assert min(Counter(map(str, office.labels[-1].values())).values()) >= 5
    assert found_by_earlier(report) == office.found() == 0
    assert report.draft.cost.loss < 0.5 and "thinned_groups" not in codes(report)


def test_the_attacker_does_narrow_releases_that_were_made_apart(office, tmp_path, monkeypatch):
    for month, people in enumerate(months(0, count=3)):
        monkeypatch.setenv("SITR_HOME", str(tmp_path / f"home {month}"))
        office.release(people)
    assert office.fewest() == 1


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"recoding": "global"},
        {"protect": ["opinion"], "thresholds": {"l": 2}},
        {"roles": {"age": {"role": QUASI, "level": "bands of 10"}}},
        {"roles": {"floor": DIRECT, "age": DIRECT}},
    ],
)
def test_k_holds_while_people_also_age_and_move(office, settings):
    for people in months(7, changing=15, count=5):
        office.release(people, **settings)
        assert office.fewest() >= 5


@pytest.mark.parametrize("seed", range(3))
def test_k_holds_when_the_plan_changes_from_month_to_month(office, seed):
    plans = [
        {},
        {"k": 12},
        {"recoding": "global"},
        {"roles": {"age": {"role": QUASI, "level": "bands of 7"}}},
        {"roles": {"floor": DIRECT, "sex": DIRECT}},
        {"roles": {"age": {"role": QUASI, "weight": 9}}},
    ]
    random.Random(seed).shuffle(plans)
    for people, plan in zip(months(seed, leaving=4, joining=13), plans, strict=True):
        office.release(people, **plan)
        assert office.fewest() >= 5


def test_a_lower_k_or_a_new_column_is_used_where_the_groups_have_room(office):
    (people,) = months(1, count=1)
    coarse = office.release(people, k=30, roles={"floor": DIRECT})
    finer = office.release(people)
    assert finer.draft.cost.loss < coarse.draft.cost.loss and office.fewest() >= 5
    assert finer.draft.cost.loss_by_column["floor"] < 0.9


def test_one_who_moves_widens_few_others(office):
    people = [person(n, random.Random(n % 2)) for n in range(200)]
    office.release(people)
    people[0] = people[0] | {"team": "tellers" if people[0]["team"] != "tellers" else "audit"}
    office.release(people)
    assert sum(office.labels[0][tag] != now for tag, now in office.labels[1].items()) == 5
    assert office.fewest() >= 5


@pytest.mark.parametrize("seed", range(2))
def test_the_attack_agrees_with_brute_force_where_most_have_left(office, seed):
    first, second = months(seed, people=200, leaving=130, joining=0, count=2)
    office.release(first)
    report = office.release(second)
    short = sum(len(others) < 5 for others in office.in_last_file().values())
    assert found_by_earlier(report) == pytest.approx(office.found(), abs=1e-6) != 0
    assert office.fewest() >= 5
    (warning,) = (each for each in report.warnings if each.code == "thinned_groups")
    assert f"For {short} people" in warning.text.en


def test_those_whom_leavers_expose_are_left_out_if_the_limit_allows(office):
    first, second = months(0, people=200, leaving=12, joining=0, count=2)
    office.release(first)
    report = office.release(second, thresholds={"max_suppression": 0.6})
    assert report.draft.cost.rows_dropped and "thinned_groups" not in codes(report)
    assert min(map(len, office.in_last_file().values())) >= 5


def test_a_column_that_went_out_unchanged_is_not_called_hidden_later(office):
    (people,) = months(0, count=1)
    office.release(people, roles={"age": KEPT, "floor": KEPT})
    report = office.release(people)
    assert found_by_earlier(report) > 0.8 and "disclosed_earlier" in codes(report)


def test_too_few_newcomers_who_fit_no_group_wait_or_are_explained(office):
    people = [person(n, random.Random(n % 2)) for n in range(40)]
    office.release(people)
    people.append(people[0] | {"who": "EM99999", "tag": "new", "age": 99})
    with pytest.raises(ThresholdError, match="1 of its 41 rows are of newcomers"):
        office.release(people, thresholds={"max_suppression": 0})
    assert office.release(people).draft.cost.rows_dropped == 1 and "new" not in office.labels[-1]


def test_a_pinned_level_gives_way_only_with_a_warning(office):
    first, second = months(2, changing=40, count=2)
    pinned = {"age": {"role": QUASI, "level": "bands of 10"}}
    assert "level_widened" not in codes(office.release(first, roles=pinned))
    report = office.release(second, roles=pinned)
    wider = sum(labels["age"] == "*" for labels in office.labels[-1].values())
    (warning,) = (each for each in report.warnings if each.code == "level_widened")
    assert wider and warning.text.en.startswith(f"{wider} people")


def test_a_later_release_is_the_same_when_streamed(tmp_path, monkeypatch):
    everyone = transactions()
    fields = plan_fields(ROLES, subject="customer_id")
    (tmp_path / "plan.json").write_text(json.dumps(fields))
    (tmp_path / "key").write_text(KEY.secret.hex())
    monkeypatch.chdir(tmp_path)
    written = []
    for cut in (lambda patch: None, streaming):
        cut(monkeypatch)
        forget_releases()
        for month in (everyone[:400], everyone[300:]):
            month.write_csv("in.csv")
            run = command(
                "anonymize", "in.csv", *"--plan plan.json -o out.csv --key-file key".split()
            )
        written.append((tmp_path / "out.csv").read_bytes())
        assert "joined with what the same recipient has" in run.stdout + run.stderr
    assert written[0] == written[1]


def test_linked_files_agree_with_their_earlier_release(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files, seen = write_bank(tmp_path), []
    for month in ("first", "second"):
        command("anonymize", *files, "--plan", "plan.json", "-o", month, "--report", "report.json")
        seen.append(read_csv(f"{month}/customers.csv").set_index("id"))
        people = pl.read_csv(files[0], infer_schema=False)
        older = pl.col("age").cast(int) + (pl.int_range(pl.len()) % 9 == 0)
        people.with_columns(older).write_csv(files[0])
        assert smallest_group(seen[-1].reset_index(), ["age", "city"], "id") >= 5
    attacks = json.loads((tmp_path / "report.json").read_text())["attacks"]
    assert (attacks[-1]["knows"], attacks[-1]["found"]) == ("earlier_releases", 0)
    assert not seen[0].equals(seen[1])
