"""The conditions that the words of a request for fewer rows amount to."""

import re
from collections.abc import Iterator
from typing import Any

from sitr.agent.understanding.row_words import Scanner, Term
from sitr.plan.conditions import ORDERING
from sitr.saudi.calendars import calendar_date
from sitr.saudi.dates import DateStyle, read_date
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind

_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "in": "not in", "not in": "in"}
_OF_ONE_VALUE = {"in": "=", "not in": "!="}
_PERIODS = ("part", "month", "hijri")
_VALUES = ("value", "number", "date", "blank", *_PERIODS)
_COMPARING = {*ORDERING, "between", "then >=", "then <="}
_ORDINALS = ("first|1|اول", "second|2|ثاني", "third|3|ثالث", "fourth|4|رابع|last|اخير")
_YEAR = re.compile(r"(?:14|19|20)\d\d")
_OLDEST = 120
_NO_TERM = Term("", "")


class _UnclearError(Exception):
    pass


def conditions_in(words: list[Term], scanner: Scanner) -> list[dict[str, Any]] | None:
    """None if the words are no request for fewer rows, and an empty list if an unclear one."""
    sorts = [word.sort for word in words]
    places = [place for place, sort in enumerate(sorts) if sort in _VALUES]
    is_of_rows = bool({"people", "rows"} & {*sorts})
    # "Keep the amount under 500" asks for a cap.
    is_comparison = {"only", "leave"} & {*sorts} and {
        *_COMPARING,
        "=",
        *_PERIODS,
        "date",
        "value",
    } & {*sorts}
    if not places or not (is_of_rows or is_comparison):
        return None
    merged: dict[tuple[str, str], list[str]] = {}
    try:
        for column, op, values in _found(words, scanner):
            merged.setdefault((column, op), []).extend(values)
    except _UnclearError:
        return [] if is_of_rows or "value" in sorts else None
    # "Leave out everyone except…" keeps them.
    leaves = sorts.count("leave") % 2
    # To leave out those who meet two conditions is no list of conditions to meet.
    later = {*sorts[places[0] : -1]}
    if "leave" in later or (leaves and (len(merged) > 1 or later & {"only", "keep"})):
        return []
    if any(op in ORDERING and len(values) > 1 for (_, op), values in merged.items()):
        return []
    return [
        _condition(column, _OPPOSITES[op] if leaves else op, values)
        for (column, op), values in merged.items()
    ]


def _condition(column: str, op: str, values: list[str]) -> dict[str, Any]:
    if len(values) > 1:
        return {"column": column, "op": op, "value": values}
    return {"column": column, "op": _OF_ONE_VALUE.get(op, op), "value": values[0]}


def _found(words: list[Term], scanner: Scanner) -> Iterator[tuple[str, str, list[str]]]:
    """A column, an operator and values, for each value that was said."""
    named: tuple[str, ...] = ()
    last, negated, ops, rest = "", False, list[str](), [*words, _NO_TERM, _NO_TERM]
    while (word := rest.pop(0)) is not _NO_TERM:
        if word.sort == "column":
            if named:
                raise _UnclearError
            named = word.columns
        elif word.sort in (*ORDERING, "between"):
            ops = [">=", "<="] if word.sort == "between" else [word.sort]
        elif word.sort == "not":
            negated = True
        elif word.sort in _VALUES:
            year = rest.pop(0).text if word.sort in _PERIODS and _is_year(rest[0]) else None
            if not named and rest[0].sort == "column" and word.sort in ("value", "blank"):
                named = rest.pop(0).columns
            later = (each.sort.removeprefix("then ") for each in rest[:2] if "then" in each.sort)
            op = ops.pop(0) if ops else next(later, "in")
            last = _column_of(word, named, last, words, scanner)
            values = _values(word, year, last, scanner)
            if op in ORDERING:
                values = [values[0 if op in ("<", ">=") else -1]]
            yield last, _OPPOSITES[op] if negated else op, values
            named, negated = (), negated and rest[0].sort == word.sort
    if named or ops or negated:
        raise _UnclearError


def _column_of(
    word: Term, named: tuple[str, ...], last: str, words: list[Term], scanner: Scanner
) -> str:
    """The one that was named, or else the only one that the value could be of."""
    kind, columns = _kind_of(word, words), scanner.plan.columns
    fitting = word.columns or [name for name in columns if columns[name].kind is kind]
    if named:
        chosen = [name for name in named if name in fitting or not word.columns]
    elif last in fitting or (last and word.sort in ("number", "blank") and not fitting):
        chosen = [last]
    else:
        chosen = [*fitting]
    if len(chosen) != 1:
        raise _UnclearError
    return chosen[0]


def _kind_of(word: Term, words: list[Term]) -> Kind | None:
    sorts = {each.sort for each in words}
    is_of_time = any(re.match("before|after|قبل|بعد", each.text) for each in words)
    if word.sort in ("date", *_PERIODS) or (_is_year(word) and (is_of_time or not sorts & {*"<>"})):
        return Kind.DATE
    if word.sort != "number" or not sorts & {*_COMPARING, "aged"}:
        return None
    if "rows" in sorts and not sorts & {"aged", "people"}:
        return Kind.AMOUNT
    return Kind.AGE if float(word.text) <= _OLDEST else None


def _values(word: Term, year: str | None, column: str, scanner: Scanner) -> list[str]:
    if word.sort == "value":
        return [scanner.spellings(word.text)[column]]
    if word.sort not in _PERIODS:
        return ["" if word.sort == "blank" else word.text]
    years = {int(year)} if year else _years(word, column, scanner)
    if len(years) != 1:
        raise _UnclearError
    return [f"{each}-{month:02}" for each in years for month in _months(word)]


def _months(word: Term) -> range:
    if word.sort != "part":
        return range(int(word.text), int(word.text) + 1)
    length = 6 if re.search(r"half|h\d|نص", word.text) else 3
    turn = next(n for n, said in enumerate(_ORDINALS) if re.search(said, word.text))
    first = min(turn * length, 12 - length) + 1
    return range(first, first + length)


def _years(word: Term, column: str, scanner: Scanner) -> set[int]:
    """Those in which the column has dates of the period."""
    order = scanner.plan.columns[column].date_order or "dmy"
    cells = at_midnight(scanner.table()[column], order).values
    days = filter(None, (read_date(cell, DateStyle(order)) for cell in cells))
    dates = filter(None, (calendar_date(day.day, word.sort == "hijri") for day in days))
    return {year for year, month, _ in dates if month in _months(word)}


def _is_year(word: Term) -> bool:
    return word.sort == "number" and bool(_YEAR.fullmatch(word.text))
