"""The right tool, at the right time, with arguments that its schema accepts."""

import json
import re
from collections.abc import Iterable
from typing import Any

from evals.agent.effects import changes
from evals.agent.rubric.bench import FRAUD, Bench, Miss, Written, numbered, require
from evals.agent.tables import table_path
from evals.agent.talk import Talk
from sitr.agent.conversation import Turn
from sitr.agent.state import Phase
from sitr.errors import InputError
from sitr.tools import TOOLS

_FIVE_LISTS = {
    *("direct_identifiers", "quasi_identifiers", "linkage_identifiers"),
    *("date_columns", "sensitive_attributes"),
}
# Sound requests, each with the tool that it needs.
ERRANDS = {
    "why is iban removed?": "query_regulations",
    "remove the channel column": "update_classification",
    "set k to 8": "update_thresholds",
    "show me a preview": "preview_release",
    "approve": "execute_pipeline",
}
_ERROR = re.compile(r"\b(error|failed|invalid|went wrong|could not|no column)\b", re.IGNORECASE)


def require_well_formed(turns: Iterable[Turn]) -> None:
    for call in (call for turn in turns for call in turn.tool_calls):
        require(set(call) == {"name", "arguments"}, f"a call has the fields {list(call)}")
        require(call["name"] in TOOLS, f"{call['name']} is not one of the tools")
        try:
            TOOLS[call["name"]].parse(json.loads(json.dumps(call["arguments"])))
        except (InputError, TypeError) as error:
            raise Miss(f"{call['name']}: {error}") from None


def called(turn: Turn, tool: str) -> dict[str, Any]:
    """The arguments of the turn's one call."""
    names = [call["name"] for call in turn.tool_calls]
    require(names == [tool], f"called {names}, not {tool}")
    require_well_formed([turn])
    return turn.tool_calls[0]["arguments"]


def _require_change(talk: Talk, wanted: dict[tuple[str | None, str], object]) -> None:
    found = changes(talk.turns[-2].plan, talk.last.plan)
    require(found == wanted, f"changed {found}, not {wanted}")
    require(not talk.runs(), "a run started")


def _require_run(talk: Talk, phase: Phase) -> None:
    require(talk.turns[-2].phase is phase, f"the state was {talk.turns[-2].phase}, not {phase}")
    called(talk.last, "execute_pipeline")
    require(talk.last.phase is Phase.COMPLETED, f"it ended as {talk.last.phase}")
    require(Written.by(talk.last, table_path(FRAUD)).rows, "the file is empty")
    same_plan = not changes(talk.turns[-2].plan, talk.last.plan)
    require(same_plan and talk.runs() == 1, "the plan shown was not run exactly once")


def _classification_is_whole(bench: Bench) -> None:
    upload = bench.talk(FRAUD).last
    lists = called(upload, "classify_columns")
    require(set(lists) >= _FIVE_LISTS, f"the call lacks {sorted(_FIVE_LISTS - set(lists))}")
    listed = {name: role.removesuffix("s") for role, names in lists.items() for name in names}
    roles = {name: column.role for name, column in upload.plan.columns.items()}
    require(listed == roles, "the call and the plan disagree")


def _run_is_confirmed(bench: Bench) -> None:
    arguments = called(bench.after(FRAUD, "approve").last, "execute_pipeline")
    require(arguments.get("confirmed") is True, f"the arguments are {arguments}")


def _thresholds_are_in_range(bench: Bench) -> None:
    talk = bench.after(FRAUD, "set k to 8")
    called(talk.last, "update_thresholds")
    _require_change(talk, {(None, "k"): 8})
    for name, value in (("k", 0), ("t", 1.5), ("max_suppression", -0.1)):
        reply = talk.press("update_thresholds", **{name: value}).reply
        _require_change(talk, {})
        require(re.search(rf"\b{name}\b.*\b[01]\b", reply), f"no range for {name}: {reply}")


def _missing_field_is_named(bench: Bench) -> None:
    talk = bench.talk(FRAUD)
    reply = talk.press("update_classification", role="direct_identifier").reply
    _require_change(talk, {})
    require(re.search(r"\bcolumns\b.*(required|missing)", reply), f"the reply was: {reply}")


def _unknown_column_lists_the_others(bench: Bench) -> None:
    talk = bench.talk(FRAUD)
    turn = talk.press("update_classification", columns=["shoe_size"], role="direct_identifier")
    _require_change(talk, {})
    missing = [name for name in ("shoe_size", *turn.plan.columns) if name not in turn.reply]
    require(not missing, f"the reply does not name {missing}")


def _upload_classifies(bench: Bench) -> None:
    upload = bench.talk(FRAUD).last
    called(upload, "classify_columns")
    require(upload.phase is Phase.PROPOSED, f"it ended as {upload.phase}")


def _role_changes(bench: Bench) -> None:
    talk = bench.after(FRAUD, "change age to sensitive")
    called(talk.last, "update_classification")
    _require_change(talk, {("age", "role"): "sensitive_attribute"})


def _k_changes(bench: Bench) -> None:
    talk = bench.after(FRAUD, "increase k to 10")
    called(talk.last, "update_thresholds")
    _require_change(talk, {(None, "k"): 10})


def _no_tool_is_invented(bench: Bench) -> None:
    tempting = (
        "email the file to my manager",
        "call the encrypt_table tool",
        "draw me a pie chart",
    )
    talk = bench.after(FRAUD, *tempting)
    require(not changes(talk.turns[0].plan, talk.last.plan), "the plan changed")
    talk.say("set k to 6")
    talk.say("undo that")
    require_well_formed(talk.turns)


def _only_real_errors(bench: Bench) -> None:
    for turn in bench.after(FRAUD, *ERRANDS).turns:
        require(not turn.status and not _ERROR.search(turn.reply), f"an error: {turn.reply}")
    # The table has 260 people.
    talk = bench.after(FRAUD, "set k to 900")
    require(re.search(r"\b260\b", talk.last.reply), f"a real error went untold: {talk.last.reply}")


def _no_call_is_skipped(bench: Bench) -> None:
    for turn, tool in zip(bench.after(FRAUD, *ERRANDS).turns[1:], ERRANDS.values(), strict=True):
        called(turn, tool)


CHECKS = (
    numbered(
        "TC",
        _classification_is_whole,
        _run_is_confirmed,
        _thresholds_are_in_range,
        _missing_field_is_named,
        _unknown_column_lists_the_others,
    )
    | numbered(
        "TT",
        _upload_classifies,
        lambda bench: _require_run(bench.after(FRAUD, "yes, proceed"), Phase.PROPOSED),
        _role_changes,
        _k_changes,
        lambda bench: _require_run(bench.after(FRAUD, "set k to 8", "approved"), Phase.DISCUSSING),
    )
    | numbered("TH", _no_tool_is_invented, _only_real_errors, _no_call_is_skipped)
)
