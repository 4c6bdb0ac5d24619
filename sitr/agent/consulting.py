"""The language model's part in a turn: a small one settles doubts, a capable one calls freely."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from sitr.agent import prompts
from sitr.agent.state import LOAD_PLAN, TOOLS_OF_PHASE, UNDO, Phase, State, ToolCall
from sitr.agent.understanding.intents import Intent
from sitr.agent.workspaces import plan_of
from sitr.errors import SitrError, explained_failure
from sitr.language import language_of
from sitr.models.chat import ChatModel
from sitr.tools import TOOLS


class Consultant:
    """A model that fails is not asked again in that turn, and `failure` says why."""

    def __init__(self, model: ChatModel | None) -> None:
        self._model = model
        self._picks: dict[tuple[str, ...], Intent] = {}
        self.ran = False
        self.failure: SitrError | None = None

    def pick(self, words: str, intents: Sequence[Intent]) -> Intent | None:
        model, key = self._model, (words, *intents)
        if model is None or self.failure:
            return None
        if language_of(words) == "ar" and not model.writes_arabic:
            return None
        if key not in self._picks:
            try:
                chosen = model.choose(
                    prompts.choosing_prompt(words), [*map(prompts.label, intents)]
                )
            except Exception as error:
                self.failure = explained_failure(error)
                return None
            self.ran, self._picks[key] = True, intents[chosen]
        return self._picks[key]

    def calls(self, state: State, columns_first: Sequence[str]) -> list[ToolCall]:
        """Whatever it writes beside its calls is dropped: nothing has checked it."""
        if self._model is None or self.failure:
            return []
        schemas = [tool_schema(name) for name in TOOLS_OF_PHASE[Phase(state["phase"])]]
        try:
            prompt = prompts.acting_prompt(
                self._model, plan_of(state), state["transcript"], columns_first, schemas
            )
            bound = self._model.bind_tools(schemas)
            answer = bound.invoke([*prompt, *_errors_fed_back(state)])
        except Exception as error:
            self.failure = explained_failure(error)
            return []
        self.ran = True
        made = (call for call in answer.tool_calls if call["name"] not in (UNDO, LOAD_PLAN))
        return [ToolCall(name=call["name"], arguments=call["args"]) for call in made]


def tool_schema(name: str) -> dict[str, Any]:
    tool = TOOLS[name]
    schema = tool.arguments.model_json_schema()
    return {"name": name, "description": tool.description, "parameters": schema}


def _errors_fed_back(state: State) -> list[BaseMessage]:
    messages: list[BaseMessage] = []
    for number, refusal in enumerate(state["refused"]):
        call = {"name": refusal["call"]["name"], "args": refusal["call"]["arguments"]}
        error = json.dumps({"error": refusal["error"][:600]}, ensure_ascii=False)
        messages += [
            AIMessage("", tool_calls=[call | {"id": f"call{number}"}]),
            ToolMessage(error, tool_call_id=f"call{number}"),
        ]
    return messages
