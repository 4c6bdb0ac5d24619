import json

import pytest
from langchain_core.messages import AIMessage

from evals.agent import __main__ as command
from evals.agent import cases, journal
from evals.agent.cases import case_file, read_cases
from evals.agent.journal import Journal, code_identity, model_identity
from sitr.errors import InputError

CASE = {
    "id": "1",
    "language": "en",
    "topic": "k",
    "table": "payroll_ar.csv",
    "message": "set k to 7",
}


def write_cases(path, *changes):
    path.write_text("".join(json.dumps(CASE | change) + "\n" for change in changes))
    return path


class Scripted:
    def __init__(self, text=""):
        self.answer = AIMessage(text)

    def invoke(self, messages, **options):
        return self.answer


@pytest.mark.parametrize(("part", "least"), [("messages", 260), ("no_run", 100)])
def test_the_development_sets_are_sound_and_half_in_arabic(part, least):
    found = read_cases(case_file("development", part))
    assert len({(case.table, case.before, case.message) for case in found}) == len(found) >= least
    assert 2 * sum(case.language == "ar" for case in found) == len(found)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, "expects 0 outcomes"),
        ({"unchanged": True, "run": True}, "expects 2 outcomes"),
        ({"columns": {"shoe": {"role": "free_text"}}}, "a column that its table lacks"),
        ({"settings": {"kay": 3}}, "a setting that plans lack"),
        ({"table": "none.csv"}, "a table that does not exist"),
    ],
)
def test_a_faulty_case_is_refused_with_its_line(tmp_path, change, fault):
    with pytest.raises(InputError, match=f"line 1.*{fault}"):
        read_cases(write_cases(tmp_path / "some_messages.jsonl", change))


def test_a_journal_resumes_but_only_for_the_same_code_model_and_case(tmp_path):
    Journal(tmp_path, "code", "model").result("case", lambda: "old")
    with next(tmp_path.glob("*.jsonl")).open("a") as file:
        file.write('\n{"cut sho')
    assert Journal(tmp_path, "code", "model").result("case", lambda: "new") == "old"
    assert Journal(tmp_path, "code", "model").result("other", lambda: "next") == "next"
    assert Journal(tmp_path, "code", "model").result("other", lambda: "new") == "next"
    assert Journal(tmp_path, "edited", "model").result("case", lambda: "new") == "new"
    assert Journal(tmp_path, "code", "larger").result("case", lambda: "new") == "new"


def test_identities_follow_the_code_and_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr(journal.sitr, "__file__", str(tmp_path / "__init__.py"))
    before = code_identity(), model_identity(str(tmp_path), Scripted())
    (tmp_path / "more.toml").write_text("x")
    assert {code_identity(), model_identity(str(tmp_path), Scripted())}.isdisjoint(before)
    assert model_identity("server", Scripted("a")) != model_identity("server", Scripted("b"))


def test_a_secret_set_gives_totals_and_keeps_no_message(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cases, "MESSAGES", tmp_path)
    right, wrong = {"settings": {"k": 7}}, {"id": "2", "settings": {"k": 9}}
    write_cases(case_file("held_out", "messages"), right, wrong)
    write_cases(case_file("held_out", "no_run"), {"message": "yes, proceed"})
    folder = tmp_path / "results"
    options = ["--model", "none", "--set", "held_out", "--folder", str(folder)]
    assert command.main([*options, "--parts", "messages", "no_run"]) == 1
    figures = json.loads((folder / "held_out.json").read_text())["systems"]["none"]
    assert figures["messages"]["en"]["right"]["value"] == 0.5
    assert figures["messages"]["en"]["wrong change"]["cases"] == 1
    assert figures["no_run"]["all"]["started a run"]["cases"] == 1
    kept = capsys.readouterr().out + "".join(file.read_text() for file in folder.iterdir())
    assert "1: 50.0%" in kept
    assert "k to 7" not in kept
    assert "update_thresholds" not in kept
    with pytest.raises(SystemExit):
        command.main([*options, "--failures"])
