"""Usefulness in the chat, the command and the report."""

import json

import pytest

from sitr.agent.conversation import Agent
from sitr.report.render import render_report
from tests.agent.talking import called
from tests.helpers import plan_fields, rehearsed
from tests.large import command
from tests.report.samples import LANGUAGES, pdf_pages
from tests.usefulness.purchases import ROLES, WEEKS, purchases

DATA = purchases(people=60, rows=1_500)


@pytest.fixture
def say(tmp_path):
    DATA.write_csv(tmp_path / "purchases.csv")
    agent = Agent(None)
    conversation = agent.start(tmp_path / "purchases.csv").conversation
    yield lambda message: agent.send(conversation, message)
    agent.close()


def reply(turn):
    return turn.transcript[-1]["content"]


def test_questions_are_answered_and_change_nothing(say):
    plans = set()
    for message, expected in (
        ("is the data still useful?", "Friday or Saturday"),
        ("what happens to the distribution of age?", "The spread of age"),
        ("can they still predict is_fraud?", "A simple model of is_fraud"),
        ("هل البيانات ما زالت مفيدة؟", "الجمعة أو السبت"),
        ("نحتاج المواسم", "أعلاها رمضان"),
    ):
        turn = say(message)
        assert called(turn) == ["assess_usefulness"] and expected in reply(turn)
        plans.add(turn.plan.digest)
    assert len(plans) == 1


def test_the_outcome_and_the_seasons_are_set_in_one_step(say):
    assert "A simple model of is_fraud" in reply(say("the outcome is is_fraud"))
    turn = say("release the dates by month")
    turn = say("yes") if turn.weakening else turn
    assert turn.plan.columns["day"].level == "month"


def test_a_purpose_that_needs_seasons_is_offered_what_keeps_them():
    data = purchases()

    def offered(**settings):
        report = rehearsed(data, ROLES, **WEEKS | {"max_shift_days": 182} | settings)
        found = [warning for warning in report.warnings if warning.code == "seasons_lost"]
        return report.usefulness.figures, found

    assert offered()[1] == []
    before, [warning] = offered(purposes=["research"])
    change, promised = warning.fix.change, before["seasons"]["shorter"]
    assert change == {"max_shift_days": 7 * promised["weeks"], "shift_weeks": True}
    assert promised["found"] > before["seasons"]["now"]["found"]
    assert f"single out about {promised['found']:.0%}" in warning.text.en
    after, left = offered(purposes=["research"], **change)
    assert left == [] and after["calendar"][0]["kept"] == pytest.approx(promised["kept"], abs=0.1)


def test_the_flag_and_the_report_of_linked_files(tmp_path):
    DATA.drop("age").write_csv(tmp_path / "in.csv")
    DATA["customer_id", "age"].unique(maintain_order=True).write_csv(tmp_path / "people.csv")
    (tmp_path / "plan.json").write_text(json.dumps(plan_fields(ROLES, **WEEKS)))
    files = ("--plan", tmp_path / "plan.json", "-o", tmp_path / "out")
    command(
        "anonymize",
        tmp_path / "in.csv",
        tmp_path / "people.csv",
        *files,
        "--outcome",
        "is_fraud",
        "--report",
        tmp_path / "r.json",
    )
    fields = json.loads((tmp_path / "r.json").read_text())
    first, *rest = pdf_pages(fields, "en")
    assert "It loses the counts by month" in first and "A simple model of is_fraud" in first
    assert "Rows by month" in " ".join(rest)
    older = {name: value for name, value in fields.items() if name != "usefulness"}
    for language in LANGUAGES:
        assert "[U+" not in " ".join(pdf_pages(fields, language))
        plots = [render_report(f, ".html", language).count(b"<svg") for f in (older, fields)]
        assert plots[1] >= plots[0] + 2


def test_a_shorter_shift_that_exposes_people_is_not_offered_unasked():
    report = rehearsed(purchases(), ROLES, **WEEKS | {"max_shift_days": 728})
    [warning] = (each for each in report.warnings if each.code == "short_date_span")
    seasons = report.usefulness.seasons
    assert seasons["shorter"]["found"] > seasons["now"]["found"] + 0.05 and warning.fix is None
