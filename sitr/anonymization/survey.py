"""What must be known of the whole table before any cell is treated."""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import polars as pl

from sitr.anonymization.engines import ROW
from sitr.plan.plan import Plan
from sitr.scrubbing.key_set import KeySet
from sitr.tables.cells import fingerprints
from sitr.techniques.scrub import keys_of
from sitr.vocabulary.roles import Role


@dataclass(frozen=True)
class Survey:
    # What each column's technique asked to know, if anything.
    columns: dict[str, Any]
    # Only where there are notes to scrub.
    keys: KeySet
    # Of the released columns, only where rows are shuffled.
    checksum: int

    @classmethod
    def of(cls, batch: pl.DataFrame, plan: Plan) -> "Survey":
        found = {name: c.survey(batch[name].drop_nulls()) for name, c in plan.columns.items()}
        checksum = checksum_of(batch, plan)
        keys = keys_of(batch, plan.columns) if plan.with_role(Role.FREE_TEXT) else KeySet.of(())
        return cls({name: each for name, each in found.items() if each is not None}, keys, checksum)

    @classmethod
    def added(cls, surveys: list["Survey"]) -> "Survey":
        return cls(
            added_by_name([survey.columns for survey in surveys]),
            KeySet.added([survey.keys for survey in surveys]),
            sum(survey.checksum for survey in surveys) % 2**64,
        )


def checksum_of(batch: pl.DataFrame, plan: Plan) -> int:
    if plan.keep_order:
        return 0
    lines = pl.concat_str(ROW, *sorted(plan.released), separator="\x1f", ignore_nulls=True)
    return int(fingerprints(batch.select(lines).to_series()).sum())


def added_by_name(parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: reduce(add, (part[name] for part in parts)) for name in parts[0]}
