"""A clause with its intent."""

from dataclasses import dataclass, field
from enum import IntEnum

from sitr.agent.state import Decider
from sitr.agent.understanding.intents import CHANGES, Intent
from sitr.agent.understanding.settings import Fields


class Belief(IntEnum):
    UNSURE = 0
    # Likely enough to put to the user.
    LIKELY = 1
    SURE = 2


@dataclass(frozen=True)
class Judged:
    text: str
    intent: Intent
    belief: Belief = Belief.SURE
    by: Decider = "rules"
    chance: float = 1.0
    # The fields of a formula, which needs no classifier.
    settings: Fields = field(default_factory=dict)
    options: Fields = field(default_factory=dict)
    supposes: bool = False
    # It holds the intent's very word, such as "delete".
    explicit: bool = True

    @property
    def changes(self) -> bool:
        return self.intent in CHANGES and self.belief > Belief.UNSURE
