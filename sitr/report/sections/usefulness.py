"""What the release is still good for, in the report and in the page."""

from collections.abc import Iterator, Mapping
from typing import Any

from sitr.language import Text
from sitr.report import usefulness as told
from sitr.report.blocks import Block, Paragraph, TableBlock
from sitr.report.charts import MOST_BARS, Bar, Chart, Histogram, paired_bars
from sitr.report.typography import isolated
from sitr.report.wording import Wording

_MOST_DATES, _MOST_PLOTTED, _MOST_CATEGORIES = 2, 3, 6
_LONGEST_NAME = 44
_NOTICEABLE, _WORTH_A_PLOT = 0.005, 0.02


def usefulness(words: Wording) -> Iterator[Block]:
    """Older reports have none."""
    if brief := told.in_brief(words.fields["usefulness"]) if "usefulness" in words.fields else []:
        heading = words.say("What the data is still good for", "ما تصلح له البيانات بعد المعالجة")
        yield Paragraph(heading, "heading")
        yield Paragraph(_said(words, brief[0]))
        yield from findings(words)


def findings(words: Wording) -> Iterator[Block]:
    figures, say = words.fields["usefulness"], words.say
    if figures.get("too_few_people"):
        return
    yield from _calendar(words, figures)
    yield from _relations(words, figures)
    yield from _distributions(words, figures)
    yield Paragraph(say("Who is left out", "من استُبعد"), "subheading")
    yield Paragraph(_said(words, told.people_sentence(figures)))
    if (model := figures["model"]) and model["before"] is not None:
        yield Paragraph(say("A simple model", "نموذج بسيط"), "subheading")
        yield Paragraph(_said(words, *told.model_sentence(figures), told.HOW_SCORED))
    yield Paragraph(_said(words, told.WITHHELD), "note")


def _said(words: Wording, *texts: Text) -> str:
    return " ".join(words.prose(text._asdict()) for text in texts)


def _calendar(words: Wording, figures: Mapping[str, Any]) -> Iterator[Block]:
    def rows(name: str) -> int:
        own = (entry for entry in figures["calendar"] if entry["column"] == name)
        return max(sum(each["before"] or 0 for each in entry["counts"]) for entry in own)

    names = sorted(dict.fromkeys(e["column"] for e in figures["calendar"]), key=rows, reverse=True)
    if names:
        yield Paragraph(words.say("Seasons and trends", "المواسم والاتجاهات"), "subheading")
    for entry in (
        e for name in names[:_MOST_DATES] for e in figures["calendar"] if e["column"] == name
    ):
        is_hijri = entry["part"] == "hijri_month"
        if entry["has_pattern"] or not is_hijri:
            yield Paragraph(_said(words, told.calendar_sentence(entry)))
        if len(entry["counts"]) > 1 and not is_hijri:
            title = Text("Rows by {part}", "الصفوف بحسب {part}").fill(
                part=told.PARTS[entry["part"]]
            )
            yield _histogram(words, title.say(words.language), entry)


def _histogram(words: Wording, title: str, entry: Mapping[str, Any]) -> Histogram:
    counts, part = entry["counts"], entry.get("part")
    names = (told.bin_name(each["value"], part, is_short=True) for each in counts)
    return Histogram(
        title,
        [name.say(words.language) if part else isolated(name.en) for name in names],
        [each["before"] or 0 for each in counts],
        [each["after"] or 0 for each in counts],
    )


def _relations(words: Wording, figures: Mapping[str, Any]) -> Iterator[Block]:
    say = words.say
    yield Paragraph(say("Relations between columns", "العلاقات بين الأعمدة"), "subheading")
    if not figures["relations"]:
        yield Paragraph(_said(words, told.NO_RELATION))
        return
    rows = [
        [
            [
                Paragraph(_said(words, told.relation_name(each)).removeprefix("the "), "strong"),
                *(Paragraph(_said(words, text), "note") for text in told.relation_example(each)),
            ],
            [Paragraph(_said(words, told.relation_verdict(each)), "small")],
        ]
        for each in figures["relations"]
    ]
    headers = say("The strongest in the original|In the release", "أقواها في الأصل|في الإصدار")
    yield TableBlock((0.72, 0.28), rows, headers.split("|"))


def _distributions(words: Wording, figures: Mapping[str, Any]) -> Iterator[Block]:
    say, every = words.say, figures["distributions"]
    moved = sorted((e for e in every if e["distance"] >= _NOTICEABLE), key=lambda e: -e["distance"])
    if every:
        yield Paragraph(say("The spread of values", "توزيع القيم"), "subheading")
        yield Paragraph(
            say(
                "Columns that are spread as in the original: {same} of {count}. A wider label is "
                "counted as an even share of each value under it.",
                "الأعمدة التي بقي توزيعها كما في الأصل: {same} من {count}. وتُوزَّع القيمة المعمَّمة "
                "بالتساوي على القيم التي تشملها.",
                same=len(every) - len(moved),
                count=len(every),
            )
        )
    if moved:
        title = say("Values hidden or out of place", "القيم المحجوبة أو التي تغيّر موضعها")
        bars = [(isolated(e["column"], _LONGEST_NAME), [Bar(e["distance"])]) for e in moved]
        yield Chart(title, bars[:MOST_BARS])
    plotted = [e for e in moved if e["distance"] >= _WORTH_A_PLOT and len(e["counts"]) > 1]
    for entry in plotted[:_MOST_PLOTTED]:
        title = say(
            "Rows by {name}", "الصفوف بحسب {name}", name=isolated(entry["column"], _LONGEST_NAME)
        )
        if entry["ranges"]:
            yield _histogram(words, title, entry)
            continue
        shares = [
            (
                isolated(told.bin_name(each["value"]).say(words.language)),
                min((each["before"] or 0) / entry["rows"], 1),
                min((each["after"] or 0) / entry["rows"], 1),
            )
            for each in entry["counts"][:_MOST_CATEGORIES]
        ]
        yield paired_bars(title, shares, words.language)
