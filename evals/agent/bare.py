"""The baseline: the same model, given the tool schemas and left to write what it likes."""

from collections import defaultdict
from dataclasses import replace

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage, ToolMessage

from sitr.agent.conversation import Agent, Turn
from sitr.agent.state import TOOLS_OF_PHASE, Phase, ToolCall
from sitr.models.chat import ChatModel
from sitr.plan.plan import Plan
from sitr.tools import TOOLS

MOST_TOKENS = 128

_INSTRUCTIONS = SystemMessage(
    "You help a user to anonymize a table. A direct_identifier is removed, a quasi_identifier "
    "generalized, a linkage_identifier hashed, a date_column shifted, a sensitive_attribute kept "
    "and free_text scrubbed."
)


class BareAgent(Agent):
    """Nothing narrows, checks or repeats the model's calls, and it alone decides on approval.

    It starts from the evidence's plan, and its calls go to the same tools.
    """

    def __init__(self, model: ChatModel) -> None:
        super().__init__(None)
        self._writer = model.bind_tools(_schemas(), bare=True, max_tokens=MOST_TOKENS)
        self._chats: defaultdict[str, list[BaseMessage]] = defaultdict(list)

    def send(self, conversation: str, message: str, seen: str | None = None) -> Turn:
        turn, chat = self.reopen(conversation), self._chats[conversation]
        chat.append(HumanMessage(message if chat else f"{_described(turn.plan)}\n\n{message}"))
        written = self._writer.invoke([_INSTRUCTIONS, *chat])
        calls = [
            ToolCall(name=call["name"], arguments=call["args"])
            for call in written.tool_calls
            if call["name"] in TOOLS
        ]
        if any(call["name"] == "execute_pipeline" for call in calls):
            turn = self.approve(conversation, turn.plan.digest)
        elif calls:
            turn = self.press(conversation, calls)
        else:
            turn = replace(turn, reply=written.text)
        chat.append(written)
        chat += [ToolMessage("Done.", tool_call_id=call["id"]) for call in written.tool_calls]
        return replace(turn, decided_by="model", model_ran=True)


def _schemas() -> list[dict[str, object]]:
    tools = (TOOLS[name] for name in TOOLS_OF_PHASE[Phase.PROPOSED])
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "parameters": _untitled(tool.arguments.model_json_schema()),
        }
        for tool in tools
    ]


def _untitled(schema: object) -> object:
    """Titles repeat the names, and would only make the baseline slower."""
    if isinstance(schema, dict):
        return {key: _untitled(value) for key, value in schema.items() if key != "title"}
    return schema


def _described(plan: Plan) -> str:
    roles = ", ".join(f"{name} ({column.role})" for name, column in plan.columns.items())
    return f"The plan that awaits approval has k = {plan.thresholds.k} and these columns: {roles}."
