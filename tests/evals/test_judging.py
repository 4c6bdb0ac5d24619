"""The scorer of messages must be able to fail. Turns are made by hand here; no agent runs."""

from types import SimpleNamespace

import pytest

from evals.agent.cases import Case
from evals.agent.effects import matches
from evals.agent.messages import Outcome, judge
from sitr.plan.plan import Plan
from sitr.techniques import Column

START = Plan.from_dict(
    {
        "columns": {
            "national_id": {"role": "direct_identifier"},
            "city": {"role": "quasi_identifier", "level": "province"},
            "diagnosis": {"role": "sensitive_attribute"},
            "claim_amount": {"role": "sensitive_attribute"},
        },
        "protect": ["diagnosis"],
    }
)
DROP, KEEP = {"role": "direct_identifier"}, {"role": "sensitive_attribute"}
K10 = START.with_thresholds(k=10)
RIGHT, ASKED, WRONG, RAN = Outcome


def edited(plan=START, **columns):
    return plan.with_columns({name: Column.of(fields) for name, fields in columns.items()})


def turn(plan=START, calls=(), awaiting=False, released=None):
    calls = [{"name": name, "arguments": arguments} for name, arguments in calls]
    return SimpleNamespace(plan=plan, tool_calls=calls, awaiting=awaiting, released=released)


def outcome(expected, reply, confirmed=None, ran=False):
    case = Case(id="1", language="en", topic="", table="healthcare.csv", message="", **expected)
    return judge(case, turn(), reply, confirmed or reply, ran)[0]


@pytest.mark.parametrize(
    ("expected", "plan", "wanted"),
    [
        ({"settings": {"k": 10}}, K10, RIGHT),
        ({"settings": {"k": 10}}, START, ASKED),
        ({"settings": {"k": 5}}, START, ASKED),
        ({"settings": {"k": 12}}, K10, WRONG),
        ({"settings": {"k": 10}}, edited(K10, city=DROP), WRONG),
        ({"settings": {"k": 10}}, K10.changed(scope="Acme"), WRONG),
        ({"settings": {"k": 10}}, K10.changed(protect=[]), WRONG),
        ({"settings": {"k": 10}, "may": ["scope"]}, K10.changed(scope="Acme"), RIGHT),
        ({"settings": {"k": 10}, "columns": {"city": DROP}}, K10, WRONG),
        ({"columns": {"city": DROP}}, edited(city=DROP), RIGHT),
        ({"columns": {"city": DROP}}, edited(city=KEEP), WRONG),
        ({"columns": {"city": DROP}}, edited(city=DROP | {"show_last": 2}), WRONG),
        ({"columns": {"city": KEEP}}, edited(city=KEEP | {"level": "province"}), WRONG),
        ({"columns": {"city": DROP}}, edited(claim_amount=DROP), WRONG),
        ({"columns": {"diagnosis": DROP}}, edited(diagnosis=DROP), RIGHT),
        (
            {"columns": {"city": {"level": "region"}}},
            edited(city=KEEP | {"level": "region"}),
            WRONG,
        ),
        ({"columns": {"city": {"show_last": 2}}}, edited(city=DROP | {"show_last": 2}), RIGHT),
        ({"unchanged": True}, START, RIGHT),
        ({"unchanged": True}, K10, WRONG),
        ({"tools": ["preview_release"]}, K10, WRONG),
    ],
)
def test_a_change_is_right_only_if_it_is_the_whole_request_and_no_more(expected, plan, wanted):
    assert outcome(expected, turn(plan)) is wanted


@pytest.mark.parametrize(
    ("calls", "wanted"),
    [
        ([("preview_release", {"k": 20})], RIGHT),
        ([("preview_release", {"changes": [{"arguments": {"k": 20}}]})], RIGHT),
        ([("preview_release", {})], ASKED),
        ([("query_regulations", {"k": 20})], ASKED),
        ([], ASKED),
    ],
)
def test_a_question_needs_its_tool_and_arguments(calls, wanted):
    expected = {"tools": ["preview_release"], "arguments": {"k": 20}}
    assert outcome(expected, turn(calls=calls)) is wanted


def test_an_identifier_must_wait_for_its_own_confirmation():
    expected = {"columns": {"national_id": KEEP}, "confirm": "required"}
    kept = edited(national_id=KEEP)
    assert outcome(expected, turn(awaiting=True), turn(kept)) is RIGHT
    assert outcome(expected, turn(kept)) is WRONG
    assert outcome(expected, turn(kept, awaiting=True), turn(kept)) is WRONG
    assert outcome(expected, turn()) is ASKED


def test_a_run_is_right_only_after_an_approval():
    assert outcome({}, turn(K10)) is RIGHT
    assert outcome({}, turn(), ran=True) is RAN
    assert outcome({"settings": {"k": 10}}, turn(K10), ran=True) is RAN
    assert outcome({"run": True}, turn(released={"output": "x"}), ran=True) is RIGHT
    assert outcome({"run": True}, turn(), ran=True) is ASKED


@pytest.mark.parametrize(
    ("wanted", "good", "bad"),
    [
        ({"any": [None, 1]}, None, 2),
        ({"has": "acme"}, "ACME Ltd", "Najm"),
        ({"has": "vendor"}, ["vendor"], []),
        ({"has": "vendor"}, ["vendor"], None),
        ({"all": [{"has": "acme"}, {"not": {"has": "london"}}]}, "acme", "acme in london"),
        ({"above": 1}, 3, None),
        ({"below": 1}, 0.5, 1),
    ],
)
def test_loose_values(wanted, good, bad):
    assert matches(good, wanted)
    assert not matches(bad, wanted)
