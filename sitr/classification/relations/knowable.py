"""Columns that are fixed for a person, and that a colleague or a neighbour could know.

Their headers mean other things in other tables: a wave has a height, and a dose has a unit. So
they count only in a table about people, and only where they keep to one value a person.
"""

from collections.abc import Iterator

from sitr.classification.column.findings import Finding
from sitr.classification.column.headers import mentions
from sitr.classification.relations.per_person import Relations
from sitr.classification.relations.shift_leaks import ShiftLeaks
from sitr.classification.relations.subject import NAMES_A_PERSON, PERSONAL
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_HIRING = r"\w*hire[d]?(date)?|hiring|employment|تعيين|توظيف|مباشره"
_DEATH = r"\w*death\w*|died|deceased|dod|dth ?dtc?|وفاه"
_LEAVING = r"join\w*|termination|exit|resignation|retirement|التحاق|استقاله|تقاعد"
_STAFF = r"(employee|emp|staff) ?({number}|code|name)|(رقم|اسم) (موظف|وظيفي)|hire\w*|تعيين"
_OF_ANYONE = (
    # Time served
    r"(years|yrs) (since|with|at|in|liv\w*|worked)|months as|length (of )?(service|employment)"
    r"|(service|employ\w+|emp) length|(work|job|professional) experience|companies worked"
    r"|اقدميه|^خبره$|(سنوات|سنين|مده) (خبره|خدمه|عمل|توظيف)"
    # Place at work or at school
    r"|(office|work|desk) floor|طابق|business unit|cost cent(er|re)|work (site|shift)|^speciali?ty$"
    r"|^(grade|stage|section) id$|شعبه|ورديه"
    # Household
    r"|(household|family) members|wives|افراد اسره|زوجات|(لديه|لديك|وجود) (اطفال|ابناء)|^partner$"
    r"|^(insured |subscriber )?relation(ship)?$|^deceased|is deceased|^متوفي$"
    # Home and car
    r"|home ?owner\w*|^(home|owner|rooms|cars)$|(housing|dwelling) type|(نوع|ملكيه) سكن"
    r"|distance from home|commute distance|owns? (a )?(car|home|house)|self ?emp\w*"
    r"|(auto|car|vehicle) (make|model|colou?r)|(نوع|لون|ماركه) سياره|hobby|hobbies|هوايه|هوايات"
    # Looks
    r"|^((admission|body|patient|baseline) ?)?height( ?(bl|cm|m|in|inches|ft))?$|^ht( cm)?$"
    r"|how tall|^طول( قامه)?( سم)?$|(eye|hair) colou?r"
)
_OF_STAFF = (
    r"^(org\w* )?(unit|section|office|shift|level)$|(employee|contract) (type|class\w*)"
    r"|^(اسم )?(وحده|مكتب|درجه)$|نوع عقد"
)
_OPINION = r"satisf\w+|rating|score|happy|prefer\w*|favou?rite|رضا|تقييم|مفضل\w?"
_KNOWABLE = Text(
    "It stays with a person, and a colleague or a neighbour could know it.",
    "يلازم الشخص، وقد يعرفه زميل أو جار.",
)


def knowable_traits(plan: ResolvedPlan, relations: Relations) -> Iterator[tuple[str, Finding]]:
    if not any(column.kind in (*PERSONAL, *NAMES_A_PERSON) for column in plan.columns.values()):
        return
    are_staff = any(mentions(name, _STAFF) for name in plan.columns)
    leaks = ShiftLeaks(relations, plan)
    events = "|".join([_HIRING, _DEATH, *[_LEAVING] * are_staff])
    traits = "|".join([_OF_ANYONE, *[_OF_STAFF] * are_staff])
    for name, column in plan.columns.items():
        is_plain = column.role is Role.KEPT and column.kind in (Kind.NUMBER, Kind.CATEGORY)
        # A shift of up to a year would still tell a length of service, or a year of death.
        is_date = column.role is Role.DATE and column.kind is Kind.DATE
        tells_when = is_date or (is_plain and mentions(name, "year|سنه|عام"))
        is_trait = is_plain and mentions(name, traits) and not mentions(name, _OPINION)
        if not (is_trait or (tells_when and mentions(name, events))):
            continue
        if relations.table[name].n_unique() > 1 and relations.share_varying(name) <= 0.5:
            finding = Finding(Kind.DATE if is_date else Kind.TRAIT, _KNOWABLE, 0.8)
            yield from ((each, finding) for each in (_copies(name, leaks) if is_date else [name]))


def _copies(name: str, leaks: ShiftLeaks) -> list[str]:
    """The date and those that repeat it. None if it is an event's, whose shift it would undo."""
    own, copies = leaks.shifted[name]["number"], []
    for other, calendar in leaks.shifted.items():
        shared = (calendar["number"] == own).sum()
        if 2 * shared > own.count():
            if 2 * shared <= calendar["number"].count():
                return []
            copies.append(other)
    return copies
