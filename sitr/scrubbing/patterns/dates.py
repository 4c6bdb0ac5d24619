"""Days of either calendar, in figures or with the month's name. A time goes only with its day."""

import re
from collections.abc import Iterator

from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.quantities import has_no_unit
from sitr.scrubbing.patterns.rule import END, START, Rule
from sitr.scrubbing.reading.note import Note

# Looser than the month names of a date column, since any spelling has to be found here.
_ARTICLE = r"[ -]?(?:[aeu][lt]h?[ -]?)?"
_ENGLISH_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|m[ou]harr?am|safar|rajab|sha'?a?ban|ramad[h]?an|shaww?al"
    rf"|(?:rabi|rabee|jumad|jamad)[aei']{{0,2}}{_ARTICLE}"
    r"(?:aww?al|[ou]o?la|thani(?:y?ah?)?|akh[ie]r(?:ah?)?|ii?|[12])"
    rf"|[dtz]h?[uoi]u?l?{_ARTICLE}(?:[qk][ai]'?[ae]?dah?|h[ia]jj?ah?)"
)
_ARABIC_MONTH = (
    r"يناير|فبراير|مارس|ابريل|مايو|يوني[وه]|يولي[وه]|اغسطس|سبتمبر|اكتوبر|نوفمبر|ديسمبر"
    r"|اوغسطس|اب(?= \d{4})|شباط|اذار|نيسان|ايار|حزيران|تموز|ايلول"
    r"|(?:تشرين|كانون) (?:ال)?(?:اول|ثاني)"
    r"|محرم|صفر|رجب|شعبان|رمضان|شوال|(?:ربيع|جمادي?) (?:ال)?(?:اولي?|ثانيه?|اخره?)"
    r"|(?:ذ[وي] ?)?ال(?:قعده|حجه)"
)
_MONTH = rf"(?:{_ENGLISH_MONTH}|{_ARABIC_MONTH})(?![^\W\d])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_YEAR = r"(?:1[349]\d\d|20\d\d)"
_ERA = r"(?: ?(?:ه|م|a\.?h|h|g|ad)(?![^\W\d]))?"
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven"
    r"|twelf|(?:thir|four|fif|six|seven|eigh|nine)teen|twentie|thirtie)th)"
    r"|غره|ال(?:اول|حادي|واحد|ثاني|ثالث|رابع|خامس|سادس|سابع|ثامن|تاسع|عاشر|عشرين|ثلاثين)"
    r"(?: عشر| و ?ال(?:عشر|ثلاث)[وي]ن)?(?= من)"
)
_NUMBERED_DAY = rf"{_DAY}(?:st|nd|rd|th)?"
_THEN_YEAR = (
    rf"(?:\.?,?[ /-]?(?:(?:عام|سنه|لعام) )?{_YEAR}(?!\d){_ERA}"
    r"|(?:[/-]| ?')\d\d(?![\d:])|\.? ?\d\d(?=[,;)]|\.?$|\. | ?ه\b))"
)
_UNTIL = r"(?: ?[&-] ?| (?:to|and|till|الي|حتي) | و ?)"
# Not the middle of a longer number, nor of a code.
_ALONE = r"(?<!\d)(?<!\d[./])(?<![a-z0-9]{2}[/])"
_ENDS = r"(?!\d|[./]\d)"
# A tatweel that is typed for a dash folds away, and leaves two spaces.
_SEPARATOR = r"(?: ?[/\\-] ?|[._]|  )"
_DATE_CUE = (
    r"(?:\b(?:on|by|since|until|till|from|due|dated?|dob|ptp|appt|appointment|before|after|expires?"
    r"|expiry|exp|born|seen|admitted|discharged|effective|lmp|edd|eta|(?:mon|tues?|wed|thu|fri|sat|sun)\w{0,6})"
    r"|تاريخ|يوم|موعد\w{0,2}|حتي|منذ|قبل|بعد|في|لغايه"
    r"|مواليد|السبت|الاحد|الاثنين|الثلاثاء|الاربعاء|الخميس|الجمعه)[:, ]{1,2}"
)
_VERB_AFTER_MAY = re.compile(r" (?:be|not|have|need|cause|take|help|also|still)\b")
_HALF_OF_DAY = r"(?: ?(?:[ap]\.m\.|[ap]\.?m|ص|م|صباحا?|مساءا?|ظهرا|عصرا|ليلا|فجرا)(?![^\W\d]))"
_HOUR = r"(?:2[0-4]|[01]?\d)"
_CLOCK = rf"{_HOUR}[:h][0-5]\d(?::[0-6]\d(?:[.,:]\d{{1,9}})?)?(?!\d)(?:{_HALF_OF_DAY}| ?hrs\b)?"
_TIME = rf"(?:{_CLOCK}|{_HOUR}(?:\.?[0-5]\d)?{_HALF_OF_DAY}|[0-2]\d[0-5]\d ?h(?:rs?)?\b)"
_ZONE = r"(?:z\b| ?(?:utc|gmt|ast|ksa)\b)?(?: ?[+-](?:[01]\d:?[03]0|0\d|(?<=[ct].)\d)(?![\d:]))?"
_THEN_TIME = re.compile(
    rf"(?:(?:[t_:-]|,? {{1,2}}| ?[@|-] ?|,? (?:at|around|from) )(?:{_TIME})"
    rf"|[t_]{_HOUR}(?:[.-]?[0-5]\d){{1,2}}(?!\d)| {_HOUR}(?:\.[0-5]\d){{2}}(?!\d)"
    rf"|,? (?:(?:في|عند) )?(?:تمام )?الساعه:? ?(?:{_TIME}|{_HOUR}(?:\.[0-5]\d)?(?!\d)))"
    rf"(?:(?: ?- ?| to )(?!0[0-4]:[03]0){_TIME})?{_ZONE}"
    # As `date` prints it: Mar 5 10:30:00 AST 2024.
    rf"(?:(?<=:\d\d:\d\d) {_YEAR}(?![\d/.-]\d)|(?<=[ct]) {_YEAR}{END})?"
)
_TIME_FIRST = re.compile(rf"(?<![\d:]){_CLOCK} $")


