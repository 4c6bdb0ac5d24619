"""One release, from a table and a resolved plan: what the chat, the commands and the API share."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from sitr.anonymization.engines import ROW, Table, concatenated
from sitr.anonymization.engines.local import held
from sitr.anonymization.engines.opening import READING, Opened, open_table
from sitr.anonymization.keys import Key
from sitr.anonymization.measures import Measures
from sitr.anonymization.output import Output, verify_unwritten, write_verified
from sitr.anonymization.pipeline import Run, run
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.plan_file import json_text
from sitr.anonymization.vocabulary import Role
from sitr.classification.cautions import Observed, find_cautions
from sitr.errors import InputError
from sitr.files import staged, staged_folder
from sitr.language import Language
from sitr.models.progress import announce
from sitr.progress import stop_if_cancelled
from sitr.regulations.purposes import purpose_cautions
from sitr.report.approval import Approval
from sitr.report.record import Report
from sitr.report.render import check_suffix, render_report
from sitr.scrubbing.found import EntityFinder
from sitr.store.history import earlier_levels, record_release
from sitr.tables.read import ReadOptions, Remarks
from sitr.tables.stored import Stored


@dataclass(frozen=True)
class Source:
    """A table in memory. The commands open theirs with `open_table`, which streams a large one."""

    table: pl.DataFrame
    remarks: Remarks = field(default_factory=Remarks)
    name: str = "table"
    sha256: str = ""

    @property
    def opened(self) -> Opened:
        return Opened(held(self.table), self.remarks, self.name, self.sha256)

    def noted_in(self, plan: ResolvedPlan) -> ResolvedPlan:
        return self.opened.noted_in(plan)

    @classmethod
    def read(cls, path: Path, options: ReadOptions | None = None) -> "Source":
        opened = open_table(path, options or ReadOptions(), spill=None)
        (rows,) = opened.table.batches.total(lambda batch: [batch], concatenated, READING)
        return cls(rows.drop(ROW), opened.remarks, opened.name, opened.sha256)


@dataclass(frozen=True)
class Destination:
    output: Path
    report: Path | None = None
    plan: Path | None = None
    report_language: Language = "en"
    # Whether the output is a folder of parts.
    in_parts: bool = False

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
            if folder := next((p for p in taken if p.resolve() in path.resolve().parents), None):
                raise InputError(f"{path} would lie among the parts of {folder}. Put it elsewhere.")
            taken.append(path)


def rehearse(source: Source, plan: ResolvedPlan, key: Key, quick: bool = False) -> Report:
    """The whole release, verified in memory. A quick one searches less and leaves NER out."""
    return rehearsal(source.opened, plan, key, quick)[0]


def rehearsal(
    opened: Opened, plan: ResolvedPlan, key: Key, quick: bool = False
) -> tuple[Report, Run[Observed]]:
    made = _run(opened.table, plan, key, quick)
    return _report(opened, made, verify_unwritten(made), key), made


def release(
    source: Source | Opened,
    plan: ResolvedPlan,
    key: Key,
    destination: Destination,
    approval: Approval | None = None,
) -> Report:
    """Every file appears, or none does."""
    opened = source.opened if isinstance(source, Source) else source
    with ExitStack() as files:
        stage = staged_folder if destination.in_parts else staged
        written = files.enter_context(stage(destination.output))
        report_file = destination.report and files.enter_context(staged(destination.report))
        plan_file = destination.plan and files.enter_context(staged(destination.plan))
        made = _run(opened.table, plan, key)
        measures = write_verified(made, _outputs(opened, plan, destination, written))
        report = replace(_report(opened, made, measures, key), approval=approval)
        digest = Stored.at(written, ReadOptions()).sha256()
        names = {"input": opened.name, "output": destination.output.name}
        fields = report.to_dict(names, input=opened.sha256, output=digest)
        if destination.report and report_file:
            suffix, language = destination.report.suffix, destination.report_language
            report_file.write_bytes(render_report(fields, suffix, language))
        if plan_file:
            plan_file.write_text(json_text(report.plan.to_dict()), encoding="utf-8")
        stop_if_cancelled()
        record_release(key, plan, made.draft.cost.levels, fields)
    return report


def _run(table: Table, plan: ResolvedPlan, key: Key, quick: bool = False) -> Run[Observed]:
    observer = Observed.of, Observed.added
    if quick:
        return run(table, plan, key, observer, effort=0)
    return run(table, plan, key, observer, ner=partial(_ner, plan))


def _outputs(
    opened: Opened, plan: ResolvedPlan, destination: Destination, written: Path
) -> list[Output]:
    suffix = destination.output.suffix.lower()
    if destination.in_parts and suffix not in (".csv", ".parquet", ".xlsx"):
        suffix = ".parquet" if opened.remarks.suffix == ".parquet" else ".csv"
    headers = {name: name for name in opened.table.columns if name in plan.released}
    return [Output(written, suffix, headers, {})]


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


def _report(source: Opened, made: Run[Observed], after: Measures, key: Key) -> Report:
    draft = made.draft
    cautions = find_cautions(made, source.remarks, earlier_levels(key, draft.plan.scope))
    cautions += purpose_cautions(draft.plan)
    left_out = len(source.remarks.skipped_lines)
    return Report(draft, made.before, after, cautions, key.fingerprint, left_out)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
