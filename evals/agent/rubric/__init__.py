"""The acceptance rubric: its cases, weights and grades."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypedDict

from evals.agent.rubric import calls, columns, critical, explanations, patterns
from evals.agent.rubric.bench import Bench, Check, Miss
from evals.intervals import weighted_interval

NOT_FIT = "not fit for production"


class Section(NamedTuple):
    name: str
    weight: float
    checks: Mapping[str, Check]


class Mark(TypedDict):
    passed: bool
    detail: str


SECTIONS = (
    Section("Classification", 0.40, columns.CHECKS),
    Section("Tool calls", 0.25, calls.CHECKS),
    Section("Saudi patterns", 0.15, patterns.CHECKS),
    Section("Reasons", 0.10, explanations.REASONS),
    Section("Citations", 0.10, explanations.CITATIONS),
)
CRITICAL = critical.CHECKS
CHECKS = {id: check for part in SECTIONS for id, check in part.checks.items()} | CRITICAL
_GRADES = (("A", 0.9), ("B", 0.8), ("C", 0.7), ("D", 0.6))


def mark(id: str, bench: Bench) -> Mark:
    try:
        CHECKS[id](bench)
    except Miss as miss:
        return Mark(passed=False, detail=str(miss))
    return Mark(passed=True, detail="")


def grade(score: float) -> str:
    # A sum of weights can fall a bit short of the boundary that it is on.
    return next((letter for letter, least in _GRADES if round(score, 9) >= least), "F")


def summary(marks: Mapping[str, Mark]) -> dict[str, Any]:
    passes = [[marks[id]["passed"] for id in part.checks] for part in SECTIONS]
    score = weighted_interval(
        [(part.weight, passed) for part, passed in zip(SECTIONS, passes, strict=True)]
    )
    failed = [id for id in CHECKS if not marks[id]["passed"]]
    critical_passed = len(CRITICAL.keys() - failed)
    return {
        "score": score.to_dict(),
        "grade": grade(score.value),
        "sections": {
            part.name: {"weight": part.weight, "passed": sum(passed), "cases": len(passed)}
            for part, passed in zip(SECTIONS, passes, strict=True)
        },
        "critical": {"passed": critical_passed, "cases": len(CRITICAL)},
        "verdict": "no critical failure" if critical_passed == len(CRITICAL) else NOT_FIT,
        "failed": failed,
        "cases": {id: marks[id] for id in CHECKS},
    }
