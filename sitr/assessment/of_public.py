"""What remains in a public file."""

from collections.abc import Iterator

from sitr.anonymization.k_anonymity.cost import Cost
from sitr.assessment.warning import Fix, ReleaseWarning, give_role
from sitr.language import Text, listed
from sitr.plan.plan import Plan
from sitr.regulations.purposes import SENSITIVE
from sitr.vocabulary.roles import Role

_NEARLY_ALL = 0.9
_OUTSIDE_K = Text(
    "{names}: protected, and so outside k. The attacks take it for what someone wants to learn. "
    "Whoever already knows a person's value there may find their row.",
    "{names}: محمي، ولذلك هو خارج k. تعدّه الهجمات ما يُراد كشفه، ومن يعرف قيمة شخص فيه مسبقًا "
    "فقد يصل إلى صفه.",
)
_SHARED = Text(
    "{names}: sensitive and under k, so all the rows of a group share its value. Whoever can tell "
    "a person's group learns it.",
    "{names}: حساس وضمن k، فتشترك صفوف المجموعة كلها في قيمته. ومن عرف مجموعة الشخص عرفها.",
)
_EMPTIED = Text(
    "Almost nothing is left of {names}: too many columns are under k for so few people.",
    "لم يبقَ شيء يُذكر من {names}: فالأعمدة التي ضمن k أكثر مما يحتمله عدد الأشخاص.",
)


def public_warnings(plan: Plan, cost: Cost) -> Iterator[ReleaseWarning]:
    if not plan.is_public:
        return
    if names := plan.protect:
        text = _OUTSIDE_K.fill(names=listed(names))
        yield ReleaseWarning("protected_in_public", text, names)
    studied = (n for n in plan.quasi_identifiers if plan.columns[n].as_contracted.role is Role.KEPT)
    if names := tuple(name for name in studied if plan.columns[name].kind in SENSITIVE):
        say = Text("protect {name}", "احمِ {name}").fill(name=names[0])
        change = {"protect": [*plan.protect, names[0]], "thresholds": {"l": plan.thresholds.l or 2}}
        text = _SHARED.fill(names=listed(names))
        yield ReleaseWarning("sensitive_under_k", text, names, Fix(say, change))
    if names := tuple(name for name, loss in cost.loss_by_column.items() if loss > _NEARLY_ALL):
        fix = give_role(Role.DIRECT, *names) if len(names) < len(plan.released) else None
        yield ReleaseWarning("mostly_hidden", _EMPTIED.fill(names=listed(names)), names, fix)
