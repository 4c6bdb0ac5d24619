"""A release in a few plain sentences, for a reader who knows nothing of k."""

from sitr.anonymization.k_anonymity.cost import Cost
from sitr.anonymization.verification.measures import Measures
from sitr.language import Text
from sitr.report.typography import percent

_GROUPED = Text(
    "Each person is in a group of at least {k:,} who share their quasi-identifiers, which are all "
    "that k covers. Before, {unique} of people were unique in those traits.",
    "كل شخص في مجموعة لا يقل عدد أفرادها عن {k:,}، يتطابقون في أشباه المعرّفات، وهي كل ما "
    "تشمله k. وكانت نسبة المنفردين بهذه الصفات قبل المعالجة {unique}.",
)
_UNLINKED = Text(
    "Nothing links a person's rows. Protected columns aside, each row is the same as rows of at "
    "least {k:,} different people. Before, {unique} of people had a row that no one else had.",
    "لا شيء يربط صفوف الشخص الواحد. وباستثناء الأعمدة المحمية، يتكرر كل صف لدى ما لا يقل عن {k:,} "
    "من الأشخاص. وقبل المعالجة كان لدى {unique} من الأشخاص صف لا يشاركهم فيه أحد.",
)
_NOT_GROUPED = Text(
    "People are not hidden in groups: {unique} of them are unique in the traits that an outsider "
    "could know (the quasi-identifiers).",
    "الأشخاص غير محميين بمجموعات: ينفرد {unique} منهم بصفات قد يعرفها الآخرون (أشباه المعرّفات).",
)
_NOT_MEASURED = Text(
    "The plan names no trait that an outsider could know (no quasi-identifier), so no k is "
    "claimed.",
    "لم تحدد الخطة أي صفة قد يعرفها الآخرون (شبه معرّف)، ولذلك لا تُدّعى قيمة لـ k.",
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


def overview(
    before: Measures, after: Measures, cost: Cost, blanked: int, is_public: bool = False
) -> list[Text]:
    sentences = [
        _protection(before, after, _UNLINKED if is_public else _GROUPED),
        _COST.fill(dropped=cost.rows_dropped, rows=before.rows, blanked=blanked),
    ]
    if not after.passed:
        return [_NOT_MET, *sentences]
    return [*sentences, _MET] if (after.k or 1) > 1 else sentences


def _protection(before: Measures, after: Measures, grouped: Text) -> Text:
    if after.k is None:
        return _NOT_MEASURED
    if after.k == 1:
        return _NOT_GROUPED.fill(unique=_unique_share(after))
    return grouped.fill(k=after.k, unique=_unique_share(before))


def _unique_share(measures: Measures) -> str:
    return percent((measures.unique_people or 0) / (measures.people or 1))
