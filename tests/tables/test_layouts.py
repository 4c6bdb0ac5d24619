"""Reports as people lay them out: outlines, rows of statistics, and a column for each person."""

import pandas as pd
import polars as pl
import pytest

import sitr
from sitr.errors import InputError
from sitr.tables.questions import ReadingQuestion
from sitr.tables.read import ReadOptions, Remarks, read_frames
from tests.tables.made import HEADER, PEOPLE, as_csv, as_workbook, read, rows_of
from tests.tables.test_non_data import as_parquet

FORMATS = [as_csv, as_workbook, as_parquet]
COLUMNS = ["patient_id", "age", "ward", "fee"]


def visits(people=12):
    """The third person's age is not known."""
    return [
        [f"P{n}", "" if n == 2 else f"{30 + n % 7}", "ABC"[visit], f"{n * 13 + visit + 100}"]
        for n in range(people)
        for visit in range(1 + (n + 2) % 3)
    ]


def outlined(rows, width=2):
    def cell(number, place):
        same = (
            number and place < width and rows[number][: place + 1] == rows[number - 1][: place + 1]
        )
        return "" if same else rows[number][place]

    return [[cell(number, place) for place in range(len(row))] for number, row in enumerate(rows)]


@pytest.mark.parametrize("save", FORMATS)
@pytest.mark.parametrize("width", [1, 2])
def test_an_outline_is_asked_about_and_read_either_way(save, width):
    content = save([COLUMNS, *outlined(visits(), width)])
    with pytest.raises(ReadingQuestion, match=r"(?s)patient_id.*--outline fill") as question:
        read(content)
    fill, keep = (choice.change for choice in question.value.choices)
    assert rows_of(content, **fill)[1:] == visits()
    assert rows_of(content, **keep)[1:] == outlined(visits(), width)


def test_an_outline_within_an_outline_beside_an_empty_column():
    rows = [["North" if n < 12 else "South", *row] for n, row in enumerate(visits())]
    content = as_workbook(["", *row] for row in [["region", *COLUMNS], *outlined(rows, 3)])
    with pytest.raises(ReadingQuestion, match="row above"):
        read(content)
    assert rows_of(content, outline="fill")[1:] == rows


def test_blanks_are_filled_across_batches():
    frame = pl.DataFrame(outlined(visits(700)), schema=COLUMNS, orient="row")
    batches = read_frames(
        frame.iter_slices(101), "in", Remarks(options=ReadOptions(outline="fill"))
    )
    assert list(map(list, pl.concat(batches).rows())) == visits(700)


def test_a_first_row_without_a_key_cannot_be_filled():
    with pytest.raises(InputError, match="no row above"):
        read(as_parquet([COLUMNS, *outlined(visits())[1:]]), outline="fill")


@pytest.mark.parametrize(
    "keys",
    [
        ["" if n % 9 == 4 else f"P{n}" for n in range(40)],
        [f"P{n}" if n < 20 else "" for n in range(40)],
        ["" if n % 2 else "VIP" for n in range(40)],
        [f"P{n}" if n % 2 else "" for n in range(40)],
    ],
    ids=["few", "at the end", "repeated", "not on the first row"],
)
def test_other_blanks_are_not_questioned(keys):
    rows = [[key, f"{20 + n}", "A", f"{n * n}"] for n, key in enumerate(keys)]
    assert rows_of(as_csv([COLUMNS, *rows]))[1:] == rows


def test_among_several_files_only_an_outline_is_filled():
    rows = [["" if n == 4 else f"P{n}", f"{20 + n}", "A", f"{n * n}"] for n in range(20)]
    assert rows_of(as_csv([COLUMNS, *rows]), outline="fill", one_of_several=True)[1:] == rows


