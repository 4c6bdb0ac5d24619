"""Charts of risk, loss and usefulness, and their form as inline SVG."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from sitr.language import Language, Text
from sitr.report.typography import isolated, percent, unmarked

BEFORE_COLOUR, AFTER_COLOUR = "#c9803a", "#17756b"
_BEFORE, _AFTER = Text("Before", "قبل"), Text("After", "بعد")
MOST_BARS = 12
_LONGEST_LABEL = 44
# Of the names under a histogram, on a phone.
_LETTERS_A_LINE = 64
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


@dataclass(frozen=True)
class Histogram:
    """For each name, a column for the original and one for the release. Places are shares."""

    title: str
    names: Sequence[str]
    before: Sequence[int]
    after: Sequence[int]

    @property
    def top(self) -> int:
        return max(*self.before, *self.after, 1)

    def columns(self) -> Iterator[tuple[float, float, float, str]]:
        """Where each starts, its width, its height and its colour."""
        slot = 1 / len(self.names)
        width = min(0.4 * slot, 0.05)
        for place, (was, now) in enumerate(zip(self.before, self.after, strict=True)):
            middle = (place + 0.5) * slot
            yield middle - width, width, was / self.top, BEFORE_COLOUR
            yield middle, width, now / self.top, AFTER_COLOUR

    def ticks(self, letters: int) -> list[tuple[float, str]]:
        """The middle of as many names as fit in a line of so many letters."""
        count, longest = len(self.names), max(len(unmarked(name)) for name in self.names)
        step = math.ceil(count * (longest + 1) / letters)
        places = range(step // 2, count - (step - 1) // 2, step)
        return [((place + 0.5) / count, self.names[place]) for place in places]


def legend(language: Language) -> list[tuple[float, str, str]]:
    """Where each entry starts, its word and its colour."""
    return [
        (0.62, _BEFORE.say(language), BEFORE_COLOUR),
        (0.82, _AFTER.say(language), AFTER_COLOUR),
    ]


def paired_bars(title: str, rows: Iterable[tuple[str, float, float]], language: Language) -> Chart:
    """Each row is a label, with its share before and after."""
    was, now = _BEFORE.say(language), _AFTER.say(language)
    return Chart(
        title, [(label, (Bar(old, was, BEFORE_COLOUR), Bar(new, now))) for label, old, new in rows]
    )


def risk_chart(before: Mapping[str, Any], after: Mapping[str, Any], language: Language) -> Chart:
    """From two `Measures.to_dict()` of a plan that has a quasi-identifier."""
    labels = (
        Text("People who are unique", "نسبة الأشخاص الفريدين"),
        Text("Average chance of picking a person out", "متوسط احتمال تمييز الشخص"),
        Text("Highest chance of picking a person out", "أعلى احتمال لتمييز شخص"),
    )
    title = Text("By the quasi-identifiers alone", "بأشباه المعرّفات وحدها").say(language)
    names = (label.say(language) for label in labels)
    return paired_bars(title, zip(names, _risks(before), _risks(after), strict=True), language)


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


def svg(chart: Chart | Histogram, language: Language) -> str:
    """It fills its container's width, and its text takes the container's font and colour."""
    drawing = _Drawing(language)
    height = drawing.bars(chart) if isinstance(chart, Chart) else drawing.columns(chart)
    description = escape(unmarked(f"{chart.title}: {'; '.join(drawing.spoken)}"))
    return (
        f'<svg role="img" aria-label="{description}" width="100%" height="{height}" font-size="13" '
        f'direction="{"rtl" if language == "ar" else "ltr"}">{"".join(drawing.marks)}</svg>'
    )


class _Drawing:
    """`x` is a share of the width, from the side where lines start. A chart gives its height."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.marks: list[str] = []
        self.spoken: list[str] = []

    def bars(self, chart: Chart) -> int:
        (start, length), y = chart.track, 0
        for label, bars in chart.rows:
            self._text(0, y + 15, label)
            y += 23
            for bar in bars:
                value = percent(bar.share)
                self._text(0, y + 11, bar.caption)
                self._box(start, y, length, 12)
                self._box(start, y, bar.share * length, 12, bar.colour)
                self._text(start + length + 0.015, y + 11, isolated(value))
                self.spoken.append(" ".join(filter(None, (label, bar.caption, value))))
                y += 18
            y += 4
        return y

    def columns(self, chart: Histogram) -> int:
        top, height, entries = 22, 110, legend(self._language)
        self._text(0, 15, f"{chart.top:,}")
        for x, word, colour in entries:
            self._box(x, 6, 0.02, 10, colour)
            self._text(x + 0.03, 15, word)
        self._box(0, top - 1, 1, 1)
        self._box(0, top + height, 1, 1)
        for x, width, share, colour in chart.columns():
            self._box(x, top + height * (1 - share), width, height * share, colour)
        for x, name in chart.ticks(_LETTERS_A_LINE):
            self._text(x, top + height + 16, name, ' text-anchor="middle" font-size="11"')
        was, now = (word for _, word, _ in entries)
        counts = zip(chart.names, chart.before, chart.after, strict=True)
        self.spoken += (f"{name} {was} {old:,} {now} {new:,}" for name, old, new in counts)
        return top + height + 22

    def _text(self, x: float, y: int, words: str, look: str = "") -> None:
        x = 1 - x if self._language == "ar" else x
        if words:
            self.marks.append(
                f'<text x="{x:.1%}" y="{y}" fill="currentColor"{look}>{escape(words)}</text>'
            )

    def _box(self, x: float, y: float, width: float, height: float, colour: str = "") -> None:
        x = 1 - x - width if self._language == "ar" else x
        paint = f'fill="{escape(colour)}"' if colour else 'fill="currentColor" opacity=".09"'
        self.marks.append(
            f'<rect x="{x:.2%}" y="{y:.4g}" width="{width:.2%}" height="{height:.4g}" {paint}/>'
        )


def _risks(measures: Mapping[str, Any]) -> tuple[float, float, float]:
    unique = measures["unique_people"] / measures["people"]
    return unique, measures["average_risk"], measures["highest_risk"]
