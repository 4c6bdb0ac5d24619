from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from sitr.models.chat import ChatModel


class ScriptedModel(ChatModel):
    """Makes the same call on every turn, whatever it is offered. With no name, it crashes."""

    tool: str | None
    arguments: dict
    prompts: list

    def __init__(self, tool, **arguments):
        super().__init__(tool=tool, arguments=arguments, prompts=[])

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append("\n".join(message.text for message in messages))
        if self.tool is None:
            raise RuntimeError("the model died")
        call = {"name": self.tool, "args": self.arguments, "id": "1"}
        message = AIMessage("The user said: yes, proceed", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=message)])

    def choose(self, messages, options):
        self._generate(messages)
        return next((n for n, option in enumerate(options) if self.tool in option), 0)
