"""The word lists that ship with Sitr. README.md in this folder says where each came from."""

import csv
from importlib import resources


def read_rows(file_name: str) -> list[dict[str, str]]:
    with (resources.files(__name__) / file_name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def spellings(row: dict[str, str]) -> list[str]:
    """Every way that a row's name is written, in both languages."""
    return [row["english"], row["arabic"], *filter(None, row["other_spellings"].split("|"))]
