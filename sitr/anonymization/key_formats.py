"""One key, several spellings: 007 and 7, PT-001 and pt 001, 05… and +9665….

A column's `key_format` is the shape that most of its keys have, with `a` for a letter and `0` for
a digit. Other spellings are rewritten in it, so they get the pseudonym that a clean file gives.
"""

import re
from functools import partial

import polars as pl

from sitr.plan.plan import Plan
from sitr.saudi.identifiers import canonical, whole_number
from sitr.saudi.phones import PHONE_WITH_ANY_PREFIX
from sitr.tables.blanks import is_blank
from sitr.tables.cells import mended
from sitr.tables.identities import identities
from sitr.text.words import fold
from sitr.vocabulary.roles import Role

# As a `key_format`, it says that keys which are spelt differently are different keys.
AS_WRITTEN = "as written"
# The keys are names, in which hamzas, vowel marks, case and spacing make no difference.
NAMES = "name"

_LONGEST = 80
# عبد الله and Al-Harbi are written in one word as often.
_APART = re.compile(r"\b(?:(عبد|ابو) |([ae]l|abd[aeu]l)[ -])")
_RUN = re.compile(r"[^\W\d_]+|\d+")
_SLOTS = re.compile(r"a+|0+")
_SLOT_PATTERNS = {"a": r"\p{L}", "0": "[0-9]", " ": " "}
_PHONE_PREFIXES = {9: "", 10: "0", 12: "966", 14: "00966"}


def respelled(rows: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """With each key in the one form that tells it from the others."""
    keys = {
        name: column
        for name, column in plan.columns.items()
        if column.role in (Role.DIRECT, Role.LINKAGE) and name in rows.columns
    }
    rows = rows.with_columns(
        in_format(rows[name], column.key_format)
        for name, column in keys.items()
        if column.key_format not in (None, AS_WRITTEN)
    )
    return rows.with_columns(
        _joined(rows, [*column.joined_with, name]).alias(name)
        for name, column in keys.items()
        if column.joined_with and set(column.joined_with) <= set(rows.columns)
    )


def _joined(rows: pl.DataFrame, names: list[str]) -> pl.Series:
    *firsts, last = (rows[name].str.strip_chars() for name in names)
    start = pl.select(pl.concat_str(*firsts, separator=" ")).to_series() + " "
    is_whole = pl.select(pl.lit(last).str.starts_with(pl.lit(start))).to_series().fill_null(True)
    return last.zip_with(is_whole | (last == ""), start + last)


def in_format(cells: pl.Series, key_format: str) -> pl.Series:
    """Most keys are in it already, and are only matched."""
    if key_format == NAMES:
        return mended(cells, cells.is_not_null(), cells, _folded_name)
    pattern = "".join(_SLOT_PATTERNS.get(mark, re.escape(mark)) for mark in key_format)
    # One zero stands for a number of any length, without leading zeros.
    pattern = re.sub(r"(?<!\[0-9\])\[0-9\](?!\[0-9\])", "(0|[1-9][0-9]*)", pattern)
    unusual = ~cells.str.contains(f"^({pattern})?$").fill_null(True)
    return mended(cells, unusual, cells, partial(_poured, key_format=key_format))


def _folded_name(cell: str) -> str:
    return "" if is_blank(cell) else _APART.sub(lambda part: part[1] or part[2], fold(cell))


def usual_format(cells: pl.Series) -> str | None:
    """None where there are no keys, or where they hold no digit."""
    keys = identities(cells)
    keys = keys.filter(keys.str.contains(r"\d") & ~keys.str.contains("@", literal=True))
    if keys.is_empty():
        return None
    keys = mended(keys, keys.str.contains(r"^['=]|[.,]0+$|\de\+?\d+$"), keys, whole_number)
    shapes = keys.str.replace_all(r"\p{L}", "a").str.replace_all(r"\d", "0").alias("shape")
    usual, usual_rows = _commonest(shapes)
    # Keys that are counted up without padding have no usual width.
    padded = keys.str.contains(r"^\D*0\d").sum()
    if (
        usual_rows < len(keys)
        and padded < len(keys) / 4
        and re.fullmatch(r"[^0]*0{1,7}[^0]*", usual)
    ):
        usual = re.sub("0+", "0", usual)
    return usual if len(usual) <= _LONGEST else None


def _commonest(shapes: pl.Series) -> tuple[str, int]:
    """Of two that are as common, the longer, since it is spreadsheets that drop zeros."""
    counts = shapes.value_counts().with_columns(width=pl.col("shape").str.len_chars())
    shape, rows, _ = counts.sort("count", "width", "shape").row(-1)
    return shape, rows


def _poured(cell: str, key_format: str) -> str:
    """The cell itself, if it is no spelling of a key of that format."""
    slots, runs = _SLOTS.findall(key_format), _RUN.findall(whole_number(canonical(cell)))
    wanted, text = "".join(slots), "".join(runs)
    phone, prefix = PHONE_WITH_ANY_PREFIX.fullmatch(text), _PHONE_PREFIXES.get(len(wanted))
    if phone and prefix is not None and "a" not in wanted and len(text) != len(wanted):
        text = prefix + phone[1]
    elif len(runs) == len(slots):
        parts = (
            run.lstrip("0").zfill(len(slot)) if run.isdigit() else run
            for run, slot in zip(runs, slots, strict=True)
        )
        fits = [run.isdigit() for run in runs] == [slot[0] == "0" for slot in slots]
        return _SLOTS.sub(lambda _: next(parts), key_format) if fits else cell
    if [mark.isdigit() for mark in text] != [slot == "0" for slot in wanted]:
        return cell
    marks = iter(text)
    return re.sub("[a0]", lambda _: next(marks), key_format)
