"""A share of the people. Each has one keyed draw, so a smaller share lies within a larger."""

import hmac

import numpy as np
import polars as pl

from sitr.anonymization.engines import FILE, ROW
from sitr.anonymization.people import own_cells
from sitr.keys import Key
from sitr.tables.cells import per_distinct

_BYTES = 8


def drawn_by(rows: pl.DataFrame, who: pl.Series) -> pl.Series:
    """Each row's subject, or failing that its own cells, which do not depend on its place."""
    blank = (who == "").arg_true()
    if blank.is_empty():
        return who
    return who.clone().scatter(
        blank, own_cells(rows[blank].drop(ROW, FILE, strict=False).fill_null(""))
    )


def in_sample(rows: pl.DataFrame, who: pl.Series, share: float, key: Key) -> pl.Series:
    """`rows` are in order, and hold all that are drawn by the same cells."""
    names = drawn_by(rows, who)
    if (who == "").any():
        # Rows that read alike are different people, and must not all come or all go.
        turn = names.to_frame("name").select(pl.int_range(pl.len()).over("name")).to_series()
        names = names.zip_with(who != "", names + "\x1f" + turn.cast(pl.String))
    # Under every scope the same people, so that recipients who pool their files gain no more.
    secret = key.derived("sample", "")

    def draws(people: pl.Series) -> pl.Series:
        digests = (hmac.digest(secret, name, "sha256")[:_BYTES] for name in people.cast(pl.Binary))
        return pl.Series(np.frombuffer(b"".join(digests), ">u8") / 2 ** (8 * _BYTES))

    return per_distinct(names, draws) < share
