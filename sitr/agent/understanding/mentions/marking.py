"""A message with a mark for each mention of a column, so that its words say nothing else."""

import re
from typing import NamedTuple

from sitr.agent.understanding.mentions.columns import ColumnFinder
from sitr.agent.understanding.mentions.lists import with_shared_heads
from sitr.agent.understanding.mentions.spelling import mended, normalized
from sitr.plan.plan import Plan
from sitr.text.words import fold, words

# Characters of a private-use plane: no letter, no digit, and one for each mention.
_FIRST_MARK = 0xF0000
MARK = "[\U000f0000-\U000ffffd]"
_TOKEN = re.compile(r"[^\W_]+")
# Here a word is a level or a measure, though the table may have a column of that name.
_NO_COLUMN = re.compile(
    r"(?<=\bto )(?:the )?(?:region|province|country|month|year|day|hour)s?\b"
    r"|\b(?:region|province|country|month|year) level\b|\blast \d+|\bfree text\b|\b\d+[- ](?!و)\w+"
    r"|\b(?:row|original|the) order\b(?! (?:status|date|number|id|amount|state))"
    r"|\b(?:group|cell) size\b"
    r"|(?<=مستوي )(?:ال)?(?:منطقه|دوله|شهر|سنه|يوم|ساعه)|(?:ال)?منطقه (?:ال)?اداريه"
    r"|\bب?رمز(?= مستعار| ثابت| عشوايي| مشفر)|\bبرمز\b(?! \w*بريد)"
    r"|\bب?اسم (?=(?:ال)?(?:منطقه|دوله|قاره))"
    r"|\bو?(?:بقيم|قيمت)\w*|(?<=column )(?:called|named)|(?<=field )(?:called|named)"
    r"|\bبدل(?= ما| من|ا)|^رمز\b|\b[ول]رمز\b"
    r"|\bمعرف(?= غير| مباشر| ربط)|(?<=شبه )معرف|(?<!\w)[klt](?!\w)"
)
# Words inside quotation marks are someone else's, unless they only name something.
_QUOTED = re.compile(
    r'["“«]\s*((?:[^\s"”»]+ ){3,}[^"”»]*)["”»]|(?<!\w)\'((?:\S+ ){3,}?[^\']*)\'(?!\w)'
)
_BESIDE = re.compile(
    rf"(?:\b(?:the|their|و?(?:ال|ل|ب)?(?:عمود|حقل|خانه)|column|field) +)*({MARK})"
    r"(?: +(?:columns?|fields?|names?)\b)?"
)


class Mention(NamedTuple):
    words: str
    columns: tuple[str, ...]
    # Only one of the columns is meant, and the words do not say which.
    ambiguous: bool = False
    whole: bool = True


class Marked:
    def __init__(self, message: str, plan: Plan) -> None:
        self._mentions: list[Mention] = []
        self._plan = plan
        finder = ColumnFinder(plan)
        text = "; ".join(map(fold, re.sub(MARK, " ", message).splitlines()))
        text = self._exact(text, plan)
        proper = {word.casefold() for word in re.findall(r"(?<=\w )[A-Z][a-z]+", message)}
        if re.search(r"\w", _QUOTED.sub("", text)):
            text = _QUOTED.sub(' "" ', text)
        text = with_shared_heads(mended(normalized(text), finder.words, proper), finder)
        text = " ".join(_BESIDE.sub(self._bare, self._loose(text, finder)).split())
        self.text = " ".join(re.sub(rf"{MARK} (?:they )?{MARK}", self._as_one, text).split())

    def mentions(self, text: str) -> list[Mention]:
        return [self._mentions[ord(mark) - _FIRST_MARK] for mark in re.findall(MARK, text)]

    def _mark(self, mention: Mention) -> str:
        self._mentions.append(mention)
        return f" {chr(_FIRST_MARK + len(self._mentions) - 1)} "

    def _exact(self, text: str, plan: Plan) -> str:
        """Headers of several words, as they are spelt, before anything can alter or split them."""
        for name in sorted(plan.columns, key=len, reverse=True):
            spelling = fold(name)
            if len(words(name)) > 1 and spelling in text:
                mark = self._mark(Mention(name, (name,)))
                text = re.sub(rf"(?<![^\Wول]){re.escape(spelling)}(?!\w)", mark, text)
        return text

    def _loose(self, text: str, finder: ColumnFinder) -> str:
        spared = [match.span() for match in _NO_COLUMN.finditer(text)]
        runs: list[list[re.Match[str]]] = []
        for token in _TOKEN.finditer(text):
            if any(start <= token.start() < end for start, end in spared):
                continue
            if runs and re.fullmatch(r"[ _/-]", text[runs[-1][-1].end() : token.start()]):
                runs[-1].append(token)
            else:
                runs.append([token])
        pieces, position = [], 0
        for run in runs:
            tokens, at, previous = [token[0] for token in run], 0, ""
            while at < len(run):
                if (found := finder.match(tokens[at:], previous)) is None:
                    at, previous = at + 1, tokens[at]
                    continue
                start, end = run[at].start(), run[at + found.length - 1].end()
                ambiguous = len(found.columns) > 1 and not found.plural
                mark = self._mark(Mention(text[start:end], found.columns, ambiguous, found.whole))
                pieces += [text[position:start], " و" if finder.joins(tokens[at]) else "", mark]
                at, previous, position = at + found.length, "", end
        return "".join(pieces) + text[position:]

    def _as_one(self, match: re.Match[str]) -> str:
        """A description followed by the header itself."""
        first, second = self.mentions(match[0])
        if first.whole and second.words in ("name", "names") and "they" not in match[0]:
            # "The city name" is not the column of names.
            return self._mark(first)
        both = tuple(name for name in first.columns if name in second.columns)
        return self._mark(Mention(second.words, both)) if len(both) == 1 else match[0]

    def _bare(self, match: re.Match[str]) -> str:
        return f"{'و' if match[0].startswith('و') else ''} {match[1]}"
