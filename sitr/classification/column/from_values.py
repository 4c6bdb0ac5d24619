"""The kind of a column whose header says nothing."""

from collections.abc import Callable

from sitr.classification.column import shapes
from sitr.classification.column.findings import BY_VALUES, NO_SIGN, UNEXPLAINED, Finding, found
from sitr.classification.column.headers import mentions
from sitr.classification.column.profile import Profile
from sitr.classification.column.shapes import MOST
from sitr.classification.column.value_words import has_labels_of
from sitr.saudi.countries import find_country
from sitr.saudi.identifiers import LATITUDES, LONGITUDES
from sitr.saudi.names import looks_like_name
from sitr.saudi.places import find_place
from sitr.techniques.hierarchies.personal import marital_ladder, sex_ladder
from sitr.vocabulary.kinds import KINDS, Kind

_ICD_CODE = r"[A-TV-Z]\d\d\.\d{1,3}"
_DEGREES = r"-?\d{1,3}\.\d{4,}"


def from_values(profile: Profile) -> Finding:
    if holds_health(profile):
        return found(Kind.HEALTH, BY_VALUES, 0.8)
    if shapes.are_keys(profile):
        return found(Kind.RECORD_KEY, BY_VALUES, 0.6 if profile.is_numeric else 0.7)
    if _are_degrees(profile):
        return found(Kind.COORDINATES, BY_VALUES, 0.6)
    if profile.is_numeric or profile.share_like(shapes.QUANTITY) >= 0.8:
        return found(Kind.NUMBER, NO_SIGN, 0.7)
    if profile.is_flag or not profile.filled or shapes.is_scale(profile):
        return found(Kind.CATEGORY, NO_SIGN, 0.85)
    if kind := trait_in(profile):
        return found(kind, BY_VALUES, 0.8)
    # The list of names is short, so a fifth of the cells is strong evidence.
    names, is_prose = profile.share(looks_like_name), shapes.is_prose(profile)
    if names >= (MOST if is_prose else 0.2) or profile.share_like(shapes.TITLED) >= MOST:
        return found(Kind.NAME, BY_VALUES, 0.8)
    if is_prose:
        return found(Kind.TEXT, BY_VALUES, 0.8)
    several_words = profile.share_like(r"\S+(\s+\S+)+") >= MOST
    is_varied = profile.variety > MOST and (several_words or profile.distinct > 8)
    if shapes.is_choice_list(profile):
        return found(Kind.CATEGORY, NO_SIGN, 0.8)
    if is_varied:
        return Finding(Kind.IDENTIFIER, UNEXPLAINED, 0.5)
    return found(Kind.CATEGORY, NO_SIGN, 0.7)


def trait_in(profile: Profile) -> Kind | None:
    """The trait that the labels spell out, if they do."""
    tests: list[tuple[Kind, Callable[[str], object], float]] = [
        (Kind.SEX, sex_ladder().climb, 0.9),
        (Kind.PLACE, find_place, MOST),
        (Kind.NATIONALITY, lambda value: len(value) > 3 and find_country(value), MOST),
        (
            Kind.NATIONALITY,
            lambda v: profile.distinct > 3 and len(v) == 3 and find_country(v),
            0.95,
        ),
        (Kind.MARITAL_STATUS, lambda v: len(v) > 1 and marital_ladder("en").climb(v), 0.8),
    ]
    if kind := next((kind for kind, test, needed in tests if profile.share(test) >= needed), None):
        return kind
    if profile.distinct < 2 or shapes.is_prose(profile):
        return None
    return next((k for k in KINDS if k is not Kind.HEALTH and has_labels_of(k, profile)), None)


def holds_health(profile: Profile) -> bool:
    """Codes of diseases, or labels that name diseases, drugs or wards."""
    if profile.share_like(_ICD_CODE) >= MOST:
        return True
    return profile.variety <= 0.3 and has_labels_of(Kind.HEALTH, profile)


def _are_degrees(profile: Profile) -> bool:
    """One half of a point: fine fractions, on an axis or within the Kingdom."""
    if not profile.is_numeric or profile.share_like(_DEGREES) < 0.8:
        return False
    low, high = min(profile.numbers), max(profile.numbers)
    if mentions(profile.header, r"^((point|pos|loc|geo|map|home) )?[xy]$"):
        return low >= -180 and high <= 180 and min(abs(low), abs(high)) > 5 and high - low < 30
    in_kingdom = any(int(low) in axis and int(high) in axis for axis in (LATITUDES, LONGITUDES))
    return in_kingdom and profile.share_like(r"\d\d\.\d{4,8}") >= 0.8
