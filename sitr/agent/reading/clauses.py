"""One clause of a message: what it says to do, and whether it says anything else.

A clause is a request only if every word of it is accounted for. "Keep the IBAN" is one. "Keep the
IBAN hidden" and "it would be illegal to keep the IBAN" are not, and no list of warning words
could hold them all.
"""

import re
from dataclasses import dataclass

from sitr.agent.reading.columns import MARK, ColumnMarker
from sitr.agent.reading.phrases import (
    COLUMN_SETTINGS,
    NUMBER,
    OPTIONS,
    ROLE_NAMES,
    ROLE_VERBS,
    SETTINGS,
    Fields,
    Phrase,
    number_in,
)
from sitr.anonymization.vocabulary import Role

_CLAUSE_END = re.compile(
    r"[;؛،\n!]|[,.](?!\d)|\b(?:and|but|then|also|لكن|بس|ثم|و)\b"
    r"|(?=\bو(?:ا(?:حذف|جعل|رفع|بق|حتفظ|زح|حم|ترك)|عمم|رمز|خل|شيل|قرب|غير))"
)
# Reasons and destinations add nothing to what is asked.
_ASIDE = re.compile(
    r"\b(?:because|since|so that|so we|so the|just to be|to be safe|لان\w*|عشان|حتي)\b.*"
    r"|\b(?:from|in|of|من) (?:the |this |my |ال)?(?:file|output|release|data|dataset|table|plan|ملف"
    r"|جدول|بيانات|خطه)\b|\bfor (?:now|me|us|this (?:release|file)|(?:the )?(?:analysis|model))\b"
    r"|\binstead of \w+ing(?: it| them)?|\b(?:from|not|instead of|من|بدل) [\d.]+(?! ?\w*[\d%])"
    rf"|\b(?:from|من) (?:an? )?(?:{'|'.join(ROLE_NAMES.values())}) (?=to|الي)"
)
_FILLER = frozenset(
    """please pls kindly yes ok okay actually now just so hmm sorry thanks thank you i we d m ll s
    id like want need prefer think would should must shall can be let lets us me go with use using
    set change make put update adjust switch move increase raise bump up higher lower reduce
    decrease down require enforce apply have get treat treated mark classify reclassify consider
    show display only leave replace swap give cut truncate turn
    it them that this these those the a an all
    both too as well to into at on for of in by per each every is are value values column columns
    field fields attribute role level threshold instead rather completely entirely altogether least
    most max maximum min minimum digits numbers number people rows dates times precision will send
    share release file export data recoding recode be do run going row order anonymity
    نعم طيب تمام رجاء فضلك سمحت لو ممكن من اريد نريد ابي ابغي ابغا نبي نبغي ودي احتاج نحتاج يجب لازم
    ان يكون تكون يصير اجعل اجعلي خل خلي خله خليها غير غيري عدل ارفع ارفعي زد زود انقص قلل نزل خفض حط
    ضع اضبط استخدم طبق عامل صنف اعتبر اعرض اظهر استبدل اقتطع اقرا فقط الي علي في عند ل ب ك عن قيمه
    مستوي عمود العمود حقل الاعمده ايضا كمان الان الحين بالكامل نهاييا ارقام التواريخ التعميم يوما
    سنوات سنرسل سنرسله بنرسله نرسل نرسله الملف هذا الاصدار شكرا ه ها""".split()
)
_LIST_WORDS = frozenset("the both too as well column columns please عمود ايضا كمان".split())
# "The IBAN is sensitive" is the last thing to mean "keep it", and "it is removed" asks nothing.
_REMARK = re.compile(
    r"\b(?:is|are|was|were|it['’]?s)(?: \w+ly| being| very| too| so)? "
    r"(?:\w+ed|kept|sensitive|accurate|precise|fake|global)\b(?![ _]attr)"
    r"|(?<!الي )(?<!ك)\bحساسه?\b"
)
_IT = re.compile(r"\b(?:it|them|that column|this column)\b|\b(?:احذف|عمم|رمز|ابق|اترك)(?:ه|ها)\b")
_BARE_VALUE = re.compile(
    r"\b(?:(?:make|set|change|raise|increase|lower|reduce) (?:it|that)"
    rf"|خله|خليه|خليها|اجعله|اجعلها)(?: (?:to|الي))? {NUMBER}"
)
_TAKEN_OUT = re.compile(r"\b(?:leave|take|keep)\b(.{0,40}?)\bout\b(?: of (?:the |this )?\w+)?")
_SETTING_NAMED = re.compile(r"(?<![\w'’])(?:k|suppression)\b")


