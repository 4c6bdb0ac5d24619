import pytest

from sitr.text.spelling import near_words

KNOWN = {"address", "addresses", "breach", "reach", "البيانات"}


@pytest.mark.parametrize(
    ("typed", "near"),
    [
        ("adress", ["address"]),
        ("addresse", ["addresses", "address"]),
        ("braech", ["breach"]),
        ("البياانت", ["البيانات"]),
        ("preach", ["reach", "breach"]),
        ("bread", []),
    ],
)
def test_the_nearest_known_words_come_first(typed, near):
    assert near_words(typed, KNOWN, likeness=0.83) == near
