"""The language model's choice among the roles that the evidence leaves open."""

import re
from collections.abc import Callable, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from sitr.anonymization.vocabulary import Role
from sitr.classification.profile import Profile
from sitr.scrubbing.scrubber import Scrubber

_TOOL = "set_role"
_SAMPLES = 3
_LONGEST_TEXT = 60
_INSTRUCTIONS = """Give the privacy role of a column in a table about people.
direct_identifier: names someone: a name, ID number, phone, email, account, card or address.
quasi_identifier: a trait that others know: age, sex, city, job, nationality, education.
linkage_identifier: an internal key or reference number.
date_column: dates or times.
sensitive_attribute: amounts, measurements, diagnoses, flags and ordinary categories.
free_text: sentences that people wrote."""
_EXAMPLES = (
    ("Guarantor", "mostly different, shaped like: Aaaa Aaaaaa", Role.DIRECT),
    ("Refund", "mostly different, shaped like: 999.99", Role.KEPT),
    ("Trade", "9 different, such as: Welder; Baker; Clerk", Role.QUASI),
    ("Voucher", "mostly different, shaped like: AA-999999", Role.LINKAGE),
    ("Outcome", "3 different, such as: Won; Lost; Open", Role.KEPT),
    (
        "Story",
        "mostly different, shaped like: Aaa aaaa aa aaaaa aaa aaaaaa aa aaaa",
        Role.FREE_TEXT,
    ),
    ("Closed", "mostly different, shaped like: 9999-99-99", Role.DATE),
)

# The role that the model picks for a column, among those given, the evidence's choice first.
Chooser = Callable[[Profile, Sequence[Role]], Role]


def model_chooser(model: BaseChatModel, hinted: bool = True) -> Chooser:
    opening: list[BaseMessage] = [SystemMessage(_INSTRUCTIONS)]
    for header, values, role in _EXAMPLES:
        call = {"name": _TOOL, "args": {"role": role.value}, "id": header}
        opening += [
            _question(header, values, role if hinted else None),
            AIMessage("", tool_calls=[call]),
        ]
    scrubber = Scrubber()

    def choose(profile: Profile, roles: Sequence[Role]) -> Role:
        header, values = scrubber.scrub([profile.header[:_LONGEST_TEXT], _described(profile)])
        parameters = {
            "type": "object",
            "properties": {"role": {"enum": [role.value for role in roles]}},
            "required": ["role"],
            "additionalProperties": False,
        }
        tool = {"name": _TOOL, "description": "Give the column's role.", "parameters": parameters}
        question = _question(header, values, roles[0] if hinted else None)
        answer = model.bind_tools([tool], tool_choice="any").invoke([*opening, question])
        chosen = [call["args"].get("role") for call in answer.tool_calls]
        return next((role for role in roles if role in chosen), roles[0])

    return choose


def _question(header: str, values: str, hint: Role | None) -> HumanMessage:
    return HumanMessage(
        f"Column: {header}\nValues: {values}" + (f"\nLikely: {hint}" if hint else "")
    )


def _described(profile: Profile) -> str:
    """Only a short list of labels is quoted. Anything else is shown by its shape."""
    commonest = sorted(profile.sample, key=profile.sample.__getitem__, reverse=True)[:_SAMPLES]
    if profile.distinct <= 20 and profile.variety <= 0.1:
        return f"{profile.distinct} different, such as: " + "; ".join(v[:30] for v in commonest)
    shape = re.sub(
        r"\d", "9", re.sub(r"[^\W\dA-Z]", "a", re.sub("[A-Z]", "A", "".join(commonest[:1])))
    )
    amount = "mostly" if profile.variety > 0.5 else profile.distinct
    return f"{amount} different, shaped like: {shape[:_LONGEST_TEXT]}"
