import json
import pickle

import pytest
from pydantic import ValidationError

from sitr.errors import InputError
from sitr.plan.file import load_plan
from sitr.plan.plan import Plan
from tests.helpers import DIRECT, KEPT, QUASI

AGE = {"age": {"role": QUASI}}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "columns is required"),
        ({"columns": {"age": {}}}, "columns.age.role is required"),
        ({"columns": {"age": {"role": "secret"}}}, "'quasi_identifier'"),
        ({"columns": AGE, "thresholds": {"k": 0}}, "k must be greater than or equal to 1"),
        ({"columns": AGE, "thresholds": {"k": True}}, "must be a number"),
        ({"columns": AGE, "thresholds": {"t": 2}}, "t must be less than or equal to 1"),
        ({"columns": AGE, "treshold": 1}, "treshold is not a known field"),
        ({"columns": AGE, "subject": "who"}, "subject names 'who'.*: age"),
        ({"columns": AGE, "protect": ["age"]}, "whose role is not sensitive_attribute"),
        ({"columns": AGE, "version": 2}, "upgrade Sitr"),
        ({"columns": AGE, "shift_weeks": True, "max_shift_days": 3}, "at least 7"),
        ({"columns": {"x": {"role": KEPT, "show_last": 4}}}, "needs the role direct_identifier"),
        ({"columns": {"x": {"role": DIRECT, "kind": "card_secret", "show_last": 1}}}, "no part"),
    ],
)
def test_an_invalid_plan_is_explained(fields, message):
    with pytest.raises(InputError, match=message):
        Plan.from_dict(fields)


def test_a_plan_is_a_frozen_value():
    plan = Plan.from_dict({"columns": AGE})
    with pytest.raises(ValidationError):
        plan.scope = "other"
    with pytest.raises(TypeError):
        plan.columns["name"] = plan.columns["age"]
    assert pickle.loads(pickle.dumps(plan)).to_dict() == plan.to_dict()


def test_a_subject_left_out_differs_from_a_null_one():
    assert "subject" not in Plan.from_dict({"columns": AGE}).changed(scope="x").to_dict()
    assert Plan.from_dict({"columns": AGE, "subject": None}).to_dict()["subject"] is None


def test_a_plan_file_may_have_a_mark_a_relative_hierarchy_and_a_stale_technique(tmp_path):
    column = {"role": QUASI, "technique": "KEEP", "hierarchy": "jobs.csv"}
    (tmp_path / "p.json").write_text(json.dumps({"columns": {"job": column}}), "utf-8-sig")
    plan, remarks = load_plan(tmp_path / "p.json")
    assert plan.columns["job"].hierarchy == str(tmp_path / "jobs.csv")
    assert remarks == ["job: the role decides the technique, so it is GENERALIZE, not KEEP."]


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "line 1"), ("[]", "JSON object"), ('{"columns": {"a": {}, "a": {}}}', "'a' twice")],
)
def test_a_faulty_plan_file_is_explained(tmp_path, text, message):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_plan(tmp_path / "p.json")
