"""A release in a few plain sentences, for a reader who knows nothing of k."""

from collections import Counter

from sitr.anonymization.measures import Measures
from sitr.anonymization.pipeline import Cost
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import Technique
from sitr.language import Text, joined
from sitr.report.typography import percent

_DONE = {
    Technique.SUPPRESS: Text("{n} removed", "حُذف {n}"),
    Technique.PSEUDONYMIZE: Text("{n} replaced by pseudonyms", "رُمِّز {n}"),
    Technique.GENERALIZE: Text("{n} made less precise", "عُمِّم {n}"),
    Technique.DATE_SHIFT: Text("{n} with shifted dates", "أُزيحت تواريخ {n}"),
    Technique.SCRUB: Text("{n} scrubbed of identifiers", "نُقّي نص {n}"),
    Technique.MASK: Text("{n} partly hidden", "حُجب جزء من {n}"),
    Technique.STAND_IN: Text("{n} replaced by invented values", "وُضعت قيم وهمية في {n}"),
    Technique.ROUND: Text("{n} rounded", "قُرِّب {n}"),
    Technique.COARSEN: Text("{n} coarsened to a fixed level", "عُمِّم {n} إلى مستوى ثابت"),
    Technique.KEEP: Text("{n} kept unchanged", "بقي {n} دون تغيير"),
}
_COLUMNS = Text("Of {count:,} column(s): {done}.", "من أعمدة الملف، وعددها {count:,}: {done}.")
_GROUPED = Text(
    "Each person looks the same as at least {others:,} other(s) in the traits that an outsider "
    "could know (the quasi-identifiers). Before, {unique} of people were unique in those traits.",
    "يتطابق كل شخص مع غيره في الصفات التي قد يعرفها الآخرون (أشباه المعرّفات)، ضمن مجموعة لا يقل "
    "عدد أفرادها عن {k:,}. وكانت نسبة المنفردين بهذه الصفات قبل المعالجة {unique}.",
)
_NOT_GROUPED = Text(
    "People are not hidden in groups: {unique} of them are unique in the traits that an outsider "
    "could know (the quasi-identifiers).",
    "الأشخاص غير محميين بمجموعات: ينفرد {unique} منهم بصفات قد يعرفها الآخرون (أشباه المعرّفات).",
)
_NOT_MEASURED = Text(
    "The plan names no trait that an outsider could know (no quasi-identifier), so the risk of "
    "re-identification was not measured.",
    "لم تحدد الخطة أي صفة قد يعرفها الآخرون (شبه معرّف)، ولذلك لم يُقَس خطر إعادة التعرف.",
)
_MET = Text(
    "Sitr measured the result, and it meets the thresholds of the plan.",
    "قاس «ستر» الناتج فوجده محققًا للحدود المقررة في الخطة.",
)
_NOT_MET = Text(
    "The result does not meet the thresholds of the plan.",
    "لا يحقق الناتج الحدود المقررة في الخطة.",
)
_COST = Text(
    "Rows dropped: {dropped:,} of {rows:,}. Cells blanked because they could not be treated: "
    "{blanked:,}.",
    "الصفوف المحذوفة: {dropped:,} من {rows:,}. الخلايا التي أُفرغت لتعذّر معالجتها: {blanked:,}.",
)


def overview(plan: Plan, before: Measures, after: Measures, cost: Cost, blanked: int) -> list[Text]:
    counts = Counter(column.technique for column in plan.columns.values())
    done = [
        text.fill(n=counts[technique]) for technique, text in _DONE.items() if counts[technique]
    ]
    listing = Text(joined(done, ", ").en, joined(done, "، و").ar)
    sentences = [
        _COLUMNS.fill(count=len(plan.columns), done=listing),
        _protection(before, after),
        _COST.fill(dropped=cost.rows_dropped, rows=before.rows, blanked=blanked),
    ]
    if not after.passed:
        return [_NOT_MET, *sentences]
    return [*sentences, _MET] if (after.k or 1) > 1 else sentences


def _protection(before: Measures, after: Measures) -> Text:
    if after.k is None:
        return _NOT_MEASURED
    if after.k == 1:
        return _NOT_GROUPED.fill(unique=_unique_share(after))
    return _GROUPED.fill(k=after.k, others=after.k - 1, unique=_unique_share(before))


def _unique_share(measures: Measures) -> str:
    return percent((measures.unique_people or 0) / (measures.people or 1))
