"""Asking in the chat for fewer rows."""

import json

from tests.agent.talking import called
from tests.helpers import read_csv
from tests.service.people import files_holding

STAFF = " / ".join(
    [
        "employee_id,age,city",
        *(
            f"EM{7000 + n},{[17, 30, 45][n // 30]},{['Abha', 'Taif', 'Hail'][n % 3]}"
            for n in range(90)
        ),
    ]
)


def test_a_value_can_be_named_as_the_file_spells_it(chat):
    answers = [f'{30 + n % 2},"{["No, not at all", "Yes"][n % 4 // 2]}"' for n in range(40)]
    talk = chat(" / ".join(["age,rudeness", *answers]))
    (condition,) = talk.say("leave out rows where rudeness is No, not at all").plan.rows
    assert (condition.op, condition.value) == ("!=", "No, not at all")


def test_filters_are_added_replaced_undone_and_released(chat):
    talk = chat(STAFF)
    first = talk.turn.plan
    turn = talk.say("leave out everyone under 18, and set k to 3")
    assert called(turn) == ["filter_rows", "update_thresholds"]
    assert turn.plan.thresholds.k == 3 and "Rows filtered out: 30," in turn.reply
    assert talk.say("undo that").plan == first
    assert talk.say("leave out customers who opted out").plan == first
    assert "No row meets" in talk.say("only customers over 100").reply and talk.turn.plan == first
    plan = talk.say("leave out people under 18; only rows in Taif; leave out people under 20").plan
    assert [each.value for each in plan.rows] == ["Taif", "20"]
    assert talk.say("send 50% of the people").plan.sample == 0.5
    turn = talk.say("remove the filter on age; بدون عينة")
    assert turn.plan == first.changed(rows=plan.rows[:1])
    done = talk.say("yes, proceed")
    assert "Rows filtered out: 60," in done.reply and len(read_csv(done.released["output"])) == 30


def test_an_identifier_from_a_button_or_a_saved_plan_is_never_stored(chat, tmp_path, sitr_home):
    talk = chat(STAFF)
    rows = [{"column": "employee_id", "op": "!=", "value": "EM7001"}]
    turn = talk.agent.press(talk.id, [{"name": "filter_rows", "arguments": {"rows": rows}}])
    assert "Rows filtered out: 1," in turn.reply and "EM7001" not in json.dumps(turn.to_dict())
    rows = [{"column": "employee_id", "op": "not in", "value": ["EM7002", "em7003"]}]
    (tmp_path / "plan.json").write_text(json.dumps(turn.plan.to_dict() | {"rows": rows}))
    turn = talk.agent.load_plan(talk.id, tmp_path / "plan.json")
    assert "Rows filtered out: 2," in talk.agent.approve(talk.id, turn.plan.digest).reply
    assert files_holding(["EM7001", "EM7002", "em7003"], sitr_home) == []
