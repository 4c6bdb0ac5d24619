"""Families of words that mean one thing, so that the classifier learns them as one."""

import re
from functools import cache

from sitr.agent.understanding.intents import Intent

# Each pattern is matched against a whole folded word. Arabic roots take any affixes.
_FAMILIES = {
    "remove": r"remov\w+|drop\w*|delet\w+|del|suppress(?:ed|ing)?|exclu[ds]\w+|omit\w*|strip\w*|rid"
    r"|eras\w+|discard\w*|eliminat\w+|ditch\w*|purg\w+|wip\w+|nuke|axe|kill|scrap|withh[eo]ld"
    r"|chuck|struck|strike"
    r"|\w*(?:حذف|محذوف|شيل|نشال|تشال|ستبعد|ستبعاد|مسح|سقط|سقاط|شطب|ستغن|تخلص|ستثن)\w*"
    r"|[وف]?(?:[انت]?زي?ل|ازال[هت]|شل|شلنا|[نت]?طير|وخر)(?:ي|وا|ه|ها|هم|يه|يها)?",
    "keep": r"keep\w*|kept|retain\w*|preserv\w+|leav\w+|left|stays?|remains?|maintain\w*"
    r"|\w*(?:حتفظ|حتفاظ|بقاء|ترك|سيب|حافظ)\w*|[وف]?[انتي]بق(?:ي|ه|ها|يه|يها|ا)?",
    "unchanged": r"unchanged|untouched|intact|unaltered|unmodified|raw|verbatim|original|plain"
    r"|clear"
    r"|real|actual|true|كما|زي|مثل|حاله|حالها|خام|\w*(?:اصلي|حقيقي|فعلي)\w?",
    "shown": r"appears?|visible|shown?|see|expos\w+|released?|shared?|includ\w+|present|sent"
    r"|[وب]?[يتن](?:طلع|ظهر|بان|بين|شوف|شارك|نشر|درج|ضمن)\w*|ظاهر\w?|ظهور|مكشوف\w?|واضح\w?|موجود\w?",
    "need": r"need\w*|want\w*|requir\w+|necessary|\w*(?:حتاج|حاجه|داعي|لزوم|لازمه)\w*"
    r"|[نا]ب(?:ي|غي|غا)(?:ه|ها|هم)?|[نا]ريد\w*",
    "generalize": r"generali[sz]\w+|bucket\w*|bin(?:s|ned|ning)?|band\w*|coarse\w*|blur\w*|ranges?"
    r"|brackets?|quasi|qi|\w*(?:عمم|تعميم|فيات|نطاقات|شرايح)\w*|ك?شبه",
    "pseudonym": r"pseudo\w*|hash\w*|token\w*|encrypt\w*|linkage|\w*(?:رمز|رموز|ترميز|شفر|تشفير"
    r"|مستعار|هاش|توكن)\w*",
    "shift": r"shift\w*|offset\w*|jitter\w*|\w*(?:زاح|زيح|زحزح|حرك|تحريك)\w*|و?ازح\w{0,2}",
    "scrub": r"scrub\w*|redact\w*|clean\w*|saniti[sz]\w+|\w*(?:نظف|تنظيف|تنقي|نقح)\w*|و?نق\w{0,3}",
    "mask": r"mask\w*|digits?|characters|stars?|asterisks|\w*(?:حجب|خانات|نجوم|قناع|ماسك)\w*",
    "fake": r"fak\w+|dummy|invented|bogus|made-up|synthe\w+|fictitious|realistic|mock"
    r"|\w*(?:وهمي|مزيف|صطناع|مصطنع|مختلق)\w*",
    "round": r"round\w*|nearest|multiples?|\w*(?:قرب|تقريب|مضاعفات)\w*",
    "cap": r"cap(?:s|ped|ping)?|ceiling|clip\w*|clamp\w*|winsori\w+|\w*سقف\w*",
    "precise": r"preci[sz]\w+|accura\w+|detail\w*|granular\w*|priori\w+|weight\w*"
    r"|\w*(?:دقه|دقيق|دقت|اولويه|تفاصيل|وزن)\w*",
    "level": r"provinces?|regions?|regional|country|continents?|decades?|quarters?"
    r"|\w*(?:منطقه|مناطق|اقليم|اقاليم|قاره)",
    "prefix": r"prefix|first|leading|اول",
    "diversity": r"l|divers\w+|distinct|\w*(?:تنوع|مختلف)\w*",
    "global": r"global\w*|\w*(?:شامل|موحد)\w?",
    "local": r"local\w*|\w*محلي\w?",
    "shuffle": r"shuffl\w+|scrambl\w+|randomi\w+|\w*(?:خلط|لخبط|بعثر|عشواي)\w*",
    "subject": r"subject|identifies|و?[يت]ميز",
    "protect": r"protect\w*|و?احمي?|\w*(?:حمايه|محمي)\w?",
    "period": r"months?|years?|yrs?|\w{0,3}(?:شهر|شهور|سنه|سنوات|سنين)",
    "clock": r"hours?|minutes|seconds|\w{0,3}(?:ساعه|ساعات|دقايق|ثواني)",
    "days": r"days?|weeks?|\w{0,2}(?:يوم\w?|ايام|اسبوع|اسابيع)",
    "rows": r"rows?|records?|\w{0,3}(?:صف|صفوف|سجلات|اسطر|سطور)",
    "group": r"k|groups?|class|crowd|\w*مجموع\w+",
    "undo": r"undo|revert\w*|rollback|scratch|back|previous|\w*(?:رجع|تراجع|استرجاع)\w*",
    "why": r"why|y|reason\w*|justif\w+|rationale|explain|و?(?:لماذا|ليش|ليه|سبب|مبرر\w*|اشرح\w*)",
    "law": r"pdpl|sama|sdaia|ndmo|simah|pci|gdpr|law|legal\w*|lawful|regulat\w+|articles?|consent"
    r"|complian\w+|ساما|سدايا|\w{0,3}(?:نظام\w{0,2}|لايحه|ماده|قانون\w{0,2}|يجوز)",
    "order": r"order\w*|sequence|sorted|\w*(?:ترتيب|تسلسل)\w*",
    "closeness": r"t|closeness|\w*تقارب",
    "risk": r"risk\w*|probability|chance|\w{0,3}(?:خطر|مخاطر|خطوره|احتمال\w*)",
    "off": r"off|disabl\w+|lift|و?(?:الغ\w{0,3}|عطل\w{0,3}|تعطيل|طف\w{0,3}|ا?وقف\w{0,2}|ايقاف)",
    "party": r"vendors?|suppliers?|contractors?|consultan\w+|research\w*|university|recipient"
    r"|qa|uat"
    r"|partner|fintech|\w{0,3}(?:مورد|مقاول|باحث\w*|جامعه|شركه|مستلم\w?|استشاري\w?)",
    "border": r"abroad|overseas|offshore|ksa|kingdom|saudi|host\w*|servers?"
    r"|\w{0,3}(?:خارج|مملكه)|برا",
    "past": r"was|were|had|used|did|dropped|wanted|noticed|ago|كان\w{0,2}|كنا|لاحظت|\w*ماضي\w?"
    r"|فاتت",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _FAMILIES.items()}


