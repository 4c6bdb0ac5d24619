"""A plan's conditions and sample, and what they left out, in words."""

from sitr.anonymization.selection.outcome import LeftOut
from sitr.language import Text, joined
from sitr.plan.conditions import Condition, Operator, sealed_under
from sitr.plan.plan import Plan

# In words, since Arabic text mirrors the signs.
OPERATORS: dict[Operator, Text] = {
    "=": Text("is", "يساوي"),
    "!=": Text("is not", "لا يساوي"),
    "<": Text("is below", "أقل من"),
    "<=": Text("is at most", "لا يزيد على"),
    ">": Text("is above", "أكبر من"),
    ">=": Text("is at least", "لا يقل عن"),
    "in": Text("is one of", "من بين"),
    "not in": Text("is none of", "ليس من بين"),
}
_MOST_SHOWN = 12
_BLANK = Text("blank", "فارغ")
_SEALED = Text("{count:,} sealed value(s)", "{count:,} من القيم المختومة")
_MORE = Text("{count:,} more", "{count:,} غيرها")
_FILTERED = Text(
    "Rows filtered out: {count:,}, to keep only those where {conditions}.",
    "الصفوف المستبعدة بالشروط: {count:,}، ليبقى فقط ما كان فيه {conditions}.",
)
_SAMPLED = Text(
    "Rows outside the sample of {share} of people: {count:,}.",
    "الصفوف الواقعة خارج العينة ({share} من الأشخاص): {count:,}.",
)
_COUNTED_AFTER = Text(
    "k and the other measures are of the {rows:,} rows that remain.",
    "وتُحسب k وسائر المقاييس على الصفوف الباقية، وعددها {rows:,}.",
)


def condition_words(condition: Condition) -> Text:
    plain = [str(value) for value in condition.values if not sealed_under(value)]
    values = [Text(value, value) if value else _BLANK for value in plain[:_MOST_SHOWN]]
    rest = ((_MORE, len(plain[_MOST_SHOWN:])), (_SEALED, len(condition.values) - len(plain)))
    values += [wording.fill(count=count) for wording, count in rest if count]
    return Text("{name} {op} {values}", "{name} {op} {values}").fill(
        name=condition.column, op=OPERATORS[condition.op], values=_in_a_row(values, ", ", "، ")
    )


def conditions_words(plan: Plan) -> Text:
    return _in_a_row([*map(condition_words, plan.rows)], "; ", "؛ ")


def share_words(share: float) -> str:
    return f"{100 * share:.10g}%"


def left_out_words(plan: Plan, left_out: LeftOut, remaining: int) -> list[Text]:
    """One line, or none where the plan selects no rows."""
    parts = []
    if plan.rows:
        parts.append(_FILTERED.fill(count=left_out.filtered, conditions=conditions_words(plan)))
    if plan.sample is not None:
        parts.append(_SAMPLED.fill(count=left_out.sampled_out, share=share_words(plan.sample)))
    return [joined([*parts, _COUNTED_AFTER.fill(rows=remaining)], " ")] if parts else []


def _in_a_row(texts: list[Text], english: str, arabic: str) -> Text:
    return Text(joined(texts, english).en, joined(texts, arabic).ar)
