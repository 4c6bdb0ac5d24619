import hashlib
from datetime import date, timedelta

import pytest

from sitr.classification.classify import classify
from sitr.errors import InputError
from sitr.keys import ScopedKey
from sitr.release import rehearse
from sitr.saudi.checksums import passes_iban_check, passes_luhn
from sitr.source import Source
from tests.helpers import (
    DATE,
    DIRECT,
    KEPT,
    KEY,
    LINKAGE,
    OTHER_KEY,
    columns,
    planned,
    rehearsed,
    released,
    table,
    treated,
)


def tokens(*values, key=KEY, header="id", column=LINKAGE, **settings):
    return treated(columns(**{header: values}), {header: column}, key, **settings)[header]


def test_tokens_and_offsets_never_change_between_releases_of_sitr():
    assert tokens("1000000008") == ["P3d9bb097d37209506deed822"]
    assert tokens("CUST-1", scope="vendor") == ["P12026511200211665bfb3f97"]
    assert KEY.fingerprint == "25268daed39016a6"
    visits = table("who,day / P1,2024-03-01 / ,2024-03-01")
    assert treated(visits, {"who": LINKAGE, "day": DATE}, subject="who")["day"] == [
        "2023-08-27",
        "2024-11-04",
    ]
    assert list(ScopedKey(KEY, "").offsets([b"p1"], 365, whole_weeks=True)) == [-77]


@pytest.mark.parametrize(
    "spellings",
    [
        ("1000000008", "١٠٠٠٠٠٠٠٠٨", "۱۰۰۰۰۰۰۰۰۸", " 1000000008 ", "\u200f1000000008\u200e"),
        ("14101503", "14,101,503", "14101503.0", "١٤٬١٠١٬٥٠٣"),
        ("CUS-01", "cus-01", "CUS-０１"),
        ("أ-1", "ا\u0654-1"),
    ],
)
def test_spellings_of_one_value_share_a_token(spellings):
    assert len(set(tokens(*spellings))) == 1


@pytest.mark.parametrize("pair", [("000123", "123"), ("1,2", "12"), ("A.0", "A"), ("1.5", "15")])
def test_different_values_do_not(pair):
    assert len(set(tokens(*pair))) == 2


def test_an_exact_column_tells_case_apart():
    assert len(set(tokens("aB", "Ab", column={"role": LINKAGE, "exact": True}))) == 2


def test_files_join_whatever_the_header_but_only_within_a_key_and_scope():
    patients = tokens("1000000008", header="patient")
    visits = tokens("١٠٠٠٠٠٠٠٠٨", "1000000016", header="رقم")
    assert patients[0] == visits[0] != visits[1]
    assert patients != tokens("1000000008", key=OTHER_KEY)
    assert patients != tokens("1000000008", scope="another vendor")


def test_a_token_is_no_unkeyed_digest_and_a_blank_stays_blank():
    token, blank = tokens("1000000008", " ")
    assert token[0].isalpha() and len(token) >= 25 and blank == ""
    for name in ("md5", "sha1", "sha256", "sha512"):
        assert token[1:] not in hashlib.new(name, b"1000000008").hexdigest()


def test_another_key_shares_no_token_and_moves_dates_differently():
    data = columns(who=range(20), day=["2024-03-01"] * 20)
    roles = {"who": LINKAGE, "day": DATE}
    first, again, other = (treated(data, roles, k, subject="who") for k in (KEY, KEY, OTHER_KEY))
    assert first == again
    assert not set(first["who"]) & set(other["who"])
    assert first["day"] != other["day"]


def test_a_person_moves_the_same_in_every_file():
    roles = {"who": LINKAGE, "day": DATE}
    one = treated(table("who,day / P1,2024-03-01"), roles, subject="who")
    two = treated(table("day,who / 2024-03-11,p1 / 2024-03-01,P2"), roles, subject="who")
    assert (date.fromisoformat(two["day"][0]) - date.fromisoformat(one["day"][0])).days == 10


def test_offsets_cover_both_directions_and_never_zero():
    key, people = ScopedKey(KEY, ""), [str(n).encode() for n in range(200)]
    assert set(key.offsets(people, 2, False)) == {-2, -1, 1, 2}
    assert set(key.offsets(people, 20, True)) == {-14, -7, 7, 14}


def test_a_shift_across_a_year_end_keeps_intervals_and_calendars(monkeypatch):
    monkeypatch.setattr(ScopedKey, "offsets", lambda *_: [10])
    data = table("admit,discharge,hijri / 2023-12-20,2023-12-28,1445-02-30")
    assert treated(data, dict.fromkeys(data.columns, DATE)) == {
        "admit": ["2023-12-30"],
        "discharge": ["2024-01-07"],
        "hijri": ["1445-03-10"],
    }


