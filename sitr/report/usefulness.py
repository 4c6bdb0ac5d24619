"""What a release is still good for, in words, from the `usefulness` of its report."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sitr.assessment.usefulness.variable import BLURRED, KEPT
from sitr.language import Text, joined, listed
from sitr.report.typography import clipped, percent
from sitr.report.wording import sentence_case
from sitr.saudi.calendars import GREGORIAN_MONTHS, HIJRI_MONTHS, WEEKDAYS

UsefulnessFigures = Mapping[str, Any]

_MOST_NAMED = 3
_LONGEST_NAME = 30
PARTS = {
    "year": Text("year", "السنة"),
    "year_month": Text("month", "الشهر"),
    "month": Text("month", "الشهر"),
    "hijri_month": Text("Hijri month", "الشهر الهجري"),
    "weekday": Text("weekday", "يوم الأسبوع"),
}
_FATES = (
    Text("kept", "النمط محفوظ"),
    Text("blurred", "النمط مشوَّش"),
    Text("lost", "النمط ضائع"),
)
_VERDICTS = (
    Text("The release keeps {what}.", "يحفظ الإصدار {what}."),
    Text("It blurs {what}.", "ويشوّش {what}."),
    Text("It loses {what}.", "وتضيع فيه {what}."),
)
_LITTLE = Text("little of what was measured", "القليل مما قيس")
_SPREAD_OF_ALL = Text(
    "the spread of values in every column that it holds", "توزيع القيم في كل أعمدته"
)
_SPREAD_OF_SOME = Text(
    "the spread of values in {count} of its {every} columns",
    "توزيع القيم في {count} من أصل {every} من الأعمدة",
)
_SPREAD_OF = Text("the spread of {names}", "صورة توزيع {names}")
_COUNTS_BY = Text("the counts by {part}", "الأعداد بحسب {part}")
_RELATION = Text("the relation between {pair}", "العلاقة بين {pair}")
_RELATIONS = Text(
    "{count} of the {every} strongest relations between columns",
    "{count} من أصل {every} من أقوى العلاقات بين الأعمدة",
)
_ALL_RELATIONS = Text("the strongest relations between columns", "أقوى العلاقات بين الأعمدة")
_TOO_FEW = Text(
    "The table has too few people for its patterns to be reported without describing them.",
    "أشخاص الجدول أقل من أن تُعرض أنماطه دون أن تدل عليهم.",
)
_SAMPLE = Text(
    "Measured on a sample of {people:,} people.", "قيس ذلك على عينة من {people:,} من الأشخاص."
)
_MODEL = Text(
    "A simple model of {outcome} scores {after:.2f} if trained on the release, and {before:.2f} "
    "if trained on the original ({scale}).",
    "يحقق نموذج بسيط للتنبؤ بـ {outcome} الدرجة {after:.2f} إذا دُرِّب على الإصدار، و{before:.2f} إذا "
    "دُرِّب على الأصل ({scale}).",
)
_SCALES = {
    "auc": Text("AUC: 0.5 is guessing, 1 is perfect", "مقياس AUC: التخمين 0.5 والكمال 1"),
    "r2": Text("R²: 0 is guessing, 1 is perfect", "معامل التحديد: التخمين 0 والكمال 1"),
}
_NO_MODEL = Text(
    "No model of {outcome} was tried: it needs two values that enough people hold, and another "
    "column to learn from.",
    "لم يُجرَّب نموذج للتنبؤ بـ {outcome}، إذ يلزمه قيمتان لدى عدد كافٍ من الأشخاص، وعمود آخر يتعلم "
    "منه.",
)
_NOBODY_LOST = Text(
    "No one is dropped, and no one has every trait hidden.",
    "لم يُحذف أحد، ولم تُحجب صفات أحد كلها.",
)
_LOST = Text(
    "{share} of the people are dropped, or have every trait hidden.",
    "حُذف {share} من الأشخاص أو حُجبت صفاتهم كلها.",
)
_TOO_FEW_LOST = Text(
    "Those who are dropped, or have every trait hidden, are too few to describe.",
    "من حُذفوا أو حُجبت صفاتهم كلها أقل من أن يوصفوا.",
)
_EVENLY = Text(
    "No group that is large enough to name is hit much harder than the rest.",
    "ولم تتضرر فئة يكفي حجمها لذكرها أكثر من غيرها بوضوح.",
)
_HIT = Text("Hit harder than the rest: {groups}.", "الفئات الأكثر تضررًا: {groups}.")
_GROUP = Text(
    "{value} in {column} ({share} are dropped or wholly hidden)",
    "{value} في {column} (حُذف منهم أو حُجبت صفاته كلها {share})",
)
_RARE = Text("the other values", "بقية القيم")
_PART_OF = Text("the {part} of {name}", "{part} في {name}")
_PAIR = Text("{a} and {b}", "{a} و{b}")
_EXAMPLE = Text(
    "Where {a} is {among}, {b} is {value} in {here} of rows, against {rest} elsewhere.",
    "حين تكون قيمة {a} {among} تكون قيمة {b} {value} في {here} من الصفوف، مقابل {rest} في غيرها.",
)
_RELEASED = Text("In the release: {here} against {rest}.", "وفي الإصدار: {here} مقابل {rest}.")
_NOT_SHOWN = Text("The release does not show that.", "ولا يُظهر الإصدار ذلك.")
_PEAK = Text(
    "The busiest, {name}, has about {before:,} rows in the original and {after} in the release.",
    "أعلاها {name}، وفيه نحو {before:,} من الصفوف في الأصل، و{after} في الإصدار.",
)
_FATE = Text("{fate} ({kept} left)", "{fate} (بقي {kept})")
_CALENDAR = Text("{name} by {part}: {fate}.", "{name} بحسب {part}: {fate}.")
_OF_COLUMN = Text("The spread of {name}: {fate}.", "توزيع {name}: {fate}.")
_HIDDEN = Text("{share} of its cells are hidden.", "حُجب {share} من خلاياه.")
_OF_RELATION = Text("The relation between {pair}: {fate}.", "العلاقة بين {pair}: {fate}.")
_STRENGTH = Text(
    "{fate}. Strength {after:.2f} of 1, was {before:.2f}.",
    "{fate}. القوة {after:.2f} من 1، وكانت {before:.2f}.",
)
NO_RELATION = Text(
    "No two columns of the original are related beyond what chance would give.",
    "ليس بين أي عمودين في الأصل علاقة تتجاوز ما تفسره المصادفة.",
)
HOW_SCORED = Text(
    "Both models are scored on the original rows of people whom they never saw. A better model "
    "may lose more.",
    "اختُبر النموذجان على الصفوف الأصلية لأشخاص لم يُدرَّبا عليهم. وقد يخسر نموذج أقوى أكثر من ذلك.",
)
WITHHELD = Text(
    "Counts are rounded, and those of fewer than k people are left out, so that these figures "
    "describe no one.",
    "الأعداد مقرَّبة، وحُذف منها ما يخص أقل من k من الأشخاص، حتى لا تدل هذه الأرقام على أحد.",
)
_WAS_EVEN = Text("The original has no clear peak.", "ليس في الأصل ذروة واضحة.")
_NEARLY_NONE = Text("hardly any that can be told", "لا يكاد يُعرف له صف")


def _grade(kept: float) -> int:
    return (kept < KEPT) + (kept < BLURRED)


def _fate(kept: float) -> Text:
    return _FATE.fill(fate=_FATES[_grade(kept)], kept=f"{kept:.0%}")


def shown_loss(fields: UsefulnessFigures) -> UsefulnessFigures:
    """Of a report, the `loss` and `loss_by_column` with the dates. An older one has no such."""
    return fields.get("usefulness") or fields


def where_lost(by_the_search: Collection[str], counted: Collection[str]) -> Text:
    """What the loss covers, given the columns that count in it."""
    if len(counted) == len(by_the_search):
        return Text("the quasi-identifiers", "أشباه المعرّفات")
    if by_the_search:
        return Text("the quasi-identifiers and dates", "أشباه المعرّفات والتواريخ")
    return Text("the dates", "التواريخ")


def in_brief(figures: UsefulnessFigures) -> list[Text]:
    """One short paragraph for a reader who is no analyst. Nothing, if nothing was compared."""
    if figures.get("too_few_people"):
        return [_TOO_FEW]
    kept, blurred, lost = (list(_of_grade(figures, grade)) for grade in range(3))
    # What is only blurred is told where there is room.
    told = kept, blurred[: max(_MOST_NAMED - len(lost), 0)], lost
    sentences = [
        verdict.fill(what=_and(what or [_LITTLE]))
        for verdict, what in zip(_VERDICTS, told, strict=True)
        if what or (what is kept and any(told))
    ]
    if figures["people_lost"]["hit_harder"]:
        sentences.append(_hit(figures["people_lost"]["hit_harder"][:1]))
    sentences += model_sentence(figures)
    return [joined(sentences + sample_sentence(figures), " ")] if sentences else []


def sample_sentence(figures: UsefulnessFigures) -> list[Text]:
    return [_SAMPLE.fill(**figures["sample"])] if figures["sample"] else []


def _of_grade(figures: UsefulnessFigures, grade: int) -> Iterator[Text]:
    """The patterns that are kept, blurred or lost."""
    # Counts that were even have nothing to keep, and the Hijri months go as the others do.
    calendar = [
        each
        for each in figures["calendar"]
        if (each["has_pattern"] or _grade(each["kept"])) and each["part"] != "hijri_month"
    ]
    for part in dict.fromkeys(PARTS[each["part"]] for each in calendar):
        if grade == max(_grade(e["kept"]) for e in calendar if PARTS[e["part"]] == part):
            yield _COUNTS_BY.fill(part=part)
    columns, relations = figures["distributions"], figures["relations"]
    if names := [each["column"] for each in columns if _grade(1 - each["distance"]) == grade]:
        spread = _SPREAD_OF_ALL if len(names) == len(columns) else _SPREAD_OF_SOME
        wording = _SPREAD_OF if grade else spread
        yield wording.fill(count=len(names), every=len(columns), names=_some(names))
    if own := [each for each in relations if _grade(each["kept"]) == grade]:
        several = _ALL_RELATIONS if own == relations else _RELATIONS
        wording = _RELATION if grade or len(own) == 1 else several
        yield wording.fill(count=len(own), every=len(relations), pair=relation_name(own[0]))


def _some(names: Sequence[str]) -> Text:
    named = [clipped(name, _LONGEST_NAME) for name in names[:_MOST_NAMED]]
    return listed(named + ["…"] * (len(names) > _MOST_NAMED))


def _and(parts: Sequence[Text]) -> Text:
    *first, last = (part.en for part in parts)
    comma = ";" if any("," in part for part in first) else ","
    english = f"{comma} ".join([*first, f"and {last}"]) if first else last
    return Text(english, joined(parts, "، و").ar)


def model_sentence(figures: UsefulnessFigures) -> list[Text]:
    if not (model := figures.get("model")):
        return []
    wording = _NO_MODEL if model["before"] is None else _MODEL
    return [wording.fill(**model, scale=_SCALES[model["measure"]])]


def people_sentence(figures: UsefulnessFigures) -> Text:
    share, groups = figures["people_lost"]["share"], figures["people_lost"]["hit_harder"]
    if not share:
        return _TOO_FEW_LOST if share is None else _NOBODY_LOST
    return joined([_LOST.fill(share=percent(share)), _hit(groups) if groups else _EVENLY], " ")


def _hit(groups: Sequence[UsefulnessFigures]) -> Text:
    named = (
        _GROUP.fill(column=g["column"], value=_quoted(g["value"]), share=percent(g["lost"]))
        for g in groups
    )
    return _HIT.fill(groups=_commas(list(named)))


def _commas(parts: Sequence[Text]) -> Text:
    return Text(joined(parts, ", ").en, joined(parts, "، ").ar)


def bin_name(value: str | None, part: str | None = None, is_short: bool = False) -> Text:
    if value is None:
        return _RARE
    if part == "weekday":
        day = (int(value) - 1) % 7
        return Text(WEEKDAYS["Mon" if is_short else "Monday"][day], WEEKDAYS["الاثنين"][day])
    if part == "hijri_month":
        return Text(HIJRI_MONTHS[1][int(value) - 1], HIJRI_MONTHS[0][int(value) - 1])
    if part in ("month", "year_month"):
        year, _, month = value.rpartition("-")
        names = GREGORIAN_MONTHS[0 if is_short else 1], GREGORIAN_MONTHS[2]
        return Text(*(f"{each[int(month) - 1]} {year}".strip() for each in names))
    return Text(value, value) if value else Text("blank", "فارغ")


def _quoted(value: str | None, part: str | None = None) -> Text:
    name = bin_name(value, part)
    return name if part or not value else Text("“{name}”", "«{name}»").fill(name=name)


def _first_of(relation: UsefulnessFigures) -> Text:
    name, part = relation["columns"][0], relation["part"]
    return _PART_OF.fill(part=PARTS[part], name=name) if part else Text(name, name)


def relation_name(relation: UsefulnessFigures) -> Text:
    return _PAIR.fill(a=_first_of(relation), b=relation["columns"][1])


def relation_example(relation: UsefulnessFigures) -> list[Text]:
    if not (example := relation["example"]):
        return []
    among = [_quoted(value, relation["part"]) for value in example["among"]]

    def shares(when: str) -> dict[str, str]:
        return dict(zip(("here", "rest"), map(percent, example[when]), strict=True))

    before = _EXAMPLE.fill(
        a=_first_of(relation),
        b=relation["columns"][1],
        among=Text(joined(among, " or ").en, joined(among, " أو ").ar),
        value=_quoted(example["value"]),
        **shares("before"),
    )
    after = _NOT_SHOWN if None in example["after"] else _RELEASED.fill(**shares("after"))
    return [joined([before, after], " ")]


def calendar_sentence(entry: UsefulnessFigures) -> Text:
    name, part, kept = entry["column"], entry["part"], entry["kept"]
    verdict = _CALENDAR.fill(name=name, part=PARTS[part], fate=_fate(kept))
    if not entry["has_pattern"]:
        return joined([verdict, _WAS_EVEN], " ")
    peak = max(entry["counts"], key=lambda each: each["before"] or 0, default=None)
    if not (peak and peak["before"]):
        return verdict
    after = f"{peak['after']:,}" if peak["after"] else _NEARLY_NONE
    busiest = _PEAK.fill(name=bin_name(peak["value"], part), before=peak["before"], after=after)
    return joined([verdict, busiest], " ")


def spread_sentence(entry: UsefulnessFigures) -> Text:
    verdict = _OF_COLUMN.fill(name=entry["column"], fate=_fate(1 - entry["distance"]))
    hidden = [_HIDDEN.fill(share=percent(entry["hidden"]))] * bool(entry["hidden"])
    return joined([verdict, *hidden], " ")


def relation_verdict(relation: UsefulnessFigures) -> Text:
    verdict = _STRENGTH.fill(**relation, fate=_fate(relation["kept"]))
    return verdict._replace(en=sentence_case(verdict.en))


def relation_sentence(relation: UsefulnessFigures) -> Text:
    verdict = _OF_RELATION.fill(pair=relation_name(relation), fate=_fate(relation["kept"]))
    return joined([verdict, *relation_example(relation)], " ")
