"""One release, from a table and a resolved plan: what the chat, the commands and the API share."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from sitr.anonymization.keys import Key
from sitr.anonymization.measures import Measures
from sitr.anonymization.pipeline import (
    Draft,
    make_draft,
    measure_input,
    verify_in_memory,
    write_verified,
)
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.plan_file import json_text
from sitr.anonymization.vocabulary import Role
from sitr.classification.cautions import find_cautions
from sitr.errors import InputError
from sitr.files import staged
from sitr.language import Language
from sitr.models.progress import announce
from sitr.progress import stop_if_cancelled
from sitr.regulations.purposes import purpose_cautions
from sitr.report.approval import Approval
from sitr.report.record import Report
from sitr.report.render import check_suffix, render_report
from sitr.scrubbing.found import EntityFinder
from sitr.store.history import earlier_levels, record_release
from sitr.tables.read import ReadOptions, Remarks, parse_table, read_content


@dataclass(frozen=True)
class Source:
    table: pl.DataFrame
    remarks: Remarks = field(default_factory=Remarks)
    name: str = "table"
    sha256: str = ""

    def noted_in(self, plan: ResolvedPlan) -> ResolvedPlan:
        """The plan, with what it takes to read the file this way again."""
        sheet = self.remarks.sheet if self.remarks.other_sheets else plan.sheet
        return plan.changed(
            sheet=sheet, skip_bad_rows=plan.skip_bad_rows or bool(self.remarks.skipped_lines)
        )

    @classmethod
    def read(cls, path: Path, options: ReadOptions | None = None) -> "Source":
        content = read_content(path)
        table, remarks = parse_table(content, path.name, options)
        return cls(table, remarks, path.name, hashlib.sha256(content).hexdigest())


@dataclass(frozen=True)
class Destination:
    output: Path
    report: Path | None = None
    plan: Path | None = None
    report_language: Language = "en"

    def check(self, *inputs: Path | None) -> None:
        """Refuse before any work what could not be written, or would destroy an input."""
        if self.output.suffix.lower() in (".xls", ".xlsm", ".ods", ".json", ".tsv"):
            raise InputError("Give an output name that ends in .csv, .xlsx or .parquet.")
        if self.report:
            check_suffix(self.report.suffix)
        taken = [path for path in inputs if path]
        for path in filter(None, (self.output, self.report, self.plan)):
            if any(_same_file(path, other) for other in taken):
                raise InputError(
                    f"{path} is already one of this run's files and would be overwritten. "
                    "Choose another name."
                )
            taken.append(path)


def rehearse(source: Source, plan: ResolvedPlan, key: Key, quick: bool = False) -> Report:
    """The whole release, verified in memory. A quick one searches less and leaves NER out."""
    if quick:
        draft = make_draft(source.table, plan, key, effort=0)
    else:
        draft = make_draft(source.table, plan, key, ner=_ner(plan))
    return _report(source, draft, verify_in_memory(draft), key)


def release(
    source: Source,
    plan: ResolvedPlan,
    key: Key,
    destination: Destination,
    approval: Approval | None = None,
) -> Report:
    """Every file appears, or none does."""
    with ExitStack() as files:
        written = files.enter_context(staged(destination.output))
        report_file = destination.report and files.enter_context(staged(destination.report))
        plan_file = destination.plan and files.enter_context(staged(destination.plan))
        draft = make_draft(source.table, plan, key, ner=_ner(plan))
        measures = write_verified(draft, written, destination.output.suffix.lower())
        report = replace(_report(source, draft, measures, key), approval=approval)
        if destination.report and report_file:
            digest = hashlib.sha256(written.read_bytes()).hexdigest()
            names = {"input": source.name, "output": destination.output.name}
            fields = report.to_dict(names, input=source.sha256, output=digest)
            suffix, language = destination.report.suffix, destination.report_language
            report_file.write_bytes(render_report(fields, suffix, language))
        if plan_file:
            plan_file.write_text(json_text(report.plan.to_dict()), encoding="utf-8")
        stop_if_cancelled()
        record_release(key, plan, draft.cost.levels)
    return report


def _ner(plan: ResolvedPlan) -> EntityFinder | None:
    if plan.ner is None or not plan.with_role(Role.FREE_TEXT):
        return None
    from sitr.models.ner import load_ner

    try:
        return load_ner(plan.ner, announce)
    except InputError as error:
        raise InputError(
            f"{error} To scrub by rules alone, say “turn off NER”, or set ner to null in the plan."
        ) from error


def _report(source: Source, draft: Draft, after: Measures, key: Key) -> Report:
    cautions = find_cautions(draft, source.remarks, earlier_levels(key, draft.plan.scope))
    cautions += purpose_cautions(draft.plan)
    left_out = len(source.remarks.skipped_lines)
    return Report(draft, measure_input(draft), after, cautions, key.fingerprint, left_out)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
