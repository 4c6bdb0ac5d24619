"""Messages with their expected effects. `python -m evals.agent.cases` checks every file."""

import csv
import sys
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError, model_validator

from evals.agent.tables import MESSAGES, table_path
from sitr.errors import InputError
from sitr.fields import Frozen, explained
from sitr.language import Language
from sitr.plan.plan import Plan, Thresholds
from sitr.techniques import OPTION_ROLES, Column

SETTINGS = {*Thresholds.model_fields, *Plan.model_fields} - {"version", "columns", "thresholds"}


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
    confirm: Literal["required", "allowed"] | None = None
    may: tuple[str, ...] = ()
    tools: tuple[Literal["preview_release", "query_regulations"], ...] = ()
    arguments: dict[str, Any] = {}  # noqa: RUF012
    unchanged: bool = False
    run: bool = False

    @property
    def changes(self) -> bool:
        return bool(self.columns or self.settings)

    @property
    def expectations(self) -> int:
        """None, for a case that must only not start a run."""
        return self.changes + bool(self.tools) + self.unchanged + self.run

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        if not table_path(self.table).is_file():
            raise ValueError("names a table that does not exist")
        with table_path(self.table).open(encoding="utf-8", newline="") as file:
            if not set(self.columns) <= set(next(csv.reader(file))):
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
            raise InputError(f"{place}: {explained(error)}") from None
        if case.expectations != wanted:
            raise InputError(f"{place}: expects {case.expectations} outcomes, not {wanted}.")
        if cases.setdefault(case.id, case) is not case:
            raise InputError(f"{place}: repeats an id.")
    return list(cases.values())


def case_file(name: str, part: str) -> Path:
    return MESSAGES / f"{name}_{part}.jsonl"


def main() -> None:
    for path in sorted(MESSAGES.glob("*.jsonl")):
        try:
            cases = read_cases(path)
        except InputError as error:
            sys.exit(str(error))
        arabic = sum(case.language == "ar" for case in cases)
        print(f"{path.name}: {len(cases)} cases, {arabic} in Arabic")


if __name__ == "__main__":
    main()
