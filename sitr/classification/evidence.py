"""From a header and a profile to the kind of a column, with the reason."""

from collections.abc import Callable
from typing import NamedTuple

from sitr.anonymization.hierarchies.personal import marital_ladder, sex_ladder
from sitr.anonymization.vocabulary import CODE_KINDS, Kind, Role
from sitr.classification.dates import DATE_WORDS, date_kind, holds_dates, span_lifetimes
from sitr.classification.headers import header_kinds, mentions
from sitr.classification.kinds import KINDS
from sitr.classification.profile import Profile
from sitr.language import Text
from sitr.saudi.countries import find_country
from sitr.saudi.identifiers import REGISTRY_PREFIXES, compact
from sitr.saudi.names import looks_like_name
from sitr.saudi.places import find_place

_MOST = 0.5
_KEY_SHAPE = r"(?=.*\d)[\w./#-]{3,}"
_SYSTEM_KEY = (
    r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|[0-9a-f]{16,}"
    r"|(?=.*[^\W\d])[\w/#-]*\d{4}[\w/#-]*|\d+([-/]\d+)*[-/]\d{5,}([-/]\d+)*"
)
_WORD_FIRST = r"(?-i:[A-Z][a-z]{2}).*"
_FIRM = "company|شركه"
_HOUSE = r"(?=.*\d{3})(?=.*[^\W\d]{3}).*\s.*"
# A time of day, a blood pressure, or a number with its unit.
_QUANTITY = (
    r"\d\d?:[\d:]+( ?([AP]M|ص|م))?|\d{1,3}/\d{1,3}"
    r"|(SAR|SR|USD|[$<>~-])? ?[\d.,]{1,12}( ?[%٪]| \D{1,8}|[a-z]{1,3})?"
)
_SENTENCE = r"(?s)(\S+\s+){4,}\S+"

_BY_HEADER = Text("The header indicates {what}.", "عنوان العمود يدل على {what}.")
_BY_VALUES = Text("The values look like {what}.", "القيم تبدو {what}.")
_BY_BOTH = Text("The header and the values indicate {what}.", "العنوان والقيم تدل على {what}.")
_BY_PATTERN = Text("The values are {what}.", "القيم هي {what}.")
_STRAYS = Text(
    "{count} of its values hold an ID, phone number, email, IBAN or card number.",
    "في {count} من قيمه رقم هوية أو هاتف أو بريد أو آيبان أو بطاقة.",
)
_STRAY_DATES = Text(
    "{count} of its values hold a date, which would be released unshifted.",
    "في {count} من قيمه تاريخ كان سيُنشر بلا إزاحة.",
)
_NO_SIGN = Text(
    "It holds {what}, with no sign of an identifier.", "يحوي {what}، ولا أثر فيه لمعرّف."
)
UNEXPLAINED = Text(
    "Its values differ from person to person and nothing shows them to be safe.",
    "تختلف قيمه من شخص لآخر ولا شيء يدل على أنها آمنة.",
)


class Finding(NamedTuple):
    kind: Kind
    because: Text
    # A ranking of the evidence, not a measured probability.
    confidence: float

    @property
    def role(self) -> Role:
        return KINDS[self.kind].role


def examine(profile: Profile) -> Finding:
    suggested = header_kinds(profile.header)
    hinted = next((kind for kind in suggested if _fits(kind, profile)), None)
    finding = (
        _dates(profile, suggested)
        or _identifiers(profile, hinted)
        or _from_header(profile, hinted)
        or _from_values(profile)
    )
    if finding.role is Role.KEPT:
        measured = profile.is_numeric and hinted in (
            Kind.AMOUNT,
            Kind.HEALTH,
            Kind.CREDIT,
            Kind.NUMBER,
        )
        if strays := profile.stray_identifiers(measured):
            return Finding(Kind.TEXT, _STRAYS.fill(count=strays), 0.9)
        if strays := profile.stray_dates():
            return Finding(Kind.TEXT, _STRAY_DATES.fill(count=strays), 0.9)
    return finding


def _found(kind: Kind, wording: Text, confidence: float) -> Finding:
    return Finding(kind, wording.fill(what=KINDS[kind].holds), confidence)


