"""Going public and back, and pinning a level, in the chat."""

import pytest

from tests.anonymization.test_pins import visits
from tests.helpers import read_csv


@pytest.fixture
def talk(chat, tmp_path):
    visits().rename({"id": "customer_id", "day": "visit_date"}).write_csv(tmp_path / "visits.csv")
    return chat(tmp_path / "visits.csv")


@pytest.mark.parametrize(
    ("there", "back"),
    [("make it public", "make it contracted"), ("اجعله للنشر العام", "اجعله لجهة متعاقدة")],
)
def test_going_public_and_back_leaves_the_plan_as_it_was(talk, there, back):
    before = talk.turn
    for way_back in (back, "undo"):
        turn = talk.say(there)
        assert turn.tool_calls[0]["arguments"] == {"audience": "public"}
        assert "customer_id" not in turn.plan.released and back in turn.reply
        assert "public file" in turn.reasons["visit_date"].en
        turn = talk.say(way_back)
        assert (turn.plan.digest, turn.reasons) == (before.plan.digest, before.reasons)


def test_a_public_plan_stays_public_through_her_changes(talk):
    talk.say("make it public")
    assert "nothing that stands for one person" in talk.say("pseudonymize customer_id").reply
    assert talk.say("protect branch").plan.protect == ("branch",)
    assert talk.say("unprotect branch").plan.columns["branch"].is_quasi
    turn = talk.say("approve")
    assert list(read_csv(turn.released["output"])) == turn.plan.quasi_identifiers
    assert "for the public" in turn.reply


def test_a_month_is_a_month(talk):
    assert "describes the event" in talk.say("generalize visit_date to month").reply
    months = read_csv(talk.say("approve").released["output"])["visit_date"]
    assert set(months) == {f"2025-{month:02}" for month in range(1, 13)}
