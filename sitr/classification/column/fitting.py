"""Whether a column's values bear out what its header suggests."""

from sitr.classification.column.headers import mentions
from sitr.classification.column.profile import Profile
from sitr.classification.column.shapes import (
    KEY,
    MOST,
    TITLED,
    are_phrases,
    is_code_list,
    is_scale,
    is_worded,
)
from sitr.classification.column.value_words import share_of
from sitr.saudi.lexicon import Grade, grade, is_listed_word
from sitr.text.words import words
from sitr.vocabulary.kinds import CODE_KINDS, KINDS, Kind
from sitr.vocabulary.roles import Role

_WORD_FIRST = r"(?-i:[A-Z][a-z]{2}).*"
_LABEL = r"[^\W\d]{3,}( \D+)?( \d\d?)?|\d\d?"
_EXTENSION = "extension|extn?|تحويله|داخلي|last|suffix"
_SMALL_NUMBER = r"-?\d{1,3}(\.\d+)?"
_BAND = r"\D{0,12}\d\d?(\D+\d{0,3}\D{0,12})?"


def could_be(kind: Kind, profile: Profile) -> bool:
    """Whether the values leave standing a header that names the kind."""
    role = KINDS[kind].role
    if not profile.filled:
        return True
    if profile.is_flag and role in (Role.DIRECT, Role.DATE, Role.FREE_TEXT):
        return False
    if role is not Role.KEPT and (is_scale(profile) or share_of("status", profile) >= 0.8):
        return False
    # "Matched" and "not matched" are no ID numbers. One placeholder throughout may stand for them.
    if kind in CODE_KINDS and profile.distinct > 1 and _are_plain_labels(profile):
        return False
    match kind:
        case Kind.DATE:
            return False
        case Kind.AMOUNT | Kind.NUMBER:
            return profile.is_numeric or profile.share_like(r"\D{0,8}[\d.,\s]+\D{0,8}") >= MOST
        case Kind.NAME:
            named = mentions(profile.header, r"\w*names?|اسم|initials?")
            keyed = profile.share_like(KEY) >= MOST and profile.share_like(_WORD_FIRST) < MOST
            if profile.is_numeric or _names_things(profile):
                return False
            return named or not (keyed or profile.is_short_list or are_phrases(profile))
        case Kind.RECORD_KEY if not mentions(profile.header, "{number}"):
            # Under "visit": Baseline, Week 2.
            return profile.variety > 0.1 or profile.share_like(_LABEL) < MOST
        # These words mean other things as often.
        case Kind.AGE | Kind.TRAIT if mentions(profile.header, "^(yrs|years|family)$"):
            return looks_like(kind, profile)
        # An exam's grade, or a loan's, is no trait.
        case Kind.TRAIT if mentions(profile.header, "^grade$"):
            return profile.share_like(r"[A-Z]{0,5}[ -]?[01]?\d") >= 0.9
        case Kind.SEX:
            return profile.distinct <= 12
        case Kind.PHONE | Kind.IBAN | Kind.CARD | Kind.NATIONAL_ID | Kind.IQAMA:
            # A mobile allowance, or the count of cards.
            is_short = mentions(profile.header, _EXTENSION) and profile.variety > 0.2
            return is_short or profile.share_like(_SMALL_NUMBER) < 0.9
        case Kind.EMAIL | Kind.TEXT:
            return profile.share_like(_SMALL_NUMBER) < 0.9 or mentions(profile.header, "{number}")
        case Kind.ONLINE_ID | Kind.GOVERNMENT_ID | Kind.PLATE:
            return not is_code_list(profile)
        case Kind.OCCUPATION | Kind.PLACE | Kind.EDUCATION:
            return not _are_sums(profile) or mentions(profile.header, "{number}|code")
        case Kind.COORDINATES:
            return profile.share_like(r".*\d.*") >= MOST
    return True


