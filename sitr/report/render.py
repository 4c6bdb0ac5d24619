"""The report as a file, made from its JSON fields alone."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sitr.errors import InputError
from sitr.language import Language
from sitr.plan.file import json_text
from sitr.report.record import REPORT_VERSION
from sitr.report.sections import compose
from sitr.report.web_page import web_page

REPORT_SUFFIXES = (".json", ".html", ".pdf")


def check_suffix(suffix: str) -> None:
    if suffix.lower() not in REPORT_SUFFIXES:
        raise InputError("Give the report a name that ends in .json, .html or .pdf.")


def render_report(fields: Mapping[str, Any], suffix: str, language: Language = "en") -> bytes:
    """JSON holds both languages, so there `language` changes nothing."""
    check_suffix(suffix)
    if suffix.lower() == ".json":
        return json_text(fields).encode()
    if fields.get("version") != REPORT_VERSION:
        raise InputError(
            f"This report has version {fields.get('version')}, but this Sitr reads version "
            f"{REPORT_VERSION}. Upgrade Sitr, or open the report's JSON."
        )
    document = compose(fields, language)
    if suffix.lower() == ".html":
        return web_page(document).encode()
    from sitr.report.pdf.painting import painted

    return painted(document, datetime.fromisoformat(fields["made_at"]))
