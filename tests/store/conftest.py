import pytest

from tests.store.old_home import unpack


@pytest.fixture
def old_home(sitr_home, monkeypatch):
    # Its conversations must not expire as the fixture grows old.
    monkeypatch.setenv("SITR_KEEP_DAYS", "36500")
    unpack(sitr_home)
    return sitr_home
