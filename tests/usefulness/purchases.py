"""A year of purchases with a peak in March, in which fraud is likelier at the weekend."""

import random
from datetime import date, timedelta

from tests.helpers import DATE, KEPT, LINKAGE, QUASI, columns, rehearsed

ROLES = {"customer_id": LINKAGE, "age": QUASI, "day": DATE, "amount": KEPT, "is_fraud": KEPT}
WEEKS = {"subject": "customer_id", "shift_weeks": True, "shift_back": True}
_YEAR = [date(2025, 1, 1) + timedelta(n) for n in range(365)]


def purchases(seed=0, people=300, rows=4_000):
    draw = random.Random(seed)
    ages = [draw.randrange(20, 60) for _ in range(people)]
    who = [draw.randrange(people) for _ in range(rows)]
    days = draw.choices(_YEAR, [4 if day.month == 3 else 1 for day in _YEAR], k=rows)
    return columns(
        customer_id=[f"CU{person:05}" for person in who],
        age=[ages[person] for person in who],
        day=days,
        amount=[f"{draw.lognormvariate(4, 1):.2f}" for _ in who],
        is_fraud=[int(draw.random() < (0.2 if d.weekday() in (4, 5) else 0.02)) for d in days],
    )


def figures(data, roles=ROLES, **settings):
    return rehearsed(data, roles, **settings).usefulness.figures
