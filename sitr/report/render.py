"""The report as a file, made from its JSON fields alone."""

from collections.abc import Mapping
from typing import Any

from sitr.anonymization.plan_file import json_text
from sitr.errors import InputError
from sitr.language import Language

REPORT_SUFFIXES = (".json", ".html", ".pdf")


def check_suffix(suffix: str) -> None:
    if suffix.lower() not in REPORT_SUFFIXES:
        raise InputError("Give the report a name that ends in .json, .html or .pdf.")


def render_report(fields: Mapping[str, Any], suffix: str, language: Language = "en") -> bytes:
    """JSON holds both languages, so there `language` changes nothing."""
    check_suffix(suffix)
    if suffix.lower() != ".json":
        raise InputError("Sitr writes its report as JSON only. Give a name that ends in .json.")
    return json_text(fields).encode()
