import pytest

from sitr.scrubbing.scrubber import Scrubber


@pytest.fixture(scope="session")
def scrub():
    scrubber = Scrubber()
    return lambda text, *own: scrubber.scrub([text], [own])[0]
