"""What the columns of a plan become in a public release, and the way back to a contracted one."""

from collections.abc import Collection

from sitr.language import Text
from sitr.techniques import OPTION_ROLES, Column
from sitr.techniques.suppress import Suppress
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

# Traits give way to what the file is published for. A month is nearly as precise as a quarter by
# the measure of loss, and seasons need it, so dates weigh most.
_STUDIED_WEIGHT, _DATE_WEIGHT = 5, 30
# Nearly every analysis is by age or time. Labels have no halfway level, so they are lost first.
_FEW_FAVOURED = dict.fromkeys((Kind.AGE, Kind.BIRTH_DATE, Kind.YEAR, Kind.DATE, Kind.CATEGORY), 2)
_FEW_FAVOURED |= {Kind.HEALTH: 3, Kind.SEX: 2}

_LINKS = Text(
    "A public file holds nothing that stands for one person or record, so it is removed.",
    "لا يحوي الملف العام ما يدل على شخص أو سجل بعينه، ولذلك يُحذف.",
)
_TEXT = Text(
    "A story can identify someone without a name, so a public file holds no free text.",
    "قد تدل القصة على صاحبها بلا اسم، ولذلك لا يحوي الملف العام نصًا حرًا.",
)
_MONTH = Text(
    "A public file holds no day or time, so it is released unshifted, as a month or wider, under "
    "k.",
    "لا يحوي الملف العام يومًا ولا وقتًا، ولذلك يُنشر بلا إزاحة، شهرًا أو أوسع، ضمن k.",
)
_UNDER_K = Text(
    "In a public file any value could be known to someone, so it is generalized under k.",
    "قد يعرف الغير أي قيمة في الملف العام، ولذلك يُعمَّم ضمن k.",
)
_CROWDS = Text(
    "A public file has every column under k, where most of its cells would be * or blank, so it is "
    "removed.",
    "كل أعمدة الملف العام ضمن k، وستكون معظم خلاياه فيه * أو فارغة، ولذلك يُحذف.",
)


def for_the_public(name: str, column: Column, protect: Collection[str], is_subject: bool) -> Column:
    """Removed, protected or under k. It notes what it was, for `Column.as_contracted`."""
    if name in protect:
        column = column.as_contracted
    is_dated = column.kind in (Kind.DATE, Kind.BIRTH_DATE)
    if isinstance(column, Suppress):
        return column
    if is_subject or _identifies(column):
        return removed(name, column)
    if column.role is Role.QUASI or (name in protect and not is_dated):
        return column
    weights = {Kind.DATE: _DATE_WEIGHT, Kind.BIRTH_DATE: column.weight}
    weight = weights.get(column.kind or Kind.CATEGORY, _STUDIED_WEIGHT)
    return _recast(name, column, Role.QUASI, level=column.level, weight=weight)


def removed(name: str, column: Column) -> Column:
    return _recast(name, column, Role.DIRECT)


def evened(name: str, column: Column) -> Column:
    """For a table of many columns, where favouring most would leave no room for the rest."""
    if column.as_contracted.weight:
        return column
    weight = _FEW_FAVOURED.get(column.kind or Kind.CATEGORY)
    is_unchanged = weight == column.weight
    return (
        column
        if is_unchanged
        else _recast(name, column, Role.QUASI, level=column.level, weight=weight)
    )


def public_reason(column: Column) -> Text | None:
    """Why the audience changed its treatment, if it did."""
    if column.contracted is None:
        return None
    if column.role is Role.QUASI:
        return _MONTH if column.kind is Kind.DATE else _UNDER_K
    was = column.as_contracted
    if Role.FREE_TEXT in (was.role, was.usual_role):
        return _TEXT
    return _LINKS if _identifies(was) or was.usual_role is Role.LINKAGE else _CROWDS


def _identifies(column: Column) -> bool:
    """What was only suspected of naming people, or is the key of a thing, can go under k."""
    names_someone = column.usual_role is Role.DIRECT and column.kind is not Kind.IDENTIFIER
    is_text = column.kind is Kind.TEXT
    return column.role in (Role.DIRECT, Role.LINKAGE, Role.FREE_TEXT) or names_someone or is_text


def _recast(name: str, column: Column, role: Role, **options: object) -> Column:
    was = column.contracted or column.model_dump(
        mode="json", include={"role", "reason", *OPTION_ROLES}, exclude_defaults=True
    )
    fields = dict.fromkeys(OPTION_ROLES) | options | {"role": role, "contracted": was}
    recast = column.changed(name, **fields)
    return recast.changed(name, reason=(public_reason(recast) or recast.why).en)
