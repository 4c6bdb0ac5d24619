import json
import random

import polars as pl
import pytest

from sitr.anonymization.verification.last_look import IdentifierFoundError, Look
from sitr.classification.classify import classify
from sitr.errors import ThresholdError
from sitr.saudi.fake import saudi_faker
from tests.helpers import DIRECT, KEPT, LINKAGE, columns, rehearsed, treated

OTHERS = ["paid", "late", "paid"]
PEOPLE = {
    "customer_id": ["CUST-10001", "CUST-10002", "CUST-10003", "CUST-10001"],
    "name": ["Zubin Okoro", "خالد الحربي", "Al Baha", "Zubin Okoro"],
    "national_id": ["1098765432", "", "", "1098765432"],
}
ROLES = {"customer_id": LINKAGE, "name": DIRECT, "national_id": DIRECT, "status": KEPT}


def release_with(cells, **column):
    roles = ROLES | {"status": {"role": KEPT, **column}}
    return rehearsed(columns(**PEOPLE, status=cells), roles, subject="customer_id")


@pytest.mark.parametrize(
    ("cells", "what"),
    [
        (["call 055 123 4567", *OTHERS], "a phone number"),
        (["هويته١٠٠٠٠٠٠٠٠٨", *OTHERS], "a national ID"),
        (["1000000008", "250", "17.5", "99"], "a national ID"),
        (["ID No.1058750470", *OTHERS], "a national ID"),
        (["1,058,750,470", *OTHERS], "a national ID"),
        (["tel.0551234567", "ref 0001234567", "ref 0001234568", "ref 0001234569"], "a phone"),
        (["(055) 123-4567", *OTHERS], "a phone"),
        (["055.123.4567", *OTHERS], "a phone"),
        (["011 465 1234", *OTHERS], "a phone"),
        (["+971501234567", *OTHERS], "a phone"),
        (["SA03-8000-0000-6080-1016-7519", *OTHERS], "an IBAN"),
        (["3782 822463 10005", *OTHERS], "a card"),
        (["to sara@example.com", *OTHERS], "an email"),
        (["SA03 8000 0000 6080 1016 7519", *OTHERS], "an IBAN"),
        (["4111-1111-1111-1111", *OTHERS], "a card number"),
        (["ask ZUBIN  OKORO", *OTHERS], "own name"),
        (["paid", "اتصل بخالد الحربي", "late", "paid"], "own name"),
        ([*OTHERS, "id 1098765432"], "own national_id"),
        ([*OTHERS, "see cust-10001"], "own customer_id"),
        (["paid", json.dumps({"a": ["خالد الحربي"]}), "late", "paid"], "own name"),
        (["to=Zubin%20Okoro", *OTHERS], "own name"),
        (["WnViaW4gT2tvcm8=", *OTHERS], "own name"),
    ],
)
def test_an_identifier_in_a_kept_column_stops_the_release(cells, what):
    with pytest.raises(ThresholdError, match=f"status holds .*{what}.*scrub status") as raised:
        release_with(cells)
    assert not any(cell in str(raised.value) for cell in cells)
    report = release_with(cells, confirmed=True).fields
    assert report["confirmed_columns"] == ["status"]
    assert report["plan"]["columns"]["status"]["confirmed"]
    assert "[" in "".join(release_with(cells, role="free_text").draft.table["status"])


@pytest.mark.parametrize(
    "cells",
    [
        ["1000000008", "250000000", "17.5", "99"],
        ["paid", "late", "Al Baha", "paid"],
        ["Loan@5.5pct", "SAR 1500000003", "paid", "late"],
        ["Okoro", *OTHERS],
        ["paid", "Zubin Okoro", "late", "paid"],
        ["2024-01-15 10:30:00", "0.5512345678", "****1111", "P0551234567ab12cd34ef5678"],
    ],
    ids=[
        "chance check digit",
        "town",
        "rate and sum",
        "one word",
        "another person",
        "date, mask, token",
    ],
)
def test_near_misses_do_not(cells):
    assert release_with(cells).draft.table["status"].to_list() == cells


def test_chance_check_digits_among_many_numbers_do_not():
    draw = random.Random(0)
    cells = [f"ref {draw.randrange(10**9, 2 * 10**9)}" for _ in range(300)]
    assert treated(columns(label=cells), {"label": KEPT})["label"] == cells


def test_stand_ins_and_masks_do_not():
    data = columns(phone=["0551234567"], card=["4111111111111111"], n=[1])
    roles = {
        "phone": {"role": DIRECT, "stand_in": True},
        "card": {"role": DIRECT, "show_last": 4},
        "n": KEPT,
    }
    assert treated(data, roles)["card"] == ["****1111"]


def test_notes_are_scrubbed_with_what_the_table_knows():
    notes = ["okoro called", "", "merged with cust-10002, fee 250", "ZUBIN ASKED ABOUT CARD FEES"]
    assert release_with(notes, role="free_text").draft.table["status"].to_list() == [
        "[NAME] called",
        "",
        "merged with [CODE], fee 250",
        "[NAME] ASKED ABOUT CARD FEES",
    ]


@pytest.mark.parametrize("column", [{"role": "quasi_identifier"}, {"role": KEPT, "top_code": 1e12}])
def test_other_treatments_that_pass_a_cell_through_are_looked_at(column):
    with pytest.raises(ThresholdError, match="a phone number"):
        treated(columns(x=["0551234567"] * 5), {"x": column})


def test_a_short_key_counts_in_words_but_not_as_a_chance_amount():
    roles = {"mrn": LINKAGE, "x": KEPT}
    assert treated(columns(mrn=[100242, 100243], x=[100242, 7]), roles)["x"] == ["100242", "7"]
    with pytest.raises(ThresholdError, match="own mrn"):
        treated(columns(mrn=[100242, 100243], x=["MRN 100242", "ok"]), roles)


@pytest.mark.parametrize(
    "code",
    [
        lambda draw: f"P{draw.getrandbits(96):024x}",
        lambda draw: f"{draw.getrandbits(128):032x}",
        lambda draw: f"TX24{draw.randrange(10**13, 10**14)}",
        lambda draw: "P1098765432a" + f"{draw.randrange(10**13):013d}",
    ],
    ids=["pseudonym", "digest", "reference", "pseudonym of nearly all digits"],
)
def test_random_codes_are_not_identifiers_however_many(code):
    draw = random.Random(1)
    assert Look.at(pl.Series([code(draw) for _ in range(20_000)])).found is None


@pytest.mark.parametrize("form", ["{}.000", "{}.00", "{},00", "{:,}.00", "{:.9E}", "{:.18e}"])
@pytest.mark.parametrize("what", ["national ID", "phone"])
def test_an_identifier_is_found_however_its_column_stored_it(form, what):
    fake = saudi_faker(3)
    make = fake.national_id if what == "national ID" else lambda: f"55{fake.numerify('#######')}"
    data = columns(x=[form.format(int(make())) for _ in range(30)])
    assert classify(data).plan.columns["x"].role == DIRECT
    with pytest.raises(IdentifierFoundError, match=what):
        rehearsed(data, {"x": KEPT})


def test_a_mobile_without_its_zero_stands_out_only_among_small_numbers():
    assert Look.at(pl.Series(["3", "7", "541230987"])).found.en == "a phone number"
    assert Look.at(pl.Series(["3", "70,000,000", "541230987"])).found is None
