"""Everything that is derived from the secret key.

Users join files made years apart, so these derivations must never change.
"""

import hashlib
import hmac
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_TOKEN_BYTES = 12
TOKEN_PATTERN = f"^P[0-9a-f]{{{2 * _TOKEN_BYTES}}}$"


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    @property
    def fingerprint(self) -> str:
        return self.derived("fingerprint", "").hex()[:16]

    def derived(self, purpose: str, scope: str) -> bytes:
        return hmac.digest(self.secret, f"sitr/1/{purpose}/{scope}".encode(), "sha256")


class ScopedKey:
    """The key for one recipient. Each use has a key of its own, so that none reveals another."""

    def __init__(self, key: Key, scope: str) -> None:
        self._token = key.derived("token", scope)
        self._offset = key.derived("offset", scope)
        self._order = key.derived("order", scope)
        self._stand_in = key.derived("stand-in", scope)

    def token(self, value: str) -> str:
        # The letter stops a spreadsheet from reading 12e34… as a number.
        return "P" + hmac.digest(self._token, value.encode(), "sha256")[:_TOKEN_BYTES].hex()

    def offset(self, person: str, most_days: int, whole_weeks: bool) -> int:
        """From 1 to `most_days` days either way, and never 0."""
        step = 7 if whole_weeks else 1
        draw, backwards = divmod(_number(self._offset, person), 2)
        days = (draw % (most_days // step) + 1) * step
        return -days if backwards else days

    def stand_in_seed(self, value: str) -> int:
        return _number(self._stand_in, value)

    def order(self, content: bytes, rows: int) -> NDArray[np.intp]:
        """A shuffle that depends on the content, so that two releases cannot be lined up by row."""
        stream = hashlib.shake_256(hmac.digest(self._order, content, "sha256")).digest(8 * rows)
        return np.argsort(np.frombuffer(stream, dtype=">u8"), kind="stable")


def _number(key: bytes, value: str) -> int:
    return int.from_bytes(hmac.digest(key, value.encode(), "sha256")[:16])
