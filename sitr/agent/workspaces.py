"""Turning the references in a checkpoint back into the table and the key that tools work on."""

from functools import lru_cache
from pathlib import Path

from sitr.agent.state import State
from sitr.anonymization.plan import ResolvedPlan
from sitr.errors import InputError
from sitr.language import Text
from sitr.release import Source
from sitr.store.home import home, private_folder
from sitr.store.keys import load_key
from sitr.tools.tool import Workspace


def plan_of(state: State) -> ResolvedPlan:
    return ResolvedPlan.from_dict(state["plan"])


def read_source(path: Path) -> Source:
    """Parsed once, for as long as the file stays as it was."""
    try:
        stat = path.stat()
    except OSError:
        return Source.read(path)
    return _read(path, stat.st_mtime_ns, stat.st_size)


def workspace_of(state: State, conversation_id: str) -> Workspace:
    source = read_source(Path(state["source"]))
    if source.sha256 != state["source_sha256"]:
        raise InputError(
            f"{source.path.name} has changed since this plan was made. Start again with the file."
        )
    return Workspace(
        source=source,
        key=load_key(),
        folder=private_folder(home() / "releases") / conversation_id,
        current_plan=plan_of(state) if "plan" in state else None,
        reasons={name: Text(*reason) for name, reason in state.get("reasons", {}).items()},
    )


@lru_cache(maxsize=2)
def _read(path: Path, modified: int, size: int) -> Source:
    return Source.read(path)
