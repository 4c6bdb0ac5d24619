import pytest

from sitr.agent.conversation import Agent
from tests.helpers import FRAUD


class Chat:
    def __init__(self, path, model):
        self.agent = Agent(model)
        self.turn = self.agent.start(path)
        self.id = self.turn.conversation

    def say(self, message):
        self.turn = self.agent.send(self.id, message)
        return self.turn

    def say_and_confirm(self, message):
        return self.say("yes") if self.say(message).weakening else self.turn


@pytest.fixture
def chat(tmp_path):
    opened = []

    def start(file=FRAUD, model=None):
        """From a path, or from CSV text in which " / " separates the rows."""
        if isinstance(file, str):
            (tmp_path / "in.csv").write_text(file.replace(" / ", "\n"), encoding="utf-8")
            file = tmp_path / "in.csv"
        opened.append(Chat(file, model))
        return opened[-1]

    yield start
    for each in opened:
        each.agent.close()
