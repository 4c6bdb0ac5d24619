"""The latest turns as the model sees them, and what the next message may lean on."""

import re
from collections.abc import Sequence
from contextlib import suppress

from sitr.agent.state import Recent, State, ToolCall
from sitr.agent.understanding.changes import FIELD_OF
from sitr.agent.understanding.mentions.said import Said, labels_of, one_word
from sitr.agent.understanding.mentions.values import categories, few_values
from sitr.agent.workspaces import plan_of, source_of
from sitr.errors import SitrError
from sitr.plan.plan import ResolvedPlan
from sitr.report.summary import treatment

# The model reads only what was added since its last turn, so old turns go many at a time.
_MOST_TURNS, _TURNS_LEFT = 10, 3
_TURNS_LEANT_ON = 3
_MOST_COLUMNS, _MOST_WITH_VALUES = 30, 8
_LONGEST_TURN = 400


def recent_of(state: State) -> Recent:
    """With the plan told afresh, once enough turns have passed."""
    recent = state.get("recent")
    if recent and len(recent["turns"]) < _MOST_TURNS:
        return recent
    plan, cells = plan_of(state), {}
    # The tool that needs the file will say what is wrong with it.
    with suppress(SitrError):
        cells = categories(plan, source_of(state).table)
    fresh = begun(plan, cells)
    return (
        recent | {"plan": fresh["plan"], "turns": recent["turns"][-_TURNS_LEFT:]}
        if recent
        else fresh
    )


def line_of(calls: Sequence[ToolCall], plan: ResolvedPlan) -> str:
    """For the calls of a button: only what they were about."""
    words = labels_of(plan) | {field: name for name, field in FIELD_OF.items()}
    given = (pair for call in calls for pair in call["arguments"].items())
    named = (each for name, v in given for each in (name, *(v if isinstance(v, list) else [v])))
    about = (words[each] for each in named if isinstance(each, str) and each in words)
    return " ".join(["edit", *dict.fromkeys(about)])


def line_of_message(said: Said) -> str:
    """For a model that writes no commands. What it made up must not become hers next turn."""
    columns = (said.labels[name] for name in said.columns)
    return " ".join(["edit", *columns, *sorted(said.settings), *said.numbers, *said.levels])


def begun(plan: ResolvedPlan, cells: dict[str, list[str]]) -> Recent:
    groups: dict[str, list[str]] = {}
    listed = [name for name in cells if few_values(cells[name])][:_MOST_WITH_VALUES]
    for name, label in list(labels_of(plan).items())[:_MOST_COLUMNS]:
        values = " ".join(map(one_word, few_values(cells[name]))) if name in listed else ""
        how = re.split(r"\W", treatment(plan, name).en)[0]
        groups.setdefault(how, []).append(f"{label} ({values})" if values else label)
    parts = [f"{how}: {' '.join(labels)}" for how, labels in groups.items()]
    return Recent(plan="; ".join([*parts, f"k {plan.thresholds.k}"]), turns=[], tried=[])


def extended(recent: Recent, message: str, line: str, tried: Sequence[ToolCall] = ()) -> Recent:
    turns = [*recent["turns"], [message[:_LONGEST_TURN], line]]
    return Recent(plan=recent["plan"], turns=turns, tried=list(tried))


def lines_of(recent: Recent) -> list[str]:
    """The latest first."""
    return [line for _, line in reversed(recent["turns"][-_TURNS_LEANT_ON:])]


def last_words(recent: Recent, among: Sequence[str]) -> list[str]:
    """Those in the latest commands that have any."""
    used = ([w for w in re.findall(r"[^\s;]+", line) if w in among] for line in lines_of(recent))
    return list(dict.fromkeys(next(filter(None, used), [])))
