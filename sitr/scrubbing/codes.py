"""Plates, short addresses, passports and references: letters and digits, or a labelled number."""

import re

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.note import Note
from sitr.scrubbing.numbers import kind_of_number
from sitr.scrubbing.quantities import has_unit, is_quantity
from sitr.scrubbing.rule import END, START, Rule
from sitr.scrubbing.vocabulary import any_of, context

_LATIN_PLATE = "[abjdrsxtegklznhuv]"
_ARABIC_PLATE = "[ابحدرسصطعقكلمنهوي]"
_PLATE_DIGITS = r"(?:\d{1,4}|\d(?: \d){1,3})"
_SPACED_LETTERS = rf"(?:[a-z](?:[ -][a-z]){{2}}|{_ARABIC_PLATE}(?:[ -]{_ARABIC_PLATE}){{2}})"
_ANY_LETTERS = r"[^\W\d_](?: ?[^\W\d_]){2}"
_BETWEEN = r"(?: ?[-/] ?| {0,2})"
_PLATE_CUE = r"(?:plates?|reg|لوح[هت]\w{0,2})"
# What may stand between a label and its number: "file no. is", "رقم الملف هو".
_FILLER = (
    r"(?:[ .:#=-]{0,3}(?:no|num|number|id|is|was|رقم|برقم|رقمه|رقمها|هو|هي)){0,3}[ .:#=(-]{0,3}"
)
_VALUE = (
    r"(?P<it>\d{3} \d{4}|(?:[a-z]{1,4}[/-]?)?\d{3,20}(?:[/-]\d{1,12}){0,3}"
    rf"(?:[a-z]|/[^\W\d](?!\w))?){END}"
)
_PRONOUN = r"(?:ه|ها|ي|هم)?"
_ID_LABEL = (
    rf"(?:\b(?:passport|iqama|national id|cr|vat)|(?:جواز|هوي[هت]|اقام[هت]|سجل){_PRONOUN}"
    r"(?: (?:ال)?(?:سفر|وطنيه|تجاري|مدني)ه?)?)"
)
_PHONE_LABEL = (
    rf"(?:\b(?:phone|tel|mobile|mob|fax|ext|extension)|(?:جوال|هاتف|تحويل[هت]){_PRONOUN})"
)
_CARD_LABEL = (
    r"(?:\b(?:ending|ends|last (?:4|four)(?: digits)?)(?: in| with)?|\bcard"
    r"|(?:منتهيه?|تنتهي|ينتهي)(?: ب(?:الرقم|الارقام)?)?"
    r"|اخرها|اخر (?:4|اربعه?) ارقام|بطاق[هت]\w{0,2})"
)
_CODE_LABEL = (
    r"(?:\b(?:account|acct|acc|a/c|mrn|file|ref|reference|ticket|case|claim|policy|order|invoice"
    r"|contract|badge|employee|emp|staff|member|cif|otp|pin|cvv|cheque|licen[cs]e|serial|booking"
    r"|complaint|request|application|shipment|id|number|no(?=[.:]))"
    r"|(?:رقم|حساب|ملف|مرجع|تذكر[هت]|بلاغ|مطالب[هت]|وثيق[هت]|الطلب|فاتور[هت]|عقد|شكوي|شيك|رخص[هت]"
    rf"|قرار|معامل[هت]|وظيفي|رمز|التحقق|السري|الطبي|شحن[هت]){_PRONOUN})"
)
_MEASURE = any_of(context("currencies") | context("units"))
_LABEL_AND_NUMBER = re.compile(r"(?:id|iqama|mob|mobile|tel|phone|card|no)-?(\d+)")
_AMOUNT = re.compile(rf"{_MEASURE}\d+|\d+{_MEASURE}")
_NOT_A_CODE = re.compile(
    # ICD-10 codes, also in a list or a range.
    r"(?:[a-z]\d\d(?:\.\d{1,4}[a-z]?|\d{0,2})(?:[/-]|$))+"
    # Doses, amounts and times: 50/1000mg, sar1500, 2x500mg, 1400hrs.
    rf"|(?:{_MEASURE}?[\d.]+(?:{_MEASURE}|am|pm|h|s)?(?:[x/-]|$)|{_MEASURE}(?:/|$))+"
    # A drug with its strength, a period with its year, a standard.
    rf"|[a-z]{{4,}}-?[\d./]+{_MEASURE}|(?:q[1-4]|h[12]|fy|mid|covid)[/-]?\d{{2,4}}|iso-?\d+"
    r"|v\d{1,2}(?:\.\d{1,3})+|20\d\d[/-]?[qh][1-4]|t\d\d"
)


