"""A turn as HTML. Headers, messages and replies are always escaped: they are text."""

from html import escape

from sitr.agent.conversation import Turn
from sitr.agent.state import Phase
from sitr.classification.doubts import doubtful_columns
from sitr.classification.kinds import ROLE_NAMES
from sitr.language import Text, language_of
from sitr.report.summary import treatment

_HEADINGS = (Text("Column", "العمود"), Text("Treatment", "المعالجة"), Text("Why", "السبب"))
_CHECK = Text("please check", "يُرجى المراجعة")
_NO_PLAN = '<p class="empty">The plan will appear here, with a reason for each column.</p>'
_STEPS = (Phase.ANALYZING, Phase.PROPOSED, Phase.DISCUSSING, Phase.EXECUTING, Phase.COMPLETED)


def message_html(text: str) -> str:
    direction = "rtl" if language_of(text.partition("\n")[0]) == "ar" else "ltr"
    lines = (
        f'<div class="item">{escape(line[2:])}</div>'
        if line.startswith("- ")
        else f'<div class="line">{escape(line)}</div>'
        for line in text.splitlines()
    )
    return f'<div dir="{direction}">{"".join(lines)}</div>'


def phase_html(phase: Phase | None) -> str:
    steps = (*_STEPS[:-1], phase) if phase is Phase.FAILED else _STEPS
    items = (
        f'<li class="{step.lower()}"{" aria-current=step" * (step is phase)}>{step.title()}</li>'
        for step in steps
    )
    return f'<ol class="steps">{"".join(items)}</ol>'


def plan_html(turn: Turn | None) -> str:
    if turn is None or turn.plan is None:
        return _NO_PLAN
    plan, language = turn.plan, turn.language
    doubtful = doubtful_columns(plan)
    settings = plan.thresholds.model_dump(exclude_none=True) | {
        "subject": plan.subject,
        "recoding": plan.recoding,
        "scope": plan.scope,
    }
    chips = "".join(
        f'<span class="chip" dir="ltr">{name} = <bdi>{escape(str(value))}</bdi></span>'
        for name, value in settings.items()
        if value not in (None, "")
    )
    rows = "".join(
        f'<tr><th scope="row"><bdi>{escape(name)}</bdi>'
        f"<small>{ROLE_NAMES[column.role].say(language)}</small>"
        f"{f'<small class=doubt>{_CHECK.say(language)}</small>' * (name in doubtful)}</th>"
        f'<td><span class="how {column.technique.lower()}">'
        f"{escape(treatment(plan, name).say(language))}</span></td>"
        f"<td>{escape(turn.reasons[name].say(language))}"
        f"<small><bdi>{escape('; '.join(column.citations))}</bdi></small></td></tr>"
        for name, column in sorted(plan.columns.items(), key=lambda item: item[0] not in doubtful)
    )
    head = "".join(f"<th>{heading.say(language)}</th>" for heading in _HEADINGS)
    return (
        f'<div dir="{"rtl" if language == "ar" else "ltr"}"><div class="chips">{chips}</div>'
        f'<div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{rows}</tbody></table></div></div>"
    )
