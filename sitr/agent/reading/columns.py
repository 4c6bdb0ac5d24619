"""Which columns a message names. Each is replaced by a mark, so that its words say nothing else."""

import re
from collections.abc import Callable
from itertools import product

from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import Kind
from sitr.classification.headers import header_kinds, mentions
from sitr.language import language_of
from sitr.saudi.text import fold, without_article, words

# Characters of a private-use plane: no letter, no digit, and one for each column.
_FIRST_MARK = 0xF0000
MARK = "[\U000f0000-\U000ffffd]"
_ARABIC_PREFIX = r"(?:[وف]?[بك]?ال|[وف]?لل|[وبل])?"
_PLURALS = {"مدن": "مدينه", "اعمار": "عمر", "تواريخ": "تاريخ", "اسماء": "اسم", "مبالغ": "مبلغ"}
_VAGUE_KINDS = (Kind.CATEGORY, Kind.NUMBER, Kind.TRAIT, Kind.RECORD_KEY)
_BROAD_KINDS = (Kind.AMOUNT, Kind.CREDIT, Kind.HEALTH, Kind.PLACE, Kind.GOVERNMENT_ID)
# Words of requests and questions, which must not be taken for part of a header.
_COMMON = frozenset(
    "the of is to at in on by and for with has no not column columns field data value values "
    "number type status id time level first last person people risk row rows group size file "
    "message summary default title position rate limit total secret location cost "
    "رقم نوع حاله عمود حقل من في علي الي مع قيمه وقت مستوي ملف بيانات".split()
)


class ColumnMarker:
    def __init__(self, plan: Plan) -> None:
        self._names = list(plan.columns)
        self._kinds = [column.kind for column in plan.columns.values()]
        self._words = [[without_article(word) for word in words(name)] for name in self._names]

    def names_in(self, text: str) -> list[str]:
        marks = dict.fromkeys(re.findall(MARK, text))
        return [self._names[ord(mark) - _FIRST_MARK] for mark in marks]

    def spelt_out(self, text: str) -> str:
        return re.sub(MARK, lambda mark: self._names[ord(mark[0]) - _FIRST_MARK], text)

    def mark_long_names(self, text: str) -> str:
        """Names of several words. One word may belong to a phrase first: "last" in "last 4"."""
        return self._mark(re.sub(MARK, " ", text), lambda parts: len(parts) > 1)

    def mark_short_names(self, text: str) -> str:
        text = self._mark(text, lambda parts: len(parts) == 1)
        # In "the city name", the name is the city's.
        return re.sub(rf"({MARK}) +names?\b|\bاسم +({MARK})", r"\1\2 ", text)

    def mark_guesses(self, text: str) -> str:
        for length in (2, 1):
            phrase = r"(?<!\w)" + " ".join([r"[^\W\d_]+"] * length)
            for found in re.findall(rf"(?=({phrase}))", text):
                if marks := self._meant_by(found):
                    text = re.sub(rf"\b{re.escape(found)}\b", f" {marks} ", text)
        return text

    def _mark(self, text: str, wanted: Callable[[list[str]], bool]) -> str:
        longest_first = sorted(range(len(self._names)), key=lambda i: -len(self._names[i]))
        # Exact spellings first, so that "id_2" is not claimed by "ID 2".
        for exact, position in product((True, False), longest_first):
            parts = self._words[position]
            if wanted(parts):
                loose = r"[\W_]*".join(_ARABIC_PREFIX + re.escape(part) for part in parts)
                pattern = re.escape(fold(self._names[position])) if exact else f"{loose}s?"
                text = re.sub(rf"(?<!\w){pattern}(?!\w)", f" {_mark_of(position)} ", text)
        return text

    def _meant_by(self, phrase: str) -> str:
        """The one column that a phrase can mean, or all of them if it is plural."""
        parts = [without_article(word) for word in phrase.split()]
        stems = [_singular(part) for part in parts]
        if _COMMON.issuperset(parts):
            return ""
        found = [i for i, own in enumerate(self._words) if {*own} >= {*parts} or {*own} >= {*stems}]
        if not found:
            kind = _kind_named(stems)
            found = [i for i, own in enumerate(self._kinds) if own is kind and kind is not None]
            # "Salary" is not just any amount. Across languages the kind is all there is to go by.
            if kind in _BROAD_KINDS:
                found = [i for i in found if language_of(self._names[i]) != language_of(phrase)]
        if len(found) == 1 or stems != parts:
            return " ".join(map(_mark_of, found))
        return ""


def _mark_of(position: int) -> str:
    return chr(_FIRST_MARK + position)


def _singular(word: str) -> str:
    return _PLURALS.get(word) or re.sub(r"(?<=...)(?<!s)s$", "", re.sub("ies$", "y", word))


def _kind_named(parts: list[str]) -> Kind | None:
    """Two words count only where together they mean what neither does alone: "birth date"."""
    kind = next(iter(header_kinds(" ".join(parts), mending=False)), None)
    alone = len(parts) > 1 and any(kind in header_kinds(part, mending=False) for part in parts)
    # "The customer" is not the customer's name.
    person = kind is Kind.NAME and mentions(" ".join(parts), "^{person}$")
    return None if alone or person or kind in _VAGUE_KINDS else kind
