"""Short addresses, passports and references: letters and digits, or a labelled number."""

import re
from collections.abc import Iterator

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.numbers import kind_of_number
from sitr.scrubbing.patterns.quantities import has_no_unit, has_unit, is_quantity
from sitr.scrubbing.patterns.rule import END, FILLER, START, Rule
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import any_of, context

_VALUE = (
    r"(?P<it>\d{2,4}(?: \d{3,4}){1,3}|(?:[a-z]{1,4}[/-]?)?\d{3,20}(?:[/-]\d{1,12}){0,3}"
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
    r"(?:\b(?:ending|ends|last (?:4|four)|last(?: 4| four)? digits)(?: in| with)?"
    r"|\b(?:card|mada|visa|mastercard|amex)|مدي|فيزا"
    r"|(?:منتهيه?|تنتهي|ينتهي)(?: ب(?:الرقم|الارقام)?)?"
    r"|اخرها|اخر (?:4|اربعه?) ارقام|بطاق[هت]\w{0,2})"
)
_CODE_LABEL = (
    r"(?:\b(?:account|acct|acc|a/c|mrn|file|ref|reference|ticket|case|claim|policy|order|invoice"
    r"|contract|badge|employee|emp|staff|member|cif|otp|pin|cvv|cheque|licen[cs]e|serial|booking"
    r"|approval|auth|preauth|report|visit|encounter|sample|tracking|awb|voucher|receipt|terminal"
    r"|code|complaint|request|application|shipment|id|number|no(?=[.:])"
    r"|incident|accident|ovr|po|wo|rx|txn|trx|transaction|prescription|specimen|accession"
    r"|admission|episode|referral|permit|visa|deed|certificate|quote|quotation|endorsement|dispute"
    r"|letter|memo|decision|requisition|asset|device|merchant|subscriber|meter|pos|atm"
    r"|batch|docket|waybill|reservation|confirmation|token|passcode|password|chq|inv|tkt|folio)"
    r"|(?:رقم|حساب|ملف|مرجع|تذكر[هت]|بلاغ|مطالب[هت]|وثيق[هت]|الطلب|فاتور[هت]|عقد|شكوي|شيك|رخص[هت]"
    r"|موافق[هت]|تقرير|ايصال|قضي[هت]|صك|عضوي[هت]|بوليص[هت]|كود|عين[هت]|حجز"
    r"|قرار|معامل[هت]|وظيفي|رمز|التحقق|السري|الطبي|شحن[هت]"
    r"|حادث|وصف[هت]|احال[هت]|تصريح|تاشير[هت]|شهاد[هت]|خطاب|تعميم|محضر|دعوي|وكال[هت]|سند|مخالف[هت]"
    rf"|قيد|اشتراك|صادر|وارد|عملي[هت]|جهاز|صراف|اعتراض|امر شراء|مرجعي|تسلسلي|جامعي|طلب){_PRONOUN})"
)
_MEASURE = any_of(context("currencies") | context("units"))
_LABEL_AND_NUMBER = re.compile(r"(?:id|iqama|mob|mobile|tel|phone|card|no)-?(\d+)")
# Before a longer number, the label may be a word or two away: "file was reopened as 44556".
_LOOSE_CODE_LABEL = rf"{_CODE_LABEL}(?: [^\W\d]{{1,12}}){{1,2}}[ :]{{1,2}}"
_YEAR = r"(?:20[0-3]\d|14[34]\d)"
_ALTERNATION = re.compile(r"[a-z](?=\d)|\d(?=[a-z])")
_HEAD = re.compile(r"(?<![a-z\d])(?:[a-z]{1,5}[/-]){1,2}$")
_LEADING_DIGITS = re.compile(r"(?<![\w.,:])\d{1,4}[/-]$")
_TAIL = re.compile(r"(?:[/-][a-z]{0,4}\d{1,12}[a-z]?){1,3}(?![\w:])")
_CURRENCY = any_of(context("currencies"))
_AMOUNT = re.compile(rf"{_CURRENCY}\d+|\d+{_MEASURE}")
_NOT_A_CODE = re.compile(
    # ICD-10 codes, also in a list or a range.
    r"(?:[a-z]\d\d(?:\.\d{1,4}[a-z]?|\d?)(?:[/-]|$))+"
    # Doses, amounts and times: 50/1000mg, sar1500, 2x500mg, 1400hrs.
    rf"|(?:{_CURRENCY}?[\d.]+(?:{_MEASURE}|am|pm|h|s)?(?:[x/-]|$)|{_MEASURE}(?:/|$))+"
    # A drug with its strength, a period with its year, a standard.
    rf"|[a-z]{{4,}}-?[\d./]+{_MEASURE}|(?:q[1-4]|h[12]|fy|mid|covid)[/-]?\d{{2,4}}|iso-?\d+"
    r"|v\d{1,2}(?:\.\d{1,3})+|20\d\d[/-]?[qh][1-4]"
    # Tumour markers and stages, and an obstetric history.
    r"|ca-?(?:125|19-9|15-3)|[pc]?t\d[a-d]?n\d[a-c]?m[01x]|g\d+p\d+(?:a\d)?"
)


