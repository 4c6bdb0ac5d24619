"""Bar charts of risk and loss, and their form as inline SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from sitr.language import Language, Text
from sitr.report.typography import isolated, percent, unmarked

BEFORE_COLOUR, AFTER_COLOUR = "#c9803a", "#17756b"
MOST_BARS = 12
_LONGEST_LABEL = 44
# Parts of the chart's width: a bar's caption, then its track. Its value takes the rest.
CAPTION_SHARE, TRACK_SHARE = 0.12, 0.72


class Bar(NamedTuple):
    share: float
    caption: str = ""
    colour: str = AFTER_COLOUR


@dataclass(frozen=True)
class Chart:
    """Each row is a label over its bars. Every track runs from 0 to 100%."""

    title: str
    rows: Sequence[tuple[str, Sequence[Bar]]]

    @property
    def track(self) -> tuple[float, float]:
        """Where the tracks start, and their length, as shares of the width."""
        captioned = any(bar.caption for _, bars in self.rows for bar in bars)
        return (CAPTION_SHARE, TRACK_SHARE) if captioned else (0, CAPTION_SHARE + TRACK_SHARE)


def risk_chart(before: Mapping[str, Any], after: Mapping[str, Any], language: Language) -> Chart:
    """From two `Measures.to_dict()` of a plan that has a quasi-identifier."""
    labels = (
        Text("People who are unique", "نسبة الأشخاص الفريدين"),
        Text("Average chance of picking a person out", "متوسط احتمال تمييز الشخص"),
        Text("Highest chance of picking a person out", "أعلى احتمال لتمييز شخص"),
    )
    was, now = Text("Before", "قبل").say(language), Text("After", "بعد").say(language)
    return Chart(
        Text("By the quasi-identifiers alone", "بأشباه المعرّفات وحدها").say(language),
        [
            (label.say(language), (Bar(old, was, BEFORE_COLOUR), Bar(new, now)))
            for label, old, new in zip(labels, _risks(before), _risks(after), strict=True)
        ],
    )


def loss_chart(loss_by_column: Mapping[str, float], language: Language) -> Chart:
    ranked = sorted(loss_by_column.items(), key=lambda item: -item[1])
    title = Text("Detail lost, by column", "التفاصيل المفقودة في كل عمود")
    if len(ranked) > MOST_BARS:
        title = Text(
            "Detail lost: the {most} columns that lose most, of {count}",
            "التفاصيل المفقودة: أكثر {most} عمودًا فقدًا من أصل {count}",
        ).fill(most=MOST_BARS, count=len(ranked))
    return Chart(
        title.say(language),
        [(isolated(name, _LONGEST_LABEL), (Bar(loss),)) for name, loss in ranked[:MOST_BARS]],
    )


def svg(chart: Chart, language: Language) -> str:
    """It fills its container's width, and its text takes the container's font and colour."""
    mirrored = language == "ar"
    start, length = chart.track

    def text(at: float, y: int, words: str) -> str:
        x = 1 - at if mirrored else at
        return f'<text x="{x:.1%}" y="{y}" fill="currentColor">{escape(words)}</text>'

    def box(y: int, share: float, paint: str) -> str:
        width = share * length
        x = 1 - start - width if mirrored else start
        return f'<rect x="{x:.2%}" y="{y}" width="{width:.2%}" height="12" {paint}/>'

    marks, spoken, y = [], [], 0
    for label, bars in chart.rows:
        marks.append(text(0, y + 15, label))
        y += 23
        for bar in bars:
            value = percent(bar.share)
            marks += [
                text(0, y + 11, bar.caption) if bar.caption else "",
                box(y, 1, 'fill="currentColor" opacity=".09"'),
                box(y, bar.share, f'fill="{escape(bar.colour)}"'),
                text(start + length + 0.015, y + 11, isolated(value)),
            ]
            spoken.append(" ".join(filter(None, (label, bar.caption, value))))
            y += 18
        y += 4
    description = escape(unmarked(f"{chart.title}: {'; '.join(spoken)}"))
    return (
        f'<svg role="img" aria-label="{description}" width="100%" height="{y}" font-size="13" '
        f'direction="{"rtl" if mirrored else "ltr"}">{"".join(marks)}</svg>'
    )


def _risks(measures: Mapping[str, Any]) -> tuple[float, float, float]:
    unique = measures["unique_people"] / measures["people"]
    return unique, measures["average_risk"], measures["highest_risk"]
