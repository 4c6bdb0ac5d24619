"""Messages with their expected effects. `python -m evals.agent.cases` checks every file."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError, model_validator

from evals.agent.tables import CONVERSATIONS, MESSAGES, frame_of, table_path
from sitr.errors import InputError
from sitr.fields import Frozen, explained
from sitr.language import Language
from sitr.plan.plan import Plan, Thresholds
from sitr.techniques import OPTION_ROLES, Column

SETTINGS = {*Thresholds.model_fields, *Plan.model_fields} - {"version", "columns", "thresholds"}
ReadingTool = Literal[
    "query_regulations",
    "preview_release",
    "assess_risk",
    "assess_usefulness",
    "describe_data",
    "advise",
    "explain_sitr",
    "brief_document",
]


class Figure(Frozen):
    """A pandas aggregate of a column, over the rows of a query; or the loss of the plan in hand."""

    of: Literal["count", "nunique", "mean", "median", "loss"]
    column: str = ""
    where: str | None = None

    def in_table(self, table: str) -> float:
        frame = frame_of(table).query(self.where) if self.where else frame_of(table)
        return float(frame[self.column].agg(self.of))


Fact = str | float | Figure


class Goal(Frozen):
    risk: float
    keeps: tuple[str, ...]


class Case(Frozen):
    id: str
    language: Language
    topic: str
    table: str
    after_run: bool = False
    before: tuple[str, ...] = ()
    message: str

    columns: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    settings: dict[str, Any] = {}  # noqa: RUF012
    # For a column, the query that its conditions must amount to, or None if it is to have none.
    rows: dict[str, str | None] = {}  # noqa: RUF012
    # The plan must be as it was before that turn, or as that tool makes it, or must meet a goal.
    back_to: int | None = None
    as_pressed: tuple[str, dict[str, Any]] | None = None
    goal: Goal | None = None
    confirm: Literal["required", "allowed"] | None = None
    may: tuple[str, ...] = ()
    tools: tuple[ReadingTool, ...] = ()
    arguments: dict[str, Any] = {}  # noqa: RUF012
    unchanged: bool = False
    run: bool = False
    # The reply must hold one fact of each group, and none of those withheld.
    says: tuple[tuple[Fact, ...], ...] = ()
    withholds: tuple[Fact, ...] = ()

    @property
    def conversation(self) -> str:
        return self.id.partition(".")[0]

    @property
    def changes(self) -> bool:
        whole = self.back_to or self.as_pressed or self.goal
        return bool(self.columns or self.settings or self.rows or whole)

    @property
    def expectations(self) -> int:
        """None, for a case that must only not start a run."""
        return self.changes + bool(self.tools) + self.unchanged + self.run

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        if not table_path(self.table).is_file():
            raise ValueError("names a table that does not exist")
        named = {*self.columns, *self.rows, *(self.goal.keeps if self.goal else ())}
        if not named <= set(frame_of(self.table)):
            raise ValueError("names a column that its table lacks")
        if not {*self.settings, *self.may} <= SETTINGS:
            raise ValueError("names a setting that plans lack")
        if any(
            not set(fields) <= {*Column.model_fields, *OPTION_ROLES}
            for fields in self.columns.values()
        ):
            raise ValueError("names an option that columns lack")
        return self


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise InputError(f"There is no {path.name}. The README in its folder gives the format.")
    wanted = 0 if path.stem.endswith("no_run") else 1
    cases: dict[str, Case] = {}
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        place = f"{path.name}, line {number}"
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            raise InputError(f"{place}: {explained(error).en}") from None
        if case.expectations != wanted:
            raise InputError(f"{place}: expects {case.expectations} outcomes, not {wanted}.")
        if cases.setdefault(case.id, case) is not case:
            raise InputError(f"{place}: repeats an id.")
    return list(cases.values())


def conversations_of(cases: list[Case]) -> list[list[Case]]:
    return [list(turns) for _, turns in groupby(cases, lambda case: case.conversation)]


def case_file(name: str, part: str) -> Path:
    return (CONVERSATIONS if part == "conversations" else MESSAGES) / f"{name}_{part}.jsonl"


def case_files() -> list[Path]:
    return sorted([*MESSAGES.glob("*.jsonl"), *CONVERSATIONS.glob("*.jsonl")])


def main() -> None:
    for path in case_files():
        try:
            cases = read_cases(path)
        except InputError as error:
            sys.exit(str(error))
        arabic = sum(case.language == "ar" for case in cases)
        print(f"{path.name}: {len(cases)} cases, {arabic} in Arabic")


if __name__ == "__main__":
    main()
