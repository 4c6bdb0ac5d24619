"""A sheet is read as Excel shows it."""

import io
from datetime import date, datetime

import pytest
import xlsxwriter

from sitr.tables.questions import ReadingQuestion
from tests.tables.made import HEADER, PEOPLE, as_workbook, read, rezipped, rows_of

TABLE = [HEADER, *PEOPLE]


def merging(*areas):
    return lambda sheet: [sheet.merge_cells(area) for area in areas]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    assert rows_of(as_workbook(TABLE, merging("A2:A11", "A12:A900"))) == TABLE


def test_a_merged_cell_does_not_spill_into_the_next_column():
    assert rows_of(as_workbook(TABLE, merging("B3:C3")))[2] == [*PEOPLE[1][:2], "", PEOPLE[1][3]]


def test_merged_headers_give_the_names_that_they_would_unmerged():
    rows = [["Report"], ["branch", "Customer", "", "balance"], ["", "name", "age", ""], *PEOPLE]
    names = ["branch", "Customer name", "Customer age", "balance"]
    merged = as_workbook(rows, merging("A1:D1", "A2:A3", "B2:C2", "D2:D3"))
    assert rows_of(merged) == rows_of(as_workbook(rows)) == [names, *PEOPLE]


@pytest.mark.parametrize("how", ['hidden="1"', 'hidden="true"', '{size}="0"'])
def test_what_is_hidden_leaves_only_if_the_user_says_so(how):
    columns = f'<cols><col min="3" max="4" {how.format(size="width")}/></cols><sheetData>'
    row = f'<row r="3" {how.format(size="ht")}'
    content = rezipped(
        as_workbook(TABLE),
        lambda xml: xml.replace("<sheetData>", columns).replace('<row r="3"', row),
    )
    with pytest.raises(
        ReadingQuestion, match=r"(?s)1 hidden .*\(3\) and 2 .*\(C, D\).*--hidden exclude"
    ):
        read(content)
    assert rows_of(content, hidden="exclude") == [row[:2] for row in TABLE if row != PEOPLE[1]]
    assert rows_of(content, hidden="include") == rows_of(content, released=True) == TABLE


def test_empty_hidden_rows_and_columns_are_not_asked_about():
    def hide(sheet):
        sheet.row_dimensions[40].hidden = True
        sheet.column_dimensions.group("E", "XFD", hidden=True)

    assert rows_of(as_workbook(TABLE, hide)) == TABLE


def with_formulas(*results):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["price", "double"])
        for line, result in enumerate(results, start=1):
            sheet.write(line, 0, line)
            sheet.write_formula(line, 1, f"=A{line + 1}*2", None, result)
    return content.getvalue()


@pytest.mark.parametrize(
    "content", [as_workbook([["price", "double"], [1, "=A2*2"]]), with_formulas(0, 0)], ids="ab"
)
def test_formulas_that_were_never_calculated_are_refused(content):
    with pytest.raises(
        ReadingQuestion, match=r"column double .* \(row 2\).* Open it in Excel and save"
    ):
        read(content)
    assert rows_of(content, skip_columns=["double"])[:2] == [["price"], ["1"]]


def test_saved_results_are_read_and_a_total_needs_none():
    assert rows_of(with_formulas(0, 4))[1:] == [["1", "0"], ["2", "4"]]
    assert rows_of(as_workbook([*TABLE, ["Total", "", "", "=SUM(D2:D21)"]])) == TABLE


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("[$-1970000]B2dd/mm/yyyy;@", "01/09/1445"),
        ("B2yyyy/mm/dd", "1445/09/01"),
        ("[$-1170401]yyyy\\-mm\\-dd", "1445-09-01"),
        ("[$-60401]d mmmm yyyy", "01/09/1445"),
        ("[$-ar-SA,117]dd/mm/yyyy hh:mm", "01/09/1445 00:00:00"),
        ("[$-1010401]dd/mm/yyyy", "2024-03-11"),
        ("[$-10406]dd/mm/yyyy", "2024-03-11"),
        ("[$-1060000]B1dd/mm/yyyy", "2024-03-11"),
    ],
)
def test_a_hijri_format_gives_hijri_dates(number_format, shown):
    def formatted(sheet):
        sheet["A2"].number_format = number_format

    assert rows_of(as_workbook([["day"], [date(2024, 3, 11)]], formatted))[1] == [shown]


def test_a_strict_workbook_is_read():
    def strict(xml):
        for part in ("spreadsheetml", "officeDocument"):
            usual = f"http://schemas.openxmlformats.org/{part}/2006/"
            xml = xml.replace(usual, f"http://purl.oclc.org/ooxml/{part}/")
        return xml.replace("T09:05:00", "T09:04:59.99999999")

    def iso_dates(sheet):
        sheet.parent.iso_dates = True

    content = as_workbook([["who", "at"], ["Huda", datetime(2024, 3, 1, 9, 5)]], iso_dates)
    assert rows_of(rezipped(content, strict)) == [["who", "at"], ["Huda", "2024-03-01 09:05:00"]]
