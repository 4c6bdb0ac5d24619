"""A plan and a release in a few sentences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitr.assessment import ReleaseWarning
from sitr.language import Text, joined, listed
from sitr.plan.plan import ResolvedPlan
from sitr.report.headline import headline
from sitr.report.levels import level_name
from sitr.report.selection import left_out_words
from sitr.report.usefulness import in_brief, where_lost
from sitr.techniques import TECHNIQUES
from sitr.vocabulary.roles import Role

if TYPE_CHECKING:
    from sitr.report.record import Report

_DATE_ORDERS = {
    "dmy": Text("read day first", "يُقرأ باليوم أولًا"),
    "mdy": Text("read month first", "يُقرأ بالشهر أولًا"),
}
_USEFUL = Text("- Usefulness: {brief}", "- فائدة البيانات: {brief}")


def treatment(plan: ResolvedPlan, name: str) -> Text:
    column = plan.columns[name]
    parts = [column.done]
    if column.level is not None:
        parts.append(Text("level {level}", "المستوى: {level}").fill(level=level_name(column.level)))
    if column.weight:
        parts.append(Text("weight {weight:g}", "الوزن {weight:g}").fill(weight=column.weight))
    parts += column.details()
    if column.date_order in _DATE_ORDERS and column.role in (Role.DATE, Role.QUASI):
        parts.append(_DATE_ORDERS[column.date_order])
    if column.confirmed:
        parts.append(Text("confirmed", "مؤكَّد"))
    if name in plan.protect:
        parts.append(Text("protected", "محمي"))
    return Text(", ".join(part.en for part in parts), "، ".join(part.ar for part in parts))


def treatments(plan: ResolvedPlan, only: Sequence[str] = ()) -> Text:
    """One line for each treatment, naming its columns."""
    columns: dict[Text, list[str]] = {}
    for name in sorted(
        only or plan.columns, key=lambda n: list(TECHNIQUES).index(plan.columns[n].technique)
    ):
        columns.setdefault(treatment(plan, name), []).append(name)
    return joined(
        Text(f"- {how.en.capitalize()}: {listed(names).en}", f"- {how.ar}: {listed(names).ar}")
        for how, names in columns.items()
    )


def cost_sentence(report: "Report") -> Text:
    cost, usefulness = report.draft.cost, report.usefulness
    return Text(
        "{dropped:,} rows are dropped and {loss:.1%} of the detail in {where} is lost.",
        "يُحذف {dropped:,} من الصفوف ويضيع {loss:.1%} من تفاصيل {where}.",
    ).fill(
        dropped=cost.rows_dropped,
        loss=usefulness.loss,
        where=where_lost(cost.loss_by_column, usefulness.loss_by_column),
    )


def measure_lines(report: "Report") -> Text:
    before, after, cost = report.before, report.after, report.draft.cost
    lines = [
        Text("- Rows: {a.rows:,} of {b.rows:,}", "- الصفوف: {a.rows:,} من {b.rows:,}"),
        Text("- People: {a.people:,} of {b.people:,}", "- الأشخاص: {a.people:,} من {b.people:,}"),
    ]
    if after.k is None:
        lines.append(Text("- k: none, as there is no quasi-identifier", "- k: لا يوجد شبه معرّف"))
    else:
        lines += [
            Text("- k: {a.k} (was {b.k})", "- قيمة k: {a.k} (كانت {b.k})"),
            Text(
                "- Unique people, by the quasi-identifiers: {a.unique_people:,} "
                "(was {b.unique_people:,})",
                "- الفريدون بأشباه المعرّفات: {a.unique_people:,} (كانوا {b.unique_people:,})",
            ),
            Text(
                "- Chance of picking someone out by the quasi-identifiers alone: highest "
                "{a.highest_risk:.0%}, average {a.average_risk:.1%} (was {b.highest_risk:.0%} and "
                "{b.average_risk:.1%})",
                "- احتمال تمييز الشخص بأشباه المعرّفات وحدها: الأعلى {a.highest_risk:.0%} والمتوسط "
                "{a.average_risk:.1%} (كانا {b.highest_risk:.0%} و{b.average_risk:.1%})",
            ),
        ]
    if losses := report.usefulness.loss_by_column:
        lines.append(Text("- Detail lost: {losses}", "- التفاصيل الضائعة: {losses}"))
    if after.t is not None:
        lines.append(
            Text(
                "- Protected columns: l = {a.l}, t = {a.t:.3f} (was {b.l} and {b.t:.3f})",
                "- الأعمدة المحمية: l = {a.l}، t = {a.t:.3f} (كانا {b.l} و{b.t:.3f})",
            )
        )
    if cost.levels:
        lines.append(Text("- Levels: {levels}", "- المستويات: {levels}"))
    figures = joined(lines).fill(
        a=after,
        b=before,
        losses=listed(f"{name} {loss:.0%}" for name, loss in losses.items()),
        levels=listed(f"{name} ({level})" for name, level in (cost.levels or {}).items()),
    )
    selection = left_out_words(report.draft.plan, report.left_out, before.rows)
    useful = (_USEFUL.fill(brief=brief) for brief in in_brief(report.usefulness.figures))
    return joined([*headline(report.attacks), *selection, figures, *useful])


def warning_line(warning: ReleaseWarning) -> Text:
    if warning.fix is None:
        return Text("- {text}", "- {text}").fill(text=warning.text)
    wording = Text("- {text} To change that, say “{say}”.", "- {text} لتغيير ذلك اكتب «{say}».")
    return wording.fill(text=warning.text, say=warning.fix.say)