@dataclass(frozen=True)
class Focus:
    """What "it" would mean."""

    columns: tuple[str, ...] = ()
    setting: str | None = "k"


@dataclass
class Clause:
    words: str
    columns: list[str]
    # Those of the columns that were guessed from a part of their name or from their kind.
    guessed: list[str]
    settings: Fields
    options: Fields
    roles: list[Role]
    column_setting: str | None
    # It holds words that are no part of a request.
    says_more: bool
    # It names a setting without a value, or a column with a verb that does not say enough.
    incomplete: bool
    # Nothing but columns, as in the middle of "remove age, city and sex".
    is_a_list: bool

    @property
    def acts_on_columns(self) -> bool:
        return bool(self.options or self.roles or self.column_setting)

    @property
    def acts(self) -> bool:
        return self.acts_on_columns or bool(self.settings) or self.incomplete


def clauses_of(text: str, marker: ColumnMarker, focus: Focus) -> list[Clause]:
    clauses = [_clause(part, marker, focus) for part in _CLAUSE_END.split(text) if part.strip()]
    # Columns that stand alone join the clause before them, or failing that the one after.
    for order in (clauses, clauses[::-1]):
        host = None
        for clause in order:
            if not clause.is_a_list:
                # "Mask the card, last four digits" goes on about the same column.
                if host and order is clauses and clause.options and not clause.columns:
                    clause.columns = list(host.columns)
                host = clause if clause.acts_on_columns else None
            elif host:
                at = len(host.columns) if order is clauses else 0
                host.columns[at:at], clause.columns = clause.columns, []
                host.guessed += clause.guessed
    return clauses


def _clause(text: str, marker: ColumnMarker, focus: Focus) -> Clause:
    words = " ".join(marker.spelt_out(text).split())
    text = _TAKEN_OUT.sub(r" remove \1 ", text)
    text = _ASIDE.sub(" ", _REMARK.sub(" remark ", text))
    options, text = _taken(OPTIONS, text)
    settings, text = _taken(SETTINGS, text)
    unnamed_value = _BARE_VALUE.search(text)
    if unnamed_value and focus.setting:
        settings[focus.setting], text = number_in(unnamed_value), _BARE_VALUE.sub(" ", text)
    text = marker.mark_short_names(text)
    roles: list[Role] = []
    for wordings in (ROLE_VERBS, ROLE_NAMES):
        found = []
        for role, wording in wordings.items():
            text, count = re.subn(rf"(?<!\w)(?:{wording})(?=\W|$|ها?\b)", " ", text)
            found += [role] * bool(count)
        roles = found or roles
    setting = next((name for name, said in COLUMN_SETTINGS.items() if said.search(text)), None)
    text = COLUMN_SETTINGS[setting].sub(" ", text) if setting else text
    named = marker.names_in(text)
    text = marker.mark_guesses(text)
    columns = marker.names_in(text) or list(focus.columns if _IT.search(words) else ())
    guessed = [name for name in marker.names_in(text) if name not in named]
    rest = re.findall(r"\w+", re.sub(MARK, " ", text))
    # "Remove the phone numbers in notes" is about the inside of a column.
    inside = bool(
        roles and re.search(rf"{MARK}[^{MARK[1:-1]}]*\b(?:in|on|of|من|في) \W*{MARK}", text)
    )
    says_more = inside or not all(
        word in _FILLER or word.removeprefix("و") in _FILLER for word in rest
    )
    idle = not (settings or options or roles or setting)
    is_a_list = idle and _LIST_WORDS.issuperset(rest)
    incomplete = bool(
        _SETTING_NAMED.search(text)
        or (unnamed_value and not focus.setting)
        or (idle and named + guessed and not is_a_list and not says_more)
    )
    return Clause(
        words, columns, guessed, settings, options, roles, setting, says_more, incomplete, is_a_list
    )


def _taken(phrases: tuple[Phrase, ...], text: str) -> tuple[Fields, str]:
    """The fields that the phrases give, and the text without them."""
    fields: Fields = {}
    for phrase in phrases:
        if match := phrase.pattern.search(text):
            fields = phrase.fields(match) | fields
            between = match.groupdict().get("keep") or "".join(re.findall(MARK, match[0]))
            text = f"{text[: match.start()]} {between} {text[match.end() :]}"
    return fields, text
