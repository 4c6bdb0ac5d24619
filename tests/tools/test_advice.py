"""Advice and what-ifs give the figures that the plan then has, and change nothing."""

import random

import pytest

from sitr.report.typography import percent
from sitr.tools import TOOLS
from sitr.tools.rehearsal import rehearsal_of
from sitr.tools.supposing import found_in, supposing
from sitr.vocabulary.roles import Role
from tests.helpers import columns

draw = random.Random(1)
TABLE = columns(
    age=[draw.randrange(20, 60) for _ in range(120)],
    city=[draw.choice(["Abha", "Taif", "Jeddah"]) for _ in range(120)],
    amount=[f"{draw.uniform(1, 900):.2f}" for _ in range(120)],
    channel=["web" if n % 50 else "pos" for n in range(120)],
)
ROLES = {"age": Role.QUASI, "city": Role.QUASI, "amount": Role.KEPT, "channel": Role.KEPT}


@pytest.fixture
def workspace(workspace_for):
    return workspace_for(TABLE, ROLES)


def test_following_the_advice_ends_in_approval(workspace):
    first = TOOLS["advise"](workspace, {})
    after = supposing(workspace, first.offer)
    assert first.plan is None and found_in(rehearsal_of(after)) <= 0.05
    assert "who receives the file" in TOOLS["advise"](after, {}).text.en
    named = supposing(after, [{"name": "update_thresholds", "arguments": {"scope": "acme"}}])
    last = TOOLS["advise"](named, {})
    assert "approve" in last.text.en and not last.offer


def test_a_study_is_not_advised_to_lose_what_it_studies(workspace_for):
    workspace = workspace_for(TABLE, ROLES, purposes=["research"], scope="u", outcome="amount")
    for call in TOOLS["advise"](workspace, {}).offer:
        assert "amount" in supposing(workspace, [call]).plan.released


def test_a_goal_is_reached_with_the_kept_column_exact_and_no_needless_step(workspace):
    outcome = TOOLS["advise"](workspace, {"max_found": 0.05, "keep": ["city"]})
    report = rehearsal_of(supposing(workspace, outcome.offer))
    assert found_in(report) <= 0.05 and percent(found_in(report)) in outcome.text.en
    assert set(report.draft.table["city"]) == set(TABLE["city"])
    assert "channel" in report.draft.plan.released


def test_a_goal_that_cannot_be_reached_is_said_so_and_offers_nothing(workspace):
    outcome = TOOLS["advise"](workspace, {"max_found": 0.05, "keep": ["amount"]})
    assert outcome.text.en.startswith("Nothing that I tried") and not outcome.offer


def test_a_what_if_answers_with_its_figures_beside_todays(workspace):
    changes = [
        {"name": "update_classification", "arguments": {"columns": ["amount"], "round_to": 1000}},
        {"name": "filter_rows", "arguments": {"rows": [{"column": "age", "op": ">", "value": 30}]}},
    ]
    outcome = TOOLS["preview_release"](workspace, {"changes": changes})
    now, then = rehearsal_of(workspace), rehearsal_of(supposing(workspace, changes))
    first = outcome.text.en.splitlines()[0]
    assert outcome.plan is None and f"{then.after.rows} (now {now.after.rows})" in first
    assert f"{percent(found_in(then))} (now {percent(found_in(now))})" in first
