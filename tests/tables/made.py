"""Files made for a test, and what reading them gives."""

import csv
import io
import zipfile

import openpyxl

from sitr.tables.read import ReadOptions, parse_table

HEADER = ["branch", "customer", "age", "balance"]
_GIVEN, _FAMILY = "Huda Majed Reem Yousef Lama".split(), "Qahtani Zahrani Anazi Mutairi".split()
PEOPLE = [
    [
        "Rawdah" if n < 10 else "Naseem",
        f"{_GIVEN[n % 5]} Al-{_FAMILY[n // 5]}",
        f"{25 + n}",
        f"{70 * n + 15}",
    ]
    for n in range(20)
]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_workbook(rows, change=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    change(book.active)
    book.save(content)
    return content.getvalue()


def rezipped(content, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part).decode()))
    return changed.getvalue()


def read(content, **options):
    return parse_table(content, "in", ReadOptions(**options))


def rows_of(content, **options):
    """The header first."""
    table, _ = read(content, **options)
    return [table.columns, *map(list, table.rows())]
