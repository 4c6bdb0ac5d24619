import pytest

from sitr.classification.resolve import resolve
from sitr.plan.plan import Plan
from sitr.source import Source
from sitr.tools.tool import Workspace
from tests.helpers import KEY


@pytest.fixture
def workspace_for(tmp_path):
    def made(table, roles, **settings):
        columns = {name: {"role": role} for name, role in roles.items()}
        plan = resolve(Plan.from_dict({"columns": columns, **settings}), table)
        return Workspace(Source(table), KEY, tmp_path, current_plan=plan)

    return made
