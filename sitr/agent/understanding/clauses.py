"""A marked message cut into clauses, each of which asks for at most one thing."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sitr.agent.understanding.classifier import chances
from sitr.agent.understanding.cues import named_intents
from sitr.agent.understanding.forms import is_polite_request, opens_a_question
from sitr.agent.understanding.intents import ON_COLUMNS, REFINING, Intent
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.vocabulary import bank, request_words
from sitr.text.words import words

_REASON = (
    r"because|cause|since(?! \d)|so that|so (?=we|they|the|it|i|no|our|people|you)|in order to"
    r"|as (?=we |they |the (?!subject|person|key|\w+ (?:col|key|id))"
    r"|it (?!is\W*$|is (?:and|but|in|now|please)|was|stands))"
    r"(?!they are\W*$)"
    r"|otherwise|just to be|to be safe|to avoid|to prevent|(?<=, )(?:who|which)"
    r"|لان\w{0,2}|عشان|علشان|حتي|لكي|بحيث|لعدم|لانتفاء|بسبب|نظرا|كونه|كونها|لتجنب|حفاظا"
)
_CUT = re.compile(
    r"(?P<stop>[;؛!]|(?<=\?)|\.(?!\d)|(?<=\s)[-–—•*](?=\s)|:(?! ?(?:\d|yes|no\b)))"
    r"|(?P<comma>[,،])"
    rf"|(?<=\S )\b(?P<reason>{_REASON})\b"
    r"|\b(?P<and>and|plus|as well as|و)\b|(?P<also>&)"
    r"|(?<=\S )\b(?P<but>but|then|so(?! much)|though|however|except that"
    r"|اما|و?لكن|ثم|غير اني?|علي (?=الا |ان )|مع (?=الحفاظ|المحافظه|ابقاء|حذف)"
    r"|و?بعدين|و?بعدها|بس(?= (?:\w+ )+\S)(?! (?:اخر|اول|ال)))\b"
)
# What is turned down: "instead of dropping it", "not the city".
_REJECTED = re.compile(
    rf"\b(?:instead of|rather than) (?:\w+ing|remove|drop|delete|keep|hash)\b(?: (?:it|them))?"
    rf"|\b(?:بدل|بدال|بدلا من|بدلا عن) (?:ما \w+|ان \w+|(?:ال)?(?:حذف|ازال|ترميز|تعميم)\w*)"
    rf"|(?<={MARK} )(?:instead of|rather than|not|وليس|مو|بدل|بدلا من) {MARK}"
    r"|\b(?:from|not|instead of|rather than|بدل|بدلا من|مو|وليس) [\d.]+%?(?![\d.]* ?[^\W\d]{4})"
    rf"|\b(?:than|(?:اهم|اكثر) من|علي حساب|اكتفاء|at the expense of) {MARK}"
    r"|\band so (?:on|forth)\b|\betc\b"
    r"|\b(?:من|frm) [\d.]+%?(?= (?:الي|ل|لين|to) )"
    r"|\b(?:instead of|rather than|not|بدلا? من|بدل|مو) (?:global|local|(?:ال)?(?:شامل|محلي))\b"
)
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # The numbers of a list are no values.
        (
            r"(?:^|(?<=[\s;:]))(?:\(\d\)|\d[)](?=\s))|(?:^|(?<=[;:] ))\d ?[.-](?= \D|[^\0-\x7f])",
            " ; ",
        ),
        (
            r"\b\d (?:\w+ )?(?:things|points|changes|requests|edits|طلبات|اشياء|نقاط|تعديلات|امور)",
            "",
        ),
        (rf"({MARK}) ?:|\b([klt]|recipient|المستلم\w*) ?:", r"\1\2 "),
        # What stands in brackets is said first, so that the sentence round it stays whole.
        (r"([^;.,،!?()]*)\(([^()]*)\)", r" \2 ; \1"),
        # A question that answers itself is a request.
        (
            r"\b(?:is it possible to|how about(?: we)?|what about|هل يمكن) ([^?.]+)[?.] "
            r"(?:(?:if so|if yes|yes|then|please|let s|اذا \w+|ان امكن)\W+)+(?:do\b|ف?افعل|سو).*",
            r"\1",
        ),
        (r"\bif so\b|[()]", " "),
        (r"(,|،) (except|الا ان)\b(?: that\b)?(?= \S+ \w)", r"\1"),
        (r"(?<= )w(?= )", "and"),
        (rf"({MARK}) , not {MARK} ?,", r"\1"),
        (rf"({MARK}) ,? ?(?:nor|و لا(?: الي| ل)?) (?={MARK}(?: ?[,،.]|$))", r"\1 & "),
        (rf"({MARK}[^,،;.]*) (?:instead of|rather than|بدلا? (?:من|عن)) {MARK}", r"\1"),
        (r"\b(fake|dummy|fictitious) but\b", r"\1"),
        (r"\beverything is in order\b", "fine"),
        (r"\b(month|quarter) (?:and|&) year\b|\byear (?:and|&) (month|quarter)\b", r"\1\2"),
        (r"(شهر|ربع) و ?(?:ال)?سنه\b|سنه و ?(?:ال)?(شهر|ربع)\b", r"\1\2"),
        (
            r"^((?:no|لا)(?: no| لا)?) (?=خلاص|خلها|خله|خليها|خليه|خل |make|wait|actually)"
            r"(?!.*(?:يطلع|تطلع))",
            r"\1 , ",
        ),
    )
]
_NOT_THAT = re.compile(
    rf"(?:and )?(?:not|مو|و?ليس|rather than|instead of) (?:{MARK}|(?:even )?\w+ed)"
    rf"|(?:not (?:a|an|the|even|just)|rather than|instead of|من غير يوم|بدون يوم)\b"
    rf"(?:(?!{MARK})\D)*"
)
_LIST_TAIL = re.compile(rf"^(?:both |also |the |و ?)*{MARK}")
_OWN_VERB = re.compile(
    r"\b(?:should|must|can|is|has|needs|stays|goes|to|as|in|by|at)\b|[^\0-\x7f]{2}"
)
_VERBS = {Intent.REMOVE, Intent.PSEUDONYMIZE, Intent.SCRUB, Intent.GENERALIZE, Intent.KEEP}
_SURE = 0.6


class Clause(NamedTuple):
    text: str
    # A reason, which may name what "it" means, and asks for nothing.
    is_reason: bool = False


def clauses_of(text: str) -> list[Clause]:
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    text = re.sub(r"(?<!\w)([وف])(\w+)", _conjunction_apart, _REJECTED.sub(" ", text))
    clauses: list[Clause] = []
    for cut, piece in _pieces(text):
        if not re.search(rf"\w|{MARK}", piece) or (cut != "stop" and _NOT_THAT.fullmatch(piece)):
            continue
        if clauses and cut in ("comma", "and", "also") and _goes_on(clauses[-1].text, cut, piece):
            clauses[-1] = clauses[-1]._replace(text=f"{clauses[-1].text} & {piece}")
        elif clauses and cut != "stop" and _ends_the_question(clauses[-1].text, piece):
            clauses[-1] = clauses[-1]._replace(text=f"{clauses[-1].text} {piece}")
        else:
            opens = re.match(rf"(?:{_REASON})\b", piece) and not re.match("so|who|which", piece)
            clauses.append(Clause(piece, cut == "reason" or bool(opens)))
    return clauses


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each with the kind of cut before it."""
    start, cut = 0, "stop"
    for match in _CUT.finditer(text):
        yield cut, text[start : match.start()].strip()
        start, cut = match.end(), str(match.lastgroup)
    yield cut, text[start:].strip()


