"""Risk before and after, what lowering it cost, and what remains."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sitr.report.blocks import Block, Bullets, Cell, Paragraph, TableBlock
from sitr.report.charts import loss_chart, risk_chart
from sitr.report.headline import KNOWLEDGE, share_found
from sitr.report.typography import isolated
from sitr.report.usefulness import shown_loss
from sitr.report.wording import Wording

_MOST_NAMED = 20


def _row(*texts: str) -> Sequence[Cell]:
    return [[Paragraph(text, "small")] for text in texts]


def risk(words: Wording) -> Iterator[Block]:
    before, after = words.fields["measures_before"], words.fields["measures"]
    say = words.say
    yield Paragraph(say("Risk of re-identification", "خطر إعادة التعرف"), "heading")
    if attacks := words.fields.get("attacks"):
        titles = say("Someone who knows|Columns|Singled out", "من يعرف|الأعمدة|من يمكن تمييزهم")
        rows = [_attack(words, attack) for attack in attacks]
        yield TableBlock((0.3, 0.48, 0.22), rows, titles.split("|"))
    if remedies := words.fields.get("remedies"):
        titles = say(
            "Remedy tried, and not applied|Singled out|Cost",
            "حل جُرِّب ولم يُطبَّق|من يمكن تمييزهم|التكلفة",
        )
        rows = [_remedy(words, remedy) for remedy in remedies]
        yield TableBlock((0.42, 0.2, 0.38), rows, titles.split("|"))
    if learnt := [each for each in words.fields.get("learnt", ()) if each["share"]]:
        titles = say(
            "A value that a whole group shares, in|People it is learnt of",
            "قيمة تشترك فيها مجموعة كلها، في|من تُعرف عنهم",
        )
        rows = [_row(isolated(each["column"], 60), words.share(each["share"])) for each in learnt]
        yield TableBlock((0.62, 0.38), rows, titles.split("|"))
    yield Paragraph(say("What k covers", "ما تشمله k"), "subheading")
    if after["k"] is None:
        yield Paragraph(
            say(
                "The plan has no quasi-identifier, so no k is claimed.",
                "ليس في الخطة شبه معرّف، فلا يُدّعى تحقق أي قيمة لـ k.",
            )
        )
        return
    yield Paragraph(
        say(
            "A group is the people who share all quasi-identifiers. Someone who knows only those, "
            "and that a person is in the file, picks them out with a chance of one over the size "
            "of their group. These figures say nothing of the other columns.",
            "المجموعة هي الأشخاص المتطابقون في أشباه المعرّفات كلها. ومن لا يعرف إلا هذه الصفات، "
            "ويعلم بوجود الشخص في الملف، يميّزه باحتمال قدره واحد مقسومًا على عدد أفراد مجموعته. "
            "ولا تدل هذه الأرقام على شيء في بقية الأعمدة.",
        )
    )
    yield risk_chart(before, after, words.language)
    headers = say("Measure|Before|After|Required", "المقياس|قبل|بعد|المطلوب").split("|")
    yield TableBlock((0.46, 0.16, 0.16, 0.22), list(_measures(words)), headers)


def _attack(words: Wording, attack: Mapping[str, Any]) -> Sequence[Cell]:
    names = [isolated(name, 40) for name in attack["columns"][:_MOST_NAMED]]
    names += ["…"] * (len(attack["columns"]) > _MOST_NAMED)
    bounds = " – ".join(map(words.share, attack.get("interval", ())))
    found = words.share(attack["found"]) + f" ({bounds})" * bool(bounds)
    return _row(KNOWLEDGE[attack["knows"]].say(words.language), words.listed(names), found)


def _remedy(words: Wording, remedy: Mapping[str, Any]) -> Sequence[Cell]:
    found = words.prose(share_found(remedy["found"], not remedy["estimate"])._asdict())
    if not remedy["helps"]:
        found += words.say(": little or no help", ": لا يكاد يفيد")
    return _row(words.prose(remedy["action"]), found, words.prose(remedy["cost"]))


def _measures(words: Wording) -> Iterator[Sequence[Cell]]:
    before, after = words.fields["measures_before"], words.fields["measures"]
    wanted, say, number = words.fields["plan"]["thresholds"], words.say, words.number

    def least(value: int | None) -> str:
        return say("at least {v}", "{v} على الأقل", v=number(value)) if value else "–"

    def most(value: float | None, shown: str) -> str:
        return "–" if value is None else say("at most {v}", "{v} على الأكثر", v=shown)

    for key, label, required in (
        ("k", say("People in the smallest group (k)", "أفراد أصغر مجموعة (k)"), least(wanted["k"])),
        ("unique_people", say("Unique people", "الأشخاص الفريدون"), "–"),
        ("groups", say("Groups", "المجموعات"), "–"),
    ):
        yield _row(label, number(before[key]), number(after[key]), required)
    risks = before["average_risk"], after["average_risk"]
    required = most(wanted["max_risk"], words.share(wanted["max_risk"]))
    label = say("Average chance of picking a person out", "متوسط احتمال تمييز الشخص")
    yield _row(label, *map(words.share, risks), required)
    for name, now in after["columns"].items():
        if not now["protected"]:
            continue
        was, column = before["columns"].get(name, {}), isolated(name)
        label = say(
            "{c}: fewest distinct values in a group (l)",
            "{c}: أقل عدد من القيم المختلفة في مجموعة (l)",
            c=column,
        )
        yield _row(label, number(was.get("l")), number(now["l"]), least(wanted["l"]))
        label = say(
            "{c}: a group's greatest distance from the whole (t)",
            "{c}: أكبر بُعد لمجموعة عن التوزيع العام (t)",
            c=column,
        )
        required = most(wanted["t"], number(wanted["t"]))
        yield _row(label, number(was.get("t")), number(now["t"]), required)


def cost(words: Wording) -> Iterator[Block]:
    fields, say = words.fields, words.say
    yield Paragraph(say("What it cost", "أثر المعالجة على البيانات"), "heading")
    if losses := shown_loss(fields)["loss_by_column"]:
        meaning = say(
            "Loss runs from {none}, every value exact, to {all}, every value hidden or dropped.",
            "يتدرج الفقد من {none} حين تبقى كل قيمة بدقتها، إلى {all} حين تُحجب القيم كلها أو تُحذف.",
            none=words.share(0),
            all=words.share(1),
        )
        if losses.keys() - fields["loss_by_column"].keys():
            meaning += say(
                " A date loses the share of its column's span that it may stand for.",
                " ويفقد التاريخ بقدر نسبة الأيام التي يحتملها إلى المدة التي يغطيها عموده.",
            )
        yield Paragraph(f"{meaning} {words.prose(fields['search']['method'])}")
        yield loss_chart(losses, words.language)
    selection = [
        (label, fields[name])
        for name, label in (
            ("rows_filtered", say("Rows filtered out by the conditions", "صفوف استُبعدت بالشروط")),
            ("rows_sampled_out", say("Rows outside the sample", "صفوف خارج العينة")),
        )
        if fields.get(name)
    ]
    read = fields["measures_before"]["rows"] + sum(count for _, count in selection)
    counts = (
        (say("Rows read", "الصفوف المقروءة"), read),
        *selection,
        (
            say("Rows dropped to meet the thresholds", "صفوف حُذفت لتحقيق الحدود"),
            fields["rows_dropped"],
        ),
        (say("Rows released", "الصفوف المسلَّمة"), fields["measures"]["rows"]),
        (
            say(
                "Rows released with every quasi-identifier hidden",
                "صفوف سُلِّمت وأشباه معرّفاتها كلها محجوبة",
            ),
            fields["rows_starred"],
        ),
        (say("Malformed rows, not read", "صفوف معيبة لم تُقرأ"), fields["rows_left_out"]),
        (
            say("Cells blanked because they could not be treated", "خلايا أُفرغت لتعذّر معالجتها"),
            sum(fields["cells_blanked"].values()),
        ),
    )
    rows = [_row(label, words.number(count)) for label, count in counts]
    yield TableBlock(
        (0.62, 0.38), rows, (say("Rows and cells", "الصفوف والخلايا"), say("Count", "العدد"))
    )


def remaining_risks(words: Wording) -> Iterator[Block]:
    fields, say = words.fields, words.say
    yield Paragraph(say("Warnings", "التنبيهات"), "heading")
    if fields["warnings"]:
        yield Bullets([words.prose(warning["message"]) for warning in fields["warnings"]])
    else:
        yield Paragraph(say("Sitr's checks raised none.", "لم تُسفر فحوص «ستر» عن أي تنبيه."))
    yield Paragraph(
        say("What this release does not protect against", "ما لا تحمي منه هذه المعالجة"), "heading"
    )
    yield Bullets([words.prose(limit) for limit in fields["limits"]])
