"""What can be seen in the plan alone."""

from collections.abc import Iterator

from sitr.anonymization.k_anonymity.cost import Cost
from sitr.assessment.warning import Fix, ReleaseWarning, give_role
from sitr.classification.relations.pinned_events import PINNED_EVENT
from sitr.keys import Key
from sitr.language import Text, listed
from sitr.plan.plan import ResolvedPlan
from sitr.store.keys import OTHER_KEY
from sitr.techniques.coarsen import Coarsen
from sitr.techniques.keep import Keep
from sitr.techniques.mask import Mask
from sitr.vocabulary.kinds import KINDS, Kind
from sitr.vocabulary.roles import Role

_SCRUBBED = Text(
    "{names}: scrubbing can miss a name, and a story can identify someone without one. Read some "
    "of the result.",
    "{names}: قد يفوت التنقيةَ اسم، وقد تدل القصة على صاحبها بلا اسم. اقرأ بعض الناتج.",
)
_CONFIRMED = Text(
    "{names}: confirmed by the user, and so released without the last look for identifiers.",
    "{names}: أكّده المستخدم، فيُنشر دون الفحص الأخير عن المعرّفات.",
)
_SUBJECT_DROPPED = Text(
    "{name} tells people apart but is not released as a pseudonym. k still counts people, but the "
    "recipient cannot group a person's rows or check k.",
    "{name} يميّز الأشخاص لكنه لا يُنشر مرمَّزًا. يظل k محسوبًا على الأشخاص، لكن المستلم لن يستطيع "
    "جمع صفوف الشخص الواحد أو التحقق من k.",
)
_IDENTIFIER_KEPT = Text(
    "{name} holds {what} and is released unchanged, so people can be identified whatever k is.",
    "{name} يحوي {what} ويُنشر دون تغيير، فيمكن التعرف على الأشخاص مهما كانت قيمة k.",
)
_PARTLY_SHOWN = Text(
    "The last {count} characters of {name} are released outside k. They can single someone out.",
    "تُنشر آخر {count} خانات من {name} خارج k، وقد تكفي لتمييز شخص بعينه.",
)
_NO_QUASI = Text(
    "No column is a quasi-identifier, so no k, l or t is measured or claimed. Any column that an "
    "outsider could know should be one.",
    "لا يوجد شبه معرّف، فلا يُقاس k ولا l ولا t ولا يُدّعى تحققها. كل عمود قد يعرفه الغير ينبغي أن "
    "يكون شبه معرّف.",
)
_K_IS_OFF = Text(
    "k = 1 turns k-anonymity off, so a person may be alone in their group.",
    "القيمة k = 1 تعطّل الحماية، فقد يكون الشخص وحده في مجموعته.",
)
_ABOUT = Text("{name}: {text}", "{name}: {text}")
_BARRED = Text(
    "{rows:,} rows are dropped, since they belong to people whose own rows differ at the pinned "
    "level of {name}.",
    "يُحذف {rows:,} من الصفوف، لأنها لأشخاص تختلف صفوفهم فيما بينها عند المستوى المثبَّت في {name}.",
)
_NOTHING_PROTECTED = Text(
    "l and t are enforced only on protected columns, and none is protected.",
    "لا يُطبَّق l و t إلا على الأعمدة المحمية، ولا يوجد عمود محمي.",
)
_NO_THRESHOLD = Text(
    "{names}: protected, but neither l nor t is set, so nothing is enforced.",
    "{names}: محمي، لكن لم تُحدَّد قيمة l ولا t، فلا يُطبَّق شيء.",
)