def _fits(kind: Kind, profile: Profile) -> bool:
    """Whether the values leave the header's suggestion standing."""
    role = KINDS[kind].role
    if not profile.filled:
        return True
    if profile.is_flag and role in (Role.DIRECT, Role.DATE, Role.FREE_TEXT):
        return False
    # "Matched" and "not matched" are no ID numbers. One placeholder throughout may stand for them.
    if kind in CODE_KINDS and profile.distinct > 1 and _are_plain_labels(profile):
        return False
    match kind:
        case Kind.DATE:
            return False
        case Kind.AMOUNT | Kind.NUMBER:
            return profile.share_like(r"\D{0,8}[\d.,\s]+\D{0,8}") >= _MOST
        case Kind.NAME:
            named = mentions(profile.header, r"\w*names?|اسم")
            keyed = (
                profile.share_like(_KEY_SHAPE) >= _MOST and profile.share_like(_WORD_FIRST) < _MOST
            )
            return named or not (keyed or profile.is_numeric or profile.is_short_list)
        case Kind.SEX:
            return profile.distinct <= 12
        case Kind.PHONE | Kind.IBAN | Kind.CARD | Kind.NATIONAL_ID | Kind.IQAMA:
            # A mobile allowance, or the count of cards: a few short numbers, over and over.
            return profile.variety > 0.2 or profile.share_like(r"\d{1,3}(\.\d+)?") < 0.9
        case Kind.OCCUPATION | Kind.PLACE | Kind.EDUCATION:
            # Such as the employer's share of a contribution.
            return profile.share_like(r"[\d,]+\.\d\d") < _MOST
        case Kind.COORDINATES:
            return profile.share_like(r".*\d.*") >= _MOST
    return True


def _are_plain_labels(profile: Profile) -> bool:
    return profile.is_short_list and not profile.share_like(r".*[\d@].*")


def _dates(profile: Profile, suggested: list[Kind]) -> Finding | None:
    if not holds_dates(profile, suggested):
        return None
    kind = Kind.BIRTH_DATE if not suggested and span_lifetimes(profile) else date_kind(profile)
    return _found(kind, _BY_BOTH, 0.99) if kind in suggested else _found(kind, _BY_VALUES, 0.85)


def _identifiers(profile: Profile, hinted: Kind | None) -> Finding | None:
    hinted_role = KINDS[hinted].role if hinted else None
    if hinted_role is not Role.DIRECT and not profile.has_valid_ids:
        registered = profile.share(
            lambda v: len(number := compact(v)) == 10 and number.startswith(REGISTRY_PREFIXES)
        )
        if registered > _MOST and hinted in (None, Kind.RECORD_KEY, Kind.BUSINESS_NUMBER):
            return _found(Kind.BUSINESS_NUMBER, _BY_VALUES, 0.85)
    if profile.pattern_share < _MOST:
        return None
    pattern = profile.patterns.most_common(1)[0][0]
    kind = Kind(pattern.kind)
    certain = pattern.distinctive or profile.has_valid_ids
    if hinted is not kind:
        # Citizens and residents often share a column, so its header knows best.
        if {hinted, kind} == {Kind.NATIONAL_ID, Kind.IQAMA}:
            return None
        if not certain and (hinted_role is Role.DIRECT or _header_overrules(profile, hinted, kind)):
            return None
    because = _BY_PATTERN.fill(what=pattern.looks_like)
    return Finding(kind, because, 0.99 if hinted is kind or profile.has_valid_ids else 0.9)


def _header_overrules(profile: Profile, hinted: Kind | None, shape: Kind) -> bool:
    """Keys and large amounts can share an identifier's shape. A vague header says nothing."""
    if hinted in (Kind.PERSON_KEY, Kind.BUSINESS_NUMBER):
        return True
    if hinted is Kind.RECORD_KEY:
        vague = r"^(({number}|code|field|col|column|\d+) ?)+$"
        return not mentions(profile.header, vague) and shape is not Kind.CARD
    if hinted in (Kind.AMOUNT, Kind.NUMBER) and shape is not Kind.CARD:
        return profile.is_numeric and not mentions(profile.header, r"^(value|قيمه)( \d+)?$")
    if hinted in (Kind.CATEGORY, Kind.HEALTH) and shape in (Kind.ADDRESS, Kind.GOVERNMENT_ID):
        return profile.variety < _MOST and profile.share_like(r"\w+") >= _MOST
    return hinted is Kind.PLACE and shape is Kind.ADDRESS and profile.variety < 0.1


