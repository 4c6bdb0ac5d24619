import json
import os
import stat
import subprocess
import sys

import pytest

from tests.helpers import (
    DIRECT,
    FRAUD,
    KEPT,
    QUASI,
    SAMPLES,
    plan_fields,
    read_csv,
    sitr,
    smallest_group,
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def write(folder, text, fields):
    (folder / "in.csv").write_text(text.replace(" / ", "\n"))
    (folder / "plan.json").write_text(json.dumps(fields))


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet"])
def test_classify_anonymize_check(folder, output):
    source = SAMPLES / "open_banking.csv"
    proposed = sitr("classify", source, "--model", "none")
    plan = json.loads(proposed.stdout)
    assert list(plan["columns"]) == list(read_csv(source))
    for column in plan["columns"].values():
        assert {"role", "kind", "technique", "confidence", "reason", "citations"} <= set(column)
    (folder / "plan.json").write_text(proposed.stdout)

    run = sitr(
        "anonymize",
        source,
        "--plan",
        "plan.json",
        "-o",
        output,
        "--key-file",
        "key",
        "--report",
        "r.json",
    )
    assert (run.returncode, run.stdout) == (0, "")
    assert stat.S_IMODE((folder / "key").stat().st_mode) == 0o600
    checked = sitr("check", output, "--plan", "plan.json")
    measures, reported = json.loads(checked.stdout), json.loads((folder / "r.json").read_text())
    assert checked.returncode == 0 and measures["passed"] and measures["k"] >= 5
    for name in ("k", "l", "t", "rows", "people", "passed"):
        assert measures[name] == reported["measures"][name]


def test_check_prints_its_measures_when_it_fails(folder):
    write(folder, "name,age / Sara,31 / Omar,31", plan_fields({"name": DIRECT, "age": QUASI}, k=2))
    run = sitr("check", "in.csv", "--plan", "plan.json")
    assert run.returncode == 3 and "name is still in the file" in run.stderr
    assert json.loads(run.stdout)["k"] == 2


def test_check_without_the_subject_says_that_it_counted_rows(folder):
    write(folder, "age / 31 / 31", plan_fields({"national_id": DIRECT, "age": QUASI}, k=2))
    run = sitr("check", "in.csv", "--plan", "plan.json")
    assert (run.returncode, json.loads(run.stdout)["people"]) == (0, None)
    assert "counted rows" in run.stderr


@pytest.mark.parametrize(
    ("text", "fields", "more", "status", "message"),
    [
        ("", plan_fields({"age": QUASI}), [], 2, "is empty"),
        ("<html><p>hi</p></html>", plan_fields({"age": QUASI}), [], 2, "JSON, HTML or XML"),
        ("age / 31", plan_fields({"age": QUASI, "sex": QUASI}), [], 2, "the file lacks: sex"),
        ("age / 31", plan_fields({"age": QUASI}, k=0), [], 2, "k must be greater"),
        ("age / 31", plan_fields({"age": DIRECT}), [], 2, "drops every column"),
        ("age / 31 / 32", plan_fields({"age": QUASI}), [], 3, "only 2 people"),
        ("age / 31", plan_fields({"age": KEPT}), ["-o", "in.csv"], 2, "would be overwritten"),
        ("age / 31", plan_fields({"age": KEPT}), ["--report", "no/r.json"], 2, "Cannot write"),
        ("age / 31", plan_fields({"age": KEPT}), ["--key-file", "in.csv"], 2, "too short"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_nothing(folder, text, fields, more, status, message):
    write(folder, text, fields)
    run = sitr("anonymize", "in.csv", "--plan", "plan.json", "-o", "out.csv", *more)
    assert run.returncode == status and message in run.stderr and "Traceback" not in run.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["in.csv", "plan.json"]
    assert (folder / "in.csv").read_text() == text.replace(" / ", "\n")


def test_chat_prints_one_json_line_a_turn():
    run = sitr("chat", FRAUD, "--model", "none", "--json", stdin="set k to 10\nyes, proceed\n")
    turns = [json.loads(line) for line in run.stdout.splitlines()]
    assert [turn["state"] for turn in turns] == ["PROPOSED", "DISCUSSING", "COMPLETED"]
    assert turns[1]["tool_calls"] == [{"name": "update_thresholds", "arguments": {"k": 10}}]
    assert [turn["output"] for turn in turns[:2]] == [None, None]
    file = read_csv(turns[2]["output"])
    assert smallest_group(file, ["age", "gender", "city"], "customer_id") >= 10


@pytest.mark.parametrize(("text", "status"), [("", 2), ("age / 31 / 32", 3)])
def test_chat_exits_with_the_status_of_its_failure(folder, text, status):
    write(folder, text, {})
    assert sitr("chat", "in.csv", "--model", "none", stdin="yes\n").returncode == status


def test_with_no_model_and_no_network_it_says_what_to_do(folder):
    write(folder, "email,zork,notes / a@example.com,1.5,She rang about a fee", {})
    offline = os.environ | {"HF_HOME": str(folder / "empty"), "HF_HUB_OFFLINE": "1"}
    offline.pop("HF_HUB_CACHE", None)
    run = sitr("chat", "in.csv", env=offline)
    assert run.returncode == 2
    assert all(part in run.stderr for part in ("SmolLM3", "models download", "--model none"))
    run = sitr("chat", "in.csv", "--model", "none", env=offline, stdin="yes\n")
    assert run.returncode == 0 and "[COMPLETED]" in run.stdout and "rules alone" in run.stdout


def test_the_page_is_served_on_loopback_only():
    run = sitr("serve", "--host", "0.0.0.0", "--model", "none")
    assert run.returncode == 2 and "only this machine" in run.stderr


def test_anonymize_imports_no_model_graph_or_page(folder):
    write(folder, "age / 31", plan_fields({"age": QUASI}, k=1))
    arguments = ["-m", "sitr", "anonymize", "in.csv", "--plan", "plan.json", "-o", "out.csv"]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & {"torch", "transformers", "langgraph", "gradio", "spacy"}


def test_a_plan_made_under_another_key_warns_that_joins_will_break(folder):
    (folder / "in.csv").write_text("customer_id\nc1\nc2\n")
    plan = {"columns": {"customer_id": {"role": "linkage_identifier"}}, "key_fingerprint": "0" * 16}
    (folder / "plan.json").write_text(json.dumps(plan))
    run = sitr("anonymize", "in.csv", "--plan", "plan.json", "-o", "out.csv")
    assert run.returncode == 0 and "joins with them will break" in run.stderr
