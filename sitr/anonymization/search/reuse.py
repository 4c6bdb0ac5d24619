"""A conversation tries a plan and then runs it. The same question is searched only once.

The key is the question itself, so it misses nothing that the answer depends on.
"""

import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from hashlib import sha256
from io import BytesIO
from threading import Lock
from typing import ParamSpec

from sitr.anonymization.search.problem import Recoding

P = ParamSpec("P")

_MOST_ANSWERS = 32
_MOST_BYTES = 2**27
_answers: OrderedDict[bytes, Recoding] = OrderedDict()
_lock = Lock()
_IS_ON = ContextVar("reusing_searches", default=False)


@contextmanager
def reusing_searches() -> Iterator[None]:
    token = _IS_ON.set(True)
    try:
        yield
    finally:
        _IS_ON.reset(token)


def forget_searches() -> None:
    with _lock:
        _answers.clear()


def reused(search: Callable[P, Recoding | None]) -> Callable[P, Recoding | None]:
    @wraps(search)
    def answer(*given: P.args, **named: P.kwargs) -> Recoding | None:
        if not _IS_ON.get():
            return search(*given, **named)
        pickler = pickle.Pickler(question := BytesIO())
        # Otherwise the bytes would depend on which equal parts are one object.
        pickler.fast = True
        pickler.dump((given, named))
        key = sha256(question.getbuffer()).digest()
        if found := _answers.get(key) or search(*given, **named):
            with _lock:
                _answers[key] = found
                _answers.move_to_end(key)
                while len(_answers) > _MOST_ANSWERS or _bytes() > _MOST_BYTES:
                    _answers.popitem(last=False)
        return found

    return answer


def _bytes() -> int:
    return sum(recoding.nodes.nbytes for recoding in _answers.values())
