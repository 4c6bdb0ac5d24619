"""The Usefulness tab, which shows the report's own section. All that comes back is escaped."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from sitr.assessment.of_dates import season_options
from sitr.language import Language, Text
from sitr.report.sections.usefulness import findings
from sitr.report.typography import html_text
from sitr.report.usefulness import in_brief
from sitr.report.web_page import html_of
from sitr.report.wording import Wording

Fields = Mapping[str, Any]


def brief(fields: Fields, language: Language) -> Markup:
    return Markup("").join(_html(text, fields, language) for text in in_brief(fields["usefulness"]))


def offers(fields: Fields, language: Language) -> list[tuple[Markup, str]]:
    """For each way to keep the seasons, what it does and what it is called."""
    seasons = fields["usefulness"].get("seasons")
    options = season_options(seasons) if seasons else []
    return [(_html(text, fields, language), fix.say.say(language)) for text, fix in options]


def plots(fields: Fields, language: Language) -> Markup:
    return Markup(html_of(findings(Wording(fields, language)), language))


def _html(text: Text, fields: Fields, language: Language) -> Markup:
    return Markup(html_text(Wording(fields, language).prose(text._asdict())))
