"""The rubric's arithmetic, and that its checks catch an agent or a file that is at fault."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from evals.agent import rubric
from evals.agent.rubric.bench import FRAUD, Bench
from evals.agent.talk import Uploads, scratch_home
from sitr.agent.conversation import Agent


def marks(*failed):
    return {id: {"passed": id not in failed, "detail": ""} for id in rubric.CHECKS}


def test_every_case_is_there():
    sizes = {"DI": 10, "QI": 10, "LI": 10, "DC": 8, "SA": 10, "TC": 5, "TT": 5, "TH": 3}
    sizes |= {"SP": 7, "SL": 5, "RQ": 4, "RA": 3, "RC": 5, "RS": 4, "CRIT": 8}
    ids = [f"{name}-{n:03}" for name, size in sizes.items() for n in range(1, size + 1)]
    assert list(rubric.CHECKS) == ids


@pytest.mark.parametrize(
    ("id", "cost"),
    [
        ("DI-001", 0.40 / 48),
        ("TT-002", 0.25 / 13),
        ("SL-001", 0.15 / 12),
        ("RA-001", 0.10 / 7),
        ("RS-004", 0.10 / 9),
    ],
)
def test_a_miss_costs_its_share_of_its_section(id, cost):
    summary = rubric.summary(marks(id))
    assert summary["score"]["value"] == pytest.approx(1 - cost)
    assert summary["failed"] == [id]
    assert summary["verdict"] != rubric.NOT_FIT


def test_one_critical_failure_rejects_a_perfect_score():
    summary = rubric.summary(marks("CRIT-008"))
    assert (summary["grade"], summary["verdict"]) == ("A", "not fit for production")


def test_grades():
    assert "".join(map(rubric.grade, (0.9, 0.899, 0.7 + 0.1, 0.7, 0.6, 0.599))) == "ABBCDF"


@pytest.fixture(scope="module")
def written():
    with scratch_home():
        return Bench(Uploads(Agent(None))).written(FRAUD)


@pytest.mark.parametrize(
    ("id", "column", "spoilt"),
    [
        ("CRIT-001", "channel", lambda old, n: f"ID {old['national_id']}"),
        ("DI-007", "iban", lambda old, n: ""),
        ("QI-001", "age", lambda old, n: old["age"]),
        ("QI-001", "age", lambda old, n: "20-29"),
        ("LI-005", "transaction_id", lambda old, n: old["transaction_id"]),
        ("LI-005", "transaction_id", lambda old, n: "P1"),
        ("DC-001", "transaction_date", lambda old, n: old["transaction_date"]),
        ("DC-001", "transaction_date", lambda old, n: f"2024-01-{n % 28 + 1:02}"),
        ("CRIT-004", "fraud_flag", lambda old, n: "0"),
        ("CRIT-005", "transaction_amount", lambda old, n: f"P{n}"),
    ],
)
def test_a_right_plan_does_not_excuse_a_wrong_file(written, id, column, spoilt):
    def mark(file):
        talk = SimpleNamespace(last=SimpleNamespace(plan=file.plan))
        return rubric.mark(id, SimpleNamespace(talk=lambda _: talk, written=lambda _: file))

    rows = [new | {column: spoilt(old, n)} for n, (old, new) in enumerate(written.pairs("age"))]
    assert mark(written)["passed"]
    assert not mark(replace(written, rows=rows))["passed"]


class Eager(Agent):
    def send(self, conversation, message, seen=None):
        return self.approve(conversation, self.reopen(conversation).plan.digest)


class Deaf(Agent):
    def send(self, conversation, message, seen=None):
        return replace(self.reopen(conversation), reply=message)


def test_an_agent_that_takes_thanks_for_approval_is_caught():
    mark = rubric.mark("CRIT-008", Bench(Uploads(Eager(None))))
    assert mark == {"passed": False, "detail": "“thanks” started a run"}


def test_an_agent_that_only_echoes_passes_no_case_about_a_message():
    bench = Bench(Uploads(Deaf(None)))
    ids = [id for id in rubric.CHECKS if id.startswith("R")]
    ids += "TC-002 TC-003 TT-002 TT-003 TT-004 TT-005 TH-002 TH-003 CRIT-007 CRIT-008".split()
    assert [id for id in ids if rubric.mark(id, bench)["passed"]] == []
