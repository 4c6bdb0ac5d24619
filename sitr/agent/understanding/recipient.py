"""Who the user says will receive the file, what for, and where."""

import re

from sitr.agent.understanding.cues import NEGATION
from sitr.agent.understanding.settings import Fields
from sitr.plan.plan import Plan
from sitr.saudi.countries import find_country
from sitr.saudi.places import find_place
from sitr.text.words import fold
from sitr.vocabulary.purposes import Purpose

_NAMING = (
    r"(?:the )?(?:recipient|scope)(?: is| will be| to|:| =)"
    r"|(?:الجهة المستلمة|الجهه المستلمه|المستلم)(?: هي| هو|:)?"
)
_SENDING = (
    r"(?:it|this|the (?:file|data))(?: is|['’]?s| will be)? (?:for|going to|goes to|will go to)"
    r"|(?:send|sending|share|sharing|give|giving) (?:it|this|the (?:file|data)) (?:to|with)"
    r"|(?:سيذهب|سيرسل|سنرسله|سأرسله) إلى"
)
# At the start of a clause, so that "don't send it to Acme" names nobody.
_START = r"(?:^|[,،;؛.!] *|\b(?:and|but) )(?:(?:please|set|change|we|i|will|are|am|['’]\w+) ?)*"
# What follows is no part of the name: "to Acme, for a fraud model", "a vendor in Germany".
_END = (
    r"(?=[,،;؛!?؟\n(]|\.(?:\s|$)|$| (?:and|but|every|each|for|to|so|because|who|which|in"
    r"|based|under"
    r"|كل|في|عشان|علشان|لغرض|لأغراض|من|داخل|خارج|برا|اللي|التي|وهي|وهم|و|بس|لكن|حتى|بهدف"
    r"|ل(?:بناء|تطوير|تدريب|إجراء|اجراء|عمل|ل\w+)|ي\w{2,}(?:ون|وا)|و(?:ال|[اأ]|خل|شيل)\w*)(?!\w))"
)
_NAME = rf"\s*(?:(?:an?|the|our) )?(?P<name>[^,،;؛!?؟\n]{{1,80}}?){_END}"
_BODIES = "شرك[ةه]|جامع[ةه]|مستشفى|بنك|مصرف|مركز|مؤسس[ةه]|هيئ[ةه]|وزار[ةه]|معهد|مكتب|منص[ةه]"
_PROPER = (
    r"(?:\b(?:[Tt]o|[Ff]or|[Ww]ith|[Aa]t|[Bb]y|called|named|is|vendor|partner|supplier|company|firm)"
    r"[,:]?(?: the| M/s\.?)?) [\"“]?(?P<name>[A-Z][\w&.-]*\w(?: (?:of |& )?[A-Z]\w*)*)",
    rf"(?<!\w)ل?(?P<name>(?:{_BODIES}) [^,،;؛!?؟\n]{{1,60}}?){_END}",
    r"[\u0621-\u064a][ـ:،]? ?[\"«]?(?P<name>[A-Z]\w+(?: [A-Z]\w+)*)",
    r"(?:^|[.:;] )(?P<name>[A-Z]\w+(?: [A-Z]\w+)*) "
    r"(?:(?:will|is going to) (?:receive|get|use|be)|is (?:our|the|an?)"
    r"|(?:has )?(?:requested|asked)"
    r"|wants|needs)\b",
    r"(?:رايح\w?|[بحس]?[يت]روح|س?[يت]ذهب|موجه\w?|\w*رسل\w*|نسلم\w*) (?:[إا]لى |لـ? ?(?!ل))"
    rf"(?P<name>[^\W\d][^,،;؛!?؟\n]{{2,40}}?){_END}",
    r"(?:مورد|اسمه|اسمها|اسمهم) (?:هو |هي )?[\"«]?(?P<name>[^\W\d]{3,})(?=[\"»]|\W*$|،| و)",
)
_NOBODY = re.compile(
    r"(?:sure|you|me|us|now|later|real|testing|training|research|qa|uat|tpp|ml|ai|open banking|ksa"
    r"|sama|pdpl|sdaia|legal|compliance|kingdom|europe|eu|aws|iban|id|it|this|that|the|there|everything|nothing|he|she|they|we|خارجي|محلي)\b"
)
_A_SENTENCE = re.compile(r" (?:[تي](?:طلب|بي|بغى|ريد|حتاج)|على|في) ")
_PURPOSES = {
    Purpose.FRAUD_MODEL: r"fraud|احتيال|فرود",
    Purpose.OPEN_BANKING: r"open[- ]banking|\btpp\b|account aggregat|مصرفيه (?:ال)?مفتوحه|اوبن بان",
    Purpose.RESEARCH: r"research|\bstudy\b|academic|thesis|universit|بحث|بحوث|ابحاث|باحث|دراس[هت]",
    Purpose.TEST_DATA: r"\btest|\bqa\b|\buat\b|staging|sandbox|\bdev(?:elopers|elopment)?\b"
    r"|[ين]ختبر|اختبار|تجريبي|تست\b|مطورين|بييه (?:ال)?تطوير",
    Purpose.VENDOR: r"vendor|supplier|contractor|outsourc|third[- ]party(?! provider)|consultan"
    r"|external (?:company|firm|partner)|مورد|مقاول|متعاقد|طرف ثالث|(?:شركه|جهه) خارجيه|استشار",
}
_KINGDOM = r"(?:the )?(?:kingdom|country|ksa|saudi)|(?:ال)?(?:مملكه|سعوديه|بلد|دوله)"
_OUTSIDE = re.compile(
    r"abroad|overseas|offshore|foreign|cross[- ]border"
    rf"|(?:outside|out of|leav\w+)(?: of)? (?:{_KINGDOM})"
    rf"|(?:خارج|برا|بره|تغادر|يغادر|تطلع من|يطلع من) (?:{_KINGDOM})|[لا]لخارج\b|اجنبي|\bبرا\b"
)
_INSIDE = re.compile(
    rf"\b(?:in|inside|within) (?:{_KINGDOM})|domestic|in-country|(?:داخل|في|جوا) (?:{_KINGDOM})"
    r"|\blocal (?:vendor|company|firm)|محلي"
)
_ELSEWHERE = frozenset(
    """europe eu uk usa uae dubai london frankfurt dublin paris amsterdam berlin zurich cairo amman
    manama doha bangalore bengaluru mumbai hyderabad chennai delhi karachi lahore virginia boston
    california toronto istanbul اوروبا دبي ابوظبي لندن فرانكفورت دبلن باريس امستردام برلين القاهره
    المنامه الدوحه بنغالور مومباي كراتشي اسطنبول نيويورك امريكا""".split()
)
_PLACE_NAMED = re.compile(r"(?:\b(?:in|to|في|الي) (?:the )?|\b[بل])(?=(\w+)(?: (\w+))?)")


