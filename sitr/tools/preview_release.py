"""Answer a question about the data, the plan or what a change would cost. Nothing is written."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from sitr.anonymization.engines.local import held
from sitr.anonymization.people import subjects
from sitr.anonymization.pipeline import Draft, costs_of_k
from sitr.anonymization.selection import select
from sitr.classification.classify import Proposal, with_choices
from sitr.fields import Frozen, GroupSize, Share
from sitr.language import Text, joined, listed
from sitr.plan.plan import ResolvedPlan
from sitr.report.record import Report
from sitr.report.selection import left_out_words
from sitr.report.summary import cost_sentence, measure_lines, treatment, treatments
from sitr.tools.changes import settings
from sitr.tools.rehearsal import rehearsal_of
from sitr.tools.samples import sample_rows
from sitr.tools.tool import Outcome, Tool, Workspace
from sitr.vocabulary.roles import Role

About = Literal["result", "unique", "risk", "loss", "size", "plan", "columns"]

_USUAL_K = (2, 5, 10, 20)
_SAMPLE_ROWS = 3
_SAMPLE_COLUMNS = 12

_PREVIEW = Text(
    "With k = {k}, the release would have the following. Nothing is written or changed.",
    "عند k = {k} يكون الإصدار كما يلي. لم يُكتب شيء ولم يتغير شيء.",
)
_SUPPOSING = Text("Supposing that {names} were {how}:", "على فرض أن {names} {how}:")
_ONLY_SUPPOSED = Text(
    "That was a trial. The plan is as it was, with k = {k}, and approving would run that.",
    "كانت هذه تجربة فقط. الخطة كما هي بقيمة k = {k}، وهي التي تُنفَّذ إن وافقت.",
)
_UNIQUE = Text(
    "{b.unique_people:,} of the {b.people:,} people are unique in your file, on {names}. After the "
    "plan, {a.unique_people:,} would be, on those columns alone.",
    "في ملفك {b.unique_people:,} من الأشخاص الفريدين من أصل {b.people:,} بحسب {names}، وبعد الخطة "
    "يصبح عددهم {a.unique_people:,} بحسب تلك الأعمدة وحدها.",
)
_SIZE = Text(
    "The file has {rows:,} rows and {columns} columns, about {people:,} people. {released} of the "
    "columns would be released.",
    "في الملف {rows:,} من الصفوف و{columns} من الأعمدة، وتخص {people:,} من الأشخاص. وسيُنشر "
    "{released} من الأعمدة.",
)
_COLUMN = Text(
    "{name} holds {what}: {distinct:,} different values, and {blank:,} blank cells. It is {how}.",
    "{name} يحوي {what}: {distinct:,} من القيم المختلفة و{blank:,} من الخلايا الفارغة. معالجته: "
    "{how}.",
)
_PLAN = Text("The plan now stands as follows.", "الخطة الآن كما يلي.")
_COST = Text(
    "- k = {k}: about {loss:.1%} of detail lost, {dropped:,} rows dropped",
    "- عند k = {k}: يضيع نحو {loss:.1%} من التفاصيل ويُحذف {dropped:,} من الصفوف",
)
_IMPOSSIBLE = Text("- k = {k}: cannot be met", "- عند k = {k}: لا يمكن تحقيقه")


class PreviewArguments(Frozen):
    """Thresholds, or a role for some columns, to try in place of the plan's."""

    about: About = "result"
    k: GroupSize | None = None
    l: GroupSize | None = None
    t: Share | None = None
    max_suppression: Share | None = None
    columns: tuple[str, ...] = ()
    role: Role | None = None


