"""A row of data is neither taken for the header nor passed over."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.errors import InputError
from sitr.tables.questions import ReadingQuestion
from tests.tables.made import HEADER, PEOPLE, as_csv, as_workbook, read, rows_of

PLANNED = {"planned": frozenset(HEADER), "released": True}
UNITS = ["", "", "years", "SAR"]
ABOVE = {
    "title": [["Balances"], []],
    "captions": [["Branch:", "Rawdah", "Printed by:", "Huda Al-Anazi"], ["Date:", "2025-01-05"]],
    "titles of any width": [["The", "Gulf", "Bank", ""], ["balances", "", "", "internal"]],
    "group headings": [["Who", "", "Figures", ""]],
}
BELOW = {
    "units": [UNITS],
    "one unit": [["", "", "", "(SAR)"]],
    "no units": [["", "", "-", "-"]],
    "units with figures": [["-", "-", "10^9/L", "%"]],
    "types": [["text", "text", "integer", "decimal"]],
    "translation": [["الفرع", "العميل", "العمر", "الرصيد"]],
    "translation and units": [["الفرع", "العميل", "العمر", "الرصيد"], UNITS],
    "responses": [["Response", "Open-Ended Response", "Response", "Response"]],
    "import ids": [[f'{{"ImportId":"QID{n}"}}' for n in range(4)]],
}


@pytest.mark.parametrize("save", [as_csv, as_workbook])
@pytest.mark.parametrize("case", [*ABOVE, *BELOW])
def test_rows_around_the_header_are_left_out_and_told(case, save):
    above, below = ABOVE.get(case, []), BELOW.get(case, [])
    table, remarks = read(save([*above, HEADER, *below, *PEOPLE]))
    assert [list(row) for row in table.rows()] == PEOPLE
    assert table.columns == HEADER
    assert len(remarks.heading_lines) == sum(map(bool, above + below))


def test_particulars_that_fill_a_narrow_table_are_titles():
    table = [["who", "owes"], *([person[1], person[3]] for person in PEOPLE)]
    particulars = [["Report", "Debts"], ["Run on", "2025-03-01"], ["Run by", "Finance"], []]
    assert rows_of(as_csv(particulars + table)) == table


def test_header_words_in_the_data_do_not_make_it_the_header():
    rows = [[person[1], "Email", "Salary", "Mobile"] for person in PEOPLE]
    header = ["Applicant", "Reach by", "Lives on", "Came through"]
    assert rows_of(as_csv([header, *rows])) == [header, *rows]
    assert rows_of(as_csv([header, *rows]), released=True) == [header, *rows]


@pytest.mark.parametrize(
    ("upper", "lower", "names"),
    [
        ("id,Pressure,,weight", ",high,low,kg", "id,Pressure high,Pressure low,weight"),
        (",2023,,2024", "id,Q1,Q2,Q1", "id,2023 Q1,Q2,2024 Q1"),
        (
            "id,Which cards?,,Age?",
            ",Debit,Credit,Response",
            "id,Which cards? Debit,Which cards? Credit,Age?",
        ),
        (
            "Start Date,Status Code,Q1,Q2",
            "Started,Kind,Your age?,Your pay?",
            "Start Date,Status Code,Your age?,Your pay?",
        ),
    ],
)
def test_two_rows_make_one_header(upper, lower, names):
    rows = [[f"{100 + n}", f"{n}", f"{2 * n}", f"{60 + n}"] for n in range(12)]
    assert rows_of(as_csv([upper.split(","), lower.split(","), *rows])) == [names.split(","), *rows]


@pytest.mark.parametrize(
    "header", ["who,2022,2023,2024", "0,1,2,3", "name,30,60,90", "who,2024-01,2024-02,2024-03"]
)
def test_numbers_may_head_columns(header):
    rows = [
        [person[1], *(f"{n * 7 + step}" for step in (3, 9, 4))] for n, person in enumerate(PEOPLE)
    ]
    assert rows_of(as_csv([header.split(","), *rows]))[0] == header.split(",")


@settings(max_examples=40)
@given(st.permutations(PEOPLE), st.sets(st.integers(0, 3), min_size=1), st.booleans())
def test_a_file_without_a_header_is_asked_about(people, columns, titled):
    rows = [[person[column] for column in sorted(columns)] for person in people]
    content = as_csv([["# Balances"]] * titled + rows)
    with pytest.raises(ReadingQuestion, match="--header-rows none"):
        read(content)
    assert rows_of(content, header_rows="none")[1:] == rows


def test_rows_that_are_all_alike_are_no_repeated_header():
    rows = [["Open ward", "Day case"]] * 6 + [["Closed unit", "Overnight"]] * 30
    with pytest.raises(ReadingQuestion, match="no header"):
        read(as_csv(rows))


@pytest.mark.parametrize("options", [{}, {"header_rows": "2"}, PLANNED])
def test_a_person_above_the_header_is_never_passed_over(options):
    with pytest.raises(InputError, match=r"[Rr]ow 1 ") as refusal:
        read(as_csv([PEOPLE[0], HEADER, *PEOPLE[1:]]), **options)
    assert "Huda" not in str(refusal.value)


@pytest.mark.parametrize(("rows", "start"), [("1", []), ("1-2", [HEADER])])
def test_a_saved_answer_does_not_swallow_a_person_of_another_file(rows, start):
    with pytest.raises(InputError, match="holds data"):
        read(as_csv(start + PEOPLE), header_rows=rows)


def test_a_row_that_may_be_either_is_asked_about():
    rows = [["pupil", "mark"], ["Zorvan", "absent"], *([f"Q{c}x", f"{ord(c)}"] for c in "abcdefg")]
    with pytest.raises(ReadingQuestion, match=r"(?s)Row 2 .*-rows 1 .*-rows 1-2 "):
        read(as_csv(rows))
    assert rows_of(as_csv(rows), header_rows="1") == rows
    assert rows_of(as_csv(rows), header_rows="1-2") == [rows[0], *rows[2:]]


def test_among_several_files_an_answer_is_for_those_in_doubt():
    options = {"header_rows": "none", "one_of_several": True}
    assert rows_of(as_csv([HEADER, *PEOPLE]), **options)[0] == HEADER
    assert rows_of(as_csv(PEOPLE), **options)[1:] == PEOPLE


def test_every_row_of_a_release_is_measured():
    rows = [HEADER, UNITS, *PEOPLE, HEADER, ["Total", "", "", "9"]]
    assert rows_of(as_csv(rows), **PLANNED) == rows


def test_a_header_that_comes_again_with_one_name_changed_is_left_out():
    header, people = [*HEADER, "status"], [[*row, "open"] for row in PEOPLE]
    again = [*HEADER, "state"]
    assert rows_of(as_csv([header, *people[:9], again, *people[9:]])) == [header, *people]
