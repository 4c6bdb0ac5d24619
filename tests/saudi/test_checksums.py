import pytest

from sitr.saudi.checksums import iban_check_digits, luhn_digit, passes_iban_check, passes_luhn


@pytest.mark.parametrize(
    ("digits", "passes"),
    [
        ("4111111111111111", True),
        ("79927398713", True),
        ("1010123451", True),
        ("١٠١٠١٢٣٤٥١", True),
        ("1010123456", False),
        ("79927398731", False),
        ("4111 1111 1111 1111", False),
        ("1²", False),
        ("0", False),
        ("", False),
    ],
)
def test_luhn(digits: str, passes: bool) -> None:
    assert passes_luhn(digits) is passes


@pytest.mark.parametrize("body", ["1", "00", "7992739871", "101012345", "411111111111111"])
def test_only_the_luhn_digit_completes_a_number(body: str) -> None:
    assert [digit for digit in "0123456789" if passes_luhn(body + digit)] == [luhn_digit(body)]


@pytest.mark.parametrize(
    ("iban", "passes"),
    [
        ("SA0380000000608010167519", True),
        ("sa0380000000608010167519", True),
        ("GB82WEST12345698765432", True),
        ("NO9386011117947", True),
        ("SA0480000000608010167519", False),
        ("SA0380000000608010167591", False),
        ("SA03 8000 0000 6080 1016 7519", False),
        ("SA038000000060801016751س", False),
        ("SA03", False),
        ("", False),
    ],
)
def test_iban_check(iban: str, passes: bool) -> None:
    assert passes_iban_check(iban) is passes


def test_iban_check_digits_keep_a_leading_zero() -> None:
    assert iban_check_digits("SA", "80000000608010167519") == "03"
