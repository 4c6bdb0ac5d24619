"""The keys of a table, in eight bytes each however long they are."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest


class KeySet:
    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        self._hashes = np.sort(hashes)

    @classmethod
    def of(cls, keys: Iterable[str]) -> "KeySet":
        return cls(np.fromiter(_hashed(keys) if keys else (), np.uint64))

    @classmethod
    def added(cls, sets: list["KeySet"]) -> "KeySet":
        hashes = np.sort(np.concatenate([each._hashes for each in sets]))
        return cls(np.append(hashes[:1], hashes[1:][hashes[1:] != hashes[:-1]]))

    def __len__(self) -> int:
        return len(self._hashes)

    def __contains__(self, form: str) -> bool:
        hashes, wanted = self._hashes.data, xxh3_64_intdigest(form.encode())
        place = bisect_left(hashes, wanted)
        return place < len(hashes) and hashes[place] == wanted


def _hashed(keys: Iterable[str]) -> Iterator[int]:
    # It loads the word lists, which a table without notes should not wait for.
    from sitr.scrubbing.row.own import key_form

    return (xxh3_64_intdigest(key_form(key).encode()) for key in keys)
