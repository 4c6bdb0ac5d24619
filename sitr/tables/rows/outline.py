"""Outline layout: a person's key, name and the like are written only on their first row."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from sitr.errors import InputError
from sitr.language import Text
from sitr.tables.options import ReadOptions
from sitr.tables.questions import FILL_OUTLINE, KEEP_OUTLINE, ReadingQuestion, some_of

_JUDGED_ROWS = 1000
_FEWEST_KEYS = 3
# Shares of the rows. One column is more often blank by chance than several are together.
_LARGE_SHARE, _LARGE_SHARE_ALONE = 0.2, 0.3
# Two people may have one name, and a few first rows may lack a value.
_NEARLY_ALL = 0.9
_OUTLINE = Text(
    "In {name}, the first column(s) ({columns}) are filled on one row and blank on the rows below "
    "it. If those rows are the same person's, each would count as another person. Do the blanks "
    "belong to the row above?",
    "في {name} تُملأ الأعمدة الأولى ({columns}) في صف وتُترك فارغة في الصفوف التي تحته. فإن كانت "
    "تلك الصفوف للشخص نفسه عُدّ كل منها شخصًا آخر. هل تتبع الفراغات الصف الذي فوقها؟",
)
_NOTHING_ABOVE = Text(
    "The first row of {name} is blank in the column {column}, and has no row above it to belong "
    "to. Fill in that row.",
    "الصف الأول من {name} فارغ في العمود {column}، وليس فوقه صف يتبعه. املأ ذلك الصف.",
)


def settled(
    batches: Iterator[pl.DataFrame], name: str, options: ReadOptions
) -> Iterator[pl.DataFrame]:
    """Filled down or as they are, as the user says. She is asked if the first rows show it."""
    if options.released or options.outline == "keep":
        return batches
    first: list[pl.DataFrame] = []
    while sum(map(len, first)) < _JUDGED_ROWS and (batch := next(batches, None)) is not None:
        first.append(batch)
    if not first:
        return batches
    sample = pl.concat(first).head(_JUDGED_ROWS)
    # An iterator lets go of the list once it is through.
    batches = chain(iter(first), batches)
    if not (columns := _leading(sample)):
        return batches
    starts_filled = _filled(sample[columns[0]])[0]
    if options.outline is None:
        if starts_filled and _is_outline(sample, columns):
            text = _OUTLINE.fill(name=name, columns=some_of(columns))
            raise ReadingQuestion(text, [FILL_OUTLINE, KEEP_OUTLINE])
        return batches
    if options.one_of_several and not _is_outline(sample, columns):
        return batches
    if not starts_filled:
        raise InputError(_NOTHING_ABOVE.fill(name=name, column=columns[0]))
    return _filled_down(batches, columns)


def _filled(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars() != ""


def _leading(sample: pl.DataFrame) -> list[str]:
    """The first column in use, and those after it that are blank along with it."""
    used = (filled for filled in map(_filled, sample) if filled.any())
    if (opens := next(used, None)) is None:
        return []
    columns = [opens.name]
    for filled in used:
        if opens.all():
            break
        # As the patients of a branch, which is itself written once.
        is_inner = (~(opens | filled)).sum() >= _LARGE_SHARE * sample.height
        is_inner &= (opens & filled).sum() >= _NEARLY_ALL * int(opens.sum())
        if (filled & ~opens).any() and not is_inner:
            return columns
        columns.append(filled.name)
        opens |= filled
    return columns[:1]


def _is_outline(sample: pl.DataFrame, columns: list[str]) -> bool:
    opens = sample.select(pl.any_horizontal(map(_filled, sample[columns]))).to_series()
    share = _LARGE_SHARE if len(columns) > 1 else _LARGE_SHARE_ALONE
    if (~opens).sum() < share * sample.height:
        return False
    # Rows without a key that were sorted to the end are one run, not many.
    runs = (opens.shift(1) & ~opens).sum()
    if runs < max(2, _LARGE_SHARE * int(opens.sum())):
        return False
    rest = sample.drop(columns).select(pl.sum_horizontal(0, pl.all().str.strip_chars() != ""))
    own, below = (rest.to_series().filter(rows) for rows in (opens, ~opens))
    if below.sum() / len(below) <= own.sum() / len(own) / 2:
        return False
    keys = (cells.filter(_filled(cells)) for cells in sample[columns])
    return any(key.n_unique() >= max(_FEWEST_KEYS, _NEARLY_ALL * len(key)) for key in keys)


def _filled_down(batches: Iterator[pl.DataFrame], columns: list[str]) -> Iterator[pl.DataFrame]:
    """Only the blanks that a row begins with, so no one takes a value from the person above."""
    above = dict.fromkeys(columns, "")
    for batch in batches:
        opens, whole = pl.repeat(False, batch.height, eager=True), []
        for cells in batch[columns]:
            opens |= _filled(cells)
            whole.append(cells.set(~opens, None).forward_fill().fill_null(above[cells.name]))
        above = {cells.name: cells[-1] for cells in whole}
        yield batch.with_columns(whole)
