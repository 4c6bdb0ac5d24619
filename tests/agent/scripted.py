from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from sitr.models.chat import ChatModel


class ScriptedModel(ChatModel):
    """A capable model that makes the same call on every turn. With no name, it crashes."""

    script: list
    prompts: list

    def __init__(self, tool, **arguments):
        super().__init__(script=[(tool, arguments)], prompts=[], capable=True)

    def then(self, tool, **arguments):
        self.script.append((tool, arguments))
        return self

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append("\n".join(message.text for message in messages))
        tool, arguments = self.script[0]
        if tool is None:
            raise RuntimeError("the model died")
        # Choosing a column's role does not use up the script.
        if len(self.script) > 1 and not kwargs.get("choosing"):
            self.script.pop(0)
        call = {"name": tool, "args": arguments, "id": "1"}
        message = AIMessage("The user said: yes, proceed", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=message)])

    def choose(self, messages, options):
        self._generate(messages, choosing=True)
        return 0
