"""Totals and notes are not people, and rounded keys are not keys."""

import io

import polars as pl
import pytest

from sitr.tables import limits
from sitr.tables.questions import ReadingQuestion
from tests.tables.made import HEADER, PEOPLE, as_csv, as_workbook, read, rows_of


def as_parquet(rows):
    content = io.BytesIO()
    pl.DataFrame(rows[1:], schema=rows[0], orient="row").write_parquet(content)
    return content.getvalue()


@pytest.mark.parametrize("save", [as_csv, as_workbook, as_parquet])
@pytest.mark.parametrize(
    "row",
    [
        "Total,,,{sum}",
        "Sub-total:,,,1",
        "{branch} Total,,,{sum}",
        "Total for {branch},,,1",
        "{branch},Subtotal,29.5,{sum}",
        ",,Total,{sum}",
        "Total,10,29.5,{sum}",
        ",,,{sum}",
        ",Average,29.5,330",
        "الإجمـــالي,,,٣٣٠٠",
        "مجموع فرع الروضة,,,{sum}",
        "{branch},المجموع الفرعي,,{sum}",
        "Page 1 of 2,,,",
        "Printed by: the core system,,,",
        "Figures are subject to audit,,,",
        " Branch,customer ,age,balance",
    ],
)
def test_it_is_left_out_wherever_it_stands(row, save):
    rows = [HEADER]
    for group in (PEOPLE[:10], PEOPLE[10:]):
        total = sum(int(person[3]) for person in group)
        rows += [*group, row.format(branch=group[0][0], sum=total).split(",")]
    table, remarks = read(save(rows))
    assert list(map(list, table.rows())) == PEOPLE
    first = 11 if save is as_parquet else 12
    assert remarks.total_lines + remarks.heading_lines == [first, first + 11]


@pytest.mark.parametrize(
    "rows",
    [
        [[f"P{n // 2}", ["HDL", "Total cholesterol"][n % 2], f"{n}.5", "mmol"] for n in range(20)],
        [
            [f"{n}", ["Partial", "Total"][n % 2], f"{n + 40}", "" if n == 9 else "L"]
            for n in range(20)
        ],
        [[["Partial", "Total"][n % 2], f"{n * n + 3}", f"{n + 40}", "7"] for n in range(20)],
        [[f"C{n}", "Total Energies" if n == 7 else f"Shop {n}", f"{n}", ""] for n in range(20)],
        [["" if n % 4 else f"P{n}", "" if n % 4 else "F", f"{50 + n}", "1"] for n in range(20)],
        [
            *PEOPLE,
            ["Rawdah", "Li Sum", "", "40"],
            ["Naseem", "", "", ""],
            ["مجموعة أ", "", "", "9"],
        ],
        [*([p[1], *p[2:], "x"] for p in PEOPLE), ["Saad bin Omar Al-Harbi", "", "", ""]],
    ],
)
def test_what_only_resembles_a_total_or_a_note_stays(rows):
    assert rows_of(as_csv([["a", "b", "c", "d"], *rows]), outline="keep")[1:] == rows


@pytest.mark.parametrize("save", [as_csv, as_workbook])
def test_words_set_apart_below_the_table_are_notes(save):
    assert rows_of(save([HEADER, *PEOPLE, [], ["Confidential"], ["Finance"]]))[1:] == PEOPLE


def test_the_rest_of_a_broken_cell_is_no_note():
    rest = ["and will call again"]
    assert rows_of(as_csv([HEADER, *PEOPLE, rest]))[1:] == PEOPLE
    with pytest.raises(ReadingQuestion, match="Line 7 "):
        read(as_csv([HEADER, *PEOPLE[:5], rest, *PEOPLE[5:]]))


def test_a_total_deep_in_a_streamed_file_is_left_out(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 4096)
    people = PEOPLE * 100
    table, remarks = read(as_csv([HEADER, *people, ["Total", "", "", "5"], HEADER, *people]))
    assert (table.height, remarks.total_lines, remarks.heading_lines) == (4000, [2002], [2003])


def column(name, cells):
    return [[name, "sex"], *([cell, "MF"[n % 2]] for n, cell in enumerate(cells))]


@pytest.mark.parametrize(
    "content",
    [
        as_csv(column("account_no", ["6.08E+11", "6.09E+11"] * 5)),
        as_csv(column("رقم الجوال", ["9,66501E+11"] * 9)),
        as_csv(column("col_a", ["3.00123E+14", "3.00124E+14"] * 5)),
        as_csv(column("ref", [*map(str, range(10**9, 10**9 + 300)), "1.23457E+12"])),
        as_csv(column("card", [f"4111111111111{n}0" for n in range(10, 20)])),
        as_workbook(column("card", [4111111111111000 + 10 * n for n in range(9)])),
        as_workbook(column("sim", [8.99660123456789e18 + 1e5 * n for n in range(9)])),
        as_workbook(column("account", [608e9, 609e9] * 5)),
    ],
    ids=range(8),
)
def test_keys_that_excel_has_rounded_are_refused(content):
    with pytest.raises(ReadingQuestion, match="Excel has destroyed") as question:
        read(content)
    leave_out, keep = (choice.change for choice in question.value.choices)
    assert rows_of(content, **leave_out)[0] == ["sex"]
    assert len(rows_of(content, **keep)[0]) == 2


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("platelet_count", ["2.5E+11", "3.1E+11", "1.9E+11"]),
        ("account balance", ["1.23E+12", "4.5E+12", "7E+12"]),
        ("x", ["1.2E+03", "6.08E+11", "3.3E-02"]),
        ("x", ["1.2E+09", "6.08E+11", "3.3E+14"]),
        ("national_id", ["1.012345672E+09", "1.000000008E+09", "1.000000016E+09"]),
        ("card", ["4111111111111111", "4012888888881881", "5105105105105100"]),
    ],
)
def test_measurements_and_whole_keys_are_not_questioned(name, cells):
    assert rows_of(as_csv(column(name, cells))) == column(name, cells)
