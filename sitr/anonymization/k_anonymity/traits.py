"""What the search depends on in each person's rows, as one hash: their kind."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.people import People
from sitr.cores import side_by_side
from sitr.tables.cells import encoded, fingerprints

KIND = " kind"

Hashes = NDArray[np.uint64]
# For each column that is coarsened first, the cell that stands for each of its cells.
Proxies = Mapping[str, Mapping[str, str]]


class Traits(NamedTuple):
    cells: pl.DataFrame
    of_row: Hashes
    kind_of_person: Hashes
    # The rows that hold each value of each quasi-identifier.
    values: dict[str, Counter[str]]


def traits_of(treated: pl.DataFrame, people: People, quasi: list[str], proxies: Proxies) -> Traits:
    """`treated` holds the quasi-identifiers and the protected columns."""
    of_row, counts = people.nameless[people.of_row].astype(np.uint64), {}
    encodings = side_by_side([partial(encoded, cells) for cells in treated], treated.height)
    for cells, encoding in zip(treated, encodings, strict=True):
        values, codes, _ = encoding
        if cells.name in quasi:
            counts[cells.name] = Counter(
                dict(zip(values, np.bincount(codes).tolist(), strict=True))
            )
        if cells.name in proxies:
            values = values.replace(proxies[cells.name])
            treated = treated.with_columns(values.gather(codes))
        of_row += fingerprints(values.fill_null("\0"))[codes]
        mix(of_row)
    # A sum, so that the order of a person's rows does not matter.
    kind = np.zeros(len(people.first_row), np.uint64)
    np.add.at(kind, people.of_row, of_row)
    mix(kind)
    return Traits(treated, of_row, kind, counts)


def mix(hashes: Hashes) -> None:
    """The finishing steps of SplitMix64."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        hashes ^= hashes >> np.uint64(shift)
        hashes *= np.uint64(factor)
