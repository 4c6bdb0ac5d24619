from collections import Counter
from typing import Any

import pytest

from sitr.saudi.data import read_rows, spellings
from sitr.saudi.places import cities, find_place
from sitr.text.words import fold

ROWS = read_rows("places.csv")


def english_name(text: str, prefer: Any = "city") -> str | None:
    place = find_place(text, prefer)
    return place.name.en if place else None


@pytest.mark.parametrize(
    "chain",
    [
        ["Riyadh", "Riyadh Province", "Central"],
        ["Jeddah", "Makkah Province", "Western"],
        ["Dammam", "Eastern Province", "Eastern"],
        ["Abha", "Asir Province", "Southern"],
        ["Tabuk", "Tabuk Province", "Northern"],
    ],
)
def test_a_city_leads_up_to_the_country(chain: list[str]) -> None:
    place, names = find_place(chain[0]), []
    while place:
        names.append(place.name.en)
        place = place.parent
    assert names == [*chain, "Saudi Arabia"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("Jeddah", ["جده", " JIDDAH ", "Jedda", "محافظة جدة", "Jeddah Governorate", "جـدة"]),
        ("Makkah", ["Mecca", "مكة المكرمه", "مكه", "Makkah al-Mukarramah"]),
        ("Madinah", ["Medina", "المدينة", "مدينة المدينة المنورة"]),
        ("Riyadh", ["Ar Riyāḑ", "Al-Riyadh", "ALRIYADH", "مدينة الرياض", "\u200fالرياض"]),
        ("Dhahran", ["Dharan", "ظهران"]),
        ("Al Khobar", ["Khobar", "Al-Khubar", "AlKhobar", "El Khobar", "Al\u2011Khobar"]),
        ("Hail", ["Ha'il", "Ḥāʼil", "حايل"]),
        ("Al Ahsa", ["الاحساء", "الأحسا", "Al-Hasa"]),
        ("Hafar Al Batin", ["hafaralbatin", "Hafr Albatin", "حفرالباطن"]),
        ("Buraydah", ["Buraidah", "Bureida"]),
        ("Riyadh Province", ["SA-01", "sa01"]),
        ("Al Bahah Province", ["SA-11"]),
        ("Saudi Arabia", ["KSA", "K.S.A.", "المملكة العربية السعودية"]),
    ],
)
def test_spellings_of_one_place(name: str, texts: list[str]) -> None:
    assert [english_name(text) for text in texts] == [name] * len(texts)


@pytest.mark.parametrize(
    ("text", "prefer", "name"),
    [
        ("الرياض", "city", "Riyadh"),
        ("الرياض", "province", "Riyadh Province"),
        ("Riyadh", "region", "Riyadh Province"),
        ("منطقة الرياض", "city", "Riyadh Province"),
        ("Riyadh Region", "city", "Riyadh Province"),
        ("Riyadh Region", "region", "Riyadh Province"),
        ("Riyadh City", "province", "Riyadh"),
        ("Eastern", "province", "Eastern Province"),
        ("الشرقية", "region", "Eastern"),
        ("Eastern Province", "region", "Eastern Province"),
        ("المنطقة الشرقية", "city", "Eastern Province"),
        ("المنطقة الشرقية", "region", "Eastern"),
        ("Central Region", "city", "Central"),
        ("Jeddah", "region", "Jeddah"),
        ("Asir", "city", "Asir Province"),
    ],
)
def test_a_shared_name_goes_by_title_then_preference(text: str, prefer: str, name: str) -> None:
    assert english_name(text, prefer) == name


@pytest.mark.parametrize(
    "text",
    [
        *("Al-Harbi", "Al-Qahtani", "Al-Asiri", "Zahran", "الحربي", "Jordan", "Dubai", "Juba"),
        *("Male", "Other", "North", "City", "Region", "Al", "مدينة", "الحريق", "", "-"),
        *("SA-13", "SA-1", "01", "Riyadh Bank", "Jeddah 2"),
    ],
)
def test_near_misses_are_not_places(text: str) -> None:
    assert find_place(text) is None


def test_no_spelling_leads_to_another_place() -> None:
    for row in ROWS:
        assert {english_name(text, row["level"]) for text in spellings(row)} == {row["english"]}


@pytest.mark.parametrize("language", ["english", "arabic"])
def test_names_are_distinct_across_levels(language: str) -> None:
    assert len({fold(row[language]) for row in ROWS}) == len(ROWS)


def test_every_province_has_cities() -> None:
    counts = Counter(city.parent for city in cities())
    assert len(counts) == 13
    assert min(counts.values()) >= 5
    assert counts.total() >= 170
