import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitr.scrubbing.found import Span
from sitr.scrubbing.scrubber import Scrubber

KEYS = ["C-1001", "ab12", "12", "500", "48213", "14,101,503", "kmq", "B-2024-01-15-07", "", "N/A"]


@pytest.fixture(scope="module")
def keyed():
    return Scrubber(KEYS)


@pytest.mark.parametrize(
    ("text", "cell", "expected"),
    [
        ("noura called", "Noura Alqahtani", "[NAME] called"),
        ("NOURA ASKED ABOUT CARD FEES", "Noura Alqahtani", "[NAME] ASKED ABOUT CARD FEES"),
        ("tell stone, not rock", "Winter Stone", "tell [NAME], not rock"),
        ("re zumbruk", "Ali Al-Zombrouk", "re [NAME]"),
        ("بخصوص زمبرك", "Ali Al-Zombrouk", "بخصوص [NAME]"),
        ("الرد لوعد", "وعد الحربي", "الرد ل[NAME]"),
        ("على الحساب", "علي الحربي", "على الحساب"),
        ("he will call", "Will Stone", "he will call"),
        ("re ٤٨٢", "482", "re [CODE]"),
        ("take 482 mg", "482", "take 482 mg"),
        ("login nq77", "NQ77@example.com", "login [CODE]"),
        ("at green oasis 7", "Green Oasis 7, Palm Street", "at [ADDRESS]"),
        ("a green street", "Green Oasis 7, Palm Street", "a green street"),
    ],
)
def test_the_rows_own_identifiers(scrub, text, cell, expected):
    assert scrub(text, cell) == expected


@pytest.mark.parametrize("cell", ["", " ", "N/A", "none", "A", "-", "0", "24.71", "غير معروف"])
def test_a_junk_cell_removes_nothing(scrub, cell):
    text = "A dose of 24.71, n/a, none, 0 left - السبب غير معروف"
    assert scrub(text, cell) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see c-١٠٠١, C 1001 and AB12", "see [CODE], [CODE] and [CODE]"),
        ("see 48213, 48,213 and 14101503", "see [CODE], [CODE] and [CODE]"),
        ("user KMQ", "user [CODE]"),
        ("see B-2024-01-15-07", "see [CODE]"),
        ("customer 12 came", "customer [CODE] came"),
        ("500 mg for 12 days at 12:30, paid 500, 48,213 SAR, n/a", None),
        ("see 48200 and ab13", None),
    ],
)
def test_the_tables_keys(keyed, text, expected):
    assert keyed.scrub([text]) == [expected or text]


def test_one_text_is_read_with_each_rows_cells(keyed):
    texts, own = ["tell stone"] * 3, [["Winter Stone"], [], ["Winter Stone"]]
    assert keyed.scrub(texts, own) == ["tell [NAME]", "tell stone", "tell [NAME]"]


def test_positions_are_in_the_original_text(keyed):
    assert keyed.find(["\u200fﻻ مُحَمَّد ١٠٠٠٠٠٠٠٠٨", ""]) == [
        [Span(3, 11, "NAME"), Span(12, 22, "ID")],
        [],
    ]


@pytest.mark.parametrize("repeats", [2_000, 130_000])
def test_a_long_text_is_read_to_the_end(scrub, repeats):
    filler = "stable. " * repeats
    scrubbed = scrub(filler + "Seen by Dr Khalid Alharbi, ID 1000000008")
    assert scrubbed.removeprefix(filler) == "Seen by Dr [NAME], ID [ID]"


@pytest.mark.parametrize("unit", ["a", "1", "1 ", "1-", "a.", "a@", "a1-", "*", "al ", "e11/", "و"])
def test_a_long_run_does_not_stall_a_pattern(scrub, unit):
    assert scrub(unit * 10_000 + "; a@example.com").endswith("; [EMAIL]")


PIECES = ["Ali", "بن", "خالد", "al", "Dr", "05", "1234", "حي", "Bank", " ", "-", "'", "ـ", "َ", "ﷺ"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.text(max_size=9))
def test_finds_are_ordered_and_apart(keyed, text, cell):
    [found] = keyed.find([text], [[cell]])
    assert all(0 <= start < end <= len(text) for start, end, _ in found)
    assert all(first.end <= second.start for first, second in pairwise(found))


@pytest.mark.parametrize(
    ("text", "entity", "expected"),
    [
        ("It was Quillon", Span(7, 14, "NAME"), "It was [NAME]"),
        ("Dr Ali Stone", Span(0, 12, "ORGANIZATION"), "Dr [NAME]"),
        ("back in Egypt", Span(8, 13, "PLACE"), "back in Egypt"),
        ("Rankin Disability Scale 3", Span(0, 17, "ORGANIZATION"), "Rankin Disability Scale 3"),
        ("Norton 14 today", Span(0, 6, "NAME"), "Norton 14 today"),
        ("It was Lexapro", Span(7, 14, "NAME"), "It was Lexapro"),
        ("Stable.", Span(0, 6, "NAME"), "Stable."),
        ("in Emergency Department", Span(3, 23, "ORGANIZATION"), "in Emergency Department"),
        ("sent to ICU", Span(8, 11, "ORGANIZATION"), "sent to ICU"),
    ],
)
def test_a_model_adds_to_the_rules_once_a_text(text, entity, expected):
    asked = []

    def ner(texts):
        asked.extend(texts)
        return [[entity] for _ in texts]

    assert Scrubber(ner=ner).scrub([text, text], [["1"], ["2"]]) == [expected] * 2
    assert asked == [text]


def test_the_interface_loads_no_heavy_library():
    code = "import sys, sitr.models.ner; print({'spacy', 'torch', 'transformers'} & {*sys.modules})"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"
