"""The user's own hierarchy, in ARX's form: no header, leaf first, comma or semicolon."""

import csv
import io
from collections.abc import Hashable
from pathlib import Path

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.language import Text
from sitr.saudi.places import find_place
from sitr.tables.rows.text_file import decoded
from sitr.techniques.hierarchies.ladder import STAR, Ladder, Rungs
from sitr.text.numbers import as_number
from sitr.text.words import fold

_EMPTY = Text(
    "The hierarchy {name} is empty. Give it one row for each value.",
    "ملف التسلسل {name} فارغ. اكتب فيه صفًا لكل قيمة.",
)
_LINE = Text("Line {line} of the hierarchy {name}", "السطر {line} من ملف التسلسل {name}")
_RAGGED = Text(
    "{where} is ragged: it has {levels} levels and the first line has {depth}. Give every line "
    "the same number, repeating a label if need be.",
    "في {where} عدد المستويات {levels}، وفي السطر الأول {depth}. اجعل عددها واحدًا في كل الأسطر، "
    "ولو بتكرار تسمية.",
)
_TWO_PARENTS = Text(
    "{where} gives a value a second set of parents. Keep only one.",
    "{where} يضع قيمة سبق ذكرها تحت فئات أخرى. أبقِ أحد السطرين.",
)
_NO_VALUES = Text(
    "The hierarchy {name} holds no values. Give it one row for each.",
    "ليس في ملف التسلسل {name} قيم. اكتب فيه صفًا لكل قيمة.",
)


def custom_ladder(path: Path) -> Ladder:
    rows = _read_rows(path)
    # The top is `*` whether or not the file says so.
    if len(rows[0]) > 1 and all(set(row[-1]) == {STAR} for row in rows):
        rows = [row[:-1] for row in rows]
    exactly = {row[0]: row for row in rows}
    loosely = {_loose(row[0]): row for row in reversed(rows)}

    def climb(value: str) -> Rungs | None:
        row = exactly.get(value.strip()) or loosely.get(_loose(value))
        return Rungs(row[0], tuple(row[1:]), Text(row[0], row[0])) if row else None

    return Ladder(tuple(f"level {level}" for level in range(1, len(rows[0]))), climb)


def _loose(value: str) -> Hashable:
    number = as_number(value)
    return number if number is not None else find_place(value) or fold(value)


def _read_rows(path: Path) -> list[list[str]]:
    text = decoded(read_bytes(path), path.name)
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        raise InputError(_EMPTY.fill(name=path.name))
    # Labels such as [0, 5) hold commas, so a semicolon wins a tie.
    separator = max(";\t,", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    rows: dict[str, list[str]] = {}
    depth = 0
    for fields in reader:
        row = [field.strip() for field in fields]
        while row and not row[-1]:
            row.pop()
        if not row:
            continue
        where = _LINE.fill(line=reader.line_num, name=path.name)
        depth = depth or len(row)
        if len(row) != depth or not all(row[1:]):
            raise InputError(
                _RAGGED.fill(where=where, levels=1 + sum(map(bool, row[1:])), depth=depth)
            )
        if rows.setdefault(row[0], row) != row:
            raise InputError(_TWO_PARENTS.fill(where=where))
    if not rows:
        raise InputError(_NO_VALUES.fill(name=path.name))
    return list(rows.values())