# The families that name an intent outright.
_NAMING = {
    Intent.REMOVE: ("remove",),
    Intent.KEEP: ("keep", "unchanged"),
    Intent.GENERALIZE: ("generalize",),
    Intent.PSEUDONYMIZE: ("pseudonym",),
    Intent.SHIFT: ("shift",),
    Intent.SCRUB: ("scrub",),
    Intent.MASK: ("mask",),
    Intent.STAND_IN: ("fake",),
    Intent.ROUND: ("round",),
    Intent.CAP: ("cap",),
    Intent.PRECISE: ("precise",),
    Intent.LEVEL: ("level", "period", "generalize", "prefix"),
    Intent.CUT_TIME: ("clock",),
    Intent.SET_K: ("group",),
    Intent.SET_L: ("diversity",),
    Intent.SET_SHIFT_DAYS: ("days",),
    Intent.UNDO: ("undo",),
    Intent.GLOBAL: ("global",),
    Intent.LOCAL: ("local",),
    Intent.SHUFFLE: ("shuffle",),
    Intent.SUBJECT: ("subject",),
    Intent.PROTECT: ("protect",),
    Intent.KEEP_ORDER: ("order",),
    Intent.SET_T: ("closeness",),
    Intent.SET_RISK: ("risk",),
    Intent.SET_SUPPRESSION: ("rows",),
    Intent.WHOLE_WEEKS: ("days",),
    Intent.RESTORE: ("undo",),
}
NEGATION = re.compile(
    r"\b(?:not|no|never|without|nobody|none|stop"
    r"|و?(?:لا|الا|ما|مو|مب|مش|لن|ليس|بلاش|بدون|دون|بلا|عدم|اياك|حذار))\b"
)
_REACH_OF_NEGATION = 3


def named_intents(text: str) -> set[Intent]:
    """Those for which the clause has a word of their own, with no negation close before it."""
    tokens = re.findall(r"\w+", text)
    affirmed = {
        cue
        for at, token in enumerate(tokens)
        if not any(map(NEGATION.fullmatch, tokens[max(at - _REACH_OF_NEGATION, 0) : at]))
        for cue in cues_of(token)
    }
    return {intent for intent, cues in _NAMING.items() if affirmed.intersection(cues)}


@cache
def cues_of(word: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(word))
