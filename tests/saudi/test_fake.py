import re
from collections import Counter
from collections.abc import Callable

import pytest

from sitr.language import Language, language_of
from sitr.saudi.checksums import passes_iban_check, passes_luhn
from sitr.saudi.fake import saudi_faker
from sitr.saudi.names import given_names, looks_like_name
from sitr.saudi.places import find_place


def drawn(method: str, *arguments: object) -> list[str]:
    draw = getattr(saudi_faker(1), method)
    return [draw(*arguments) for _ in range(200)]


@pytest.mark.parametrize(
    ("method", "arguments", "shape"),
    [
        ("national_id", (), r"1\d{9}"),
        ("iqama_number", (), r"2\d{9}"),
        ("saudi_iban", (), r"SA\d{22}"),
        ("saudi_mobile", (), r"05[03-9]\d{7}"),
        ("saudi_mobile", (True,), r"\+9665[03-9]\d{7}"),
        ("card_number", (), r"\d{16}"),
        ("commercial_registration", (), r"(1010|2050|4030)\d{6}"),
        ("passport_number", (), r"[A-Z]\d{8}"),
        ("saudi_email", (), r"[a-z]+\.[a-z]+\d+@example\.(com|org)"),
        ("saudi_address", ("en",), r"\d{4} [A-Za-z ,]+"),
        ("saudi_address", ("ar",), r"\d{4} [ء-ي ،]+"),
    ],
)
def test_shapes(method: str, arguments: tuple[object, ...], shape: str) -> None:
    assert all(re.fullmatch(shape, value) for value in drawn(method, *arguments))


@pytest.mark.parametrize(
    ("method", "check"),
    [
        ("national_id", passes_luhn),
        ("iqama_number", passes_luhn),
        ("card_number", passes_luhn),
        ("saudi_iban", passes_iban_check),
    ],
)
def test_check_digits(method: str, check: Callable[[str], bool]) -> None:
    assert all(map(check, drawn(method)))


@pytest.mark.parametrize("language", ["en", "ar"])
def test_names_follow_language_and_sex(language: Language) -> None:
    women = {name.say(language) for name in given_names("female")}
    for name in drawn("saudi_name", language, "female"):
        assert looks_like_name(name)
        assert language_of(name) == language
        assert name.split()[0] in women


def test_cities_are_real_and_mostly_big() -> None:
    counts = Counter(drawn("saudi_city", "en"))
    assert all(map(find_place, counts))
    assert counts.most_common(1)[0][0] == "Riyadh"


def test_reseeding_repeats_a_value_whatever_was_drawn_before() -> None:
    used = saudi_faker(1)
    used.saudi_iban()
    used.seed_instance(2)
    assert used.national_id() == saudi_faker(2).national_id() != saudi_faker(3).national_id()
