"""The one trial of a plan that the chat, the page and the tools all take their figures from."""

from collections import OrderedDict
from pathlib import Path
from threading import Lock

from sitr.anonymization.search.reuse import forget_searches
from sitr.files import read_bytes
from sitr.release import rehearse
from sitr.report.record import Report
from sitr.source import Source
from sitr.store.memories import remembered
from sitr.tools.tool import Workspace

# Each holds a treated copy of its table.
_MOST_KEPT = 2
# The source is kept so that its id is not given to another.
_kept: OrderedDict[object, tuple[Source, Report]] = OrderedDict()
_lock = Lock()


def rehearsal_of(workspace: Workspace) -> Report:
    """Raises what stops the plan from running."""
    key = _all_it_depends_on(workspace)
    if kept := _kept.get(key):
        _keep(key, *kept)
        return kept[1]
    report = rehearse(workspace.source, workspace.plan, workspace.key, quick=True)
    _keep(key, workspace.source, report)
    return report


def keep_as_rehearsal(workspace: Workspace, report: Report) -> None:
    """For a run that was stopped, whose figures take the place of an estimate."""
    _keep(_all_it_depends_on(workspace), workspace.source, report)


def forget_rehearsals() -> None:
    forget_searches()
    with _lock:
        _kept.clear()


def _keep(key: object, source: Source, report: Report) -> None:
    with _lock:
        _kept[key] = source, report
        _kept.move_to_end(key)
        while len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)


def _all_it_depends_on(workspace: Workspace) -> object:
    plan, key = workspace.plan, workspace.key
    hierarchies = (read_bytes(Path(c.hierarchy)) for c in plan.columns.values() if c.hierarchy)
    earlier = tuple((each.number, *each.releases) for each in remembered(key, plan.scope))
    return id(workspace.source), plan.digest, key.fingerprint, earlier, *hierarchies