def _is_plate(note: Note, start: int, end: int) -> bool:
    """SAR 4200 and LDL 130 have the shape of a plate."""
    letters = re.sub("[^a-z]", "", note.text[start:end])
    is_word = grade(letters) is Grade.WORD or letters in context("not_plates")
    in_capitals = note.written(start, end).isupper()
    return not is_word and (in_capitals or grade(letters) is Grade.UNKNOWN)


def _is_short_address(note: Note, start: int, end: int) -> bool:
    letters = note.text[start : start + 4]
    is_spaced = not note.text[start + 4].isdigit()
    return grade(letters) is Grade.UNKNOWN and not (
        is_spaced and (has_unit(note, end) or not note.written(start, end).isupper())
    )


def _is_labelled_number(note: Note, start: int, end: int) -> bool:
    value = note.text[start:end]
    is_round = value.endswith("00") and len(value) < 7 and "رقم" not in note.before(start, 8)
    return not (is_round or is_quantity(note, start, end) or _AMOUNT.fullmatch(value))


def _is_code(note: Note, start: int, end: int) -> bool:
    text = note.text[start:end]
    digits = sum(map(str.isdigit, text))
    letters = sum(map(str.isalpha, text))
    is_long = digits >= 4 or (digits == 3 and letters >= 2 and note.written(start, end).isupper())
    if (glued := _LABEL_AND_NUMBER.fullmatch(text)) and kind_of_number(glued[1]) != "CODE":
        return False
    return bool(letters) and is_long and not _NOT_A_CODE.fullmatch(text)


PLATE_AND_ADDRESS_RULES = (
    Rule(
        "PLATE",
        rf"(?<![^\W\d]){_SPACED_LETTERS}{_BETWEEN}{_PLATE_DIGITS}(?!\d)"
        rf"|(?<!\d){_PLATE_DIGITS}{_BETWEEN}{_SPACED_LETTERS}(?![^\W\d])",
        needs=r"[ -][^\W\d][ -]",
    ),
    Rule(
        "PLATE",
        rf"{_PLATE_CUE}{_FILLER}(?P<it>(?!رقم){_ANY_LETTERS}{_BETWEEN}{_PLATE_DIGITS}(?!\d)"
        rf"|{_PLATE_DIGITS}{_BETWEEN}{_ANY_LETTERS}(?!\w))",
        needs="plate|reg|لوح",
    ),
    Rule(
        "PLATE",
        rf"(?<![a-z0-9/.,-])(?:{_LATIN_PLATE}{{3}}[ -]?\d{{3,4}}|\d{{3,4}}[ -]?{_LATIN_PLATE}{{3}})"
        rf"{END}(?![/.,-]\d)",
        needs=r"\d{3}",
        check=_is_plate,
    ),
    Rule("ADDRESS", rf"{START}[a-z]{{4}} ?\d{{4}}{END}(?![/-]\w)", r"\d{4}", _is_short_address),
    Rule(
        "ADDRESS",
        rf"(?:short address|national address|المختصر|الوطني){_FILLER}"
        rf"(?P<it>[a-z]{{4}}[ -]?\d{{4}}){END}",
        needs=r"\d{4}",
    ),
)
PASSPORT_RULES = (
    Rule("ID", rf"{_ID_LABEL}{_FILLER}(?P<it>[a-z]{{1,2}} ?\d{{6,9}}[a-z]?){END}", needs=r"\d{6}"),
    Rule("ID", rf"(?<![a-z0-9/-])[a-z]\d{{8}}{END}", needs=r"[a-z]\d{8}"),
)
MIXED_CODE = Rule(
    "CODE",
    r"(?<![a-z0-9])[a-z0-9]{1,64}+(?:(?:[/_-]|(?<=\d)\.(?=\d))[a-z0-9]{1,64}+){0,8}",
    needs=r"[a-z][/_-]?\d|\d[/_-]?[a-z]",
    check=_is_code,
)
LABELLED_RULES = (
    Rule("CARD", rf"{_CARD_LABEL}{_FILLER}(?P<it>\d{{4}}){END}", r"\d{4}", _is_labelled_number),
    Rule("ID", rf"{_ID_LABEL}{_FILLER}(?=\d{{5}}){_VALUE}", r"\d{5}", _is_labelled_number),
    Rule("PHONE", rf"{_PHONE_LABEL}{_FILLER}{_VALUE}", r"\d{3}", _is_labelled_number),
    Rule("CODE", rf"{_CODE_LABEL}{_FILLER}{_VALUE}", r"\d{3}", _is_labelled_number),
    Rule("CODE", rf"#\d{{3,20}}{END}", needs="#"),
)
