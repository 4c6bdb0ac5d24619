"""Classification, the last look, key formats and scrubbing agree on what a Saudi number is."""

import polars as pl
import pytest

from sitr.anonymization.key_formats import in_format
from sitr.saudi.identifiers import CHECKS
from sitr.saudi.spotting import long_numbers
from sitr.scrubbing.patterns.numbers import kind_of_number


@pytest.mark.parametrize("prefix", ["0", "966", "+966", "00966", "+9660"])
@pytest.mark.parametrize("number", ["551234567", "520000001", "114567890", "150000001"])
def test_every_part_knows_the_number(prefix, number):
    written = prefix + number
    assert CHECKS["saudi_phone"](written)
    assert [each.shape.en for each in long_numbers(written)] == ["a phone number"]
    assert kind_of_number(written) == "PHONE"
    assert in_format(pl.Series([written]), "0" * 10).to_list() == [f"0{number}"]


@pytest.mark.parametrize("written", ["055123456", "05512345678", "0651234567", "965551234567"])
def test_near_misses(written):
    assert not CHECKS["saudi_phone"](written)
    assert kind_of_number(written) == "CODE"
