"""A plan that release 0.1.0 saved, with the same key, gives the file that it gave then."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from tests.helpers import KEY, SAMPLES
from tests.large import command

PLANS = Path(__file__).parent / "plans"
SHA256 = {
    "customer_data": "6298abd9e6ca1dfb3b733e0b352759a2199ebe811af831639788235d435114a9",
    "edge_cases": "29274eef45545d38c1ee1978751241b91184a9d5a1a25a1f0069a7636a3ee4e4",
    "fraud_detection": "4f7f312578c8dc3f5395743a15a0b5aa7601f4539b270337924f3e56ffe9ea0e",
    "healthcare": "22f98197c9814cc3512121a269fcfde08a033846c9d69fd0a6888cd53237f2e7",
    "open_banking": "fa4edb4f559ccb5c5a13a137a214f8efd56f93fdd3b3085e3ac791f09d0b66d3",
    "adult": "277b17b72c1d9c517d554f69c45fba308aec972fef2c26ae87cbde635d2a2d12",
}
# The Adult census is not part of the project. SITR_ADULT names a folder that holds it.
FOLDERS = dict.fromkeys(SHA256, SAMPLES) | {"adult": os.environ.get("SITR_ADULT")}


@pytest.mark.parametrize("name", [name for name, folder in FOLDERS.items() if folder])
def test_the_same_bytes(name, tmp_path):
    folder, key, output = Path(FOLDERS[name]), tmp_path / "key", tmp_path / "out.csv"
    key.write_text(KEY.secret.hex())
    for needed in (PLANS / f"{name}.json", *folder.glob(f"{name}_hierarchy_*.csv")):
        shutil.copy(needed, tmp_path)
    plan = tmp_path / f"{name}.json"
    command("anonymize", folder / f"{name}.csv", "--plan", plan, "-o", output, "--key-file", key)
    assert hashlib.sha256(output.read_bytes()).hexdigest() == SHA256[name]
