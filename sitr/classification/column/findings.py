"""What the evidence says of a column, and why."""

from typing import NamedTuple

from sitr.language import Text
from sitr.vocabulary.kinds import KINDS, Kind
from sitr.vocabulary.roles import Role

BY_HEADER = Text("The header indicates {what}.", "عنوان العمود يدل على {what}.")
BY_VALUES = Text("The values look like {what}.", "القيم تبدو {what}.")
BY_BOTH = Text("The header and the values indicate {what}.", "العنوان والقيم تدل على {what}.")
NO_SIGN = Text("It holds {what}, with no sign of an identifier.", "يحوي {what}، ولا أثر فيه لمعرّف.")
UNEXPLAINED = Text(
    "Its values differ from person to person and nothing shows them to be safe.",
    "تختلف قيمه من شخص لآخر ولا شيء يدل على أنها آمنة.",
)


class Finding(NamedTuple):
    kind: Kind
    because: Text
    # A ranking of the evidence, not a measured probability.
    confidence: float

    @property
    def role(self) -> Role:
        return KINDS[self.kind].role


def found(kind: Kind, wording: Text, confidence: float) -> Finding:
    return Finding(kind, wording.fill(what=KINDS[kind].holds), confidence)