def run(workspace: Workspace, arguments: PreviewArguments) -> Outcome:
    workspace.require_columns(arguments.columns)
    if describe := _DESCRIPTIONS.get(arguments.about):
        return Outcome(describe(workspace, arguments.columns))
    plan = _supposed(workspace, arguments)
    report = rehearsal_of(replace(workspace, current_plan=plan))
    lines = []
    if arguments.role and arguments.columns:
        how = treatment(plan, arguments.columns[0])
        lines.append(_SUPPOSING.fill(names=listed(arguments.columns), how=how))
    if plan.quasi_identifiers:
        lines += _answer_first(arguments.about, report)
    lines += [
        _PREVIEW.fill(k=plan.thresholds.k),
        measure_lines(report),
    ]
    if arguments.about == "result":
        lines += [Text("Sample rows:", "صفوف من العينة:"), *_sample(report.draft)]
    if plan.quasi_identifiers and arguments.about in ("result", "loss"):
        lines += _other_k(report, workspace.plan.thresholds.k)
    if plan != workspace.plan:
        lines.append(_ONLY_SUPPOSED.fill(k=workspace.plan.thresholds.k))
    return Outcome(joined(lines))


def _supposed(workspace: Workspace, arguments: PreviewArguments) -> ResolvedPlan:
    thresholds = arguments.model_dump(exclude_none=True, exclude={"about", "columns", "role"})
    plan = workspace.plan.with_thresholds(**thresholds)
    if arguments.role is None:
        return plan
    # Nothing is released, so the last look need not stop the trial.
    fields = {"role": arguments.role, "confirmed": arguments.role in (Role.KEPT, Role.QUASI)}
    choices = dict.fromkeys(arguments.columns, fields)
    return with_choices(Proposal(plan, {}), workspace.source.table, choices).plan


def _answer_first(about: About, report: Report) -> list[Text]:
    if about == "loss":
        return [cost_sentence(report)]
    names = listed(report.draft.plan.quasi_identifiers)
    return [_UNIQUE.fill(a=report.after, b=report.before, names=names)] * (about == "unique")


def _other_k(report: Report, current: int) -> list[Text]:
    draft = report.draft
    costs = costs_of_k(draft, (*_USUAL_K, current))
    return [Text("With other values of k, estimated:", "وبقيم أخرى لـ k، تقديرًا:")] + [
        _COST.fill(k=k, loss=report.usefulness.loss_at(cost), dropped=cost.rows_dropped)
        if cost
        else _IMPOSSIBLE.fill(k=k)
        for k, cost in costs.items()
        if k != draft.plan.thresholds.k
    ]


def _sample(draft: Draft) -> list[Text]:
    columns = draft.plan.columns
    names = sorted(draft.plan.released, key=lambda name: not columns[name].is_quasi)
    rows = (
        " | ".join(f"{name}: {row.after[name]}" for name in names[:_SAMPLE_COLUMNS])
        for row in sample_rows(draft, _SAMPLE_ROWS)
    )
    return [Text(f"- {row}", f"- {row}") for row in rows]


def _size(workspace: Workspace, names: tuple[str, ...]) -> Text:
    table, plan = workspace.source.table, workspace.plan
    people = subjects(table, plan.subject).n_unique()
    size = _SIZE.fill(
        rows=table.height, columns=table.width, people=people, released=len(plan.released)
    )
    selected = select(held(table), plan, workspace.key)
    return joined([size, *left_out_words(plan, selected.left_out, selected.table.rows)])


def _plan(workspace: Workspace, names: tuple[str, ...]) -> Text:
    return joined([_PLAN, settings(workspace.plan), treatments(workspace.plan)])


def _columns(workspace: Workspace, names: tuple[str, ...]) -> Text:
    lines, plan = [], workspace.plan
    for name in names:
        cells = workspace.source.table.get_column(name).str.strip_chars()
        lines.append(
            _COLUMN.fill(
                name=name,
                what=plan.columns[name].holds,
                distinct=cells.filter(cells != "").n_unique(),
                blank=(cells == "").sum(),
                how=treatment(plan, name),
            )
        )
    return joined(lines) if lines else _plan(workspace, names)


_DESCRIPTIONS: dict[str, Callable[[Workspace, tuple[str, ...]], Text]] = {
    "size": _size,
    "plan": _plan,
    "columns": _columns,
}

TOOL = Tool(
    "preview_release",
    "Answer a question about the data or the plan (unique people, loss, size, columns), or "
    "try other thresholds or roles, without changing or writing anything.",
    PreviewArguments,
    run,
)