def _from_header(profile: Profile, hinted: Kind | None) -> Finding | None:
    if hinted is None:
        return _unreadable_date(profile) or _key_named_for_its_person(profile)
    if hinted is Kind.BIRTH_DATE and profile.share_like(r"\d{4}(\.0)?") >= _MOST:
        return _found(Kind.YEAR, _BY_BOTH, 0.9)
    if hinted is Kind.BIRTH_DATE and profile.filled:
        return _found(Kind.TRAIT, _BY_HEADER, 0.6)
    # Whatever the header says, keys, names and sentences are not released as they are.
    labels = hinted in (Kind.CATEGORY, Kind.OCCUPATION, Kind.EDUCATION, Kind.PLACE, Kind.CREDIT)
    if labels and profile.variety > 0.3 and _are_keys(profile, numeric=hinted is not Kind.CREDIT):
        return _found(Kind.RECORD_KEY, _BY_VALUES, 0.7)
    if KINDS[hinted].role in (Role.KEPT, Role.QUASI) and not profile.is_numeric:
        if _is_prose(profile) and hinted is not Kind.PLACE:
            return _found(Kind.TEXT, _BY_VALUES, 0.8)
        if hinted is Kind.OCCUPATION and profile.variety > 0.9 and mentions(profile.header, _FIRM):
            return _found(Kind.NAME, _BY_BOTH, 0.8)
        if hinted is Kind.PLACE and profile.variety > 0.3 and profile.share_like(_HOUSE) >= _MOST:
            return _found(Kind.ADDRESS, _BY_VALUES, 0.8)
        if profile.share(lambda v: " " in v and looks_like_name(v) and not find_place(v)) >= _MOST:
            return _found(Kind.NAME, _BY_VALUES, 0.8)
    return _found(hinted, _BY_HEADER, 0.85)


def _unreadable_date(profile: Profile) -> Finding | None:
    """A month, or a date in a form that cannot be shifted, is put under k rather than kept."""
    dated = mentions(profile.header, DATE_WORDS)
    if dated and profile.share_like(r".*\d{4}.*|.*\d[-/]\d.*") >= _MOST:
        return _found(Kind.TRAIT, _BY_HEADER, 0.5)
    return None


def _key_named_for_its_person(profile: Profile) -> Finding | None:
    is_key = not profile.is_flag and profile.share_like(r"\d+|" + _KEY_SHAPE) >= _MOST
    if is_key and mentions(profile.header, "^({person}|{other_person})$"):
        own = mentions(profile.header, "{person}")
        return _found(Kind.PERSON_KEY if own else Kind.RECORD_KEY, _BY_BOTH, 0.9)
    return None


def _from_values(profile: Profile) -> Finding:
    if _are_keys(profile, numeric=True):
        return _found(Kind.RECORD_KEY, _BY_VALUES, 0.6 if profile.is_numeric else 0.7)
    if profile.is_numeric or profile.share_like(_QUANTITY) >= 0.8:
        return _found(Kind.NUMBER, _NO_SIGN, 0.7)
    if profile.is_flag or not profile.filled:
        return _found(Kind.CATEGORY, _NO_SIGN, 0.85)
    tests: list[tuple[Kind, Callable[[str], object], float]] = [
        (Kind.SEX, sex_ladder().climb, 0.9),
        (Kind.PLACE, find_place, _MOST),
        (Kind.NATIONALITY, lambda value: len(value) > 3 and find_country(value), _MOST),
        (Kind.MARITAL_STATUS, lambda v: len(v) > 1 and marital_ladder("en").climb(v), 0.8),
        # The list of names is short, so a fifth of the cells is strong evidence.
        (Kind.NAME, looks_like_name, 0.2),
    ]
    for kind, test, needed in tests:
        if profile.share(test) >= needed:
            return _found(kind, _BY_VALUES, 0.8)
    if _is_prose(profile):
        return _found(Kind.TEXT, _BY_VALUES, 0.8)
    several_words = profile.share_like(r"\S+(\s+\S+)+") >= _MOST
    if profile.variety > _MOST and (several_words or profile.distinct > 8):
        return Finding(Kind.IDENTIFIER, UNEXPLAINED, 0.5)
    return _found(Kind.CATEGORY, _NO_SIGN, 0.7)


def _is_prose(profile: Profile) -> bool:
    """Long labels, such as the names of drugs, repeat; notes do not."""
    return profile.variety > 0.3 and profile.share_like(_SENTENCE) >= 0.3


def _are_keys(profile: Profile, numeric: bool) -> bool:
    if profile.is_numeric:
        return numeric and _is_numeric_key(profile)
    return profile.share_like(_SYSTEM_KEY) >= 0.8 and profile.share_like(_QUANTITY) < _MOST


def _is_numeric_key(profile: Profile) -> bool:
    """A row counter, or long whole numbers that are all of one length."""
    if profile.share_like(r"\d+") < 0.95:
        return False
    lengths = {len(value) for value in profile.sample}
    if len(lengths) <= 2 and min(lengths) >= 7:
        return True
    span = max(profile.numbers) - min(profile.numbers) + 1
    return profile.variety == 1 and profile.distinct >= 10 and span <= 1.5 * profile.distinct
