"""The numbers in running text, whether written in digits or in words."""

import re

from sitr.text.numbers import as_number, number_text
from sitr.text.words import fold

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ARABIC_ONES = "واحد|احدي? اثنت?(?:ان|ين|ا|ي) ثلاث اربع خمس ست سبع ثماني? تسع عشر".split()
_ARABIC_TENS = "عشر ثلاث اربع خمس ست سبع ثمان تسع".split()
# Patterns for folded words.
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL)},
    **{word: 10 * n for n, word in enumerate(_TENS, 2)},
    **{f"(?:{one})ه?": n for n, one in enumerate(_ARABIC_ONES, 1)},
    **{f"{ten}[وي]ن": 10 * n for n, ten in enumerate(_ARABIC_TENS, 2)},
    **{f"(?:{one})ما?يه": 100 * n for n, one in enumerate(_ARABIC_ONES, 1)},
    "ما?يت(?:ان|ين|ا|ي)": 200,
    "الف(?:ان|ين|ي)": 2000,
    "مليون(?:ان|ين|ي)": 2 * 10**6,
}
_SCALES = {
    "hundred|ما?يه": 100,
    "thousand|الفا?|الاف": 10**3,
    "million|مليونا?|ملايين": 10**6,
    "billion|مليارا?|مليارات": 10**9,
}
_DIGITS = r"\d+(?:[.,]\d+)*"
_SCALE, _WORD = f"(?:{'|'.join(_SCALES)})", f"(?:{'|'.join(_VALUES | _SCALES)})"
# لست is "I am not".
_NUMBER = re.compile(
    rf"\b(?!لست\b)(?:{_DIGITS} (?={_SCALE})|[وبل])?{_WORD}"
    rf"(?:(?:-| و?|(?<=dred|sand) and ){_WORD})*\b|{_DIGITS}"
)
_TIMES = {"twice": "2", "double": "2", "thrice": "3", "triple": "3"}
_DUAL = re.compile(r"\b[وبل]?(دقيقت|ساعت|يوم|اسبوع|شهر|سنت|عام)(?:ان|ين)\b")


def in_digits(text: str) -> str:
    """Folded, with 24 for "twenty-four" and "أربع وعشرين", and 1500 for "1,500"."""
    digits = _NUMBER.sub(_respelt, fold(text))
    return _DUAL.sub(lambda dual: f"2 {re.sub('ت$', 'ه', dual[1])}", digits)


def numbers_in(text: str) -> set[str]:
    """As digits. The word "one" is left out: it is more often a pronoun."""
    tokens = re.findall(rf"{_DIGITS}|[^\W\d_]+", in_digits(text))
    return {_TIMES.get(token, token) for token in tokens if token[0].isdigit() or token in _TIMES}


def _respelt(match: re.Match[str]) -> str:
    # 3.10 may be a clause, which 3.1 is not.
    if re.fullmatch(r"[\d.]+", written := match[0]):
        return written
    total = part = 0.0
    for word in re.split("[ -]", written):
        if word[0].isdigit():
            if (number := as_number(word)) is None:
                return written
            part = number
        elif (scale := _looked_up(word, _SCALES)) > 100:
            total, part = total + (part or 1) * scale, 0
        elif scale:
            part = (part or 1) * scale
        else:
            part += _looked_up(word, _VALUES)
    return written if written.isalpha() and total + part == 1 else number_text(total + part)


def _looked_up(word: str, values: dict[str, int]) -> int:
    return next((n for form, n in values.items() if re.fullmatch(f"[وبل]?(?:{form})", word)), 0)
