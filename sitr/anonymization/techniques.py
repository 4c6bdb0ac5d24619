"""The techniques that need nothing but a cell and the key."""

from decimal import ROUND_HALF_UP, Decimal
from functools import partial

import polars as pl

from sitr.anonymization.attributes import decimal_mark
from sitr.anonymization.engines.cores import on_all_cores
from sitr.anonymization.keys import ScopedKey
from sitr.anonymization.people import identities
from sitr.plan.plan import Column
from sitr.plan.vocabulary import Technique
from sitr.saudi.identifiers import compact
from sitr.tables.blanks import is_blank
from sitr.tables.cells import per_distinct, per_value
from sitr.text.numbers import NumberStyle, as_number, number_text

_MASK = "****"
_TOKENS_A_TASK = 50_000
TOKENS_WORTH_SHARING = 300_000


def treated_cells(cells: pl.Series, column: Column, key: ScopedKey) -> pl.Series:
    match column.technique:
        case Technique.PSEUDONYMIZE:
            return pseudonyms(cells, key, column.exact)
        case Technique.MASK:
            return per_value(cells, partial(_masked, shown=column.show_last or 0))
        case Technique.STAND_IN:
            from sitr.anonymization.stand_ins import stand_in_maker

            make = stand_in_maker(column.kind, key)
            return per_value(cells, lambda cell: "" if is_blank(cell) else make(cell))
    return cells


def pseudonyms(cells: pl.Series, key: ScopedKey, exact: bool = False) -> pl.Series:
    def of_distinct(distinct: pl.Series) -> pl.Series:
        values = identities(distinct)
        return tokens(distinct.zip_with(values != "", values) if exact else values, key)

    return per_distinct(cells, of_distinct)


def tokens(values: pl.Series, key: ScopedKey) -> pl.Series:
    """Of the values exactly as they are. A blank stays blank."""
    parts = (values.slice(start, _TOKENS_A_TASK) for start in range(0, len(values), _TOKENS_A_TASK))
    # As one text, since so many small ones are slow to hand to another process.
    tasks = [(part.str.join("").item().encode(), part.str.len_bytes().to_list()) for part in parts]
    made = on_all_cores(key.tokens, tasks, len(values) >= TOKENS_WORTH_SHARING)
    lines = pl.read_csv(b"\n".join([b"token", *made]), infer_schema=False).to_series().rechunk()
    filled = values != ""
    return lines if filled.all() else lines.zip_with(filled, values)


def _masked(cell: str, shown: int) -> str:
    """Never more than half of a value, and not its length."""
    value = "" if is_blank(cell) else compact(cell)
    return value and _MASK + value[len(value) - min(shown, len(value) // 2) :]


def rounded(cells: pl.Series, column: Column, style: NumberStyle) -> pl.Series:
    """A cell that is no number becomes blank."""
    step, top = column.round_to, column.top_code
    mark = decimal_mark(cells.name, column, style)

    def of_cell(cell: str) -> str:
        number = as_number(cell, mark)
        if number is None:
            return ""
        if step is not None:
            steps = (Decimal(repr(number)) / Decimal(repr(step))).to_integral_value(ROUND_HALF_UP)
            number = float(steps * Decimal(repr(step)))
        if top is not None and number >= top:
            number = top
        elif step is None:
            return cell
        return f"{number_text(number)} {style.unit_to_keep(cell)}".strip().replace(" %", "%")

    return per_value(cells, of_cell)
