"""Where a condition may not have done what was meant."""

from collections.abc import Iterator

from sitr.anonymization.selection.outcome import LeftOut
from sitr.assessment.warning import ReleaseWarning
from sitr.language import Text, listed
from sitr.plan.conditions import ORDERING, sealed_under
from sitr.plan.plan import Plan

_UNMATCHED = Text(
    "No row's {name} is {values}, so that part of the condition does nothing. Check the spelling.",
    "لا يوجد صف قيمة {name} فيه {values}، فلا أثر لهذا الجزء من الشرط. راجع الإملاء.",
)
_SEALED = Text("{count:,} of the sealed values", "{count:,} من القيم المختومة")
_BLANKS_KEPT = Text(
    "{name} is blank in {count:,} row(s), which the condition on it does not leave out. If they "
    "may be what it excludes, exclude blanks too.",
    "{name} فارغ في {count:,} من الصفوف، والشرط الموضوع عليه لا يستبعدها. إن احتُمل أن تكون مما "
    "يستبعده فاستبعد الفراغات أيضًا.",
)
_UNJUDGED = Text(
    "{count:,} row(s) are filtered out because their {name} is blank, cannot be read, or is too "
    "coarse to tell whether it meets the condition.",
    "استُبعد {count:,} من الصفوف لأن {name} فيها فارغ أو غير مقروء أو لا تكفي دقته للحكم عليه.",
)
_OWNERLESS = Text(
    "{count:,} row(s) with no {subject} are left out, since they may belong to someone who is.",
    "استُبعد {count:,} من الصفوف التي ليس لها {subject}، فقد تخص شخصًا مستبعَدًا.",
)


def selection_warnings(plan: Plan, left_out: LeftOut) -> Iterator[ReleaseWarning]:
    for place, condition in enumerate(plan.rows):
        name, orders = condition.column, condition.op in ORDERING
        blank, doubtful = (left_out.cells[place, sort] for sort in ("blank", "doubtful"))
        unmatched = [value for value in left_out.unmatched(place, condition.values) if value != ""]
        if unmatched and not orders:
            values = listed(map(str, unmatched))
            if any(map(sealed_under, unmatched)):
                values = _SEALED.fill(count=len(unmatched))
            text = _UNMATCHED.fill(name=name, values=values)
            yield ReleaseWarning("unmatched_values", text, (name,))
        if blank and condition.excludes and "" not in condition.values:
            text = _BLANKS_KEPT.fill(name=name, count=blank)
            yield ReleaseWarning("blanks_not_filtered", text, (name,))
        if count := doubtful + blank * orders:
            yield ReleaseWarning("unjudged_rows", _UNJUDGED.fill(name=name, count=count), (name,))
    if left_out.ownerless:
        text = _OWNERLESS.fill(count=left_out.ownerless, subject=plan.subject)
        yield ReleaseWarning("ownerless_left_out", text)
