"""From the results of cases to figures, and from figures to tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from evals.agent.cases import Case
from evals.agent.messages import Outcome, Result
from evals.intervals import Interval, mean_interval

Tried = Sequence[tuple[Case, Result]]
# For each system that was evaluated, the figures of each part.
Figures = Mapping[str, Mapping[str, Any]]

_SHOWN = {
    "conversations": ("Conversations", (*Outcome, "model decided", "model ran")),
    "messages": ("Messages", (*Outcome, "model decided", "model ran")),
    "no_run": ("Must not run", (Outcome.STARTED_A_RUN, "model ran")),
}


def by_language(tried: Tried) -> dict[str, Any]:
    groups = {
        language: [result for case, result in tried if language in (case.language, "all")]
        for language in ("en", "ar", "all")
    }
    return {language: _shares(results) for language, results in groups.items() if results}


def _shares(results: Sequence[Result]) -> dict[str, Any]:
    flags = {outcome.value: [r["outcome"] == outcome for r in results] for outcome in Outcome}
    flags["model decided"] = [r["decided_by"] == "model" for r in results]
    flags["model ran"] = [r["model_ran"] for r in results]
    shares = {
        name: mean_interval(flag).to_dict() | {"cases": sum(flag)} for name, flag in flags.items()
    }
    seconds = [r["deciding_seconds"] for r in results]
    timed = {"median": median(seconds), "slowest": max(seconds)}
    return shares | {"deciding seconds": timed}


def tables(figures: Figures) -> Iterator[str]:
    if rubrics := _part(figures, "rubric"):
        sections = list(next(iter(rubrics.values()))["sections"])
        header = ["Rubric", "Score", "Grade", *sections, "Critical", "Verdict", "Failed"]
        yield _table(header, (_rubric_row(*each) for each in rubrics.items()))
    for part, (title, names) in _SHOWN.items():
        rows = [
            [
                *(system, language, shares["right"]["count"]),
                *(_cell(shares[name]) for name in names),
                _seconds(shares["deciding seconds"]),
            ]
            for system, languages in _part(figures, part).items()
            for language, shares in languages.items()
        ]
        if rows:
            header = [title, "Language", "Cases", *map(str.capitalize, names)]
            yield _table([*header, "Deciding: median, slowest"], rows)


def topic_table(tried: Tried) -> str:
    topics: dict[str, list[str]] = {}
    for case, result in tried:
        topics.setdefault(case.topic, []).append(result["outcome"])
    rows = ([topic, *map(outcomes.count, Outcome)] for topic, outcomes in topics.items())
    return _table(["Topic", *map(str.capitalize, Outcome)], rows)


def misses(tried: Tried) -> Iterator[str]:
    for case, result in tried:
        if result["outcome"] != Outcome.RIGHT:
            said = " → ".join((*case.before, case.message))
            yield f"{case.id} [{result['outcome']}, {result['decided_by']}] {case.table}: {said}"
            yield f"    {result['detail']}"


def _part(figures: Figures, part: str) -> dict[str, Any]:
    return {system: parts[part] for system, parts in figures.items() if part in parts}


def _rubric_row(system: str, rubric: Mapping[str, Any]) -> list[str]:
    parts = (*rubric["sections"].values(), rubric["critical"])
    return [
        *(system, Interval(**rubric["score"]).percent(), rubric["grade"]),
        *(f"{part['passed']}/{part['cases']}" for part in parts),
        *(rubric["verdict"], ", ".join(rubric["failed"]) or "none"),
    ]


def _cell(share: Mapping[str, Any]) -> str:
    if not share["cases"]:
        return "0"
    return f"{share['cases']}: " + Interval(*(share[name] for name in Interval._fields)).percent()


def _seconds(timed: Mapping[str, float]) -> str:
    return "{median:.2f} s, {slowest:.2f} s".format(**timed)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
