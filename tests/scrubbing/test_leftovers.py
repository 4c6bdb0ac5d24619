"""A scrubbed column must never be stopped by the release's last look."""

import random

import pytest

from sitr.saudi.spotting import email_or_iban, long_numbers
from sitr.text.words import ARABIC_DIGITS, plain

NUMBERS = ("1000000008", "0501234567", "501234567", "+639171234567", "4111111111111111")
OTHERS = ("SA0380000000608010167519", "SA 03 8000 0000 6080 1016 7519", "نورة%'@مثال.السعودية")
SEPARATORS = ("", "", "", " ", ".", ",", "-", "(", ")", ") ", ", ", "..", "\u200f", "\u066c")
NEIGHBOURS = (
    "",
    " ",
    "tel ",
    "salary ",
    "SAR ",
    "هويته",
    "x",
    " mg",
    "12 ",
    ".0",
    "، 7",
    "1/2/24 ",
)


def scattered(rng):
    if rng.random() < 0.15:
        return rng.choice(OTHERS)
    separators = ["", *rng.sample(SEPARATORS, 2)]
    return "".join(digit + rng.choice(separators) for digit in rng.choice(NUMBERS))


def is_spotted(text):
    return bool(email_or_iban(plain(text))) or any(n.valid for n in long_numbers(plain(text)))


def test_nothing_is_left_to_spot(scrub):
    rng = random.Random(7)
    texts = []
    for _ in range(3_000):
        parts = [rng.choice(NEIGHBOURS) + scattered(rng) for _ in range(rng.randint(1, 2))]
        digits = rng.choice(("0123456789", ARABIC_DIGITS))
        text = "".join(parts) + rng.choice(NEIGHBOURS)
        texts.append(text.translate(str.maketrans("0123456789", digits)))
    assert sum(map(is_spotted, texts)) > 1_000
    assert [text for text in texts if is_spotted(scrub(text))] == []


@pytest.mark.parametrize(
    "text",
    [
        "used 4111,1111,1111,1111 twice",
        "is 1.0.0.0.0.0.0.0.0.8",
        "on 05(01)(23)(45)67",
    ],
)
def test_odd_groupings(scrub, text):
    assert not any(map(str.isdigit, scrub(text)))