def _is_short_address(note: Note, start: int, end: int) -> bool:
    letters = note.text[start : start + 4]
    is_spaced = not note.text[start + 4].isdigit()
    if grade(letters) is Grade.UNKNOWN:
        return not (is_spaced and has_unit(note, end))
    return (
        grade(letters) is Grade.NAME and note.written(start, end).isupper() and note.uses_capitals
    )


def _is_labelled_number(note: Note, start: int, end: int) -> bool:
    value = note.text[start:end]
    is_round = (
        value.endswith("00")
        and len(value) < 5 + value.endswith("000")
        and "رقم" not in note.before(start, 8)
    )
    return not (is_round or is_quantity(note, start, end) or _AMOUNT.fullmatch(value))


def _has_series_letters(note: Note, start: int, end: int) -> bool:
    """CLM 558210, but not PLT 250000, nor CR 1010123456, whose letters are a label."""
    letters, digits = note.text[start:end].split()
    is_series = grade(letters) is Grade.UNKNOWN and note.written(start, end).isupper()
    is_label = re.fullmatch(f"{_ID_LABEL}|{_CODE_LABEL}", letters)
    return is_series and not is_label and not is_quantity(note, end - len(digits), end)


def _is_serial(note: Note, start: int, end: int) -> bool:
    parts = re.split("[/-]", note.text[start:end])
    is_range = all(re.fullmatch(_YEAR, p) for p in parts) or all(p.endswith("0") for p in parts)
    return not is_range and not is_quantity(note, start, end)


def _is_no_range(note: Note, start: int, end: int) -> bool:
    """A range rises, by less than ten times, and has no leading zero."""
    low, high = note.text[start:end].split("-")
    is_range = int(low) < int(high) < 10 * int(low) and "0" not in (low[0], high[0])
    return not is_range and not high.endswith("00") and _is_serial(note, start, end)


def _is_code(note: Note, start: int, end: int) -> bool:
    text = note.text[start:end]
    digits = sum(map(str.isdigit, text))
    letters = sum(map(str.isalpha, text))
    # Fewer digits need more structure: C-102, HR-22-A, K7QM2X.
    structure = text.count("-") + text.count("/") + (letters >= 2 and digits == 3)
    structure += len(_ALTERNATION.findall(text)) if len(text) > 5 else 0
    is_long = digits >= 4 or (digits + structure >= 4 and note.written(start, end).isupper())
    if (glued := _LABEL_AND_NUMBER.fullmatch(text)) and kind_of_number(glued[1]) != "CODE":
        return False
    return bool(letters) and is_long and not _NOT_A_CODE.fullmatch(text)


