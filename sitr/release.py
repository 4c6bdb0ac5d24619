"""One release, from a table and a resolved plan: what the chat, the commands and the API share."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sitr.anonymization.keys import Key
from sitr.anonymization.measures import Measures
from sitr.anonymization.pipeline import Draft, make_draft, measure_input, write_verified
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.plan_file import json_text
from sitr.classification.cautions import find_cautions
from sitr.errors import InputError
from sitr.files import read_bytes, staged
from sitr.report.record import Report
from sitr.store.history import earlier_levels, record_release
from sitr.tables.read import parse_table

_OTHER_TABLE_FORMATS = (".xlsx", ".xls", ".parquet")


@dataclass(frozen=True)
class Source:
    path: Path
    sha256: str
    table: pl.DataFrame

    @classmethod
    def read(cls, path: Path) -> "Source":
        content = read_bytes(path)
        return cls(path, hashlib.sha256(content).hexdigest(), parse_table(content, path.name))


@dataclass(frozen=True)
class Destination:
    output: Path
    report: Path | None = None
    plan: Path | None = None

    def check(self, *inputs: Path | None) -> None:
        """Refuse before any work what could not be written, or would destroy an input."""
        if self.output.suffix.lower() in _OTHER_TABLE_FORMATS:
            raise InputError("Sitr writes CSV only. Give an output name that ends in .csv.")
        if self.report and self.report.suffix.lower() != ".json":
            raise InputError("Sitr writes its report as JSON only. Give a name that ends in .json.")
        taken = [path for path in inputs if path]
        for path in filter(None, (self.output, self.report, self.plan)):
            if any(_same_file(path, other) for other in taken):
                raise InputError(
                    f"{path} is already one of this run's files and would be overwritten. "
                    "Choose another name."
                )
            taken.append(path)


def rehearse(table: pl.DataFrame, plan: ResolvedPlan, key: Key, effort: float = 1.0) -> Report:
    """The whole release, verified in memory. No file is written."""
    draft = make_draft(table, plan, key, effort)
    return _report(table, draft, draft.verified(), key)


def release(source: Source, plan: ResolvedPlan, key: Key, destination: Destination) -> Report:
    """Every file appears, or none does."""
    with ExitStack() as files:
        written = files.enter_context(staged(destination.output))
        report_file = destination.report and files.enter_context(staged(destination.report))
        plan_file = destination.plan and files.enter_context(staged(destination.plan))
        draft = make_draft(source.table, plan, key)
        report = _report(source.table, draft, write_verified(draft, written), key)
        if report_file:
            digest = hashlib.sha256(written.read_bytes()).hexdigest()
            fields = report.to_dict(input=source.sha256, output=digest)
            report_file.write_text(json_text(fields), encoding="utf-8")
        if plan_file:
            plan_file.write_text(json_text(report.plan.to_dict()), encoding="utf-8")
        record_release(key, plan, draft.cost.levels)
    return report


def _report(table: pl.DataFrame, draft: Draft, after: Measures, key: Key) -> Report:
    cautions = find_cautions(table, draft, earlier_levels(key, draft.plan.scope))
    return Report(draft, measure_input(table, draft), after, cautions, key.fingerprint)


def _same_file(one: Path, other: Path) -> bool:
    return (
        one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
    )
