"""A warning, with its evidence and the one step that answers it."""

import json
from dataclasses import dataclass
from typing import Any

from sitr.language import Text
from sitr.vocabulary.roles import Role


@dataclass(frozen=True)
class Fix:
    # What to type in the chat.
    say: Text
    # The same change, as fields of a plan.
    change: dict[str, Any]


@dataclass(frozen=True)
class ReleaseWarning:
    code: str
    text: Text
    columns: tuple[str, ...] = ()
    fix: Fix | None = None

    def for_plan_file(self) -> str:
        if self.fix is None:
            return self.text.en
        change = json.dumps(self.fix.change, ensure_ascii=False)
        return f"{self.text.en} To change that, put in the plan: {change}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "message": self.text.en,
            "columns": list(self.columns),
            "fix": self.fix and {"say": self.fix.say.en, "plan": self.fix.change},
        }


ROLE_COMMANDS = {
    Role.DIRECT: Text("remove {names}", "احذف {names}"),
    Role.QUASI: Text("generalize {names}", "عمّم {names}"),
    Role.LINKAGE: Text("pseudonymize {names}", "رمّز {names}"),
    Role.DATE: Text("shift {names}", "أزح {names}"),
}


def give_role(role: Role, *names: str) -> Fix:
    said = ROLE_COMMANDS[role].fill(names=Text(", ".join(names), "، ".join(names)))
    return Fix(said, {"columns": {name: {"role": role.value} for name in names}})


def set_option(say: Text, name: str, **option: object) -> Fix:
    return Fix(say.fill(name=name, **option), {"columns": {name: option}})
