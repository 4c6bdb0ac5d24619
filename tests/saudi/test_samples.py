import csv
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest
from hijridate import Hijri

from evals.make_data import DATA_FOLDER
from sitr.saudi.checksums import passes_luhn
from sitr.saudi.places import find_place
from sitr.saudi.samples import REFERENCE_DATE, SAMPLES, write_sample
from sitr.text.words import plain

EVALUATED_COLUMNS = """
    national_id iqama_number full_name phone_number mobile email iban card_number passport_no
    address age birth_year city region gender occupation employer_type zip_code marital_status
    education_level customer_id account_id patient_id member_id transaction_id loan_id policy_id
    case_id user_id employee_id transaction_date birth_date created_at admission_date
    discharge_date account_open_date last_login registration_date transaction_amount fraud_flag
    is_fraud risk_score diagnosis loan_amount credit_score account_balance claim_amount
    payment_status
"""


def rows_of(name: str) -> list[dict[str, str]]:
    with (DATA_FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, strict=True))


@pytest.mark.parametrize("name", SAMPLES)
def test_the_committed_file_is_what_the_generator_writes(name: str, tmp_path: Path) -> None:
    is_current = write_sample(name, tmp_path).read_bytes() == (DATA_FOLDER / name).read_bytes()
    assert is_current, "Run python -m evals.make_data"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_small_and_well_formed(name: str) -> None:
    rows = rows_of(name)
    assert 400 <= len(rows) <= 1500
    assert (DATA_FOLDER / name).stat().st_size < 250_000
    assert all(None not in row and None not in row.values() for row in rows)
    assert len({next(iter(row.values())) for row in rows}) == len(rows)


def test_an_unknown_sample_is_refused_with_the_choices(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match=r"healthcare\.csv"):
        write_sample("missing.csv", tmp_path)


def test_the_samples_hold_every_evaluated_column() -> None:
    columns = {column for name in SAMPLES for column in rows_of(name)[0]}
    assert len(columns.intersection(EVALUATED_COLUMNS.split())) == 48


@pytest.mark.parametrize(
    ("name", "key", "attributes"),
    [
        ("fraud_detection.csv", "customer_id", "national_id full_name iban age gender city"),
        ("open_banking.csv", "customer_id", "national_id user_id birth_year region credit_score"),
        ("healthcare.csv", "patient_id", "national_id full_name birth_date gender city policy_id"),
    ],
)
def test_a_person_is_the_same_on_all_their_rows(name: str, key: str, attributes: str) -> None:
    rows = rows_of(name)
    people = {(row[key], *(row[column] for column in attributes.split())) for row in rows}
    assert len(people) == len({row[key] for row in rows}) < len(rows)


def test_hospital_stays_are_in_order_and_over() -> None:
    rows = rows_of("healthcare.csv")
    for row in rows:
        assert row["birth_date"] < row["admission_date"] < row["discharge_date"]
        assert date.fromisoformat(row["discharge_date"]) < REFERENCE_DATE
    for earlier, later in pairwise(rows):
        if earlier["patient_id"] == later["patient_id"]:
            assert earlier["discharge_date"] < later["admission_date"]


def test_age_agrees_with_the_hijri_birth_date() -> None:
    for row in rows_of("edge_cases.csv"):
        year, month, day = map(int, row["تاريخ الميلاد"].split("/"))
        born = Hijri(year, month, day).to_gregorian()
        if row["العمر"]:
            # Dates written as YYYYMMDD differ by 10,000 for each whole year between them.
            years = (int(f"{REFERENCE_DATE:%Y%m%d}") - int(f"{born:%Y%m%d}")) // 10_000
            assert int(row["العمر"]) == years


def test_the_edge_cases_are_awkward_but_readable() -> None:
    rows = rows_of("edge_cases.csv")
    assert all(passes_luhn(plain(row["المرجع"])) for row in rows)
    assert all(find_place(row["المدينة"]) for row in rows if row["المدينة"])
    assert {row["الجوال"][:1] for row in rows} == {"", "0", "٠"}
    assert any(row["ملاحظات"].startswith("=") for row in rows)
