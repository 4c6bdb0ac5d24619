"""Vehicle plates in either script, with the letters or the digits first."""

import re

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.patterns.quantities import has_no_unit
from sitr.scrubbing.patterns.rule import END, FILLER, Rule
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

_LATIN = "[abjdrsxtegklznhuv]{3}"
_ARABIC = "[ابحدرسصطعقكلمنهوي]{3}"
_DIGITS = r"(?:\d(?:[ -]\d){1,3}(?!\d)|\d{1,4})"
# Letters that stand apart can be nothing else, so they need not be ones that plates use.
_SPACED = r"(?:[a-z](?:[ .-][a-z]){2}|[ا-ي](?:(?: ?[.,/-] ?|  ?)[ا-ي]){2})"
_ANY_LETTERS = r"[^\W\d_](?: ?[^\W\d_]){2}"
_TWO_LETTERS = r"(?:[^\W\d_] [^\W\d_]|(?!no|is|in|on|at|to|of)[a-z]{2})"
_BETWEEN = r"(?:\.? ?[-/|] ?|\.? {0,2})"
_CUE = r"(?:plates?|reg|registration|rego|لوح[هت]\w{0,2}(?: (?:ال)?(?:سيار|مركب)\w{1,3})?)"
_VEHICLE = re.compile(
    r"(?:\b(?:car|vehicle|veh|truck|van|bus|pickup|plates?|taxi|sedan|suv|trailer|tanker|lorry"
    r"|motorbike|motorcycle|ambulance|toyota|hyundai|nissan|ford|kia|lexus|camry|hilux)"
    r"|سيار[هت]|مركب[هت]|شاحن[هت]|حافل[هت]|باص|وانيت|دباب|دراج[هت]|لوح[هت]|كامري|هايلكس)\D{0,20}$"
)
_ALONE = r"(?<![a-z0-9/.,-])"
_ENDS = rf"{END}(?![/.,-]\d)"


def _is_plate(note: Note, start: int, end: int) -> bool:
    """SAR 4200 and LDL 130 have the shape of a plate."""
    letters = re.sub("[^a-z]", "", note.text[start:end])
    # A plate usually has four digits, and a dose or a reading fewer.
    digits = sum(map(str.isdigit, note.text[start:end]))
    is_reading = digits < 4 and letters in context("clinical_abbreviations")
    if letters in context("not_plates") or letters in context("units") or is_reading:
        is_vehicle = bool(_VEHICLE.search(note.before(start, 12)))
        return is_vehicle and letters not in context("currencies")
    is_vehicle = bool(_VEHICLE.search(note.before(start)))
    in_capitals = note.written(start, end).isupper()
    if grade(letters) is Grade.WORD or (grade(letters) is not Grade.UNKNOWN and not in_capitals):
        stands_out = in_capitals and note.uses_capitals
        is_word = letters in context("function") or _VEHICLE.search(letters)
        return (is_vehicle and (stands_out or not is_word)) or (stands_out and digits == 4)
    return digits > 2 or is_vehicle


def _is_odd_plate(note: Note, start: int, end: int) -> bool:
    """Letters that are joined, or that no Saudi plate has, need a vehicle before them."""
    letters = "".join(filter(str.isalpha, note.text[start:end]))
    if not _VEHICLE.search(note.before(start)) or not has_no_unit(note, start, end):
        return False
    is_year = bool(re.search(r"20[0-3]\d", note.text[start:end]))
    in_capitals = note.written(start, end).isupper() and note.uses_capitals
    return not is_year and (in_capitals or grade(letters) is Grade.UNKNOWN)


# Each order is a rule of its own: in "Bus 2215 JTU" the false reading would hide the true one.
RULES = (
    Rule("PLATE", rf"(?<![^\W\d]){_SPACED}{_BETWEEN}{_DIGITS}(?!\d)", r"[ ./-][^\W\d][ .,/-]"),
    Rule("PLATE", rf"(?<!\d){_DIGITS}{_BETWEEN}{_SPACED}(?![^\W\d])", r"[ ./-][^\W\d][ .,/-]"),
    Rule(
        "PLATE",
        rf"{_CUE}{FILLER}(?P<it>(?!رقم)(?:{_ANY_LETTERS}|{_TWO_LETTERS}){_BETWEEN}{_DIGITS}(?!\d)"
        rf"|{_DIGITS}(?:{_BETWEEN}(?:{_ANY_LETTERS}|{_TWO_LETTERS})|(?<=\d{{3}}))(?!\w))",
        needs="plate|reg|لوح",
    ),
    Rule("PLATE", rf"{_ALONE}{_LATIN}(?: - |[ -])?\d{{1,4}}{_ENDS}", check=_is_plate),
    Rule("PLATE", rf"{_ALONE}\d{{1,4}}(?: - |[ -])?{_LATIN}{_ENDS}", check=_is_plate),
    Rule(
        "PLATE", rf"(?<!\w)(?:[a-z]{{3}}|{_ARABIC})[ -]?\d{{3,4}}{_ENDS}", r"\d{3}", _is_odd_plate
    ),
    Rule(
        "PLATE", rf"{_ALONE}\d{{3,4}}[ -]?(?:[a-z]{{3}}|{_ARABIC})(?!\w)", r"\d{3}", _is_odd_plate
    ),
)
