"""Messages about one table, read without a conversation."""

from functools import cache

from sitr.agent.understanding.commands import reading_of
from sitr.agent.understanding.context import Context
from sitr.agent.understanding.mentions.said import Said
from sitr.proposal import propose
from tests.helpers import columns

_ROWS = range(240)
TABLE = columns(
    customer_id=[f"CU{7000 + n % 60}" for n in _ROWS],
    full_name=[["Sara Alharbi", "Omar Alqahtani", "Noura Alotaibi"][n % 3] for n in _ROWS],
    iban=["SA0380000000608010167519" for _ in _ROWS],
    card_number=["4111111111111111" for _ in _ROWS],
    gender=["MF"[n % 2] for n in _ROWS],
    age=[str(15 + n % 60) for n in _ROWS],
    city=[["Riyadh", "Hail", "جدة"][n % 3] for n in _ROWS],
    department=[["Audit", "Sales"][n % 4 // 2] for n in _ROWS],
    last_visit=[f"2025-{1 + n % 11:02}-{1 + n % 28:02} 10:{n % 60:02}" for n in _ROWS],
    channel=[["cash", "web"][n % 7 % 2] for n in _ROWS],
    amount=[f"{n * 37 % 900}.50" for n in _ROWS],
    salary=[str(4000 + n % 60 * 170) for n in _ROWS],
    diagnosis=[["Asthma", "Diabetes", "Migraine"][n % 7 % 3] for n in _ROWS],
    is_fraud=[str(int(n % 9 == 0)) for n in _ROWS],
    remarks=[f"The customer called about a late payment, case {n}" for n in _ROWS],
)


@cache
def plan():
    return propose(TABLE).plan


def context(message, *earlier):
    """`earlier` holds the commands of the turns before it."""
    recent = {"plan": "", "turns": [["", line] for line in earlier], "tried": []}
    return Context(Said(message, plan(), lambda: TABLE), recent, message, message)


def arguments(line, context):
    return [call["arguments"] for call in reading_of(line, context).calls]


def on(*columns, **fields):
    return {"columns": list(columns), **fields}


def rows(*conditions):
    return {
        "rows": [dict(zip(("column", "op", "value"), each, strict=True)) for each in conditions]
    }
