"""Show what a plan would give, and what other values of k would cost. Nothing is written."""

from sitr.anonymization.pipeline import Draft, costs_of_k
from sitr.anonymization.plan import Column, Frozen, GroupSize, Share
from sitr.anonymization.vocabulary import Kind, Role, Technique
from sitr.classification.kinds import KINDS
from sitr.language import Text, joined
from sitr.release import rehearse
from sitr.report.summary import measure_lines
from sitr.scrubbing.masking import masked
from sitr.tools.tool import Outcome, Tool, Workspace

_USUAL_K = (2, 5, 10, 20)
_SAMPLE_ROWS = 3
_SAMPLE_COLUMNS = 12
_LONGEST_CELL = 24

_PREVIEW = Text(
    "With k = {k}, the release would have the following. Nothing is written or changed.",
    "عند k = {k} يكون الإصدار كما يلي. لم يُكتب شيء ولم يتغير شيء.",
)
_COST = Text(
    "- k = {k}: about {loss:.1%} of detail lost, {dropped:,} rows dropped",
    "- عند k = {k}: يضيع نحو {loss:.1%} من التفاصيل ويُحذف {dropped:,} من الصفوف",
)
_IMPOSSIBLE = Text("- k = {k}: cannot be met", "- عند k = {k}: لا يمكن تحقيقه")


class Arguments(Frozen):
    """Thresholds to try in place of the plan's."""

    k: GroupSize | None = None
    l: GroupSize | None = None
    t: Share | None = None


def run(workspace: Workspace, arguments: Arguments) -> Outcome:
    plan = workspace.plan.with_thresholds(**arguments.model_dump(exclude_none=True))
    report = rehearse(workspace.source, plan, workspace.key)
    lines = [
        _PREVIEW.fill(k=plan.thresholds.k),
        measure_lines(report.before, report.after, report.draft.cost),
        Text("Sample rows:", "صفوف من العينة:"),
        *_sample(report.draft),
    ]
    if plan.quasi_identifiers:
        lines.append(Text("By a quicker, rougher search:", "ببحث أسرع وأقل دقة:"))
        compared = sorted({*_USUAL_K, workspace.plan.thresholds.k, plan.thresholds.k})
        costs = costs_of_k(report.draft, compared)
        lines += [
            _COST.fill(k=k, loss=cost.loss, dropped=cost.rows_dropped)
            if cost
            else _IMPOSSIBLE.fill(k=k)
            for k, cost in costs.items()
        ]
    return Outcome(joined(lines))


def _sample(draft: Draft) -> list[Text]:
    columns = draft.plan.columns
    names = sorted(draft.table.columns, key=lambda name: not columns[name].is_quasi)
    rows = (
        " | ".join(
            f"{name}: {_shown(row[name], columns[name])}" for name in names[:_SAMPLE_COLUMNS]
        )
        for row in draft.table.head(_SAMPLE_ROWS).iter_rows(named=True)
    )
    return [Text(f"- {row}", f"- {row}") for row in rows]


def _shown(cell: str, column: Column) -> str:
    """Replies are stored, so an identifier stays out of them even if the plan releases it."""
    if column.technique is Technique.PSEUDONYMIZE:
        return cell and cell[:7] + "…"
    usual = KINDS[column.kind or Kind.IDENTIFIER].role
    if usual in (Role.DIRECT, Role.LINKAGE, Role.FREE_TEXT):
        return "•••"
    text = " ".join(masked(cell).split())
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


TOOL = Tool(
    "preview_release",
    "Show the risk, the loss and sample rows of the plan, without changing or writing anything.",
    Arguments,
    run,
)
