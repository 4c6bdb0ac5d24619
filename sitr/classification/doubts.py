"""Columns that no validator or header rule explains: what is left open, and the safer choice."""

from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.evidence import Finding
from sitr.classification.kinds import KINDS
from sitr.classification.profile import Profile
from sitr.language import Text

# A finding below this is looked at again; one still below the next is put to the user.
UNSETTLED = 0.75
_DOUBTFUL = 0.65

_SAFEST_FIRST = (Role.DIRECT, Role.FREE_TEXT, Role.LINKAGE, Role.QUASI, Role.DATE, Role.KEPT)
_NEAR = 0.66
_VERY_NEAR = 0.85
_TIE = 0.03
_CLOSE = 0.1
_BY_MEANING = Text(
    "The header is close in meaning to others that hold {what}, and the values fit.",
    "معنى العنوان قريب من عناوين أعمدة تحوي {what}، والقيم توافق ذلك.",
)


def doubtful_columns(plan: Plan) -> list[str]:
    """Least sure first."""
    confidence = {name: column.confidence or 1 for name, column in plan.columns.items()}
    return sorted(
        (name for name in confidence if confidence[name] < _DOUBTFUL), key=confidence.__getitem__
    )


def open_findings(found: Finding, profile: Profile, nearness: dict[Kind, float]) -> list[Finding]:
    """One finding for each role that the evidence leaves open. The first is the one to propose."""
    plausible = {kind: near for kind, near in nearness.items() if _could_be(kind, profile)}
    if found.role in (Role.DIRECT, Role.FREE_TEXT, Role.LINKAGE):
        # Values that look identifying are released only on the strongest word of the header.
        plausible = {
            kind: near
            for kind, near in plausible.items()
            if near >= _VERY_NEAR or KINDS[kind].role not in (Role.QUASI, Role.KEPT)
        }
    best = max(plausible.values(), default=0.0)
    if best < _NEAR:
        return [found]
    by_role: dict[Role, Kind] = {}
    for kind in sorted(plausible, key=plausible.__getitem__, reverse=True):
        if plausible[kind] >= best - _CLOSE:
            by_role.setdefault(KINDS[kind].role, kind)
    tied = [role for role, kind in by_role.items() if plausible[kind] >= best - _TIE]
    first = min(tied, key=_SAFEST_FIRST.index)
    confidence = 0.6 if len(by_role) > 1 else 0.8 if best >= _VERY_NEAR else 0.7
    findings = []
    for role in sorted(by_role, key=lambda role: role is not first):
        kind = by_role[role]
        if role is found.role and (role is not Role.KEPT or plausible[kind] < 0.8):
            # The examples agree with the values, and a loose match must not call it health data.
            kind = found.kind if role is Role.KEPT else kind
        findings.append(Finding(kind, _BY_MEANING.fill(what=KINDS[kind].holds), confidence))
    return findings


def _could_be(kind: Kind, profile: Profile) -> bool:
    """Nearness in meaning is loose evidence, so the values must positively agree."""
    worded = profile.share_like(r"[^\d]{3,}") >= 0.8
    coded = profile.share_like(r"(?=(\D*\d){3})[\w /#+-]{4,}") >= 0.8 and profile.variety > 0.15
    sentences = profile.share_like(r"(?s)(\S+\s+){2,}\S+") >= 0.5 and profile.variety > 0.3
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
            return worded and not profile.is_flag and not profile.is_short_list
        case Kind.ADDRESS:
            return profile.variety > 0.2 and (not profile.is_numeric or fixed_width)
        case Kind.PHONE:
            return profile.share_like(r"[+(]?\d([ ()-]*\d){6,9}|(\+|00)[\d ()-]{9,}") >= 0.8
        case Kind.CARD_SECRET | Kind.EMAIL | Kind.IBAN:
            return False
        case Kind.COORDINATES:
            return profile.share_like(r"-?\d{1,3}\.\d{4,}.*") >= 0.5 and profile.variety > 0.1
        case Kind.ONLINE_ID:
            return profile.share_like(r"(?=.*[a-z])\S{4,}") >= 0.8 and profile.variety > 0.2
        case Kind.TEXT:
            return sentences
        case Kind.AGE:
            return (whole and low >= 0 and 12 < high <= 120) or profile.share_like(
                r"\d+\D+\d*"
            ) > 0.5
        case Kind.YEAR:
            return whole and low >= 1300 and high <= 2100
        case Kind.POSTAL_CODE:
            return profile.share_like(r"\d{5}(-\d{4})?") >= 0.8
        case Kind.SEX:
            return profile.distinct <= 3
        case Kind.NATIONALITY | Kind.MARITAL_STATUS | Kind.SPECIAL:
            return not profile.is_numeric
        case Kind.PLACE | Kind.EDUCATION | Kind.OCCUPATION:
            return worded and not profile.is_flag
        case Kind.TRAIT:
            return profile.distinct <= 15 and high <= 30 and not profile.is_flag
        case Kind.AMOUNT | Kind.NUMBER:
            return profile.is_numeric
        case Kind.HEALTH | Kind.CREDIT:
            return not sentences
        case Kind.CATEGORY:
            return not sentences and (profile.distinct <= 10 or not profile.is_numeric)
    return coded and (not profile.is_numeric or fixed_width)
