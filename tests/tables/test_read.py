import io
import zipfile
from datetime import date, datetime

import openpyxl
import polars as pl
import pytest

from sitr.errors import InputError
from sitr.tables import limits
from sitr.tables.parts import assembled, write_part
from sitr.tables.read import ReadOptions, parse_table
from sitr.tables.write import write_table

CLEAN = 'الاسم,mobile,note\nسارة علي,0551234567,"a, b"\nعمر سعد,0501234567,"x\ny"\n'
EXPECTED = {
    "الاسم": ["سارة علي", "عمر سعد"],
    "mobile": ["0551234567", "0501234567"],
    "note": ["a, b", "x\ny"],
}


def parsed(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return parse_table(content, "in.csv", ReadOptions(**options))


def cells(content, **options):
    return parsed(content, **options)[0].to_dict(as_series=False)


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"a{mark} b", "a, b")


def book(**sheets):
    made, content = openpyxl.Workbook(), io.BytesIO()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["B3"].number_format = "0000000000"
    made.save(content)
    return content.getvalue()


VARIANTS = {
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-be", "cp1256")},
    **{f"separator {mark!r}": separated(mark) for mark in ";\t|"},
    "crlf": CLEAN.replace('"\n', '"\r\n').replace("note\n", "note\r\n"),
    "excel hint": "sep=;\n" + separated(";"),
    "title": "Customer report\nPrinted 2024-01-05\n\n" + CLEAN,
    "padded title": "تقرير العملاء,,\n,,\n" + CLEAN,
    "comments": "# exported by core, v2, nightly\n" + CLEAN,
    "empty rows": CLEAN.replace("\nعمر", "\n\n,,\nعمر") + "\n,,\n",
    "full title": "Branch:,Riyadh,Khalid Alharbi\n" + CLEAN,
    "group headings": "Patient,,Clinical\n" + CLEAN,
    "translated header": CLEAN.replace("note\n", "note\nName,الجوال,ملاحظات\n"),
    "ruler": CLEAN.replace("note\n", "note\n----,------,----\n"),
    "total": CLEAN + "الإجمالي,2,\n",
    "space after separator": CLEAN.replace(",", ", ").replace("a,  b", "a, b"),
    "spaces in header": CLEAN.replace("mobile", " mobile "),
    "unused column": CLEAN.replace("note\n", "note,\n").replace('"\n', '",\n'),
    "trailing separator": CLEAN.replace('"\n', '",\n'),
    "separator after the header": CLEAN.replace("note\n", "note,\n"),
    "row count": CLEAN + "(2 rows affected)\n",
    "joined files": CLEAN.replace("\nعمر", '\n\ufeff"الاسم","mobile","note"\nعمر'),
    "header on each page": CLEAN.replace("\nعمر", "\nالاسم,mobile,note\nعمر"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_ordinary_variant_reads_as_the_clean_file(variant):
    assert cells(VARIANTS[variant]) == EXPECTED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,a_2,,a\nx,x,x,x,x\n", ["a", "a_3", "a_2", "column_4", "a_4"]),
        (",,city\n1,2,Abha\n3,4,Taif\n", ["column_1", "column_2", "city"]),
        ("# of visits,age\n1,30\n", ["# of visits", "age"]),
        ("branch,2023,2024\nAbha,10,20\n", ["branch", "2023", "2024"]),
        ("id,name,30,60\na,b,1,2\n", ["id", "name", "30", "60"]),
        ("who,Due on 31/12/2024\na,1\n", ["who", "Due on 31/12/2024"]),
        ("*,^a.*$\nx,y\n", ["column_1", "a.*"]),
        ("name\nSara\n", ["name"]),
    ],
)
def test_column_names(text, names):
    assert list(cells(text)) == names


def test_cells_are_not_touched():
    assert cells('a,b\n007, x \n5" nail,NULL\n') == {"a": ["007", '5" nail'], "b": [" x ", "NULL"]}


@pytest.mark.parametrize("row", ["Doe, Jo,Abha,x", "Doe, Jo,Abha,"])
def test_a_long_row_is_never_read_shifted(row):
    text = f'name,city,note\n"A\nB",Taif,\n{row}\nC,Hail,\n'
    with pytest.raises(InputError, match=r"(?s)Line 4 .* 4 fields .* --skip-bad-rows"):
        parsed(text)
    table, remarks = parsed(text, skip_bad_rows=True)
    assert (table["city"].to_list(), remarks.skipped_lines) == (["Taif", "Hail"], [4])


