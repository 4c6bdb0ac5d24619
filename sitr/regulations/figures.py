"""The numbers in a text, whether written in digits or in words."""

import re

from sitr.text.words import fold

_WORDS = {
    fold(word): str(number)
    for number, spellings in {
        2: "two twice double سنتين سنتان يومين ساعتين مليونين",
        3: "three thrice triple ثلاث ثلاثة",
        4: "four أربع أربعة",
        5: "five خمس خمسة",
        6: "six ست ستة",
        7: "seven سبع سبعة",
        8: "eight ثمان ثماني ثمانية",
        9: "nine تسع تسعة",
        10: "ten عشر عشرة",
        11: "eleven",
        12: "twelve",
        14: "fourteen",
        15: "fifteen",
        20: "twenty عشرين عشرون",
        30: "thirty ثلاثين ثلاثون",
        40: "forty أربعين أربعون",
        50: "fifty خمسين خمسون",
        60: "sixty ستين ستون",
        70: "seventy سبعين سبعون",
        80: "eighty",
        90: "ninety تسعين تسعون",
        100: "hundred مئة مائة",
        1000: "thousand ألف آلاف",
        10**6: "million مليون ملايين",
        10**9: "billion مليار",
    }.items()
    for word in spellings.split()
}
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")


def numbers(text: str) -> set[str]:
    """The word "one" is left out: it is more often a pronoun."""
    tokens = _TOKEN.findall(_THOUSANDS.sub("", fold(text)))
    return {_WORDS.get(token, token) for token in tokens if token[0].isdigit() or token in _WORDS}
