"""A simple model of the outcome, trained on the original and on the release.

Both are scored on the original rows of people whom they never saw, as a vendor's model would be
once it is put to work. It is a ridge regression on the bins of the other columns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from sitr.assessment.usefulness.relations import MOST_VARIABLES, strength
from sitr.assessment.usefulness.sample import Flags, Floats, Ints, PairedRows
from sitr.assessment.usefulness.variable import Variable

FOLDS = 5
_RIDGE = 20.0


def model_scores(
    outcome: Variable, others: Sequence[Variable], rows: PairedRows, least: int
) -> dict[str, Any]:
    """The scores are None where there is too little to learn from."""
    measure = "auc" if outcome.numbers is None else "r2"
    found: dict[str, Any] = {
        "outcome": outcome.column,
        "measure": measure,
        "before": None,
        "after": None,
    }
    is_common = rows.people_by(outcome.before, outcome.width) >= max(least, 2 * FOLDS)
    features = [variable for variable in others if variable.width > 1]
    if is_common.sum() < 2 or not features:
        return found
    if len(features) > MOST_VARIABLES:
        features = sorted(features, key=lambda each: -strength(each, outcome))[:MOST_VARIABLES]
    known, fold = outcome.before >= 0, rows.person % FOLDS
    if outcome.numbers is None:
        truth, meaning = (
            outcome.indicators(False)[:, is_common],
            np.eye(outcome.width)[:, is_common],
        )
    else:
        # One huge amount would otherwise decide the score.
        truth = outcome.numbers.clip(*np.nanquantile(outcome.numbers, [0.01, 0.99]))[:, None]
        sums = np.bincount(outcome.before[known], truth[known, 0], outcome.width)
        meaning = (sums / outcome.counts_before.clip(min=1))[:, None]
    original = _design(features, is_after=False)
    for when, is_after in (("before", False), ("after", True)):
        shares = outcome.indicators(is_after)
        design = _design(features, is_after=True) if is_after else original
        weights = _fitted(design, shares @ meaning, shares.sum(axis=1) > 0, fold)
        guesses = np.zeros(truth.shape)
        for number, each in enumerate(weights):
            guesses[fold == number] = original[fold == number] @ each
        score = _auc if outcome.numbers is None else _r2
        found[when] = round(score(truth[known], guesses[known], fold[known]), 3)
    return found


def _design(features: Sequence[Variable], is_after: bool) -> Floats:
    """A blank or hidden cell stands at its column's mean, and so says nothing."""
    blocks = [np.ones((len(features[0].before), 1), np.float32)]
    for feature in features:
        shares, counts = feature.indicators(is_after), feature.counts_before
        shares -= shares.sum(axis=1, keepdims=True) * counts / max(counts.sum(), 1)
        blocks.append(shares.astype(np.float32))
    return np.hstack(blocks)


def _fitted(design: Floats, target: Floats, usable: Flags, fold: Ints) -> list[Floats]:
    """For each fold, the weights learnt from all the others."""
    parts = [(design[rows], target[rows]) for n in range(FOLDS) for rows in [usable & (fold == n)]]
    grams = np.array([x.T @ x for x, _ in parts], float)
    moments = np.array([x.T @ y for x, y in parts])
    penalty = np.diag([1e-9] + [_RIDGE] * (design.shape[1] - 1))
    return [
        np.linalg.solve(grams.sum(axis=0) - gram + penalty, moments.sum(axis=0) - moment)
        for gram, moment in zip(grams, moments, strict=True)
    ]


def _auc(truth: Floats, guesses: Floats, fold: Ints) -> float:
    """Each class against the rest, within each fold, since the folds' models differ in level."""
    areas = []
    for is_class, guess in zip(truth.T > 0, guesses.T, strict=True):
        won = pairs = 0.0
        for rows in (fold == number for number in range(FOLDS)):
            ranks, own = pl.Series(guess[rows].round(6)).rank().to_numpy(), is_class[rows]
            won += ranks[own].sum() - own.sum() * (own.sum() + 1) / 2
            pairs += own.sum() * (~own).sum()
        areas.append(won / pairs if pairs else 0.5)
    return float(np.mean(areas))


def _r2(truth: Floats, guesses: Floats, fold: Ints) -> float:
    return max(1 - float(((truth - guesses) ** 2).mean() / max(truth.var(), 1e-12)), 0)
