"""Asking in the chat for fewer rows."""

import json

import pytest

from sitr.agent.understanding.row_requests import row_requests
from sitr.plan.conditions import Selection
from sitr.proposal import propose
from tests.agent.talking import called
from tests.helpers import KEPT, columns, planned, read_csv, table
from tests.service.people import files_holding

CARDS = " / ".join(
    [
        "customer_id,gender,age,city,transaction_date,channel,amount",
        *(
            f"CU{7000 + n % 60},{'MF'[n % 2]},{15 + n % 60},{['Riyadh', 'Hail', 'جدة'][n % 3]},"
            f"2025-{1 + n % 11:02}-{1 + n % 28:02},{['cash', 'web'][n % 7 % 2]},{n * 37 % 900}.50"
            for n in range(240)
        ),
    ]
)
STAFF = " / ".join(
    [
        "employee_id,age,city",
        *(
            f"EM{7000 + n},{[17, 30, 45][n // 30]},{['Abha', 'Taif', 'Hail'][n % 3]}"
            for n in range(90)
        ),
    ]
)


@pytest.fixture(scope="module")
def asked():
    data = table(CARDS)
    plan = propose(data).plan
    return lambda message: row_requests(message, plan, lambda: data)


@pytest.mark.parametrize(
    ("message", "meant"),
    [
        ("leave out everyone under 18", ["age >= 18"]),
        ("customers under eighteen should not be included", ["age >= 18"]),
        ("استبعد اللي أعمارهم أقل من ١٨", ["age >= 18"]),
        ("keep only customers aged 25 to 40", ["age >= 25", "age <= 40"]),
        ("we shouldn't send the customers in Hail", ["city != Hail"]),
        ("we do not want the customers from Hail or Jeddah", ["city not in Hail, جدة"]),
        ("أبغى عمليات الرياض فقط", ["city = Riyadh"]),
        ("استبعد الصفوف التي فيها المدينة تساوي حائل", ["city != Hail"]),
        ("only women outside Riyadh", ["gender = F", "city != Riyadh"]),
        ("drop transactions over 1,000 SAR", ["amount <= 1000"]),
        ("leave out rows with a blank city", ["city !="]),
        ("only transactions since March", ["transaction_date >= 2025-03"]),
        ("only the last quarter of the year", ["transaction_date in 2025-10, 2025-11, 2025-12"]),
        ("فقط عمليات رمضان", ["transaction_date = 1446-09"]),
        ("send them just 10% of the customers", 0.1),
        ("leave out 10% of the customers", 0.9),
        ("عينة ٥٪ من العملاء", 0.05),
    ],
)
def test_plain_requests_are_read(asked, message, meant):
    (call,) = asked(message).calls
    expected = Selection.of(meant, None) if isinstance(meant, list) else Selection(sample=meant)
    assert Selection(**call["arguments"]) == expected


@pytest.mark.parametrize(
    "message",
    [
        "remove city",
        "keep the amount under 500",
        "drop at most 10% of rows",
        "drop the people in groups under 5",
        "what if we leave out Hail?",
    ],
)
def test_other_requests_are_left_to_the_other_tools(asked, message):
    assert asked(message) == ([], message, False)


@pytest.mark.parametrize(
    "message",
    [
        "leave out men in Riyadh",
        "don't leave out the under 18s",
        "leave out customers who opted out",
    ],
)
def test_a_request_about_rows_that_cannot_be_read_changes_nothing_else(asked, message):
    assert asked(message).unclear


@pytest.mark.parametrize("rest", ["; only Riyadh", " and send Riyadh", " وأرسل الرياض"])
def test_what_is_to_be_sent_is_not_left_out_with_what_goes_before_it(asked, rest):
    (condition,) = asked(f"leave out Hail{rest}").calls[0]["arguments"]["rows"]
    assert condition == {"column": "city", "op": "!=", "value": "Hail"}


def test_any_header_and_value_can_be_named_as_the_file_spells_them():
    data = columns(**{"Is it rude, or not?": ["No, not at all", "Yes"] * 20})
    plan = planned(data, {"Is it rude, or not?": {"role": KEPT, "kind": "category"}})
    message = "leave out rows where Is it rude, or not? is No, not at all"
    (call,) = row_requests(message, plan, lambda: data).calls
    assert [*call["arguments"]["rows"][0].values()] == [data.columns[0], "!=", "No, not at all"]


def test_filters_are_added_replaced_undone_and_released(chat):
    talk = chat(STAFF)
    first = talk.turn.plan
    turn = talk.say("leave out everyone under 18, and set k to 3")
    assert called(turn) == ["filter_rows", "update_thresholds"]
    assert turn.plan.thresholds.k == 3 and "Rows filtered out: 30," in turn.reply
    assert talk.say("undo that").plan == first
    assert talk.say("leave out customers who opted out").plan == first
    assert talk.say("leave out Abha, Narnia and Taif").awaiting and talk.turn.plan == first
    assert "No row meets" in talk.say("only customers over 100").reply and talk.turn.plan == first
    plan = talk.say("exclude minors; only Taif; leave out under 20s; take a 50% sample").plan
    assert [each.value for each in plan.rows] == ["Taif", "20"] and plan.sample == 0.5
    turn = talk.say("remove the filter on age; الغ العينة")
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
