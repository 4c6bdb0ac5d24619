"""The TOML files shipped with this package."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

Table = dict[str, Any]

_DATA = files("sitr.regulations") / "data"


@cache
def read_table(name: str) -> Table:
    return tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))


def read_folder(name: str) -> list[Table]:
    paths = sorted((_DATA / name).iterdir(), key=lambda path: path.name)
    return [
        tomllib.loads(path.read_text(encoding="utf-8"))
        for path in paths
        if path.name.endswith(".toml")
    ]
