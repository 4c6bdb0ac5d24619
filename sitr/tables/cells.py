"""Working on a column of text cells."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

_PROBED_ROWS = 1_000
_PROBED_HASHES = 2_000
_FEWEST_SLOT_BITS = 15
_SLOTS_A_VALUE = 8
_Ints = NDArray[np.int64]


class Encoded(NamedTuple):
    values: pl.Series
    # [row] -> its value, and [value] -> its first row. The order of the values means nothing.
    codes: _Ints
    first: _Ints

    @classmethod
    def of_distinct(cls, cells: pl.Series) -> "Encoded":
        return cls(cells, *[np.arange(len(cells))] * 2)

    def per_row(self, by_value: pl.Series) -> pl.Series:
        """Given something for each value, that of each row's value."""
        return by_value if len(by_value) == len(self.codes) else by_value.gather(self.codes)

    def changed(self, values: pl.Series) -> "Encoded":
        """With other values in their place, some of which may be equal."""
        merged = encoded(values)
        if len(merged.values) == len(values):
            return self._replace(values=values)
        first = np.full(len(merged.values), len(self.codes))
        np.minimum.at(first, merged.codes, self.first)
        return Encoded(merged.values, merged.codes[self.codes], first)


def encoded(cells: pl.Series, seed: int = 0) -> Encoded:
    """By hashes, which is several times faster than Polars' table of many strings."""
    hashes = cells.hash(seed).to_numpy()
    slot_bits = _slot_bits(hashes)
    codes, first = _looked_up(hashes, slot_bits) if slot_bits else _sorted_out(hashes)
    if len(first) == len(cells):
        return Encoded.of_distinct(cells)
    values = cells.gather(first)
    strays = values.gather(codes).ne_missing(cells).arg_true().to_numpy()
    if len(strays):
        # Those that were taken for another value are told apart by the next seed.
        more = encoded(cells.gather(strays), seed + 1)
        codes[strays] = len(first) + more.codes
        values, first = pl.concat([values, more.values]), np.append(first, strays[more.first])
    return Encoded.of_distinct(cells) if len(first) == len(cells) else Encoded(values, codes, first)


def _sorted_out(hashes: NDArray[np.uint64]) -> tuple[_Ints, _Ints]:
    """The codes and the first rows, if hashes that begin alike are of one value."""
    low_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    keys = hashes & ~low_bits
    keys |= np.arange(len(hashes), dtype=np.uint64)
    keys.sort()
    is_new = np.ones(len(hashes), dtype=np.bool_)
    is_new[1:] = (keys[1:] ^ keys[:-1]) > low_bits
    rows = (keys & low_bits).view(np.int64)
    codes = np.empty(len(hashes), dtype=np.int64)
    codes[rows] = is_new.cumsum() - 1
    return codes, rows[is_new]


def _slot_bits(hashes: NDArray[np.uint64]) -> int | None:
    """The size of a table that would seldom mix two values, unless it is too large to pay."""
    if len(hashes) <= 2**_FEWEST_SLOT_BITS:
        return None
    probed = np.sort(hashes[:: len(hashes) // _PROBED_HASHES])
    # Among v values, two rows are alike once in v times.
    alike = int((probed.searchsorted(probed, "right") - np.arange(len(probed)) - 1).sum())
    values = len(probed) ** 2 // (2 * alike + 1)
    bits = max((_SLOTS_A_VALUE * values).bit_length(), _FEWEST_SLOT_BITS)
    return bits if 2**bits <= len(hashes) else None


def _looked_up(hashes: NDArray[np.uint64], slot_bits: int) -> tuple[_Ints, _Ints]:
    """The same without sorting."""
    slots = (hashes >> np.uint64(64 - slot_bits)).view(np.int64)
    first = np.full(2**slot_bits, len(hashes))
    np.minimum.at(first, slots, np.arange(len(hashes)))
    used = first < len(hashes)
    return (used.cumsum() - 1).take(slots), first[used]


def _starts_with_few(cells: pl.Series) -> bool:
    return cells.head(_PROBED_ROWS).n_unique() < _PROBED_ROWS / 5


def distinct_values(cells: pl.Series) -> pl.Series:
    """In no order. Polars is the quicker only where they are few."""
    return cells.unique() if _starts_with_few(cells) else encoded(cells).values


def translated(cells: pl.Series, mapping: Mapping[str, str]) -> pl.Series:
    return per_value(cells, mapping.__getitem__)


def per_value(cells: pl.Series, change: Callable[[str], str]) -> pl.Series:
    """Call `change` once for each distinct value, however many rows hold it."""
    return per_distinct(cells, lambda values: pl.Series(map(change, values), dtype=pl.String))


def per_distinct(cells: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Call `change` on the distinct values, and give each row its value's result."""
    encoding = encoded(cells)
    return encoding.per_row(change(encoding.values).alias(cells.name))


def mended(
    quick: pl.Series, doubtful: pl.Series, cells: pl.Series, change: Callable[[str], str]
) -> pl.Series:
    """`quick`, which is right for most cells, with `change` of the cell where it is doubtful."""
    rows = doubtful.arg_true()
    return quick.clone().scatter(rows, per_value(cells[rows], change)) if len(rows) else quick


def fingerprints(cells: pl.Series) -> NDArray[np.uint64]:
    """A hash of each cell that, unlike Polars' own, is the same in every release."""
    return np.fromiter(map(xxh3_64_intdigest, cells.cast(pl.Binary)), np.uint64, len(cells))


def value_counts(cells: pl.Series) -> dict[str, int]:
    return commonest_first(counted_values(cells))


def counted_values(cells: pl.Series) -> Counter[str]:
    values, codes, _ = encoded(cells)
    return Counter(dict(zip(values, np.bincount(codes).tolist(), strict=True)))


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    """And in the same order on every run."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
