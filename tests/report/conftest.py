import pytest

from tests.report import samples


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SITR_HOME", str(folder / "home"))
        return samples.awkward(folder)
