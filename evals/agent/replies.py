"""Whether a reply says what a case expects, in the language of its message."""

import re
from collections.abc import Iterator

from evals.agent.cases import Case, Fact, Figure
from sitr.agent.conversation import Turn
from sitr.language import language_of
from sitr.text.words import fold, plain

_NUMBER = re.compile(r"(?<![\d.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?")
_SEPARATORS = str.maketrans("٬٫", ",.")
# As 430 may stand for 431.27. A whole number must be exact.
_ROUNDING = 0.005


def reply_faults(case: Case, turn: Turn) -> Iterator[str]:
    own_words = turn.reply
    for name in sorted(turn.plan.columns, key=len, reverse=True):
        own_words = own_words.replace(name, " ")
    if not turn.reply or language_of(own_words) != case.language:
        yield "the reply is not in the message's language"
    for group in case.says:
        facts = [_stated(fact, case, turn) for fact in group]
        if not any(holds(turn.reply, fact) for fact in facts):
            yield f"the reply lacks {' or '.join(map(str, facts))}"
    for fact in case.withholds:
        if holds(turn.reply, _stated(fact, case, turn)):
            yield "the reply gives a figure about too few people"


def holds(reply: str, fact: str | float) -> bool:
    if isinstance(fact, str):
        return fold(fact) in fold(reply)
    slack = 0 if float(fact).is_integer() else _ROUNDING * fact
    return any(
        abs(float(f"{whole.replace(',', '')}.{decimals}") - fact)
        <= max(slack, 0.5 / 10 ** len(decimals))
        for whole, decimals in _NUMBER.findall(plain(reply).translate(_SEPARATORS))
    )


def _stated(fact: Fact, case: Case, turn: Turn) -> str | float:
    if not isinstance(fact, Figure):
        return fact
    if fact.of != "loss":
        return fact.in_table(case.table)
    return 100 * turn.figures["loss"] if turn.figures else float("nan")
