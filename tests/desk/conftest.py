import pytest

from sitr.agent.conversation import Agent
from sitr.desk import Desk
from tests.desk.people import write_people


@pytest.fixture
def desk():
    return Desk(Agent(None))


@pytest.fixture
def session(desk):
    return desk.session()


@pytest.fixture
def people(tmp_path):
    return write_people(tmp_path / "people.csv")
