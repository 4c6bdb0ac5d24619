"""One release, from a table and a resolved plan: what the chat, the commands and the API share."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from sitr.anonymization.engines import ROW, Table, concatenated
from sitr.anonymization.engines.local import held
from sitr.anonymization.engines.opening import READING, Opened, open_table
from sitr.anonymization.output import Output, verify_unwritten, write_verified
from sitr.anonymization.pipeline import Run, run
from sitr.anonymization.several import Joined
from sitr.anonymization.verification.measures import Measures
from sitr.assessment import Observed, ReleaseWarning, find_warnings
from sitr.assessment.of_file import file_warnings
from sitr.assessment.of_purpose import purpose_warnings
from sitr.assessment.of_several import linking_warnings, reading_warnings
from sitr.classification.relations.date_order import require_date_orders
from sitr.errors import InputError
from sitr.files import staged, staged_folder, writing_to
from sitr.keys import Key
from sitr.language import Language
from sitr.models.progress import announce
from sitr.plan.file import json_text
from sitr.plan.plan import Plan, ResolvedPlan
from sitr.progress import stop_if_cancelled
from sitr.report.approval import Approval
from sitr.report.record import Report
from sitr.report.render import check_suffix, render_report
from sitr.scrubbing.found import EntityFinder
from sitr.store.history import earlier_levels, record_release
from sitr.store.keys import OTHER_KEY
from sitr.tables.read import ReadOptions, Remarks
from sitr.tables.stored import combined_digest
from sitr.vocabulary.roles import Role

_FORMATS = (".csv", ".parquet", ".xlsx")


@dataclass(frozen=True)
class Source:
    """A table in memory. The commands open theirs with `open_table`, which streams a large one."""

    table: pl.DataFrame
    remarks: Remarks = field(default_factory=Remarks)
    name: str = "table"
    sha256: str = ""

    @property
    def opened(self) -> Opened:
        return Opened(held(self.table), self.remarks, self.name, lambda: self.sha256)

    def noted_in(self, plan: ResolvedPlan) -> ResolvedPlan:
        return self.opened.noted_in(plan)

    @classmethod
    def read(cls, path: Path, options: ReadOptions | None = None) -> "Source":
        opened = open_table(path, options or ReadOptions(), spill=None)
        (rows,) = opened.table.batches.total(lambda batch: [batch], concatenated, READING)
        return cls(rows.drop(ROW), opened.remarks, opened.name, opened.sha256())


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
    return _report(_Input.of(opened, plan), made, verify_unwritten(made), key), made


def release(
    source: Source | Opened | Joined,
    plan: ResolvedPlan,
    key: Key,
    destination: Destination,
    approval: Approval | None = None,
) -> Report:
    """Every file appears, or none does. Several files, or a folder of parts, give a folder."""
    require_date_orders(plan)
    source = source.opened if isinstance(source, Source) else source
    given = _Input.of(source, plan)
    with ExitStack() as files:
        stage = staged if isinstance(source, Opened) and not source.is_folder else staged_folder
        written = files.enter_context(stage(destination.output))
        report_file = destination.report and files.enter_context(staged(destination.report))
        plan_file = destination.plan and files.enter_context(staged(destination.plan))
        outputs = _outputs(source, plan, destination.output.suffix.lower(), written)
        judged = source.judged_by(plan) if isinstance(source, Joined) else plan
        made = _run(source.table, judged, key)
        with writing_to(destination.output):
            measures, digest = write_verified(made, outputs, written)
        report = replace(_report(given, made, measures, key), approval=approval)
        names = {"input": given.name, "output": destination.output.name}
        fields = report.to_dict(names, input=given.sha256(), output=digest)
        if destination.report and report_file:
            suffix, language = destination.report.suffix, destination.report_language
            with writing_to(destination.report):
                report_file.write_bytes(render_report(fields, suffix, language))
        if plan_file:
            plan_file.write_text(json_text(report.plan.to_dict()), encoding="utf-8")
        stop_if_cancelled()
        record_release(key, plan, made.draft.cost.levels, fields)
    return report


@dataclass(frozen=True)
class _Input:
    """What the report says of the file, or the files, that a plan was run on."""

    plan: ResolvedPlan
    name: str
    sha256: Callable[[], str]
    warnings: list[ReleaseWarning]
    rows_left_out: int

    @classmethod
    def of(cls, source: Opened | Joined, plan: ResolvedPlan) -> "_Input":
        if isinstance(source, Opened):
            files, warnings = [source], list(file_warnings(source.remarks))
        else:
            files = [member.source for member in source.members]
            warnings = [*reading_warnings(source.members), *linking_warnings(source, plan)]
        return cls(
            plan,
            ", ".join(file.name for file in files),
            lambda: combined_digest([file.sha256() for file in files], several=len(files) > 1),
            warnings,
            sum(len(file.remarks.skipped_lines) for file in files),
        )


def _run(table: Table, plan: ResolvedPlan, key: Key, quick: bool = False) -> Run[Observed]:
    observer = Observed.of, Observed.added
    if quick:
        return run(table, plan, key, observer, effort=0)
    return run(table, plan, key, observer, ner=partial(_ner, plan))


def _outputs(source: Opened | Joined, plan: Plan, suffix: str, written: Path) -> list[Output]:
    """A folder's name may give the format of what is in it. Otherwise each file keeps its own."""
    if isinstance(source, Opened):
        headers = {name: name for name in source.table.columns if name in plan.released}
        keeps_format = source.is_folder and suffix not in _FORMATS
        own = source.remarks.suffix if keeps_format else suffix
        return [Output(written, own, headers, {}, source.remarks.types)]
    outputs = []
    for member, implied in zip(source.members, source.implied, strict=True):
        headers = {name: header for name, header in member.headers.items() if name in plan.released}
        if not headers:
            raise InputError(f"The plan drops every column of {member.name}. Keep or treat one.")
        own = suffix if suffix in _FORMATS else member.source.remarks.suffix
        path = written / (member.name + ("" if member.source.is_folder else own))
        if member.source.is_folder:
            path.mkdir(0o700)
        outputs.append(Output(path, own, headers, implied, member.source.remarks.types))
    return outputs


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


def _report(given: _Input, made: Run[Observed], after: Measures, key: Key) -> Report:
    plan = given.plan
    made = replace(made, draft=replace(made.draft, plan=plan))
    warnings = find_warnings(made, given.warnings, earlier_levels(key, plan.scope))
    warnings += purpose_warnings(plan)
    if plan.key_fingerprint not in (None, key.fingerprint):
        text = OTHER_KEY.fill(theirs=plan.key_fingerprint, ours=key.fingerprint)
        warnings.insert(0, ReleaseWarning("other_key", text))
    report = Report(made.draft, made.before, after, warnings, key.fingerprint, given.rows_left_out)
    return replace(report, engine_libraries=made.released.libraries)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
