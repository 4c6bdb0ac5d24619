"""One service serves every account of a process."""

from sitr.agent.conversation import Agent
from sitr.service.session import Session
from sitr.service.turns import Turns
from sitr.store.actors import OWNER
from sitr.store.conversations import keep_days
from sitr.store.sweep import sweep


class Service:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._turns = Turns()

    @property
    def keep_days(self) -> float:
        """A conversation is erased this long after its last change."""
        return keep_days()

    def session(self, account: str = OWNER) -> Session:
        """Cheap to make. The caller vouches for `account`."""
        return Session(self._agent, self._turns, account)

    def sweep(self) -> None:
        sweep(self._agent.forget)

    def cancel_all(self) -> None:
        self._turns.cancel_all()
