"""The commands and the Python API read as the chat does."""

import io
import json

import pandas as pd
import pytest

import sitr
from sitr.errors import InputError
from sitr.plan.plan import Plan
from tests import helpers
from tests.helpers import DIRECT, KEPT, QUASI, plan_fields
from tests.tables.made import HEADER, PEOPLE, as_csv, as_workbook

ROLES = dict(zip(HEADER, (QUASI, DIRECT, KEPT, KEPT), strict=True))


def test_a_command_exits_2_and_its_answer_is_saved(tmp_path, monkeypatch):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.xlsx").write_bytes(as_workbook([[*HEADER, "extra"], *PEOPLE], hide))
    asked = helpers.sitr("classify", "in.xlsx", "--model", "none")
    assert asked.returncode == 2 and "--hidden exclude (hidden in a plan)" in asked.stderr
    answers = "--hidden", "exclude", "--skip-column", "extra", "--header-rows", "1"
    proposed = helpers.sitr("classify", "in.xlsx", "--model", "none", *answers)
    saved = {"hidden": "exclude", "skip_columns": ["extra"], "header_rows": "1"}
    assert saved.items() <= json.loads(proposed.stdout).items()
    (tmp_path / "plan.json").write_text(json.dumps(plan_fields(ROLES, **saved)))
    run = helpers.sitr("anonymize", "in.xlsx", "--plan", "plan.json", "-o", "out.csv")
    assert run.returncode == 0 and len(helpers.read_csv("out.csv")) == len(PEOPLE) - 1
    (tmp_path / "titled.csv").write_bytes(b"Balances\n" + (tmp_path / "out.csv").read_bytes()[3:])
    assert "left out (line 1)" in helpers.sitr("check", "titled.csv", "--plan", "plan.json").stderr


def test_a_plan_that_answers_nothing_has_no_new_field():
    assert "hidden" not in Plan.from_dict(plan_fields(ROLES)).to_dict()
    with pytest.raises(InputError, match="header's rows"):
        Plan.from_dict(plan_fields(ROLES, header_rows="3-1"))


def frame(rows):
    return pd.read_csv(io.BytesIO(as_csv(rows)))


def test_a_frame_loses_its_units_and_totals():
    given = frame([HEADER, ["", "", "years", "SAR"], *PEOPLE, ["Total", "", "", "9"]])
    released = sitr.anonymize(given, plan_fields(ROLES, keep_order=True))
    assert list(released["balance"]) == [person[3] for person in PEOPLE]


def test_a_frame_named_after_a_person_is_refused():
    with pytest.raises(InputError, match="are a row of data"):
        sitr.classify(frame(PEOPLE))


def test_rounded_keys_in_a_frame_are_refused_unless_the_plan_never_uses_them():
    rows = [[*person, f"6.0{n % 3}E+11"] for n, person in enumerate(PEOPLE)]
    given = frame([[*HEADER, "account"], *rows])
    roles = ROLES | {"account": DIRECT}
    with pytest.raises(InputError, match="Excel has destroyed"):
        sitr.anonymize(given, plan_fields(roles, subject="account"))
    assert len(sitr.anonymize(given, plan_fields(roles, subject=None))) == len(PEOPLE)
