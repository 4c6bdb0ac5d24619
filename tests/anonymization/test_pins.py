"""A level that is pinned is the level that is written."""

import json
import random
import re

import pytest

from sitr.anonymization.engines import sampling
from sitr.errors import ThresholdError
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
    plan_fields,
    planned,
    read_csv,
    rehearsed,
    released,
    treated,
)
from tests.large import BANK, command, streaming, write_bank

CITIES = {"Jeddah": "Makkah Province", "Taif": "Makkah Province", "Abha": "Asir Province"}
MONTH = {"role": QUASI, "level": "month"}
ROLES = {"id": LINKAGE, "gender": QUASI, "city": QUASI, "day": DATE, "branch": KEPT}
PINNED_CITY = ROLES | {"city": {"role": QUASI, "level": "province"}}


def visits(seed=0, movers=0, people=120):
    """Three each. The first `movers` people go from Jeddah to Abha."""
    draw, rows = random.Random(seed), []
    for person in range(people):
        gender, home = draw.choice("FM"), draw.choice([*CITIES])
        for city in ["Jeddah", "Abha", "Abha"] if person < movers else [home] * 3:
            day = f"2025-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            rows.append((f"P{person}", gender, city, day, draw.choice([*CITIES])))
    return columns(**dict(zip(ROLES, zip(*rows, strict=True), strict=True)))


@pytest.mark.parametrize("settings", [{}, {"recoding": "global", "key_fingerprint": "x"}])
def test_an_event_is_written_at_its_level_outside_k_and_attacked(settings):
    data = visits()
    roles = ROLES | {"day": MONTH, "branch": {"role": QUASI, "kind": "place", "level": "province"}}
    report = rehearsed(data, roles, subject="id", **settings)
    assert report.draft.table["day"].to_list() == [day[:7] for day in data["day"]]
    assert report.draft.table["branch"].to_list() == [CITIES[city] for city in data["branch"]]
    assert report.plan.quasi_identifiers == ["gender", "city"]
    assert {"day", "branch"} <= {*report.attacks[-1].columns}
    assert "pinned_event" in [warning.code for warning in report.warnings]


@pytest.mark.parametrize("seed", range(4))
def test_those_whose_rows_differ_on_a_pinned_trait_are_dropped_not_lifted(seed):
    data, recoding = visits(seed, movers=6), ["local", "global"][seed % 2]
    report = rehearsed(data, PINNED_CITY, k=1 + seed, subject="id", recoding=recoding)
    assert report.draft.table["city"].to_list() == [CITIES[city] for city in data["city"][18:]]
    assert report.draft.cost.rows_barred == {"city": 18}
    # The saved plan remembers whose the level is.
    assert rehearse(Source(data), report.plan, KEY).draft.table.equals(report.draft.table)


def test_they_are_dropped_from_a_later_release_too(tmp_path):
    for movers in (0, 3):
        data = visits(movers=movers)
        report = released(
            data, planned(data, PINNED_CITY, subject="id"), tmp_path / f"{movers}.csv"
        )
    assert report.draft.source_rows.min() == 9
    assert "rows_differ_at_pin" in [warning.code for warning in report.warnings]


def test_too_many_of_them_are_refused_with_the_cause():
    with pytest.raises(ThresholdError, match=r"60 rows .* differ at that level.*unpin city"):
        rehearsed(visits(movers=20), PINNED_CITY, subject="id")


def test_a_level_that_a_global_search_saved_still_lifts_them():
    data, roles = visits(movers=40), {"id": LINKAGE, "city": QUASI}
    data = data.select(*roles)
    first = rehearsed(data, roles, subject="id", recoding="global")
    assert "Saudi Arabia" in first.draft.table["city"]
    of_first_release = {k: v for k, v in first.plan.to_dict().items() if k != "searched_levels"}
    for saved in (first.plan, Plan.from_dict(of_first_release)):
        assert rehearse(Source(data), saved, KEY).draft.table.equals(first.draft.table)


@pytest.mark.parametrize("role", [QUASI, KEPT])
def test_a_year_alone_is_no_month_and_a_birth_date_has_bands(role):
    data = columns(day=["2013-07-09", "2013-07", "2012"], born=["1984-02-01"] * 3)
    born = {"role": role, "kind": "birth_date", "level": "bands of 10"}
    cells = treated(data, {"day": MONTH | {"role": role, "kind": "date"}, "born": born}, k=1)
    assert cells == {"day": ["2013-07", "2013-07", ""], "born": ["1980-1989"] * 3}


def test_in_large_linked_files_too(tmp_path, monkeypatch):
    files = write_bank(tmp_path)
    fields = json.loads((tmp_path / "plan.json").read_text())
    fields |= plan_fields(BANK | {"time": MONTH})
    (tmp_path / "plan.json").write_text(json.dumps(fields))
    streaming(monkeypatch)
    monkeypatch.setattr(sampling, "MOST_SAMPLED", 200)
    command("anonymize", *files, "--plan", tmp_path / "plan.json", "-o", tmp_path / "out")
    times = read_csv(tmp_path / "out" / "transactions.csv")["time"]
    assert all(re.fullmatch(r"\d{4}-\d\d", time) for time in times)
