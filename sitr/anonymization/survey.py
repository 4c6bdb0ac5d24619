"""What a technique must know of a whole column before it treats any cell."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import reduce

import polars as pl

from sitr.anonymization.engines import ROW
from sitr.anonymization.notes import keys_of
from sitr.anonymization.shifting import at_midnight
from sitr.plan.plan import Plan
from sitr.plan.vocabulary import Role, Technique
from sitr.saudi.dates import DateOrder, DateStyle, style_of
from sitr.scrubbing.key_set import KeySet
from sitr.tables.cells import counted_values, fingerprints
from sitr.tables.shapes import model_cell
from sitr.text.numbers import NumberStyle


@dataclass(frozen=True)
class Survey:
    styles: dict[str, DateStyle]
    # Of the columns that are rounded.
    numbers: dict[str, NumberStyle]
    # The rows that hold each value, in the columns that are coarsened.
    values: dict[str, Counter[str]]
    # Only where there are notes to scrub.
    keys: KeySet
    # Of the released columns, only where rows are shuffled.
    checksum: int

    @classmethod
    def of(cls, batch: pl.DataFrame, plan: Plan) -> "Survey":
        styles, numbers, values, checksum = {}, {}, {}, 0
        for name, column in plan.columns.items():
            if column.role is Role.DATE and not column.is_quasi:
                styles[name] = _style(batch[name].drop_nulls(), column.date_order or "dmy")
            elif column.technique is Technique.ROUND:
                numbers[name] = _number_style(batch[name].drop_nulls())
            elif column.technique is Technique.COARSEN:
                values[name] = counted_values(batch[name].drop_nulls())
        if not plan.keep_order:
            lines = pl.concat_str(ROW, *sorted(plan.released), separator="\x1f", ignore_nulls=True)
            checksum = int(fingerprints(batch.select(lines).to_series()).sum())
        keys = keys_of(batch, plan) if plan.with_role(Role.FREE_TEXT) else KeySet.of(())
        return cls(styles, numbers, values, keys, checksum)

    @classmethod
    def added(cls, surveys: list["Survey"]) -> "Survey":
        first = surveys[0]
        return cls(
            {name: reduce(_either, (s.styles[name] for s in surveys)) for name in first.styles},
            {n: sum((s.numbers[n] for s in surveys), NumberStyle()) for n in first.numbers},
            added_counts([survey.values for survey in surveys]),
            KeySet.added([survey.keys for survey in surveys]),
            sum(survey.checksum for survey in surveys) % 2**64,
        )


def added_counts(parts: list[dict[str, Counter[str]]]) -> dict[str, Counter[str]]:
    return {name: sum((part[name] for part in parts), Counter[str]()) for name in parts[0]}


def _style(cells: pl.Series, order: DateOrder) -> DateStyle:
    """It depends on no digit's value, so one cell speaks for all of its shape."""
    model = model_cell(cells)
    telling = cells if model is None else pl.Series([model])
    return style_of(at_midnight(telling, order).values, order)


def _number_style(cells: pl.Series) -> NumberStyle:
    """No digit but a leading zero tells anything, so each shape is read once."""
    return NumberStyle.of(
        counted_values(cells.str.replace_all("[1-9]", "1").str.replace_all(r"\B0", "1"))
    )


def _either(one: DateStyle, other: DateStyle) -> DateStyle:
    return replace(
        one,
        padded=one.padded and other.padded,
        full_month_names=one.full_month_names or other.full_month_names,
    )
