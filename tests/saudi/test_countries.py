import pytest

from sitr.saudi.countries import find_country
from sitr.saudi.data import read_rows, spellings
from sitr.text.words import fold

ROWS = read_rows("countries.csv")


def english_name(text: str) -> str | None:
    country = find_country(text)
    return country.name.en if country else None


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("Saudi Arabia", ["KSA", "SA", "SAU", "saudi", "سعودي", "سعوديه", "السعودية"]),
        ("United States", ["USA", "U.S.A.", "United-States", "American", "امريكية"]),
        ("United Kingdom", ["UK", "England", "GB", "بريطانيا"]),
        ("United Arab Emirates", ["uae", "الامارات", "إماراتية"]),
        ("Philippines", ["Filipina", "the Philippines", "فلبينية"]),
        ("Türkiye", ["Turkey", "turkiye"]),
        ("Niger", ["Nigerien", "NE"]),
        ("Nigeria", ["Nigerian", "NG"]),
        ("Namibia", ["NAM"]),
    ],
)
def test_spellings_of_one_country(name: str, texts: list[str]) -> None:
    assert [english_name(text) for text in texts] == [name] * len(texts)


@pytest.mark.parametrize(
    "text",
    [
        *("NA", "N/A", "nan", "Other", "Non-Saudi", "غير سعودي", "", "the", "Asia", "Riyadh"),
        *("No", "Mar", "can", "Male", "المالية", "بنين"),
    ],
)
def test_near_misses_are_not_countries(text: str) -> None:
    assert find_country(text) is None


@pytest.mark.parametrize(
    ("text", "region", "continent"),
    [
        ("Kuwait", "Gulf states", "Asia"),
        ("أردني", "Levant", "Asia"),
        ("IND", "South Asia", "Asia"),
        ("Egyptian", "North Africa", "Africa"),
        ("France", "Western Europe", "Europe"),
    ],
)
def test_region_and_continent(text: str, region: str, continent: str) -> None:
    country = find_country(text)
    assert country
    assert (country.region.en, country.continent.en) == (region, continent)


def test_no_spelling_leads_to_another_country() -> None:
    assert len(ROWS) >= 195
    for row in ROWS:
        others = [row[column] for column in ("alpha3", "nationality", "masculine", "feminine")]
        assert {english_name(text) for text in spellings(row) + others if text} == {row["english"]}


@pytest.mark.parametrize("language", ["english", "arabic"])
def test_names_are_distinct_across_levels(language: str) -> None:
    regions = read_rows("world_regions.csv")
    continents = {row[f"continent_{language}"] for row in regions}
    names = [*(row[language] for row in ROWS + regions), *continents]
    assert len({fold(name) for name in names}) == len(names)