SHORT_ADDRESS_RULES = (
    Rule("ADDRESS", rf"{START}[a-z]{{4}} ?\d{{4}}{END}(?![/-]\w)", r"\d{4}", _is_short_address),
    Rule(
        "ADDRESS",
        rf"(?:short address|national address|المختصر|الوطني){FILLER}"
        rf"(?P<it>[a-z]{{4}}[ -]?\d{{4}}){END}",
        needs=r"\d{4}",
    ),
)
PASSPORT_RULES = (
    Rule("ID", rf"{_ID_LABEL}{FILLER}(?P<it>[a-z]{{1,2}} ?\d{{6,9}}[a-z]?){END}", needs=r"\d{6}"),
    Rule("ID", rf"(?<![a-z0-9/-])[a-z]\d{{8}}{END}", needs=r"[a-z]\d{8}"),
)
SPACED_CODE = Rule(
    "CODE",
    rf"{START}[a-z]{{2,4}} (?:\d{{2,4}}[/-]\d{{4,12}}|\d{{5,12}}){END}",
    needs=r"\d{4}",
    check=_has_series_letters,
)
MIXED_CODE = Rule(
    "CODE",
    r"(?<![a-z0-9])[a-z0-9]{1,64}+(?:(?:[/_-]|(?<=\d)\.(?=\d))[a-z0-9]{1,64}+){0,8}",
    needs=r"[a-z][/_-]?\d|\d[/_-]?[a-z]",
    check=_is_code,
)
LABELLED_RULES = (
    Rule("CARD", rf"{_CARD_LABEL}{FILLER}\*?(?P<it>\d{{4}}){END}", r"\d{4}", _is_labelled_number),
    Rule("ID", rf"{_ID_LABEL}{FILLER}(?=\d{{5}}){_VALUE}", r"\d{5}", _is_labelled_number),
    Rule("PHONE", rf"{_PHONE_LABEL}{FILLER}{_VALUE}", r"\d{3}", _is_labelled_number),
    Rule("CODE", rf"{_CODE_LABEL}{FILLER}{_VALUE}", r"\d{3}", _is_labelled_number),
    Rule("CODE", rf"{_LOOSE_CODE_LABEL}(?P<it>\d{{5,20}}){END}", r"\d{5}", _is_labelled_number),
    # A serial number within a year: 118/2024, 1445/233.
    Rule(
        "CODE",
        rf"(?<![\d/.])(?:{_YEAR}[/-]\d{{3,6}}|\d{{3,6}}/{_YEAR})(?![\d/])",
        r"\d{4}",
        _is_serial,
    ),
    Rule(
        "CODE",
        rf"{_CODE_LABEL}{FILLER}(?P<it>\d{{1,2}}(?:[/-]\d{{2,6}}){{1,3}}){END}",
        r"\d[/-]\d\d",
        has_no_unit,
    ),
    Rule("CODE", r"(?<![\d/.,:-])\d{2,6}-\d{3,6}(?![\d/:]|[.,]\d)", r"\d-\d{3}", _is_no_range),
    Rule("CODE", r"(?<![\d/.,])\d\d/\d{4,6}(?![\d/]|[.,]\d)", r"\d/\d{4}", _is_serial),
    # With Arabic letters for its series: 45/ت/1445, ق-4412.
    Rule(
        "CODE",
        r"(?<![\w/.])(?:\d{1,6}[/-][ا-ي]{1,3}[/-]\d{2,8}|[ا-ي]{1,2}[/-]\d{3,8})(?:[/-]\d{1,8}){0,2}",
        needs=r"[ا-ي][/-]\d",
        check=has_no_unit,
    ),
    # Too short to stand without a label: file A-12.
    Rule(
        "CODE",
        rf"{_CODE_LABEL}{FILLER}(?P<it>[a-z]{{1,3}}-\d{{1,2}}){END}",
        r"[a-z]-\d",
        has_no_unit,
    ),
    Rule("CODE", rf"#\d{{3,20}}{END}", needs="#"),
)
# A five-digit amount is usually round, or has a comma, a currency or a word such as "salary".
BARE_CODE = Rule(
    "CODE", rf"(?<![a-z\d/.,])\d{{5}}(?<![05]0){END}(?![/.,]\d)", r"\d{5}", _is_labelled_number
)


def find_rest_of_codes(note: Note) -> Iterator[Span]:
    """A part of a reference may have passed for a date or a number: MAR-24-5518, INV-2024-03-12."""
    for start, end, kind in note.found:
        if kind not in ("DATE", "CODE", "PLATE", "ID"):
            continue
        head = _HEAD.search(note.remaining[max(0, start - 16) : start])
        if head and _is_series(note, start - len(head[0]), start - 1):
            yield Span(start - len(head[0]), end, "CODE")
        if kind == "CODE" and (
            lead := _LEADING_DIGITS.search(note.remaining[max(0, start - 6) : start])
        ):
            yield Span(start - len(lead[0]), end, "CODE")
        if (tail := _TAIL.match(note.remaining, end)) and not has_unit(note, tail.end()):
            yield Span(start, tail.end(), "CODE")


def _is_series(note: Note, start: int, end: int) -> bool:
    letters = note.text[start:end]
    is_label = re.fullmatch(f"{_ID_LABEL}|dob|exp|id|mrn", letters)
    return note.written(start, end).isupper() and not is_label
