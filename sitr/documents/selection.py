"""A brief made of the document's own sentences, chosen by embeddings and by their wording."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from sitr.documents.budget import Budget
from sitr.documents.quantities import has_figures
from sitr.documents.statements import Searchable, Statement
from sitr.saudi.text import fold

# Patterns for folded text, with what each adds to a sentence's worth.
_BINDS = re.compile(
    r"\b(?:shall|must|may not|cannot|(?:is|are) to|(?:has|have) to|required|obliged|undertakes?|"
    r"agrees? (?:not )?to|prohibited|forbidden|mandatory|not (?:permitted|allowed)|liable|"
    r"responsible for|^no\b.* may|may only|entitled to|will (?:not|pay|ensure)|"
    r"[وف]?(?:يجب|[يت]لتزم\w*|[يت]تعهد\w*|يتعين|يحظر|يمنع|[يت]تحمل|يشترط|لا يجوز|لا يحق|يحق|"
    r"يلزم))\b|^و?علي (?!سبيل|الرغم|ان)"
)
_FORBIDS = re.compile(
    r"\b(?:(?:shall|must|may|will) (?:not|never|only)|prohibited|forbidden|^no\b.* may"
    r"|not (?:permitted|allowed)|(?:prior|written) (?:consent|approval)"
    r"|[وف]?(?:يحظر|يمنع|لا يجوز|لا يحق)|بعدم)\b"
)
_LIMITS = re.compile(
    r"\b(?:within|later than|at least|more than|exceed\w*|every|before|after|for|up to|once)\b"
    r".{0,40}\b(?:minute|hour|day|week|month|quarter|year)s?\b|\b(?:sar|riyals?|per ?cent)\b|%"
    r"|\b(?:immediately|annually|quarterly|monthly|فورا|سنويا|ريال\w*)\b"
    r"|\b(?:خلال|مده|لمده|كل|قبل|بعد)\b.{0,40}(?:ساع|يوم|ايام|اسبوع|شهر|سنه|سنوات|سنتين)"
)
_BINDING, _FORBIDDING, _LIMITING, _FIGURE = 1.5, 0.7, 0.9, 0.3
_LIKENESS, _CENTRALITY = 0.6, 0.15
# A sentence this near to one already chosen begins to lose its worth.
_NEAR, _REPETITION = 0.8, 15.0
_FEWEST_WORDS = 5
_USUAL_WORDS = 35


def selected(source: Searchable, budget: Budget) -> list[Statement]:
    """In the document's order. Each next sentence is the worthiest that says something new."""
    statements, vectors = source.statements, source.vectors
    worth = _worth(source)
    nearest = np.zeros(len(statements))
    chosen: list[int] = []
    for _ in statements:
        gain = worth - _REPETITION * (nearest - _NEAR).clip(0)
        best = int(gain.argmax())
        worth[best] = -np.inf
        if budget.is_spent:
            break
        if nearest[best] < 0.999 and budget.spend(statements[best].text):
            chosen.append(best)
            nearest = np.maximum(nearest, vectors @ vectors[best])
    return [statements[at] for at in sorted(chosen)]


def _worth(source: Searchable) -> NDArray[np.float64]:
    vectors = source.vectors
    duty, formality = (
        (vectors @ source.embed(_examples()[kind]).T).max(axis=1)
        for kind in ("duties", "formalities")
    )
    by_meaning = _LIKENESS * _standardized(duty - formality)
    by_meaning += _CENTRALITY * _standardized(vectors @ vectors.mean(axis=0))
    return by_meaning + np.array([_by_wording(each.text) for each in source.statements])


def _by_wording(text: str) -> float:
    folded, length = fold(text), len(text.split())
    binds = bool(_BINDS.search(folded))
    return (
        _BINDING * binds
        + _FORBIDDING * bool(_FORBIDS.search(folded))
        + _LIMITING * bool(_LIMITS.search(folded))
        + _FIGURE * has_figures(text)
        - max(0, length / _USUAL_WORDS - 1) / 2
        - 3 * (length < _FEWEST_WORDS)
    )


def _standardized(values: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9), dtype=np.float64)


@cache
def _examples() -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / "data" / "salience.toml").read_text("utf-8"))
