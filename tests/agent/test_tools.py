from dataclasses import replace

import pytest

from sitr.errors import InputError
from sitr.source import Source
from sitr.tools import TOOLS
from sitr.tools.tool import Workspace
from tests.helpers import FRAUD, KEY


@pytest.fixture
def workspace(tmp_path):
    empty = Workspace(Source.read(FRAUD), KEY, tmp_path)
    outcome = TOOLS["classify_columns"](empty, {"sensitive_attributes": ["age"]})
    return replace(empty, current_plan=outcome.plan, reasons=outcome.reasons)


def test_classify_fills_in_what_the_lists_omit(workspace):
    columns = workspace.plan.columns
    assert (columns["age"].technique, columns["iban"].technique) == ("KEEP", "SUPPRESS")
    assert all(column.reason and column.citations for column in columns.values())


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("classify_columns", {"direct_identifiers": ["ssn"]}, "no column ssn.*transaction_id"),
        ("classify_columns", {"date_columns": ["age"], "free_text": ["age"]}, "two lists"),
        ("update_classification", {"role": "free_text"}, "columns is required"),
        ("update_classification", {"columns": ["age"]}, "role is required"),
        ("update_classification", {"columns": ["city"], "role": "date_column"}, "no dates"),
        ("update_classification", {"columns": ["city"], "level": "year"}, "Its levels are"),
        ("update_thresholds", {"k": 0}, "greater than or equal to 1"),
        ("update_thresholds", {"protect": ["city"]}, "is not kept"),
        ("update_thresholds", {}, "one of these is required: k, l, t"),
        ("query_regulations", {}, "is required"),
        ("execute_pipeline", {}, "confirmed is required"),
        ("execute_pipeline", {"confirmed": True}, "has not approved"),
    ],
)
def test_a_bad_call_says_what_is_wrong(workspace, tool, arguments, message):
    with pytest.raises(InputError, match=message):
        TOOLS[tool](workspace, arguments)


@pytest.mark.parametrize(
    ("technique", "articles"),
    [
        ("SUPPRESS", [11, 15, 18]),
        ("GENERALIZE", [11, 17, 19]),
        ("PSEUDONYMIZE", [15, 19, 31]),
        ("DATE_SHIFT", [11, 19]),
        ("KEEP", [5]),
    ],
)
def test_regulations_are_given_for_each_technique(workspace, technique, articles):
    text = TOOLS["query_regulations"](workspace, {"technique": technique}).text.en
    assert all(f"PDPL Art. {number} (" in text for number in articles)


def test_a_preview_hides_identifiers_that_the_plan_keeps(workspace):
    change = {"columns": ["full_name"], "role": "sensitive_attribute"}
    kept = replace(workspace, current_plan=TOOLS["update_classification"](workspace, change).plan)
    assert "full_name: •••" in TOOLS["preview_release"](kept, {}).text.en
