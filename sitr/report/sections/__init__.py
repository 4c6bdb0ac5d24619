"""What the HTML and the PDF say, and in which order."""

from collections.abc import Mapping
from typing import Any

from sitr.language import Language, Text
from sitr.report.blocks import ReportDocument
from sitr.report.sections.first_page import first_page, title
from sitr.report.sections.law import columns, provisions
from sitr.report.sections.provenance import approval, repetition
from sitr.report.sections.risk import cost, remaining_risks, risk
from sitr.report.sections.usefulness import usefulness
from sitr.report.typography import isolated
from sitr.report.wording import Wording

_DETAILS = (risk, cost, usefulness, remaining_risks, columns, approval, repetition, provisions)


def compose(fields: Mapping[str, Any], language: Language) -> ReportDocument:
    words = Wording(fields, language)
    footer = words.say(
        "Sitr · Release report · plan {plan}",
        "ستر · تقرير تسليم البيانات · الخطة {plan}",
        plan=isolated(fields["sha256"]["plan_as_run"][:12]),
    )
    details = [block for section in _DETAILS for block in section(words)]
    numbered = Text("Page {number} of {pages}", "صفحة {number} من {pages}").say(language)
    return ReportDocument(
        language, title(words), footer, numbered, list(first_page(words)), details
    )
