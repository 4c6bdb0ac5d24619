"""Parquet's types are read, and kept and shifted columns are written with their types."""

import io
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sitr.anonymization import output
from sitr.destination import Destination
from sitr.errors import ThresholdError
from sitr.release import release
from sitr.source import Source
from sitr.tables.questions import ReadingQuestion
from tests.helpers import DATE, KEPT, KEY, LINKAGE, QUASI, planned
from tests.tables.made import as_workbook, read, rows_of

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)


def as_parquet(columns, **options):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, **options)
    return content.getvalue()


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (1000000008.0, pa.float64(), "1000000008"),
        (Decimal("12.50"), pa.decimal256(20, 2), "12.50"),
        (Decimal("1E-12"), pa.decimal256(60, 12), "0.000000000001"),
        (Decimal("9" * 45), pa.decimal256(50, 1), "9" * 45 + ".0"),
        (NOON, pa.timestamp("us", "GMT+03:00"), "2024-03-01 15:00:00+03:00"),
        (NOON, pa.timestamp("ms", "-05:00"), "2024-03-01 07:00:00-05:00"),
        (NOON, pa.timestamp("ns", "+05:30"), "2024-03-01 12:00:00+00:00"),
        (NOON, pa.timestamp("us", "Asia/Riyadh"), "2024-03-01 15:00:00+03:00"),
        ('{"a": 1}', pa.json_(), '{"a": 1}'),
        ("جدة".encode(), pa.binary(), "جدة"),
        (UUID(int=7).bytes, pa.uuid(), str(UUID(int=7))),
        ("F", pa.dictionary(pa.int8(), pa.string()), "F"),
    ],
    ids=str,
)
def test_a_parquet_type_becomes_text(value, kind, text):
    cells = pa.array([value, None]).cast(kind)
    assert rows_of(as_parquet({"a.b": cells, "n": [1, 2]}))[1:] == [[text, "1"], ["", "2"]]


def test_int96_reaches_the_end_of_time():
    days = {"until": [datetime(9999, 12, 31), datetime(2024, 3, 1, 9, 5)]}
    content = as_parquet(days, use_deprecated_int96_timestamps=True, store_schema=False)
    assert rows_of(content)[1:] == [["9999-12-31 00:00:00"], ["2024-03-01 09:05:00"]]


@pytest.mark.parametrize("value", [["0551234567"], {"a": 1}, b"\xff\xd8\xff", b"\x00\x01"])
def test_lists_records_and_bytes_are_refused_or_left_out(value):
    content = as_parquet({"odd": [value], "n": [1]})
    with pytest.raises(ReadingQuestion, match=r"odd .* holds lists"):
        read(content)
    assert rows_of(content, skip_columns=["odd"]) == [["n"], ["1"]]


KEPT_CELLS = {
    "count": [3, None],
    "rate": [0.25, 2.0],
    "paid": [True, False],
    "due": [date(2024, 3, 1), date(2024, 4, 1)],
    "opens": [time(9, 30), time(10)],
    "code": ["007", "12"],
    "note": ["=1+1", "{=A1}"],
}
SHIFTED = {"day": [date(2024, 3, 1)] * 2, "at": [datetime(2024, 3, 1, 9, 5)] * 2}
CELLS = {"id": [1, 2], "age": [30, 30], **KEPT_CELLS, **SHIFTED}


def released(content, target, **roles):
    table, remarks = read(content)
    usual = {"id": LINKAGE, "age": QUASI} | dict.fromkeys(SHIFTED, DATE)
    roles = {name: (usual | roles).get(name, KEPT) for name in table.columns}
    plan = planned(table, roles, k=2, subject="id")
    return release([Source(table, remarks).opened], plan, KEY, Destination(target))


def cells_in(path):
    if path.suffix == ".parquet":
        return pl.read_parquet(path).to_dict(as_series=False)
    columns = list(openpyxl.load_workbook(path).active.iter_cols())
    assert all(cell.data_type != "f" for column in columns for cell in column)

    def value(cell):
        return cell.value.date() if cell.number_format == "yyyy-mm-dd" else cell.value

    return {top.value: list(map(value, rest)) for top, *rest in columns}


def typed_workbook(columns):
    def as_text(sheet):
        for row in sheet.iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type

    return as_workbook([list(columns), *zip(*columns.values(), strict=True)], as_text)


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
@pytest.mark.parametrize("save", [as_parquet, typed_workbook])
def test_kept_and_shifted_columns_keep_their_types(save, suffix, tmp_path):
    released(save(CELLS), tmp_path / f"out{suffix}")
    found = cells_in(tmp_path / f"out{suffix}")
    assert {name: found[name] for name in KEPT_CELLS} == KEPT_CELLS
    assert found["paid"][0] is True and isinstance(found["id"][0], str)
    for day, at in zip(found["day"], found["at"], strict=True):
        assert at == datetime.combine(day, time(9, 5)) and day != date(2024, 3, 1)


def test_parquet_keeps_widths_scales_and_zones(tmp_path):
    columns = {
        "small": pa.array([1, 2], pa.int8()),
        "money": pa.array([Decimal("12.50"), None], pa.decimal128(9, 2)),
        "wide": pa.array([Decimal("0.50"), None], pa.decimal256(50, 2)),
        "fee": pa.array([149, 251], pa.int32()),
        "at": pa.array([NOON, None], pa.timestamp("ms", "Asia/Riyadh")),
        "day": pa.array([NOON, NOON], pa.timestamp("us", "+03:00")),
    }
    roles = {"fee": {"role": KEPT, "round_to": 100}, "day": {"role": DATE, "time_unit": "day"}}
    released(as_parquet({"id": [1, 2], "age": [3, 3], **columns}), tmp_path / "o.parquet", **roles)
    found = pq.read_table(tmp_path / "o.parquet")
    assert all(found[name].type == columns[name].type for name in ("small", "money", "at"))
    assert found["wide"].to_pylist() == [Decimal("0.50"), None]
    assert found["fee"].to_pylist() == [100, 300]
    assert (found["at"][0].as_py() - NOON) % timedelta(days=1) == timedelta()
    assert found["day"][0].as_py().time() == time()


def test_what_excel_cannot_hold_as_a_number_stays_text(tmp_path):
    long = [4_000_000_000_000_001, 5]
    released(
        as_parquet({"id": [1, 2], "age": [3, 3], "bytes": long}),
        tmp_path / "a.xlsx",
        bytes={"role": KEPT, "confirmed": True},
    )
    assert cells_in(tmp_path / "a.xlsx")["bytes"] == [str(long[0]), 5]
    mixed = {"id": [1, 2, 3], "age": [3] * 3, "dose": [2.5, "n/a", "05"]}
    released(typed_workbook(mixed), tmp_path / "b.xlsx")
    assert cells_in(tmp_path / "b.xlsx")["dose"] == mixed["dose"]


def test_a_typed_value_that_was_written_wrongly_is_caught(tmp_path, monkeypatch):
    honest = output.write_part

    def spoiled(table, *rest):
        return honest(table.with_columns(rate=pl.lit("9")), *rest)

    monkeypatch.setattr(output, "write_part", spoiled)
    with pytest.raises(ThresholdError, match="rate does not read back"):
        released(as_parquet(CELLS), tmp_path / "out.parquet")