def test_a_frame_is_filled_in_its_kept_columns_too(tmp_path):
    rows = [[f"P{n}", f"{n % 2 + 1}", "A", f"{v}"] for n in range(20) for v in (5, 7, 9)]
    frame = pd.DataFrame(outlined(rows), columns=["patient_id", "arm", "ward", "fee"])
    frame["arm"] = pd.to_numeric(frame["arm"])
    plan = sitr.classify(frame, outline="fill", key_file=tmp_path / "key")
    released = sitr.anonymize(frame, plan, key_file=tmp_path / "key")
    assert released["patient_id"].nunique() == 20
    assert released["arm"].value_counts().to_dict() == {1.0: 30, 2.0: 30}


STAFF = [[f"E{n}", "MF"[n % 2], *person[2:]] for n, person in enumerate(PEOPLE, start=100)]
NAMED = [[person[1], *row[1:]] for person, row in zip(PEOPLE, STAFF, strict=True)]


@pytest.mark.parametrize("rows", [STAFF, NAMED, PEOPLE], ids=["keys", "names", "branches"])
@pytest.mark.parametrize("gap", [True, False])
@pytest.mark.parametrize(
    "labels",
    [
        "Max|Min|Median|Std. Dev.|SD",
        "Maximum:|MINIMUM|Mean|Mode|Average salary",
        "الحد الأعلى|أدنى قيمة|الوسيط|الانحراف المعياري|المتوسط الحسابي",
    ],
)
def test_rows_of_statistics_are_left_out(rows, gap, labels):
    figures = [["44", "1345"], ["25", "15"], ["34.5", "680"], ["5.9", "414"], ["6", "400"]]
    footer = [[label, "", *own] for label, own in zip(labels.split("|"), figures, strict=True)]
    table = [["a", "b", "age", "salary"], *rows, *footer]
    if not gap and rows is not PEOPLE:
        table = [[row[0], *row[2:]] for row in table]
    assert rows_of(as_csv(table)) == table[:-5]


@pytest.mark.parametrize("person", ["Max,F,60,9000", "Max,,30,500", "Min,M,19,5", "Mode,,30,40"])
def test_a_person_with_such_a_name_stays(person):
    rows = [["name", "sex", "age", "salary"], *NAMED, person.split(",")]
    assert rows_of(as_csv(rows)) == rows
    assert rows_of(as_csv([*rows, ["Max", "", "60", "9000"]])) == rows


def test_a_person_called_max_stays_among_figures():
    rows = [HEADER[1:], *(person[1:] for person in PEOPLE), ["Max", "60", "9000"]]
    assert rows_of(as_csv(rows)) == rows


def rota(names):
    return [["shift", *names], *([f"S{n}", *(f"{n % 7 + 1}" for _ in names)] for n in range(20))]


@pytest.mark.parametrize("save", FORMATS)
@pytest.mark.parametrize(
    "names",
    [
        ["Huda Al-Qahtani", "Dr. Majed Zahrani", "Reem Anazi"],
        ["هدى القحطاني", "ماجد بن سعد الزهراني", "ريم العنزي"],
        ["huda_alqahtani", "majed_alzahrani", "reem_alanazi"],
    ],
)
def test_people_as_headers_stop_the_reading(save, names):
    with pytest.raises(ReadingQuestion, match=r"columns 2, 3.* 4\) read as people") as question:
        read(save(rota(names)))
    assert not any(name in "".join(question.value.text) for name in names)
    (stated,) = question.value.choices
    assert rows_of(save(rota(names)), **stated.change) == rota(names)


@pytest.mark.parametrize(
    "names",
    [
        ["Hamilton score", "Beck inventory", "Glasgow coma scale", "Wells criteria"],
        ["Max heart rate", "Mark total", "Bill amount", "Grace period"],
        ["اسم الأب", "تاريخ الميلاد", "الراتب الأساسي", "بدل السكن", "صافي الراتب", "عمر المريض"],
        ["King Fahad Hospital", "King Khalid Hospital", "Al Khobar", "Hafar Al Batin"],
    ],
)
def test_headers_that_only_resemble_people_pass(names):
    assert rows_of(as_csv(rota(names))) == rota(names)
