"""Say who could be found in the release, by whom, and what would lower that."""

from sitr.assessment.attacks import Knows, worst
from sitr.fields import Frozen
from sitr.language import Text, joined
from sitr.report.headline import finding, remedy_parts
from sitr.report.summary import k_line, risk_lines
from sitr.tools.rehearsal import rehearsal_of
from sitr.tools.tool import Outcome, Tool, Workspace

_NOTHING_TO_GO_BY = Text(
    "The release holds no column that the attacks could go by. They do not read free text.",
    "ليس في الإصدار عمود تستند إليه الهجمات، وهي لا تقرأ النص الحر.",
)
_NOT_TRIED = {
    "traits": Text("The release holds no trait to go by.", "ليس في الإصدار صفة يُستند إليها."),
    "one_row": Text(
        "A record shows nothing beyond a person's traits.", "لا يُظهر السجل شيئًا سوى صفات الشخص."
    ),
    "two_rows": Text(
        "No one has two records that show more than their traits.",
        "ليس لأحد سجلان يُظهران أكثر من صفاته.",
    ),
    "earlier_releases": Text(
        "Sitr knows of no earlier release about these people in this scope.",
        "لا يعرف ستر إصدارًا سابقًا عن هؤلاء الأشخاص في هذا النطاق.",
    ),
}
_OTHERS = Text("The other attacks tried:", "الهجمات الأخرى التي جُرِّبت:")
_ITEM = Text("- {text}", "- {text}")


class RiskArguments(Frozen):
    """`knows` is the attacker that she asks about, if she names one."""

    knows: Knows | None = None


def run(workspace: Workspace, arguments: RiskArguments) -> Outcome:
    report = rehearsal_of(workspace)
    people, lines = report.after.people or 0, risk_lines(report) or [_NOTHING_TO_GO_BY]
    others = {a.knows: finding(a, people) for a in report.attacks if a is not worst(report.attacks)}
    if arguments.knows in others:
        lines.insert(0, others.pop(arguments.knows))
    elif arguments.knows and all(attack.knows != arguments.knows for attack in report.attacks):
        lines.insert(0, _NOT_TRIED[arguments.knows])
    lines += [_OTHERS] * bool(others) + [_ITEM.fill(text=text) for text in others.values()]
    lines.append(k_line(report))
    parts = filter(None, [lines, *remedy_parts(report.remedies())])
    return Outcome(joined(map(joined, parts), "\n\n"))


TOOL = Tool(
    "assess_risk",
    "Say how many people someone could single out or re-identify in the release, by their traits, "
    "one record or two, and which remedies would lower that. It changes nothing.",
    RiskArguments,
    run,
)
