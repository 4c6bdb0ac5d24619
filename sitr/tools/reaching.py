"""The least costly plan that meets a goal. Each is made by the calls offered, and rehearsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitr.assessment.remedies.goal import Goal
from sitr.assessment.remedies.steps import PUBLIC, Step, in_turn
from sitr.errors import InputError, ThresholdError
from sitr.language import Text, listed
from sitr.plan.plan import ResolvedPlan
from sitr.release import rehearse
from sitr.report.record import Report
from sitr.tools.rehearsal import rehearsal_of
from sitr.tools.supposing import calls_for, found_in, supposing
from sitr.tools.tool import Call, Workspace
from sitr.vocabulary.roles import Role

# In columns lost. A column that is blurred is worth more than none, even if its loss is 100%.
_BLURRED, _ROUNDED, _UNLINKED = 0.8, 0.3, 2
_K_TIMES = (2, 4)
_PIN = Text("keep {names} exact", "إبقاء {names} بالقيم الدقيقة")
_RAISE_K = Text("set k to {k}", "رفع k إلى {k}")


@dataclass(frozen=True)
class Way:
    actions: tuple[Text, ...]
    calls: tuple[Call, ...]
    report: Report

    @property
    def action(self) -> Text:
        return in_turn(self.actions)

    @property
    def found(self) -> float:
        return found_in(self.report)

    def then(self, workspace: Workspace, action: Text, calls: Sequence[Call]) -> "Way | None":
        """None if that plan cannot run."""
        try:
            supposed = supposing(workspace, (*self.calls, *calls))
            # Not kept, or it would take the place of the trial of the plan that stands.
            report = rehearse(supposed.source, supposed.plan, supposed.key, quick=True)
        except (InputError, ThresholdError):
            return None
        return Way((*self.actions, action), (*self.calls, *calls), report)


def as_it_stands(workspace: Workspace) -> Way:
    return Way((), (), rehearsal_of(workspace))


def ways_to(workspace: Workspace, goal: Goal) -> tuple[list[Way], list[str]]:
    """Those that reach it from the least costly, or else the nearest; and what is not exact."""
    now = as_it_stands(workspace)
    losses = now.report.draft.cost.loss_by_column
    loose = [n for n in goal.keep if losses.get(n) and workspace.plan.columns[n].role is Role.QUASI]
    pins = calls_for({"columns": {name: {"level": "exact"} for name in loose}})
    pinned = now.then(workspace, _PIN.fill(names=listed(loose)), pins) if loose else None
    tried: list[Way] = []
    for start in filter(None, (pinned, now)):
        ways = [way for way in _from(workspace, start, goal) if _keeps(way, start, goal.keep)]
        if reaching := [way for way in ways if way.found <= goal.max_found]:
            reaching.sort(key=lambda way: _cost(way.report, now.report))
            return reaching, [] if start is pinned else loose
        tried += ways
    return [min(tried, key=lambda way: (way.found, _cost(way.report, now.report)))], []


def _from(workspace: Workspace, start: Way, goal: Goal) -> Iterator[Way]:
    """Larger groups are tried only if the columns that may go are not enough."""
    k = workspace.plan.thresholds.k
    for times in (1, *_K_TIMES * bool(workspace.plan.quasi_identifiers)):
        calls = calls_for({"thresholds": {"k": k * times}})
        base = start if times == 1 else start.then(workspace, _RAISE_K.fill(k=k * times), calls)
        if base is None:
            return
        yield base
        if base.found <= goal.max_found:
            return
        steps: list[Step] = base.report.steps_to(goal)
        steps += [PUBLIC] * (times == 1 and not goal.keep and not workspace.plan.is_public)
        ways = [base.then(workspace, step.action, calls_for(step.change)) for step in steps]
        yield from filter(None, ways)
        if any(way and way.found <= goal.max_found for way in ways):
            return


def _keeps(way: Way, start: Way, names: Sequence[str]) -> bool:
    after, before = (each.report.draft.cost.loss_by_column for each in (way, start))
    is_pinned = way.report.draft.plan.is_pinned
    # A pinned column loses only the rows that are dropped.
    return all(is_pinned(n) or after.get(n, 0) <= before.get(n, 0) + 0.005 for n in names)


def _cost(report: Report, now: Report) -> float:
    plan, was, losses = report.draft.plan, now.draft.plan, report.usefulness.loss_by_column

    def lost(name: str) -> float:
        if name not in plan.released:
            return _worth(was, name)
        if name in losses:
            return _BLURRED * losses[name]
        return _ROUNDED * (plan.columns[name].technique != was.columns[name].technique)

    dropped = 1 - report.after.rows / max(now.after.rows, 1)
    # Sitr cannot tell that a file may be published, so that is never the first choice.
    return sum(map(lost, was.released)) + len(was.released) * (dropped + plan.is_public)


def _worth(plan: ResolvedPlan, name: str) -> float:
    if name == plan.outcome or name in plan.protect:
        return len(plan.released)
    return _UNLINKED if name == plan.subject else 1