def test_a_short_row_is_read_only_as_the_user_says():
    text = "a,b,c\nx,y,z\nx,y\n"
    with pytest.raises(InputError, match=r"(?s)Line 3 .* 2 fields .*-bad-rows.*--pad-short-rows"):
        parsed(text)
    table, remarks = parsed(text, pad_short_rows=True)
    assert (table.row(1), remarks.short_lines) == (("x", "y", ""), [3])
    table, remarks = parsed(text, skip_bad_rows=True)
    assert (table.height, remarks.skipped_lines) == (1, [3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff\n \n", "is empty"),
        ("a,b\n", "single row"),
        ("Sara,1000000008\nOmar,1000000016\n", "no header"),
        ("Sara,34,Abha\nOmar,51,Taif\n", "no header"),
        ("Sara,Female,Abha,HIV\nHuda,Female,Abha,flu\n", "no header"),
        ("This is a letter.\nIt has lines.\n", "running text"),
        ('{"a": 1,\n"b": 2}', "JSON"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (bytes(range(256)) * 9, "binary"),
        (b"PK\x03\x04 broken", "not a workbook"),
        (b"PAR1 broken PAR1", "damaged Parquet"),
        ('a,b\n"open,1\nx,2\n', "line 2 .* quotation mark"),
        (("الاسم,ب\n" + "سارة علي,1\n" * 400).encode() + b"\xff,2\n", "Line 402 .* damaged"),
        ("c," * limits.MOST_COLUMNS + "c\nx\n", "5,001 columns"),
        ("a,b\nx," + "y" * (limits.LONGEST_CELL + 1), "Line 2 .* more than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_table_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        parsed(content)


def test_a_workbook_reads_as_excel_shows_it():
    content = book(
        Cover=[["Report", "Q1"]],
        Data=[
            ["Report"],
            ["id", "mobile", "day", "at", "pay", "ok"],
            [1000000008, 551234567, date(2024, 3, 1), datetime(2024, 3, 1, 9, 5), 0.1 + 0.2, True],
        ],
        Other=[["x", "y"], ["a", "b"]],
    )
    table, remarks = parsed(content)
    assert table.row(0) == (
        "1000000008",
        "0551234567",
        "2024-03-01",
        "2024-03-01 09:05:00",
        "0.3",
        "TRUE",
    )
    assert (remarks.sheet, remarks.other_sheets) == ("Data", ["Cover", "Other"])
    assert cells(content, sheet="other") == {"x": ["a"], "y": ["b"]}
    with pytest.raises(InputError, match="Its sheets are: Cover, Data, Other"):
        parsed(content, sheet="Missing")


def test_a_workbook_that_unzips_past_the_limit_is_not_opened(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNZIPPED_BYTES", 100_000)
    content = io.BytesIO(book(Data=[["a"], ["b"]]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 200_000)
    with pytest.raises(InputError, match="unzipped"):
        parsed(content.getvalue())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("width", [1, 2])
def test_what_is_written_reads_back_the_same_and_repeats(tmp_path, suffix, width):
    values = ["007", "12.50", "-3.5", "", " جدة ", 'a,"b"\nc', "1000000008", "www.example.com", ""]
    table = pl.DataFrame({f"c{n}": values for n in range(width)})
    for name in ("one", "two"):
        part = write_part(table, tmp_path / "part", suffix, {})
        (extent,) = assembled([part], table.columns, tmp_path / name, suffix, {})
    assert extent.read(list(range(width)))[1].equals(table)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


@pytest.mark.parametrize("start", [*"=+-@＝＋－＠\t\r", " =", "\n=", "\xa0=", "\u2003=", "\u3000="])
def test_a_lone_formula_among_words_is_defused(start, tmp_path):
    write_table(pl.DataFrame({"note": ["word", "كلمة", "7", f"{start}A1"]}), tmp_path / "out.csv")
    found = pl.read_csv(tmp_path / "out.csv")["note"].to_list()
    assert found == ["word", "كلمة", "7", f"'{start}A1"]


def test_a_workbook_holds_no_formula(tmp_path):
    write_table(pl.DataFrame({"=1+1": ["=A1"]}), tmp_path / "out.xlsx", ".xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [("=1+1", "s"), ("=A1", "s")]


@pytest.mark.parametrize(
    ("text", "code"), [("sex\nذكر\nأنثى\n", "cp1256"), ("name\nJosé\n", "cp1252")]
)
def test_code_pages_are_told_apart(text, code):
    assert cells(text.encode(code)) == cells(text)


@pytest.mark.parametrize("cells", [["✓", "✗"], ["1 250,00 €", "3 €"] * 6, ["37°", "≥ 5"]])
def test_utf8_that_holds_only_symbols_is_not_taken_for_a_code_page(cells):
    content = "id;amount\r\n" + "".join(f"C{n};{cell}\r\n" for n, cell in enumerate(cells))
    assert parse_table(content.encode(), "in.csv")[0]["amount"].to_list() == cells
