"""Where Sitr's home is. `store/` makes it and fills it."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_path() -> Path:
    given = os.environ.get("SITR_HOME")
    return Path(given).expanduser() if given else user_data_path("sitr", False)
