"""A column that a program wrote has one shape, so cutting it by position can replace a search."""

import re

import polars as pl

_LONGEST_MODEL = 40


def model_cell(cells: pl.Series) -> str | None:
    """A cell from which all the others, blanks aside, differ only in their ASCII digits."""
    model = next(filter(None, cells.head(1000)), "")
    if not 0 < len(model) <= _LONGEST_MODEL:
        return None
    shape = re.sub("[0-9]", "[0-9]", pl.escape_regex(model))
    fits = (some.str.contains(f"^(?:{shape})?$").all() for some in (cells.head(1000), cells))
    return model if all(fits) else None


def only_filled(cells: pl.Series) -> pl.Series:
    """With null for a blank."""
    blank = cells == ""
    return cells.set(blank, None) if blank.any() else cells


def extracted(cells: pl.Series, pattern: str) -> pl.Series:
    """The first match in each cell, of a pattern that treats all digits alike."""
    if (model := model_cell(cells)) is None:
        return cells.str.extract(pattern, 0)
    if (match := pl.Series([model]).str.extract(pattern, 0).item()) is None:
        return cells.clear(len(cells))
    return only_filled(cells).str.slice(model.index(match), len(match))
