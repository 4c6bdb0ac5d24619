"""The figures that the user approves, and whether a release still has them."""

from typing import TYPE_CHECKING, TypedDict

from sitr.assessment.attacks import worst
from sitr.errors import SitrError
from sitr.language import Text

if TYPE_CHECKING:
    from sitr.report.record import Report

# How far a release may fall short of an estimate: in shares of the rows, of a column's detail and
# of the people.
_MORE_ROWS_LOST, _MORE_LOSS, _MORE_FOUND = 0.001, 0.05, 0.02
_DIFFERENT = Text(
    "I have written nothing, because the figures are no longer those that you approved. Another "
    "release may have come between.",
    "لم أكتب شيئًا، لأن الأرقام لم تعد تلك التي وافقت عليها، فربما صدر إصدار آخر في الأثناء.",
)
_WORSE = Text(
    "I have written nothing, because the full search came out worse than the estimate that you "
    "approved.",
    "لم أكتب شيئًا، لأن نتيجة البحث الكامل أسوأ من التقدير الذي وافقت عليه.",
)


class Figures(TypedDict):
    rows: int
    k: int | None
    rows_dropped: int
    rows_starred: int
    loss: float
    loss_by_column: dict[str, float]
    found: float
    is_estimate: bool


class FiguresChangedError(SitrError):
    def __init__(self, text: Text, report: "Report") -> None:
        super().__init__(text)
        self.report = report


def figures_of(report: "Report") -> Figures:
    cost, attack = report.draft.cost, worst(report.attacks)
    return Figures(
        rows=report.after.rows,
        k=report.after.k,
        rows_dropped=cost.rows_dropped,
        rows_starred=cost.rows_starred,
        loss=round(report.usefulness.loss, 6),
        loss_by_column={name: round(loss, 6) for name, loss in cost.loss_by_column.items()},
        found=attack.found if attack else 0,
        is_estimate=report.is_estimate,
    )


def require_figures(shown: Figures, report: "Report") -> None:
    now = figures_of(report)
    if not shown["is_estimate"]:
        if now != shown:
            raise FiguresChangedError(_DIFFERENT, report)
        return
    rows, losses = _MORE_ROWS_LOST * shown["rows"], shown["loss_by_column"]
    if (
        now["rows_dropped"] > shown["rows_dropped"] + rows
        or now["rows_starred"] > shown["rows_starred"] + rows
        or any(loss > losses.get(n, 0) + _MORE_LOSS for n, loss in now["loss_by_column"].items())
        or now["found"] > (shown["found"] and shown["found"] + _MORE_FOUND)
    ):
        raise FiguresChangedError(_WORSE, report)
