"""A date shift that loses the seasons, and the treatments that would keep them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sitr.assessment.attacks import Attack
from sitr.assessment.usefulness import Usefulness
from sitr.assessment.usefulness.seasons import exposure
from sitr.assessment.warning import Fix, ReleaseWarning, give_role
from sitr.language import Text, joined, listed
from sitr.vocabulary.purposes import Purpose
from sitr.vocabulary.roles import Role

_NEED_SEASONS = (Purpose.RESEARCH, Purpose.FRAUD_MODEL)
_LEFT = Text(
    "The shift leaves {kept:.0%} of the seasons and trends in {name}.",
    "لا تُبقي الإزاحة إلا {kept:.0%} من المواسم والاتجاهات في {name}.",
)
_SHORT = Text(
    "It is longer than the dates' own span, so each person's offset can also be estimated.",
    "وهي أطول من المدة التي تغطيها التواريخ، فيمكن أيضًا تقدير إزاحة كل شخص.",
)
_NO_WEEKDAYS = Text("It does not keep weekdays.", "ولا تحفظ أيام الأسبوع.")
_SHORTER = Text(
    "A shift of up to {weeks} whole weeks would keep about {kept:.0%} of the seasons, with the "
    "weekdays and the days between events. But each date then has {offsets} possible true days, "
    "not {was}.",
    "الإزاحة بأسابيع كاملة لا يزيد عددها على {weeks} تحفظ نحو {kept:.0%} من المواسم، مع أيام "
    "الأسبوع والفترات بين الأحداث. لكن احتمالات التاريخ الحقيقي تصير {offsets} بدلًا من {was}.",
)
_MONTHLY = Text(
    "Unshifted dates cut to the month would keep the counts by month, and lose the weekdays and "
    "the days between events. Each true month is then in the file.",
    "التواريخ غير المزاحة المقتطعة إلى الشهر تحفظ الأعداد بحسب الشهر، وتضيع معها أيام الأسبوع "
    "والفترات بين الأحداث. ويظهر عندئذ الشهر الحقيقي في الملف.",
)
_UNDER_K = Text(
    "{names} would be under k, so other columns lose detail, or rows are dropped.",
    "ويدخل {names} ضمن k، فتفقد أعمدة أخرى من تفاصيلها أو تُحذف صفوف.",
)
_FOUND = Text(
    "Someone who knows a person's traits and one true date could single out about {found:.0%} of "
    "the people, against {was:.0%} now.",
    "ومن يعرف صفات الشخص وتاريخًا حقيقيًا واحدًا يستطيع تمييز نحو {found:.0%} من الأشخاص، مقابل "
    "{was:.0%} الآن.",
)
_TRUE_DATE = Text(
    "A shifted date still tells roughly when. Someone who knows a person's traits and their true "
    "{name} could single out {found:.0%} of the people, which is more than the attacks found.",
    "التاريخ المزاح يظل يدل على الوقت تقريبًا. فمن يعرف صفات الشخص والقيمة الحقيقية لـ {name} "
    "يستطيع تمييز {found:.0%} من الأشخاص، وهذا أكثر مما وجدته الهجمات.",
)
_IF_NEEDED = Text(
    "If the seasons matter, say “we need the seasons”.",
    "إن كانت المواسم مهمة فاكتب «نحتاج المواسم».",
)
_MATERIALLY = 0.05
_SAY_WEEKS = Text("shift by up to {weeks} weeks", "اجعل أقصى إزاحة بالأسابيع {weeks}")
_SAY_MONTHS = Text("release the dates by month", "سلّم التواريخ بالشهر")


class SeasonOption(NamedTuple):
    # What it keeps, and what it costs.
    text: Text
    fix: Fix


def season_options(seasons: Mapping[str, Any]) -> list[SeasonOption]:
    """From `Usefulness.seasons`, the one to propose first."""
    now, shorter, monthly = seasons["now"], seasons["shorter"], seasons["monthly"]

    def option(keeps: Text, found: float | None, fix: Fix) -> SeasonOption:
        cost = [] if found is None else [_FOUND.fill(found=found, was=now["found"])]
        return SeasonOption(joined([keeps, *cost], " "), fix)

    options = []
    if shorter:
        change = {"max_shift_days": 7 * shorter["weeks"], "shift_weeks": True}
        fix = Fix(_SAY_WEEKS.fill(**shorter), change)
        options.append(option(_SHORTER.fill(**shorter, was=now["offsets"]), shorter["found"], fix))
    # One date left shifted beside an unshifted one would give its offset away.
    fixed = monthly["under_k"]
    columns = {
        name: {"role": (Role.QUASI if name in fixed else Role.KEPT).value, "level": "month"}
        for name in monthly["columns"]
    }
    keeps = joined([_MONTHLY, *[_UNDER_K.fill(names=listed(fixed))] * bool(fixed)], " ")
    return [*options, option(keeps, monthly["found"], Fix(_SAY_MONTHS, {"columns": columns}))]


def what_is_left(seasons: Mapping[str, Any]) -> Text:
    return _LEFT.fill(name=seasons["column"], kept=seasons["now"]["kept"])


def date_warnings(usefulness: Usefulness, attacks: Sequence[Attack]) -> Iterator[ReleaseWarning]:
    plan, bar = usefulness.draft.plan, max((a.found for a in attacks), default=0) + _MATERIALLY
    for dates in usefulness.shifted if bar < 1 else ():
        if (found := exposure(dates, usefulness.rows, plan)["found"] or 0) > bar:
            text, fix = (
                _TRUE_DATE.fill(name=dates.column, found=found),
                give_role(Role.QUASI, dates.column),
            )
            yield ReleaseWarning("true_date_known", text, (dates.column,), fix)
    is_needed = any(purpose in _NEED_SEASONS for purpose in plan.purposes)
    is_short = any(0 < dates.span < plan.max_shift_days for dates in usefulness.shifted)
    if (
        (is_needed or is_short)
        and (seasons := usefulness.seasons)
        and not seasons["is_short_enough"]
    ):
        offer = season_options(seasons)[0] if is_needed or _shorter_helps(seasons) else None
        facts = [_SHORT] * is_short + [_NO_WEEKDAYS] * (not plan.shift_weeks)
        text = joined([what_is_left(seasons), *facts, offer.text if offer else _IF_NEEDED], " ")
        code = "seasons_lost" if is_needed else "short_date_span"
        yield ReleaseWarning(code, text, (seasons["column"],), offer.fix if offer else None)


def _shorter_helps(seasons: Mapping[str, Any]) -> bool:
    """Where no purpose needs the seasons, they are not worth singling more people out."""
    found = seasons["shorter"] and seasons["shorter"]["found"]
    return found is not None and found <= seasons["now"]["found"] + _MATERIALLY
