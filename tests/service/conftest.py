import pytest

from sitr.agent.conversation import Agent
from sitr.service import Service
from tests.service.people import write_people


@pytest.fixture
def service():
    return Service(Agent(None))


@pytest.fixture
def session(service):
    return service.session()


@pytest.fixture
def people(tmp_path):
    return write_people(tmp_path / "people.csv")
