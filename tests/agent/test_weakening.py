import json
from pathlib import Path

import pytest

from sitr.agent.state import ToolCall
from tests.agent.talking import SMALL
from tests.helpers import read_csv


@pytest.mark.parametrize(
    "message",
    [
        "keep mobile",
        "hash the phone number",
        "show the last 4 digits of mobile",
        "أبقِ الجوال كما هو",
    ],
)
def test_it_waits_for_a_yes_of_its_own_which_starts_no_run(chat, message):
    talk = chat(SMALL)
    assert talk.say(message).weakening and "mobile" not in talk.turn.plan.released
    assert talk.say("yes, proceed").weakening and talk.turn.released is None
    assert talk.agent.approve(talk.id, talk.turn.plan.digest).plan == talk.turn.plan
    talk.say(message)
    assert "mobile" in talk.say("yes").plan.released and talk.turn.released is None


def test_a_no_leaves_the_plan_and_other_changes_do_not_wait(chat):
    talk = chat(SMALL)
    assert talk.say("keep mobile and set k to 8").plan.thresholds.k == 8
    assert "mobile" not in talk.say("no").plan.released and not talk.turn.awaiting


def test_a_button_and_a_saved_plan_are_asked_about_too(chat, tmp_path):
    talk, kept = chat(SMALL), {"role": "sensitive_attribute"}
    plan = talk.turn.plan.to_dict()
    plan["columns"]["mobile"] = kept | {"kind": "number"}
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    edit = ToolCall(name="update_classification", arguments={"columns": ["mobile"], **kept})
    for turn in (
        talk.agent.press(talk.id, [edit]),
        talk.agent.load_plan(talk.id, tmp_path / "plan.json"),
    ):
        assert turn.weakening and "mobile" not in turn.plan.released


@pytest.mark.parametrize(("then", "weakened"), [("thanks", ["mobile"]), ("remove mobile", [])])
def test_what_still_stands_goes_in_the_report(chat, then, weakened):
    talk = chat(SMALL)
    talk.say_and_confirm("keep mobile")
    talk.say(then)
    released = talk.say("yes, proceed").released
    report = json.loads(Path(released["report"]).read_text())
    assert [entry["column"] for entry in report["approval"]["weakened"]] == weakened
    assert ("mobile" in read_csv(released["output"])) == bool(weakened)
