"""Whether a column holds dates, and whether they are birth dates."""

import numpy as np
import polars as pl

from sitr.classification.column.findings import Finding
from sitr.classification.column.headers import header_kinds, mentions
from sitr.classification.column.profile import Profile
from sitr.language import Text
from sitr.saudi.calendars import day_number
from sitr.text.numbers import as_number
from sitr.vocabulary.kinds import Kind

# Unix times from 2012 to 2029. Citizens' IDs and visa numbers would fall before that.
_RECENT_SECONDS = (1_325_376_000, 1_893_456_000)
_PLAUSIBLE_SERIALS = (15_000, 60_000)
_BIRTH = r"\w*birth\w*|born|\w*dob\w*|b ?day|\w*ميلاد|\w*ولاده|مواليد"
_ADULTS_BORN_BY = day_number(2008, 1, 1) or 0
_COMPARED_ROWS = 300
_FOLLOWS_AGE = Text(
    "Its dates follow {age}, so they are dates of birth.", "تواريخه تتبع {age}، فهي تواريخ ميلاد."
)
DATE_WORDS = r"\w*date|datetime|timestamp|dob|dt|\w*تاريخ\w*"


def holds_dates(profile: Profile, suggested: list[Kind]) -> bool:
    headed = Kind.DATE in suggested or Kind.BIRTH_DATE in suggested
    if profile.date_share < (0.3 if headed else 0.5):
        return False
    order = profile.date_orders[0]
    if not profile.is_numeric and order not in ("unix", "excel"):
        return True
    if profile.has_valid_ids:
        return False
    # A bare number under "wait time" is no date, and neither is one under "order id".
    if order == "excel":
        low, high = _PLAUSIBLE_SERIALS
        plausible = sum(low < number < high for number in profile.numbers)
        return mentions(profile.header, DATE_WORDS) and plausible >= len(profile.numbers) / 2
    return headed or (not suggested and _only_dates_fit(profile))


def date_kind(profile: Profile) -> Kind:
    """A birth date that was taken for any other would be released to the day, outside k."""
    header = profile.header
    if mentions(header, _BIRTH) or Kind.BIRTH_DATE in header_kinds(header):
        return Kind.BIRTH_DATE
    # In a released file, only a birth date has become years.
    if profile.share_like(r"(1[349]|20)\d\d(-\d{4})?") > 0.5 and not profile.date_share:
        return Kind.BIRTH_DATE
    return Kind.DATE


def span_lifetimes(profile: Profile) -> bool:
    """Where the header says nothing, dates that go back decades are most likely births."""
    days = sorted(date.day for date in profile.dates.values())
    if len(days) < 5:
        return False
    return days[-1] - days[0] > 15 * 365 and days[len(days) * 4 // 5] < _ADULTS_BORN_BY


def births_by_age(table: pl.DataFrame, findings: dict[str, Finding]) -> dict[str, Finding]:
    """Whatever their header, dates that fall a year earlier for each year of age are births."""
    rows, found = table.head(_COMPARED_ROWS), {}
    ages = [name for name, finding in findings.items() if finding.kind is Kind.AGE]
    for name in (n for n, finding in findings.items() if finding.kind is Kind.DATE and ages):
        dates = Profile(rows[name]).dates
        years = np.array(
            [d.day / 365.25 if (d := dates.get(c.strip())) else np.nan for c in rows[name]]
        )
        for age in ages:
            ended = years + np.array(list(map(as_number, rows[age])), dtype=float)
            known = ~np.isnan(ended)
            if known.sum() >= 5 and years[known].std() > max(2, 4 * ended[known].std()):
                found[name] = Finding(Kind.BIRTH_DATE, _FOLLOWS_AGE.fill(age=age), 0.9)
    return found


def _only_dates_fit(profile: Profile) -> bool:
    if profile.date_share < 0.95:
        return False
    if profile.date_orders != ["unix"]:
        return True
    seconds = [number / 1000 if number > 1e11 else number for number in profile.numbers]
    span = max(seconds) - min(seconds)
    in_range = _RECENT_SECONDS[0] <= min(seconds) and max(seconds) <= _RECENT_SECONDS[1]
    # A few IDs can fall in the range by chance, and consecutive ones span only seconds.
    return in_range and span > 86_400 and len(seconds) >= (5 if span < 4e7 else 15)