def _ends_the_question(before: str, after: str) -> bool:
    """ "Why is it hashed" and "not removed?"."""
    return opens_a_question(before) and after.endswith("?") and not is_polite_request(after)


def _goes_on(before: str, cut: str, after: str) -> bool:
    """Whether `after` only carries on a list of columns: "remove age" and "city, please"."""
    if not (re.search(f"{MARK}$", before) and _LIST_TAIL.match(after)):
        return False
    rest = _LIST_TAIL.sub("", after)
    if not rest.strip() or not (cut == "comma" or _OWN_VERB.search(rest)):
        return True
    if not re.search(r"\w", before):
        return True
    first, second = _sure_intent(before), _sure_intent(after)
    if cut == "comma" and second not in ON_COLUMNS:
        return first not in ON_COLUMNS
    if cut != "comma" and second in REFINING and first not in named_intents(before):
        return True
    return first not in ON_COLUMNS or second not in ON_COLUMNS or first is second


def _sure_intent(text: str) -> Intent | None:
    intent, chance = next(iter(chances(text).items()))
    return intent if chance >= _SURE else None


def _conjunction_apart(match: re.Match[str]) -> str:
    """Arabic writes "and" and "so" as the first letter of the next word."""
    whole, rest = match[0], match[2]
    starts_clause = _openers()[rest] >= 2 and _is_likelier(rest, whole)
    starts_clause |= len(rest) > 2 and bool(named_intents(rest) & _VERBS) and whole[:3] != "وهم"
    # "وإظهار آخر رقمين", straight after a column or a number
    follows_an_end = re.search(rf"(?:{MARK}|\d)[ ،,]*$", match.string[: match.start()])
    starts_clause |= bool(follows_an_end) and match[1] == "و" and _is_likelier(rest, whole)
    return f"و {rest}" if starts_clause or rest in ("لا", "k", "l", "t") else whole


def _is_likelier(word: str, other: str) -> bool:
    return request_words()[word] > 2 * request_words()[other]


@cache
def _openers() -> Counter[str]:
    first_words = (re.match(r"\([^)]*\)|\S*", line) for _, line in bank("ar"))
    return Counter(word for first in first_words if first for word in words(first[0]))
