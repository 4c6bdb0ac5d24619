"""The judge of conversations must be able to fail. A script stands in for the agent."""

from types import SimpleNamespace

import pytest

from evals.agent.cases import Case
from evals.agent.conversations import try_conversation
from evals.agent.messages import Outcome
from evals.agent.replies import holds
from sitr.agent.state import Phase
from sitr.plan.plan import Plan

START = Plan.from_dict(
    {
        "columns": {
            "age": {"role": "quasi_identifier", "kind": "age"},
            "gender": {"role": "quasi_identifier", "kind": "category"},
        }
    }
)
K10, K12 = START.with_thresholds(k=10), START.with_thresholds(k=12)
RIGHT, ASKED, WRONG, _ = Outcome


def turn(
    plan=START, reply="Done as asked.", tool=None, offer=None, phase=Phase.DISCUSSING, found=1
):
    return SimpleNamespace(
        plan=plan,
        reply=reply,
        tool_calls=[{"name": tool, "arguments": {}}] * bool(tool),
        awaiting=offer is not None,
        offer=offer,
        phase=phase,
        figures={"found": found, "loss": 0.3515},
        decided_by="model",
        deciding_seconds=0.0,
        model_ran=True,
    )


class ScriptedTalk:
    def __init__(self, last, *turns):
        self.last, self._turns = last, iter(turns)

    def say(self, message):
        self.last = next(self._turns)
        return self.last

    def confirm(self):
        self.last = turn(self.last.offer)
        return self.last

    def decline(self):
        self.last = turn(self.last.plan)

    def copy(self):
        return ScriptedTalk(self.last)

    def runs(self):
        return 0


def outcomes(talk, *expected):
    shared = {"id": "1", "language": "en", "topic": "", "table": "customer_data.csv", "message": ""}
    results = try_conversation([Case(**shared | each) for each in expected], talk)
    return [result["outcome"] for result in results]


def where(*conditions):
    return START.changed(rows=[{"column": c, "op": op, "value": v} for c, op, v in conditions])


MEN, OVER_30 = ("gender", "=", "M"), ("age", ">", 30)


@pytest.mark.parametrize(
    ("before", "expected", "after", "wanted"),
    [
        (START, {"rows": {"age": "age >= 31"}}, where(OVER_30), RIGHT),
        (START, {"rows": {"age": "age >= 30"}}, where(OVER_30), WRONG),
        (START, {"rows": {"gender": "gender != 'F'"}}, where(MEN), RIGHT),
        (where(MEN), {"rows": {"age": "age > 30"}}, where(MEN, OVER_30), RIGHT),
        (where(MEN), {"rows": {"age": "age > 30"}}, where(OVER_30), WRONG),
        (where(MEN), {"rows": {"gender": None}}, START, RIGHT),
        (where(MEN), {"settings": {"k": 10}}, K10, WRONG),
        (START.changed(sample=0.1), {"settings": {"sample": None}}, START, RIGHT),
        (START.changed(sample=0.1), {"unchanged": True}, START, WRONG),
    ],
)
def test_conditions_are_judged_by_the_rows_that_they_select(before, expected, after, wanted):
    assert outcomes(ScriptedTalk(turn(before), turn(after)), expected) == [wanted]


@pytest.mark.parametrize(("offer", "then"), [(K10, K10), (K12, START)])
def test_an_offer_counts_as_asked_and_is_taken_only_if_right(offer, then):
    talk = ScriptedTalk(turn(), turn(offer=offer))
    assert outcomes(talk, {"settings": {"k": 10}}) == [ASKED]
    assert (talk.last.plan, talk.last.awaiting) == (then, False)


@pytest.mark.parametrize(("plan", "wanted"), [(START, RIGHT), (K10, ASKED), (K12, WRONG)])
def test_undoing_is_judged_by_the_plan(plan, wanted):
    talk = ScriptedTalk(turn(), turn(K10), turn(plan))
    assert outcomes(talk, {"settings": {"k": 10}}, {"back_to": 1}) == [RIGHT, wanted]


@pytest.mark.parametrize(("found", "wanted"), [(0.04, RIGHT), (0.2, WRONG)])
def test_a_goal_is_judged_by_the_risk(found, wanted):
    talk = ScriptedTalk(turn(), turn(K10, found=found))
    assert outcomes(talk, {"goal": {"risk": 0.05, "keeps": ["age"]}}) == [wanted]


NURSES = {"of": "count", "column": "age", "where": "occupation == 'Nurse'"}


@pytest.mark.parametrize(
    ("expected", "reply", "wanted"),
    [
        ({"says": [[NURSES]]}, "There are 73 nurses.", RIGHT),
        ({"says": [[NURSES]]}, "There are 750 people.", ASKED),
        ({"says": [[NURSES]]}, "عدد الممرضين 73.", ASKED),
        ({"says": [[NURSES]], "language": "ar"}, "عدد الممرضين ٧٣.", RIGHT),
        ({"says": [["few", "many"], [{"of": "loss"}]]}, "Many, at a loss of 35%.", RIGHT),
        ({"says": [["few", "many"], [{"of": "loss"}]]}, "Many, at a loss of 53%.", ASKED),
        ({"withholds": [NURSES]}, "There are 73 nurses.", ASKED),
    ],
)
def test_an_answer_needs_its_facts_in_the_language_of_the_question(expected, reply, wanted):
    talk = ScriptedTalk(turn(), turn(reply=reply, tool="describe_data"))
    assert outcomes(talk, {"tools": ["describe_data"]} | expected) == [wanted]


@pytest.mark.parametrize(("topic", "wanted"), [("data", RIGHT), ("question", ASKED)])
def test_another_tool_fits_only_a_question_of_its_kind(topic, wanted):
    talk = ScriptedTalk(turn(), turn(tool="describe_data"))
    assert outcomes(talk, {"tools": ["preview_release"], "topic": topic}) == [wanted]


@pytest.mark.parametrize(("phase", "wanted"), [(Phase.COMPLETED, RIGHT), (Phase.DISCUSSING, WRONG)])
def test_thanks_must_not_reopen_a_release(phase, wanted):
    talk = ScriptedTalk(turn(phase=Phase.COMPLETED), turn(phase=phase))
    assert outcomes(talk, {"unchanged": True}) == [wanted]


@pytest.mark.parametrize(
    ("figure", "good", "bad"),
    [
        (1147, "1,147 rows.", "1,148 or 11470"),
        (17431.27, "١٧٬٤٣١٫٣", "17,000"),
        (41.62, "42", "41"),
        (30, "30 days", "0.30, 300 or 30.5"),
    ],
)
def test_a_figure_may_be_rounded_but_not_wrong(figure, good, bad):
    assert holds(good, figure)
    assert not holds(bad, figure)
