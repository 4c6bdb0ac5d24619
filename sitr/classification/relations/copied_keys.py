"""Columns that hold another column's keys or names, as "reports to" holds employee numbers."""

import math
from functools import cache

import polars as pl

from sitr.classification.column.findings import Finding
from sitr.classification.column.headers import Hint, header_kinds, hints, mentions
from sitr.language import Text
from sitr.tables.identities import identities
from sitr.vocabulary.kinds import CODE_KINDS, Kind
from sitr.vocabulary.roles import Role

_REFERS = "{other_person}|{person}|reports ?to|by|refer\\w*|replaces|successor|mentor|buddy|يتبع"
_HOLDS_ITS_VALUES = Text("It holds the values of {source}.", "يحوي قيم العمود {source}.")
_FEWEST_KEYS = 10
# The rest may be of people who are not in the file.
_SHARED = 0.6
# A code of letters and digits, which two columns seldom share by chance.
_TELLING = r"\d.*\p{L}|\p{L}.*\d"
_SURPRISE = math.log(1e4)


def copied_keys(table: pl.DataFrame, findings: dict[str, Finding]) -> dict[str, Finding]:
    """A new finding for each column that would otherwise not be treated as the one it copies."""

    @cache
    def values(name: str) -> pl.Series:
        distinct = identities(table.get_column(name).unique()).unique()
        return distinct.filter(distinct != "")

    sources = [
        name
        for name, finding in findings.items()
        if finding.kind in (*CODE_KINDS, Kind.NAME) and len(values(name)) >= _FEWEST_KEYS
    ]
    found = {}
    for name, finding in findings.items():
        if finding.kind in CODE_KINDS or finding.role in (Role.DATE, Role.FREE_TEXT):
            continue
        for source in sources:
            if source != name and _is_copy(name, values(name), values(source), findings[source]):
                # A person's key in a second column is someone else's, so it is never the subject.
                kind = findings[source].kind
                kind = Kind.RECORD_KEY if kind is Kind.PERSON_KEY else kind
                found[name] = Finding(kind, _HOLDS_ITS_VALUES.fill(source=source), 0.85)
                break
    return {name: new for name, new in found.items() if new.kind is not findings[name].kind}


def _is_copy(header: str, own: pl.Series, keys: pl.Series, source: Finding) -> bool:
    shared = own.filter(own.is_in(keys.implode()))
    is_telling = shared.str.contains(_TELLING).sum() >= max(_FEWEST_KEYS, len(own) / 5)
    if not len(shared) or (len(shared) < _SHARED * len(own) and not is_telling):
        return False
    if source.kind is Kind.NAME:
        # Towns, jobs and surnames share single words.
        return bool(shared.str.contains(" ").all())
    numbers = keys.cast(pl.Int64, strict=False).drop_nulls().to_numpy()
    if len(numbers) < len(keys) / 2 or shared.str.starts_with("00").any():
        return shared.str.contains(r"[\d@]").sum() >= _SHARED * len(shared)
    low, high = int(numbers.min()), int(numbers.max())
    if -len(shared) * math.log(len(numbers) / (high - low + 1)) > _SURPRISE and low > 100:
        return len(shared) >= 0.9 * len(own) or len(shared) >= _FEWEST_KEYS
    # Any count, rating or price lies among keys that run 1, 2, 3, unless they start far from 1.
    is_narrow = low >= 100 and high - low <= low / 4 and not 1300 <= low <= 2100
    if is_narrow and len(shared) > 1 and len(shared) >= 0.9 * len(own):
        return not header_kinds(header) or high - low <= low / 20 or mentions(header, _REFERS)
    return Hint(Kind.NAME, is_named=True) in hints(header) and mentions(header, _REFERS)