def looks_like(kind: Kind, profile: Profile) -> bool:
    """Whether the values positively agree, as they must where the header only mentions the kind."""
    worded = is_worded(profile) and not profile.is_flag
    sentences = profile.share_like(r"(?s)(\S+\s+){2,}\S+") >= MOST and profile.variety > 0.3
    whole = profile.is_numeric and all(number % 1 == 0 for number in profile.numbers)
    # Unlike an amount: all of one length, and no rounder than chance.
    fixed_width = (
        profile.share_like(r"\d{4,}") >= 0.9
        and len({len(value) for value in profile.sample}) == 1
        and profile.share_like(r"\d*[05]") < 0.6
    )
    low, high = min(profile.numbers, default=0), max(profile.numbers, default=0)
    match kind:
        case Kind.NAME:
            return worded and not profile.is_short_list
        case Kind.ADDRESS:
            return profile.variety > 0.2 and (not profile.is_numeric or fixed_width)
        case Kind.PHONE:
            number = r"[+(]?\d([ ().-]{0,2}\d){6,11}( ?x\d+)?|(\+|00)[\d ()-]{9,}"
            return profile.share_like(number) >= 0.8 and (whole or not profile.is_numeric)
        case Kind.EMAIL:
            return profile.share_like(r".*@.*") > 0.1
        case Kind.COORDINATES:
            return profile.share_like(r"\W*\d{1,3}\.\d{3,}.*") >= MOST and high <= 180
        case Kind.ONLINE_ID | Kind.CARD_SECRET:
            return fixed_width or (
                profile.share_like(r"(?=.*[a-z])\S{4,}") >= 0.8 and profile.variety > 0.2
            )
        case Kind.TEXT:
            return sentences
        case Kind.AGE:
            in_years = profile.is_numeric and low >= 0 and 12 < high <= 120
            return in_years or (not profile.is_numeric and profile.share_like(_BAND) > MOST)
        case Kind.YEAR:
            return whole and low >= 1300 and high <= 2100
        case Kind.POSTAL_CODE:
            return profile.share_like(r"\d{4,5}(-\d{4})?|[A-Z]\w{1,3} \d\w\w") >= 0.8
        case Kind.SEX:
            return profile.distinct <= 4
        case Kind.MARITAL_STATUS:
            return profile.distinct <= 8
        case Kind.NATIONALITY | Kind.SPECIAL:
            return not profile.is_numeric or is_code_list(profile)
        case Kind.PLACE | Kind.EDUCATION | Kind.OCCUPATION:
            # A whole question may mention a job or a school in passing.
            return worded and len(words(profile.header)) < 8
        case Kind.TRAIT:
            return whole and high <= 30 and not profile.is_flag
        case Kind.PERSON_KEY | Kind.RECORD_KEY if whole:
            return fixed_width or (profile.distinct > 20 and low >= 0 and not _are_round(profile))
    coded = profile.share_like(r"(?=(\D*\d){3})[\w /#+-]{4,}") >= 0.8 and profile.variety > 0.15
    return coded and (not profile.is_numeric or fixed_width)


def _are_plain_labels(profile: Profile) -> bool:
    return profile.is_short_list and not profile.share_like(r".*[\d@].*")


def _names_things(profile: Profile) -> bool:
    """Under "group name": labels in ordinary words, each on many rows."""
    of_people = "{person}|{other_person}|first|last|middle|full|given|family|by|^(\\w*names?|اسم)$"
    if profile.variety > 0.2 or mentions(profile.header, of_people):
        return False

    def is_ordinary(value: str) -> bool:
        first = set(map(grade, words(value)[:2]))
        return first <= {Grade.WORD, Grade.UNKNOWN} and any(map(is_listed_word, words(value)[1:]))

    return profile.share(is_ordinary) >= 0.8 and not profile.share_like(TITLED)


def _are_sums(profile: Profile) -> bool:
    """Such as the employer's share of a contribution, or a housing allowance."""
    if not profile.is_numeric:
        return False
    is_round = (
        profile.distinct > 10
        and profile.share_like(r"[1-9]\d\d+[05]|\d{3}") >= 0.9
        and _are_round(profile)
    )
    return is_round or profile.distinct > 100 or profile.share_like(r"[\d,]+\.\d\d") >= MOST


def _are_round(profile: Profile) -> bool:
    return profile.share_like(r"\d*[05]") >= 0.6
