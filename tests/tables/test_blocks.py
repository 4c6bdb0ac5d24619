"""Whatever Polars reads of a file, it reads as the `csv` module does."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.errors import InputError
from sitr.tables import limits
from sitr.tables.cells import encoded
from sitr.tables.read import ReadOptions, parse_table
from sitr.tables.rows import delimited
from sitr.tables.rows.regular import regular_rows

HEADER = "name,city,amount"
ODD_CELLS = [
    "",
    " x ",
    "جدة",
    '""',
    '"a,b"',
    '"a\nb"',
    '"a\r\nb"',
    '"a\r"',
    '"say ""hi"""',
    "#",
    "x^",
]
ODD_LINES = ["", ",,", "---,---,---", HEADER, "a,b", "a,b,c,d", "a,b,c,", '5" nail,b,c', "Total,,9"]
DAMAGE = ['"open,b,c', '"a"x,b,c', "a\rb,c,d", "\ufeffa,b,c", "a,\0,c"]
rows = st.lists(st.sampled_from(ODD_CELLS + ["word"] * 8), min_size=3, max_size=3).map(",".join)


def outcome(content, **options):
    try:
        table, remarks = parse_table(content, "in.csv", ReadOptions(**options))
    except InputError as error:
        return str(error)
    return table.rows(), remarks


@settings(max_examples=80)
@given(
    st.lists(rows, min_size=20, max_size=40),
    st.lists(st.tuples(st.integers(0, 45), st.sampled_from(ODD_LINES * 2 + DAMAGE)), max_size=3),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.integers(60, 300),
    st.fixed_dictionaries({"skip_bad_rows": st.booleans(), "released": st.booleans()}),
)
def test_the_size_of_a_block_changes_nothing(lines, odd, ending, encoding, size, options):
    for position, line in odd:
        lines.insert(position, line)
    content = ending.join([HEADER, *(f"p{n},q,{n}" for n in range(200)), *lines, ""]).encode(
        encoding
    )
    whole = outcome(content, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK_BYTES", size)
        assert outcome(content, **options) == whole


def test_regular_blocks_do_go_to_polars(monkeypatch):
    honest, read = delimited.regular_rows, []
    monkeypatch.setattr(delimited, "regular_rows", lambda *a: read.append(honest(*a)) or read[-1])
    text = HEADER + "\r\n" + '"Doe, Jo","a\nb",1\r\n' * 20_000
    assert parse_table(text.encode(), "in.csv")[0].unique().rows() == [("Doe, Jo", "a\nb", "1")]
    assert sum(rows.height for rows, _ in read) > 15_000


def test_a_code_page_is_found_however_late_its_first_letter_comes():
    text = HEADER + "\n" + "Sara,Abha,1\n" * 200_000 + "سارة,جدة,2\n"
    assert parse_table(text.encode("cp1256"), "in.csv")[0].row(-1) == ("سارة", "جدة", "2")


def test_values_that_share_a_hash_are_told_apart(monkeypatch):
    honest = pl.Series.hash
    monkeypatch.setattr(pl.Series, "hash", lambda cells, seed: honest(cells, seed) * (seed > 0))
    cells = pl.Series(["a", "b", None, "a", "c", "b"])
    values, codes, first = encoded(cells)
    assert values.gather(codes).equals(cells) and sorted(first) == [0, 1, 2, 4]


@pytest.mark.parametrize("distinct", [1, 40, 3_000, 30_000, 70_000])
def test_long_columns_are_encoded_whatever_their_variety(distinct):
    cells = (pl.int_range(70_000, eager=True) % distinct).shuffle(seed=1).cast(pl.String)
    values, codes, first = encoded(cells)
    assert len(values) == distinct and values.gather(codes).equals(cells)
    assert sorted(first) == cells.is_first_distinct().arg_true().to_list()


@pytest.mark.parametrize("start", ["x^", "x\x01", "(x", "\ufeffa", "#", "", "a", "جدة"])
def test_no_start_of_a_block_is_taken_for_a_mark(start):
    rows, _ = regular_rows(f"{start},b\nc,d\n".encode(), ",", 2)
    assert rows.rows() == [(start, "b"), ("c", "d")]