def recipient_fields(message: str, clauses: list[str], plan: Plan) -> Fields:
    """`clauses` are the folded parts of the message that speak of the release."""
    fields: Fields = {}
    if name := _recipient(message, replacing=bool(plan.scope)):
        fields["scope"] = name
    affirmed = " ".join(text for text in clauses if not re.search(r"\b(?:not|مو|ليس)\b", text))
    if purposes := [p.value for p, words in _PURPOSES.items() if re.search(words, affirmed)]:
        corrected = re.search(r"\b(?:actually|instead|not|مو|ليس|بدل\w*)\b", " ".join(clauses))
        earlier = () if corrected else (purpose.value for purpose in plan.purposes)
        fields["purposes"] = list(dict.fromkeys([*earlier, *purposes]))
    for text in clauses:
        if (abroad := _abroad(text)) is not None:
            fields["abroad"] = abroad
    return fields


def crosses_the_border(text: str) -> bool:
    """Whether it says that the file leaves the Kingdom, or stays in it."""
    return bool(_OUTSIDE.search(text) or _INSIDE.search(text.replace("محلي", "")))


def names_recipient(message: str) -> bool:
    return bool(re.search(rf"{_START}(?:{_NAMING})", message, re.IGNORECASE))


def _recipient(message: str, replacing: bool) -> str | None:
    """The name becomes part of the key, so case and spacing must not matter.

    A vague one, such as "a vendor", never replaces one that has been given.
    """
    patterns = [rf"(?i:{_START}(?:{_NAMING}){_NAME})", *_PROPER]
    patterns += [] if replacing else [rf"(?i:{_START}(?:{_SENDING}){_NAME})"]
    for match in (match for pattern in patterns for match in re.finditer(pattern, message)):
        name = " ".join(match["name"].strip("\"'“”«» ").casefold().split())
        if name and not (
            _A_SENTENCE.search(name)
            or _NOBODY.match(name)
            or find_country(name)
            or find_place(name)
        ):
            return name
    return None


def _abroad(text: str) -> bool | None:
    for pattern, abroad in ((_OUTSIDE, True), (_INSIDE, False)):
        if match := pattern.search(text):
            return abroad != bool(NEGATION.search(text[: match.start()]))
    for first, second in _PLACE_NAMED.findall(text):
        for name in (f"{first} {second}", first, f"ا{first}"):
            if name in _ELSEWHERE:
                return True
            if len(name) > 3 and (country := find_country(fold(name))):
                return country != find_country("SA")
            if (
                len(name) > 4
                and text.count(f"in {name}") + text.count(f"في {name}")
                and find_place(name)
            ):
                return False
    return None
