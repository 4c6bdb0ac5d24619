"""The commands that read files and print: classify, anonymize and check."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sitr.anonymization import verify
from sitr.anonymization.engines.opening import open_table
from sitr.anonymization.plan_file import json_text, load_plan
from sitr.classification.cautions.of_data import ambiguous_dates
from sitr.classification.cautions.of_file import file_cautions
from sitr.classification.sampled import propose_for, resolve_released, resolve_table
from sitr.errors import ThresholdError
from sitr.regulations.cite import cited
from sitr.release import Destination, release
from sitr.report.record import STILL_PERSONAL
from sitr.report.summary import measure_lines
from sitr.store.home import home, private_folder
from sitr.store.keys import default_key_file, load_key
from sitr.tables.read import ReadOptions
from sitr.ui.terminal import tell

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def _spill() -> Path:
    """For a command that has no output to work beside."""
    return private_folder(home())


def classify(file: Path, options: ReadOptions, model_choice: str | None) -> None:
    from sitr.classification.advisers import Advisers
    from sitr.classification.doubts import doubtful_columns
    from sitr.models.fetch import model_folder

    source = open_table(file, options, _spill())
    # A model that the user names must exist. The default is fetched only if a column needs it.
    named = model_folder(model_choice, tell) if model_choice else None

    def chat_model() -> "BaseChatModel | None":
        folder = named if model_choice else model_folder(None, tell)
        if folder is None:
            return None
        from sitr.models.chat import LocalChatModel

        return LocalChatModel.start(folder)

    advisers = Advisers(chat_model)
    plan = cited(source.noted_in(propose_for(source.table, advisers).plan))
    sys.stdout.write(json_text(plan.to_dict()))
    if doubtful := doubtful_columns(plan):
        tell(f"Check these first, as the evidence is weak: {', '.join(doubtful)}.")
    for remark in advisers.remarks:
        tell(f"Warning: {remark.en}")
    for caution in (*file_cautions(source.remarks), *ambiguous_dates(plan)):
        tell(f"Warning: {caution.for_plan_file()}")


def anonymize(
    file: Path,
    options: ReadOptions,
    plan_file: Path,
    destination: Destination,
    key_file: Path | None,
) -> None:
    plan, remarks = load_plan(plan_file)
    hierarchies = [Path(column.hierarchy) for column in plan.columns.values() if column.hierarchy]
    destination.check(file, plan_file, key_file or default_key_file(), *hierarchies)
    options = ReadOptions(options.sheet or plan.sheet, options.skip_bad_rows or plan.skip_bad_rows)
    destination = replace(destination, in_parts=file.is_dir())
    source = open_table(file, options, destination.output.resolve().parent)
    resolved = cited(source.noted_in(resolve_table(plan, source.table)))
    report = release(source, resolved, load_key(key_file), destination)
    tell(f"Wrote {destination.output}, read it back and measured it:")
    tell(measure_lines(report.before, report.after, report.draft.cost).en)
    for warning in remarks + [caution.for_plan_file() for caution in report.cautions]:
        tell(f"Warning: {warning}")
    tell(STILL_PERSONAL.en)


def check(released: Path, plan_file: Path) -> None:
    plan, _ = load_plan(plan_file)
    table = verify.with_plan_names(
        open_table(released, ReadOptions(released=True), _spill()).table, plan
    )
    plan = resolve_released(plan, table)
    measures = verify.check(table, plan)
    sys.stdout.write(json_text(measures.to_dict()))
    if measures.people is None:
        tell(
            f"The file lacks its subject column, {plan.subject}, so Sitr counted rows, not people. "
            "If a person has several rows, k is lower than this."
        )
    if not measures.passed:
        failures = " ".join(measures.failures)
        raise ThresholdError(f"{failures} Do not release it: anonymize the original.")
