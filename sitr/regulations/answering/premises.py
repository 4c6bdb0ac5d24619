"""Correcting a figure that a question takes for granted, as in "We have 48 hours, right?"."""

import re
from collections.abc import Sequence

from sitr.language import Text, listed
from sitr.regulations.figures import numbers
from sitr.regulations.provisions import Provision
from sitr.text.words import fold

_ASKS_TO_CONFIRM = re.compile(
    r"\b(?:right|correct|true|yes|صح|صحيح|ولا لا|كذلك|مو كذا)\W*$|^is the\b"
    r"|\b(?:(?:is|does|are|do)n.t|is it true|i (?:heard|read|thought)|هل صحيح|سمعت|اليس\w?)\b"
)
# Each unit's words, what it measures, and its size.
_UNITS = (
    ("hours?|ساعه|ساعات", "hours", 1),
    (r"days?|يوم\w?|ايام", "hours", 24),
    ("weeks?|اسابيع", "hours", 168),
    ("months?|اشهر|شهور", "months", 1),
    ("years?|سنه|سنوات|سنين", "months", 12),
    ("million|مليون|ملايين", "millions", 1),
)
_OTHER_FIGURE = Text("{id} does not give the figure {given}.", "لا يرد الرقم {given} في {id}.")


def corrections(question: str, provisions: Sequence[Provision]) -> list[Text]:
    """`provisions` are those that answer it, best first."""
    if not _ASKS_TO_CONFIRM.search(fold(question)):
        return []
    stated = {each.id: _quantities(each.paraphrase.en) for each in provisions}
    true = {quantity for each in stated.values() for quantity in each}
    wrong = {q: figure for q, figure in _quantities(question).items() if q not in true}
    if not wrong:
        return []
    measures = {measure for measure, _ in wrong}
    with_figure = (id for id, each in stated.items() if any(m in measures for m, _ in each))
    id = next(with_figure, provisions[0].id)
    return [_OTHER_FIGURE.fill(id=id, given=listed(wrong.values()))]


def _quantities(text: str) -> dict[tuple[str, int], str]:
    """Each as a measure and an amount, so that 3 days are 72 hours, with its figure."""
    return {
        (measure, size * int(figure)): figure
        for words, measure, size in _UNITS
        for before in re.findall(rf"(?<![\w.,-])(\w+)[ -](?:{words})\b", fold(text))
        for figure in numbers(before)
    }