def find_times(note: Note) -> Iterator[Span]:
    """To the second, a time finds its row in any log that holds the same event."""
    for start, end, kind in note.found:
        if kind != "DATE":
            continue
        if time := _THEN_TIME.match(note.remaining, end):
            yield Span(start, time.end(), kind)
        elif time := _TIME_FIRST.search(note.remaining, max(0, start - 24), start):
            yield Span(time.start(), end, kind)


def _is_day_and_month(note: Note, start: int, end: int) -> bool:
    return not (note.text.endswith("may", start, end) and _VERB_AFTER_MAY.match(note.text, end))


RULES = (
    Rule(
        "DATE",
        rf"{_ALONE}(?:{_YEAR}{_SEPARATOR}{_MONTH_NUMBER}{_SEPARATOR}{_DAY}"
        rf"|{_DAY}{_SEPARATOR}{_DAY}{_SEPARATOR}{_YEAR}){_ENDS}{_ERA}",
        needs=r"\d{4}",
    ),
    Rule(
        "DATE",
        # With a short year the dashes must not go on: 05-01-23-45-67 is a phone number.
        rf"{_ALONE}(?<!\d-)(?:{_DAY}([/.-]){_MONTH_NUMBER}\1|{_MONTH_NUMBER}/{_DAY}/)\d\d"
        rf"{_ENDS}(?!-\d){_ERA}",
        needs=r"\d[/.-]\d",
        check=has_no_unit,
    ),
    Rule(
        "DATE",
        rf"(?:(?<![a-z0-9])(?<!\d[:.,])(?:{_NUMBERED_DAY}{_UNTIL})?{_NUMBERED_DAY}"
        rf"|{START}(?:{_ORDINAL}))"
        rf"(?: of | من (?:شهر )?| شهر |[ ./-]|\. )?{_MONTH}{_THEN_YEAR}?",
        needs=r"\d|(?:st|[nr]d|th) |غره| من ",
        check=_is_day_and_month,
    ),
    Rule(
        "DATE",
        rf"(?:(?<!\d){_YEAR}[ /-]|(?<![^\W\d]))(?:{_MONTH})"
        rf"(?:\.?[ /-]?(?:the )?{_NUMBERED_DAY}(?:-{_NUMBERED_DAY})?"
        rf"{END}(?![:.,/]\d(?!\d{{3}}))"
        rf"{_THEN_YEAR}?|,? {_YEAR}{END}{_ERA})",
        needs=r"[^\W\d][.,]?[ /-]?\d",
        check=has_no_unit,
    ),
    # Without a year, 7/10 is as likely a score as a day.
    Rule(
        "DATE",
        rf"{_DATE_CUE}(?P<it>{_DAY}/{_MONTH_NUMBER}|{_MONTH_NUMBER}/{_DAY}){_ENDS}",
        needs=r"\d/\d",
        check=has_no_unit,
    ),
    Rule("DATE", rf"{_ALONE}(?:0[1-9]/(?:0[1-9]|1[0-2])|{_DAY}/0[1-9]){_ENDS}", needs=r"\d/\d"),
    # No score is more than its scale.
    Rule(
        "DATE",
        rf"{_ALONE}(?!24/7)(?:1[3-9]|2\d|3[01])/{_MONTH_NUMBER}{_ENDS}",
        needs=r"\d/\d",
        check=has_no_unit,
    ),
    Rule(
        "DATE",
        rf"(?:\bon|\bdated?|تاريخ|يوم) (?P<it>{_DAY}[-\\]{_MONTH_NUMBER}|{_DAY}\.(?:0[1-9]|1[0-2]))"
        rf"{_ENDS}(?!-\d)",
        needs=r"\d[-.\\]\d",
        check=has_no_unit,
    ),
    Rule("DATE", rf"{_ALONE}{_MONTH_NUMBER}/{_YEAR}{_ENDS}{_ERA}", r"/\d{4}", has_no_unit),
    Rule("DATE", rf"{_ALONE}{_DAY} (?:من )?شهر {_MONTH_NUMBER}(?!\d){_THEN_YEAR}?", needs="شهر"),
    Rule("DATE", rf"{START}(?:{_ENGLISH_MONTH}) the (?:{_ORDINAL}|{_NUMBERED_DAY}){END}", " the "),
    Rule("DATE", rf"{_DATE_CUE}(?P<it>{_YEAR}[01]\d[0-3]\d)(?!\d)", needs=r"\d{8}"),
    Rule("DATE", rf"{_DATE_CUE}(?P<it>{_DAY} {_MONTH_NUMBER} {_YEAR})(?!\d)", needs=r" \d{4}"),
)
