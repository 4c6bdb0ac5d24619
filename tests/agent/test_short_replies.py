"""What a button leaves in the transcript, and what is said after it."""

import pytest

from sitr.agent.pressed import pressed_words
from sitr.language import Text
from sitr.tools import TOOLS
from tests.agent.talking import SMALL
from tests.tables.test_read import book


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("update_thresholds", {"k": 10}, "Set k to 10"),
        ("update_thresholds", {"k": "many"}, "Change a setting"),
        ("update_thresholds", {"l": None, "protect": ["fee"]}, "Clear l; protect fee"),
        ("update_classification", {"role": "direct_identifier"}, "Remove city"),
        ("update_classification", {"level": "any"}, "Unpin city"),
        ("query_regulations", {}, "Explain city"),
        ("filter_rows", {"sample": 0.1}, "Send 10% of the people"),
        ("apply_remedy", {"number": "2"}, "Apply remedy 2"),
    ],
)
def test_a_button_is_shown_as_what_it_asked_for(name, arguments, words):
    columns = {"columns": ["city"]} if "columns" in TOOLS[name].arguments.model_fields else {}
    shown = pressed_words([{"name": name, "arguments": columns | arguments}])
    assert shown.en == words != shown.ar


def test_what_has_not_changed_is_not_said_again(chat):
    talk = chat(SMALL)
    assert "The release keeps" in talk.turn.reply
    turn = talk.agent.press(talk.id, [{"name": "update_thresholds", "arguments": {"k": 6}}])
    assert turn.transcript[-2]["content"] == "Set k to 6"
    assert "At k = 6" in turn.reply and "The release keeps" not in turn.reply


def test_a_sheet_that_cannot_be_read_offers_the_others(chat, tmp_path):
    path = tmp_path / "in.xlsx"
    path.write_bytes(book(Cover=[["fee", "status", "city"]], Data=[["amount"], [2]]))
    talk = chat(path)
    assert talk.turn.plan is None and talk.turn.choices[-1].en == "use sheet Data"
    assert list(talk.say(talk.turn.choices[-1].ar).plan.columns) == ["amount"]


def test_an_ellipsis_takes_no_full_stop():
    assert Text("On {names}.", "{names}.").fill(names="age, …").en == "On age, …"
