import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

import sitr
from tests.helpers import FRAUD, smallest_group

ROOT = Path(__file__).parent.parent


def test_a_frame_goes_in_and_a_new_one_comes_out():
    frame = pd.read_csv(FRAUD, parse_dates=["transaction_date"])
    before = frame.copy()
    plan = sitr.classify(frame)
    plan["thresholds"]["k"] = 8
    released = sitr.anonymize(frame, plan)
    assert frame.equals(before)
    assert smallest_group(released, ["age", "gender", "city"], "customer_id") >= 8
    assert "national_id" not in released and released.index.equals(pd.RangeIndex(len(released)))
    assert released["transaction_amount"].dtype == float
    assert released.attrs["sitr_report"]["measures"]["passed"]


def test_an_id_damaged_into_a_float_keeps_its_token():
    plan = {"columns": {"id": {"role": "linkage_identifier"}}, "keep_order": True}
    floats = sitr.anonymize(pd.DataFrame({"id": [1000000008, None]}), plan)["id"]
    assert floats[0] == sitr.anonymize(pd.DataFrame({"id": ["1000000008"]}), plan)["id"][0]
    assert pd.isna(floats[1])


def test_failures_are_sitrs_own_errors():
    with pytest.raises(sitr.InputError, match="empty"):
        sitr.classify(pd.DataFrame())
    with pytest.raises(sitr.ThresholdError, match="only 1 person"):
        sitr.anonymize(
            pd.DataFrame({"age": [3]}), {"columns": {"age": {"role": "quasi_identifier"}}}
        )


def test_the_readmes_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    scope = {}
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1],
        scope,
    )
    assert scope["released"].attrs["sitr_report"]["measures"]["k"] >= 10


def test_the_wheel_holds_every_data_file(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    files = (path for path in (ROOT / "sitr").rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    with zipfile.ZipFile(wheel) as archive:
        assert wanted <= set(archive.namelist())