def test_a_cell_that_is_no_date_is_blanked_and_counted():
    data = columns(day=["2024-01-05", "2024-02-30", "2024-01-05 Sara called", "9999-12-31", ""])
    report = rehearsed(data, {"day": DATE})
    assert report.draft.table["day"].to_list()[1:] == [""] * 4
    assert report.draft.cells_blanked == {"day": 3}


@pytest.mark.parametrize(
    ("options", "cells", "expected"),
    [
        ({"round_to": 100}, ["1,249.99", "250", "-49", "", "n/a"], ["1200", "300", "0", "", ""]),
        ({"round_to": 10}, ["1.234,56", "1 236,5", "12,5"], ["1230", "1240", "10"]),
        ({"round_to": 0.1}, ["0.25", "0.31"], ["0.3", "0.3"]),
        ({"top_code": 5000}, ["0012.50", "90000"], ["0012.50", "5000"]),
        ({"level": "province", "kind": "place"}, ["Taif", "Oz"], ["Makkah Province", "*"]),
        ({}, ["007", " a "], ["007", " a "]),
    ],
)
def test_kept_columns(options, cells, expected):
    assert treated(columns(x=cells), {"x": {"role": KEPT, **options}})["x"] == expected


def test_rounding_words_is_refused():
    with pytest.raises(InputError, match="x holds no numbers"):
        treated(columns(x=["a", "b"]), {"x": {"role": KEPT, "round_to": 10}})


@pytest.mark.parametrize(("unit", "ending"), [("hour", "T14:00:00Z"), ("day", "")])
def test_times_can_be_cut(unit, ending):
    roles = {"at": {"role": DATE, "time_unit": unit}}
    assert treated(columns(at=["2024-01-20T14:22:09Z"]), roles)["at"][0][10:] == ending


def test_a_mask_shows_the_last_digits_and_never_most_of_a_value():
    cards = columns(card=["4111 1111 1111 1234", "123", ""])
    masks = treated(cards, {"card": {"role": DIRECT, "show_last": 4}})["card"]
    assert masks == ["****1234", "****3", ""]


def test_stand_ins_are_valid_repeatable_and_keyed():
    data = columns(
        national_id=["1000000008", "١٠٠٠٠٠٠٠٠٨", "1000000016"],
        iban=["SA0380000000608010167519"] * 3,
        name=["سارة علي", "Sara Ali", ""],
        passport=["A12345678"] * 3,
    )
    roles = {name: {"role": DIRECT, "stand_in": True} for name in data.columns}
    made = treated(data, roles)
    assert made == treated(data, roles) != treated(data, roles, OTHER_KEY)
    assert made["national_id"][0] == made["national_id"][1] != made["national_id"][2]
    assert all(map(passes_luhn, made["national_id"])) and passes_iban_check(made["iban"][0])
    assert [name.isascii() for name in made["name"][:2]] == [False, True]
    assert not {cell for cells in made.values() for cell in cells if cell} & set(data.row(0))


def test_a_proposal_moves_no_past_date_into_the_future():
    today = date.today()
    data = columns(
        customer_id=[f"C{n}" for n in range(200)],
        paid_on=[today - timedelta(n) for n in range(200)],
    )
    plan = classify(data).plan.changed(keep_order=True)

    def shifts(plan):
        moved = rehearse(Source(data), plan, KEY).draft.table["paid_on"]
        return (moved.str.to_date() - data["paid_on"].str.to_date()).dt.total_days()

    back, either = shifts(plan), shifts(plan.changed(shift_back=False))
    assert (back % 7 == 0).all() and back.min() >= -365 and back.max() < 0 < either.max()
    assert (back == -either).sum() < 10, "a shift and its mirror image would show the true date"


def test_dates_that_fit_both_orders_are_not_released_on_a_guess(tmp_path):
    data = columns(seen=["01/02/2024", "03/04/2020"])
    for stale in (None, "ymd"):
        with pytest.raises(InputError, match="date_order"):
            plan = planned(data, {"seen": {"role": DATE, "date_order": stale}})
            released(data, plan, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    released(
        data, planned(data, {"seen": {"role": DATE, "date_order": "mdy"}}), tmp_path / "out.csv"
    )


def test_a_stated_order_that_the_dates_contradict_is_refused():
    with pytest.raises(InputError, match="written as mdy"):
        planned(
            columns(seen=["01/02/2024", "03/24/2020"]),
            {"seen": {"role": DATE, "date_order": "dmy"}},
        )
