"""Passages ranked by FTS5 and by embeddings together. Nothing is written to disk."""

import sqlite3
from collections.abc import Iterable, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from sitr.models.embeddings import Embed
from sitr.regulations.search.terms import Terms, terms

Scores = NDArray[np.float64]

# The weights were chosen by cross-validation on the provisions' own questions.
_WHOLE_PASSAGE = {"stems": 0.2, "groups": 0.6, "grams": 0.6}
_BEST_TEXT = {"stems": 0.2, "groups": 0.5}
_CENTRE, _NEAREST_TEXT = 1.5, 0.7


class IndexEntry(NamedTuple):
    key: str
    # The passage, and any other wordings that it should be found by.
    texts: tuple[str, ...]


class Hit(NamedTuple):
    key: str
    # In standard deviations above the average passage, so it compares only within one search.
    score: float
    # The cosine of its nearest text; None without embeddings.
    nearness: float | None


class Index:
    """Any thread may search it. With no `embed`, it ranks by words alone."""

    def __init__(self, passages: Sequence[IndexEntry], embed: Embed | None) -> None:
        self._keys = [passage.key for passage in passages]
        self._owners = np.repeat(range(len(passages)), [len(each.texts) for each in passages])
        self._embed = embed if passages else None
        by_passage = [[terms(text) for text in passage.texts] for passage in passages]
        wholes = [_together(parts) for parts in by_passage]
        self._passages = _FullText(wholes, _WHOLE_PASSAGE)
        self._texts = _FullText([part for parts in by_passage for part in parts], _BEST_TEXT)
        if self._embed:
            self._vectors = self._embed([text for passage in passages for text in passage.texts])
            self._centres = _Centres(self._vectors, self._owners)

    def search(self, question: str, most: int = 10) -> list[Hit]:
        """Best first. There is always a best: whether it is good enough is the caller's to say."""
        if not self._keys:
            return []
        asked = terms(question)
        votes = [(w, self._passages.scores(f, asked)) for f, w in _WHOLE_PASSAGE.items()]
        votes += [(w, self._best(self._texts.scores(f, asked))) for f, w in _BEST_TEXT.items()]
        nearness = None
        if self._embed:
            vector = self._embed([question])[0]
            nearness = self._best(self._vectors @ vector)
            votes += [(_NEAREST_TEXT, nearness), (_CENTRE, self._centres.cosines(vector))]
        scores = sum(weight * standardized(vote) for weight, vote in votes)
        scores = np.asarray(scores) / sum(weight for weight, _ in votes)
        return [
            Hit(
                self._keys[at],
                float(scores[at]),
                None if nearness is None else float(nearness[at]),
            )
            for at in np.argsort(-scores, kind="stable")[:most]
        ]

    def _best(self, of_texts: NDArray[np.floating]) -> Scores:
        best = np.zeros(len(self._keys))
        np.maximum.at(best, self._owners, of_texts)
        return best


class _FullText:
    """One FTS5 table for each kind of term, so that each has its own BM25."""

    def __init__(self, rows: Sequence[Terms], fields: Iterable[str]) -> None:
        self._count = len(rows)
        self._in_use = Lock()
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._database = Database(connection, execute_plugins=False)
        for field in fields:
            self._database.execute(f"create virtual table {field} using fts5(terms)")
            connection.executemany(
                f"insert into {field}(rowid, terms) values (?, ?)",
                ((at, " ".join(getattr(row, field))) for at, row in enumerate(rows)),
            )

    def scores(self, field: str, asked: Terms) -> Scores:
        scores = np.zeros(self._count)
        # Terms hold only letters and digits, and in quotes even NOT and NEAR are plain words.
        query = " OR ".join(f'"{term}"' for term in dict.fromkeys(getattr(asked, field)))
        if query:
            sql = f"select rowid, -rank from {field} where {field} match ?"
            with self._in_use:
                for at, score in self._database.execute(sql, [query]).fetchall():
                    scores[at] = score
        return scores


class _Centres:
    """Each passage's mean vector, with the directions in which its own texts differ played down.

    Those directions are language and tone, not subject (linear discriminant analysis).
    """

    def __init__(self, vectors: NDArray[np.float32], owners: NDArray[np.int_]) -> None:
        self._mean = vectors.mean(axis=0)
        centred = vectors - self._mean
        centres = np.stack([centred[owners == at].mean(axis=0) for at in np.unique(owners)])
        within = centred - centres[owners]
        spread, directions = np.linalg.eigh(within.T @ within / len(within))
        self._projection = directions / np.sqrt(spread.clip(0) + spread.mean() / 2 + 1e-6)
        self._centres = _unit(centres @ self._projection)

    def cosines(self, vector: NDArray[np.float32]) -> Scores:
        return self._centres @ _unit((vector - self._mean) @ self._projection)


def _together(parts: Sequence[Terms]) -> Terms:
    return Terms(*([term for each in field for term in each] for field in zip(*parts, strict=True)))


def standardized(scores: NDArray[np.floating]) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() + 1e-9), np.float64)


def _unit(vectors: NDArray[np.floating]) -> Scores:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