def plan_warnings(plan: ResolvedPlan, has_repeats: bool) -> Iterator[ReleaseWarning]:
    yield from _identifiers(plan)
    if notes := plan.with_role(Role.FREE_TEXT):
        text = _SCRUBBED.fill(names=listed(notes))
        yield ReleaseWarning("scrubbed_text", text, tuple(notes), give_role(Role.DIRECT, *notes))
    if confirmed := [name for name, column in plan.columns.items() if column.confirmed]:
        yield ReleaseWarning(
            "confirmed", _CONFIRMED.fill(names=listed(confirmed)), tuple(confirmed)
        )
    subject = plan.subject
    if subject and has_repeats and not plan.is_public and plan.columns[subject].role is Role.DIRECT:
        fix = give_role(Role.LINKAGE, subject)
        yield ReleaseWarning(
            "subject_dropped", _SUBJECT_DROPPED.fill(name=subject), (subject,), fix
        )
    kept = plan.with_role(Role.KEPT)
    knowable = [name for name in kept if plan.columns[name].usual_role is Role.QUASI]
    if not plan.quasi_identifiers:
        fix_or_none = give_role(Role.QUASI, *knowable) if knowable else None
        yield ReleaseWarning("no_quasi_identifier", _NO_QUASI, fix=fix_or_none)
    elif plan.thresholds.k == 1:
        fix = Fix(Text("set k to 5", "اجعل k = 5"), {"thresholds": {"k": 5}})
        yield ReleaseWarning("k_is_off", _K_IS_OFF, fix=fix)
    yield from _protection(plan, kept)


def pin_warnings(plan: ResolvedPlan, cost: Cost) -> Iterator[ReleaseWarning]:
    for name, column in plan.columns.items():
        if isinstance(column, Coarsen) and column.reason == PINNED_EVENT.en:
            yield ReleaseWarning("pinned_event", _ABOUT.fill(name=name, text=PINNED_EVENT), (name,))
    for name, rows in cost.rows_barred.items():
        say = Text("unpin {name}", "ألغِ تثبيت {name}").fill(name=name)
        fix = Fix(say, {"columns": {name: {"level": None}}})
        yield ReleaseWarning("rows_differ_at_pin", _BARRED.fill(name=name, rows=rows), (name,), fix)


def key_warnings(plan: ResolvedPlan, key: Key) -> Iterator[ReleaseWarning]:
    # Nothing in a public file joins with another.
    if plan.key_fingerprint not in (None, key.fingerprint) and not plan.is_public:
        text = OTHER_KEY.fill(theirs=plan.key_fingerprint, ours=key.fingerprint)
        yield ReleaseWarning("other_key", text)


def _identifiers(plan: ResolvedPlan) -> Iterator[ReleaseWarning]:
    for name, column in plan.columns.items():
        usual = plan.columns[name].usual_role
        if isinstance(column, Keep) and usual in (
            Role.DIRECT,
            Role.LINKAGE,
            Role.FREE_TEXT,
        ):
            text = _IDENTIFIER_KEPT.fill(name=name, what=KINDS[column.kind or Kind.TEXT].holds)
            fix = give_role(Role.LINKAGE if usual is Role.LINKAGE else Role.DIRECT, name)
            if column.confirmed:
                fix.change["columns"][name]["confirmed"] = False
            yield ReleaseWarning("identifier_kept", text, (name,), fix)
        elif isinstance(column, Mask):
            text = _PARTLY_SHOWN.fill(name=name, count=column.show_last)
            fix = Fix(give_role(Role.DIRECT, name).say, {"columns": {name: {"show_last": None}}})
            yield ReleaseWarning("partly_shown", text, (name,), fix)


def _protection(plan: ResolvedPlan, kept: list[str]) -> Iterator[ReleaseWarning]:
    enforced = (plan.thresholds.l or 1) > 1 or plan.thresholds.t is not None
    if enforced and not plan.protect:
        likeliest = (Kind.HEALTH, Kind.SPECIAL, Kind.CREDIT, Kind.CATEGORY, None)
        candidates = (n for kind in likeliest for n in kept if kind in (plan.columns[n].kind, None))
        name = next(candidates, None)
        say = Text("protect {name}", "احمِ {name}").fill(name=name)
        fix = Fix(say, {"protect": [name]}) if name else None
        yield ReleaseWarning("nothing_protected", _NOTHING_PROTECTED, fix=fix)
    if plan.protect and not enforced:
        fix = Fix(Text("set l to 2", "اجعل l = 2"), {"thresholds": {"l": 2}})
        text = _NO_THRESHOLD.fill(names=listed(plan.protect))
        yield ReleaseWarning("no_diversity_threshold", text, plan.protect, fix)
