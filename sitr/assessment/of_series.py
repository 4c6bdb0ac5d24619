"""What the earlier releases of a scope mean for this one."""

from collections.abc import Iterator, Sequence

from sitr.anonymization.series.standing import Standing
from sitr.assessment.attacks import Attack
from sitr.assessment.warning import ReleaseWarning
from sitr.language import Text, listed
from sitr.plan.plan import ResolvedPlan

_MOST_NAMED = 6
_FOLLOWS = Text(
    "This file can be joined with what the same recipient has already ({releases}), so its labels "
    "tell nothing that would narrow a person below k. That can cost detail. If one was never sent, "
    "withdraw it: `sitr register withdraw {last}`, or in the page's register.",
    "يمكن ربط هذا الملف بما لدى المستلم نفسه من قبل ({releases})، ولذلك لا تكشف "
    "قيمه ما يحصر شخصًا في أقل من k، وقد يضيع بذلك بعض التفاصيل. إن كان أحدها لم يُرسل فاسحبه من "
    "سجل الإصدارات في الصفحة، أو بالأمر `sitr register withdraw {last}`.",
)
_RELEASE = Text("release {numbers}", "الإصدار {numbers}")
_RELEASES = Text("releases {numbers}", "الإصدارات {numbers}")
_WIDENED = Text(
    "{count:,} people are written above the level set for {name}, since at that level the earlier "
    "releases would tell them apart.",
    "يُكتب {count:,} من الأشخاص بمستوى أعم من المحدد لـ {name}، لأن الإصدارات السابقة تميّزهم عند "
    "ذلك المستوى.",
)
_THINNED = Text(
    "For {count:,} people, fewer than k of the pseudonyms that fit them in the earlier releases "
    "are in this file, and there are too few newcomers to make up the number. Someone who knows "
    "that one of them is in it is left with fewer than k. A max_suppression high enough to leave "
    "them out prevents that.",
    "لدى {count:,} من الأشخاص يقل عن k عددُ الرموز التي تناسبهم في الإصدارات السابقة وتظهر في هذا "
    "الملف، ولا يكفي الجدد لإكمال العدد. فمن يعلم أن أحدهم في الملف يحصره في أقل من k. ويمنع ذلك "
    "رفعُ حد الحذف بما يكفي لاستبعادهم.",
)
_DISCLOSED = Text(
    "An earlier release gave {names} unchanged, with the same pseudonyms. Generalizing it now "
    "does not take that back.",
    "سُلِّم {names} دون تغيير وبالرموز نفسها في إصدار سابق، وتعميمه الآن لا يمحو ذلك.",
)
_SHIFTED = Text(
    "An earlier release shifted these people's dates by other settings. The dates of the two will "
    "not line up, and a date that is in both is hidden no better than by the smaller shift.",
    "أزاح إصدار سابق تواريخ هؤلاء الأشخاص بإعدادات أخرى، فلن تتسق تواريخ الملفين، والتاريخ الوارد "
    "فيهما معًا لا يُخفى إلا بقدر الإزاحة الأصغر.",
)
_FILTERED = Text(
    "An earlier release to this recipient had other conditions on rows. Whoever holds both and "
    "knows the conditions learns which pseudonyms meet them, and that can narrow a person below "
    "k. The attacks do not count it. Do not disclose the conditions, or use another scope.",
    "كان لإصدار سابق لهذا المستلم شروط أخرى على الصفوف. ومن ملك الملفين وعرف الشروط عرف أي الرموز "
    "يحققها، وقد يحصر بذلك شخصًا في أقل من k، ولا تحسب الهجمات ذلك. فلا تُفصح عن الشروط، أو "
    "استخدم نطاقًا آخر.",
)
_UNKNOWN = Text(
    "A like table was released to this recipient before Sitr remembered labels. Whether it and "
    "this one together narrow anyone below k cannot be known. k holds across this release and "
    "later ones.",
    "صدر جدول مشابه لهذا المستلم قبل أن يحفظ ستر القيم المعمَّمة، فلا يمكن معرفة ما إذا كان جمعه "
    "مع هذا الملف يحصر أحدًا في أقل من k. أما هذا الإصدار وما بعده فيتحقق k فيها مجتمعة.",
)


def series_attacks(
    standing: Standing | None, plan: ResolvedPlan, others: Sequence[Attack]
) -> list[Attack]:
    """Whoever holds the earlier releases knows the traits too, and so finds no fewer."""
    if standing is None or standing.is_first:
        return []
    traits = next((attack for attack in others if attack.knows == "traits"), None)
    if traits and traits.found > standing.found:
        return [Attack("earlier_releases", traits.columns, traits.found, traits.interval)]
    return [Attack("earlier_releases", tuple(plan.quasi_identifiers), standing.found)]


def series_warnings(
    standing: Standing | None, unremembered: Sequence[set[str]]
) -> Iterator[ReleaseWarning]:
    """`unremembered` holds the quasi-identifiers of each release whose labels are not known."""
    if standing is None:
        return
    # Having a column called "gender" too does not make it the same table.
    quasi = standing.memory.labels.keys()
    is_new = standing.is_first and standing.memory.number is None
    if is_new and any(2 * len(quasi & old) >= len(quasi | old) for old in unremembered):
        yield ReleaseWarning("earlier_unknown", _UNKNOWN)
    if numbers := standing.earlier:
        named = ["…"] * (len(numbers) > _MOST_NAMED) + list(map(str, numbers[-_MOST_NAMED:]))
        releases = (_RELEASES if numbers[1:] else _RELEASE).fill(numbers=listed(named))
        text = _FOLLOWS.fill(releases=releases, last=numbers[-1])
        yield ReleaseWarning("follows_earlier", text)
    for name, count in standing.widened.items():
        yield ReleaseWarning("level_widened", _WIDENED.fill(count=count, name=name), (name,))
    if standing.below_k:
        yield ReleaseWarning("thinned_groups", _THINNED.fill(count=standing.below_k))
    if standing.shifts_anew:
        yield ReleaseWarning("shift_changed", _SHIFTED)
    if standing.filters_anew:
        yield ReleaseWarning("conditions_changed", _FILTERED)
    if names := standing.disclosed:
        yield ReleaseWarning("disclosed_earlier", _DISCLOSED.fill(names=listed(names)), names)
