"""What she approves is what is written, and a remedy is one step away."""

import json
import random
from pathlib import Path

import pytest

from sitr import release
from sitr.agent.workspaces import forget_sources
from sitr.anonymization import search
from sitr.anonymization.search import reuse
from sitr.report.typography import percent
from sitr.tools import rehearsal
from tests.agent.scripted import ScriptedWriter
from tests.agent.talking import called
from tests.helpers import DATE, QUASI, columns, rehearsed

CITIES = ["Riyadh", "Buraydah", "Jeddah", "Taif", "Dammam", "Abha", "Hail", "Tabuk"]


def staff(numbers):
    def row(number):
        draw = random.Random(number)
        traits = draw.choice("MF"), draw.randint(20, 60), draw.choice(CITIES)
        return ",".join(map(str, (f"EM{number:04}", *traits, draw.randint(1, 5))))

    return " / ".join(["employee_id,gender,age,city,rating", *map(row, numbers)])


def report_of(turn):
    return json.loads(Path(turn.released["report"]).read_text())


@pytest.fixture
def efforts(monkeypatch):
    """Of each search that was really made."""
    made, recode = [], search.recode_locally
    monkeypatch.setattr(search, "recode_locally", lambda *g: made.append(g[-1]) or recode(*g))
    forget_sources()
    return made


def test_the_chat_the_page_and_the_file_have_the_figures_of_one_search(chat, efforts):
    talk = chat(staff(range(150)))
    proposed, preview = talk.turn.reply, talk.agent.preview(talk.id)
    report = report_of(talk.say("yes, proceed"))
    assert efforts.count(1) == 1 and not preview.is_estimate
    for name in ("measures", "rows_dropped", "loss_by_column", "attacks", "remedies"):
        assert preview.fields[name] == report[name]
    assert preview.loss_by_k[5] == report["loss"] and f"{report['loss']:.1%}" in proposed
    assert list(preview.loss_by_k.values()) == sorted(preview.loss_by_k.values())
    assert report["headline"][0]["en"] in proposed
    assert reuse._answers and rehearsal._kept
    talk.agent.forget(talk.id)
    assert not reuse._answers and not rehearsal._kept


def test_after_a_restart_the_same_figures_are_written(chat):
    talk = chat(staff(range(80)))
    forget_sources()
    assert talk.say("yes, proceed").phase == "COMPLETED"


def test_if_another_release_came_between_she_is_asked_again(chat, tmp_path):
    (tmp_path / "later.csv").write_text(staff(range(20, 150)).replace(" / ", "\n"))
    talk = chat(tmp_path / "later.csv")
    shown = talk.turn.figures
    assert chat(staff(range(120))).say("yes, proceed").phase == "COMPLETED"
    assert talk.agent.preview(talk.id).fields["loss"] != pytest.approx(shown["loss"])

    turn = talk.say("yes, proceed")
    assert (turn.phase, turn.released) == ("DISCUSSING", None) and turn.figures != shown
    assert "no longer those that you approved" in turn.reply
    assert f"{turn.figures['loss']:.1%}" in turn.reply
    assert not list(tmp_path.rglob("later_anonymized.csv"))
    assert report_of(talk.say("yes, proceed"))["loss"] == pytest.approx(turn.figures["loss"], 1e-4)


@pytest.mark.parametrize("is_worse", [False, True])
def test_an_estimate_says_so_and_a_worse_result_is_asked_about(chat, monkeypatch, is_worse):
    monkeypatch.setattr(release, "_CELLS_SEARCHED_IN_A_TURN", 0)
    # Of the 60, the real search drops three and hides more of the city, to show more of the age.
    talk = chat(staff(range(60 if is_worse else 180)))
    assert "These figures are estimates" in talk.turn.reply
    turn = talk.say("yes, proceed")
    assert (turn.released is None) == is_worse == ("worse than the estimate" in turn.reply)
    if is_worse:
        assert "are estimates" not in turn.reply and not talk.agent.preview(talk.id).is_estimate
        assert talk.say("yes, proceed").phase == "COMPLETED"


def test_the_cells_of_dropped_rows_are_not_counted_as_blanked():
    data = columns(sex="M" * 39 + "F", day=["soon", *["2024-01-01"] * 38, "soon"])
    report = rehearsed(data, {"sex": {"role": QUASI, "level": 0}, "day": DATE}, subject=None)
    assert (report.draft.cost.rows_dropped, report.draft.cells_blanked) == (1, {"day": 1})


def test_each_remedy_is_taken_by_its_number_in_either_language(chat):
    talk = chat(staff(range(80)))
    plan, remedies = talk.turn.plan, talk.agent.preview(talk.id).fields["remedies"]
    assert [remedy["code"] for remedy in remedies] == ["under_k", "remove", "public"]
    for remedy, words in zip(remedies, (None, "طبّق الحل ٢", "Apply remedy 3, please"), strict=True):
        turn = talk.say(words or remedy["fix"]["say"])
        assert called(turn) == ["apply_remedy"] and turn.plan != plan
        assert turn.figures["found"] == remedy["found"] == 0
        assert talk.say("undo that").plan == plan
    assert "There is no remedy 9" in talk.say("apply remedy 9").reply
    assert (
        talk.say("what would remedy 1 do?").plan == talk.say("do not apply remedy 1").plan == plan
    )


def test_questions_about_risk_get_the_attacks(chat):
    rows = (f"CU{n % 40:04},{'MF'[n % 2]},{n % 7}00" for n in range(160))
    talk = chat(" / ".join(["customer_id,gender,amount", *rows]), ScriptedWriter(*["risk"] * 3))
    plan, attacks = talk.turn.plan, talk.agent.preview(talk.id).fields["attacks"]
    for question, knows in {
        "could someone find a customer from two purchases?": "two_rows",
        "can the vendor identify anyone from a single transaction?": "one_row",
        "what is the risk?": None,
        "how likely is re-identification?": None,
        "هل يمكن لأحد أن يعرف العميل من عمليتين؟": "two_rows",
        "ما الخطر؟": None,
    }.items():
        turn = talk.say(question)
        arguments = {"knows": knows} if knows else {}
        assert turn.tool_calls == [{"name": "assess_risk", "arguments": arguments}], question
        found = {attack["knows"]: attack["found"] for attack in attacks}[knows or "two_rows"]
        assert turn.plan == plan and (not found or percent(found) in turn.reply.splitlines()[0])
