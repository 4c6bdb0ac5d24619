"""What the form of a clause shows, whatever it asks for: a question, a supposition, hearsay."""

import re

from sitr.agent.understanding.marking import MARK

_OPENING = r"^(?:(?:yes|ok|okay|but|and|so|please|hmm|نعم|لكن|طيب|و) )*"
_CAN_YOU = r"ي?مكن\w*|تستطيع\w*|تقدر\w*|ب?ال?امكان\w*|بامكان\w*|ممكن|لك"
_ASKS = re.compile(
    rf"{_OPENING}(?:(?:why|y|how(?! about)|what(?! about| i | we )|which|when|whether|suppose"
    r"|where|who|may (?:i|we|an?|the)|must|can (?:an?|they)|متي|اين|وين|ما (?:هي|هو|حكم)"
    r"|(?:should|shall|must|do|does|did|is|are|was|were|am) (?:i|we|it|you|the|this|that|there|k)"
    r"|(?:would|will) (?:[klt]|the|that|this)|(?:could|can) the (?:data|table|file)"
    rf"|لماذا|ليش|ليه|ماذا|وش|ايش|كيف|كم|هل(?! (?:{_CAN_YOU})))\b(?! رايك)"
    rf"|(?:confirm|check|verify)(?: that| whether| if)? {MARK} (?:is|are|was|has|will)\b"
    rf"|(?:should|is|are|was|does|will|would) {MARK})"
)
_DO_IT = re.compile(r"do (?:it|that|this|the same)\b")
_POLITE = re.compile(rf"{_OPENING}(?:can|could|would|please|pls|هل (?:{_CAN_YOU})|ممكن|تقدر\w*)\b")
_BIDS = re.compile(
    rf"{_OPENING}(?:can|could|would|will) you (?:please |just |kindly )*"
    r"(?:set|change|make|raise|increase|bump|lower|reduce|decrease|put|update|switch)\b"
)
_SUPPOSES = re.compile(
    r"\b(?:if(?! possible| you (?:can|could|do not mind|would)| that s ok)|unless|provided|suppose"
    r"|as long as|لو(?! سمحت\w?| تكرمت\w?| ممكن| تقدر\w*| امكن)|بشرط(?! ال)|شريطه"
    r"|اذا(?! ممكن| امكن| تقدر\w*| سمحت| ما عليك امر))\b"
)
_TOLERATES = re.compile(
    r"\b(?:fine|ok|okay|safer|better|great|nice|good|happier|happy|(?:prefer|appreciate)(?: it)?"
    r"|grateful|mind|even|problem|عادي|مانع|مشكله|يضر|حبذا|احسن|افضل|حتي) (?:if|لو|اذا)\b"
)
_HEARSAY = re.compile(
    r"\b(?:wanted|suggested|proposed|thinks|used to|last (?:year|time)|maybe|perhaps|tomorrow"
    r"|next (?:time|year)|(?:السنه|العام|المره) (?:اللي فات\w*|الماضي\w?|السابق\w?)"
    r"|اقترح(?:ت|وا)|زميل\w*|ربما|لاحقا|بكره|يمكن(?= ن))\b|[\"“«]\W*\w{3,} \w"
)
_ONLY_TRYING = re.compile(
    r"(?:not|without) (?:actually )?(?:chang|apply|sav|commit)\w*(?: anything| it| the plan|\W*$)"
    r"|just curious|hypothetical|what-if|as a (?:preview|trial)|no commitment|run the numbers"
    r"|(?:بدون|لا|دون|من غير) (?:ما |ان )?(?:تغير|تغيير|تطبق|تطبيق) (?:اي )?(?:شي\w?|الخطه)"
    r"|سبيل (?:المعاينه|التجربه|الافتراض)|(?:لل|مجرد )(?:معاينه|تجربه)"
)
_ALL_BUT = re.compile(
    r"\b(?:except|apart from|other than|everything|عدا|باستثناء|كل شي\w?)\b"
    rf"|\b(?:only|فقط|الا) {MARK}"
)
_INSIDE = re.compile(rf"(\w+) (?:in|of|from|within|inside|من|في|داخل) {MARK}")
# "The card type" is not the card.
_AN_ASPECT = re.compile(
    rf"{MARK} (?:types?|kind|status|category|brand|issuer|expiry|holder|owner)\b"
    rf"|\b(?:نوع|انواع|صاحب|مصدر) {MARK}"
)
# To most people "sensitive" means hide it, while the role of that name keeps it.
_OBSERVES = re.compile(
    rf"{MARK} (?:values? |data )?(?:looks?|seems?|sounds?|[يت]بدو)\b"
    rf"|^{MARK} (?:is |are )?(?:very |too |highly )?(?:sensitive|حساسه?)(?: data| جدا| مره)?$"
)
_UNFINISHED = re.compile(rf"{_OPENING}(?:make|set|change|turn|put|treat|اجعل|غير|حول) {MARK}$")
_OF_THE_WHOLE = frozenset("rid out values all both تخلص نتخلص اتخلص التخلص قيم كل كلا فكنا".split())


def opens_a_question(text: str) -> bool:
    return bool(_ASKS.search(text)) and not _DO_IT.match(text)


def is_question(text: str) -> bool:
    return text.endswith("?") or opens_a_question(text)


def is_polite_request(text: str) -> bool:
    return bool(_POLITE.search(text))


def bids(text: str) -> bool:
    """A question in form only: "could you set k to 7?"."""
    return bool(_BIDS.search(text)) and not only_tries(text)


def stops_short(text: str) -> bool:
    """It only remarks on a column, or names one and does not say what to do with it."""
    return bool(_OBSERVES.search(text) or _UNFINISHED.search(text))


def supposes(text: str) -> bool:
    return bool(_SUPPOSES.search(_TOLERATES.sub("", text)))


def is_hearsay(text: str) -> bool:
    """The request may be another's, or for another day."""
    return bool(_HEARSAY.search(text))


def only_tries(text: str) -> bool:
    return bool(_ONLY_TRYING.search(text))


def is_about_a_part(text: str) -> bool:
    """Less than a column, or all but one: "remove the outliers in the amount"."""
    inside = _INSIDE.search(text)
    within = inside and inside[1] not in _OF_THE_WHOLE
    return bool(within or _ALL_BUT.search(text) or _AN_ASPECT.search(text))
