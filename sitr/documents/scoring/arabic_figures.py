"""Arabic numbers and units of time, respelt so that one comparison serves both languages."""

import re

from sitr.text.words import fold

_ONES = "واحد|احد|احدي اثن(?:ان|ين|تان|تين|ا|ي|تا|تي) ثلاث اربع خمس ست سبع ثمان|ثماني تسع".split()
_TENS = "عشر ثلاث اربع خمس ست سبع ثمان تسع".split()
_HUNDRED = "(?:مي|ماي)"
_VALUES = {
    **{f"(?:{one})ه?": n for n, one in enumerate(_ONES, 1)},
    **{f"{ten}(?:ون|ين)": 10 * n for n, ten in enumerate(_TENS, 2)},
    **{f"(?:{one}){_HUNDRED}ه": 100 * n for n, one in enumerate(_ONES, 1)},
    "عشره?": 10,
    f"{_HUNDRED}ه": 100,
    f"{_HUNDRED}ت(?:ان|ين|ا|ي)": 200,
    "الف(?:ان|ين|ي)": 2000,
    "مليون(?:ان|ين|ي)": 2 * 10**6,
}
_SCALES = {"الفا?|الاف": 10**3, "مليونا?|ملايين": 10**6, "مليارا?|مليارات": 10**9}
_ANY = "|".join([*_VALUES, *_SCALES])
_SPELT = re.compile(rf"\b(?:\d+ (?={'|'.join(_SCALES)})|[وبل])?(?:{_ANY})(?: و?(?:{_ANY}))*\b")
# The singular, the dual and the plural.
_UNITS = {
    "minute": "دقيقة دقيقت دقائق",
    "hour": "ساعة ساعت ساعات",
    "day": "يوم يوم أيام",
    "week": "أسبوع أسبوع أسابيع",
    "month": "شهر شهر أشهر|شهور",
    "year": "سنة|عام سنت|عام سنوات|سنين|أعوام",
}


def in_english_figures(folded: str) -> str:
    """So "اربع وعشرين ساعه" becomes "24 hour". Other words stay as they are."""
    if folded.isascii():
        return folded
    text = _SPELT.sub(_value, folded)
    for unit, spellings in _UNITS.items():
        one, two, many = fold(spellings).split()
        text = re.sub(rf"\b[وبل]?(?:{two})(?:ان|ين)\b", f"2 {unit}", text)
        text = re.sub(rf"(?<=\d )(?:(?:{one})ا?|{many})\b", unit, text)
    return text


def _value(spelt: re.Match[str]) -> str:
    total = part = 0
    for word in spelt[0].split():
        if word.isdigit():
            part = int(word)
        elif scale := _looked_up(word, _SCALES):
            total, part = total + max(part, 1) * scale, 0
        else:
            part += _looked_up(word, _VALUES)
    # Alone, "one" is more often a pronoun.
    return spelt[0] if total + part == 1 else str(total + part)


def _looked_up(word: str, values: dict[str, int]) -> int:
    return next((n for form, n in values.items() if re.fullmatch(f"[وبل]?(?:{form})", word)), 0)
