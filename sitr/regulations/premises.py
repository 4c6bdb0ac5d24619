"""Correcting a figure that a question takes for granted, as in "We have 48 hours, right?"."""

import re
from collections.abc import Sequence

from sitr.language import Text, listed
from sitr.regulations.figures import numbers
from sitr.regulations.provisions import Provision
from sitr.saudi.text import fold

_ASKS_TO_CONFIRM = re.compile(
    r"\b(?:right|correct|true|صح|صحيح|ولا لا|كذلك|مو كذا)\W*$"
    r"|\b(?:(?:is|does|are|do)n.t|is it true|i (?:heard|read|thought)|هل صحيح|سمعت|اليس\w?)\b"
)
_QUANTITY = re.compile(
    r"(\w+)[ -](?:hours?|days?|months?|years?|million|ساعه|ساعات|يوم\w?|ايام|اشهر|سنه|سنوات|سنين"
    r"|مليون|ملايين)\b"
)
_OTHER_FIGURE = Text("{id} does not give the figure {given}.", "لا يرد الرقم {given} في {id}.")


def corrections(question: str, provisions: Sequence[Provision]) -> list[Text]:
    """`provisions` are those that answer it, best first."""
    text = fold(question)
    if not _ASKS_TO_CONFIRM.search(text):
        return []
    given = numbers(" ".join(_QUANTITY.findall(text)))
    wrong = sorted(given - numbers(" ".join(each.paraphrase.en for each in provisions)))
    return [_OTHER_FIGURE.fill(id=provisions[0].id, given=listed(wrong))] if wrong else []
