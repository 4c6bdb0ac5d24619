"""A table of transactions, and limits so low that it counts as large."""

import random
from datetime import date, datetime, timedelta

import polars as pl

from sitr.tables import limits
from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI

CITIES = ["Riyadh", "Buraydah", "Jeddah", "Taif", "الدمام", "Abha", ""]
ROLES = {
    "transaction_id": LINKAGE,
    "customer_id": LINKAGE,
    "name": DIRECT,
    "born": {"role": DATE, "kind": "birth_date"},
    "gender": QUASI,
    "city": QUASI,
    "time": DATE,
    "amount": KEPT,
    "branch": {"role": KEPT, "kind": "place", "level": "province"},
    "channel": KEPT,
}


def transactions(rows=1_000):
    """Some subjects are blank or spelt two ways, some people move, and one time is no date."""
    draw = random.Random(0)
    people = [
        {
            "customer_id": f"C-{1000 + number}" if number % 40 else "",
            "name": draw.choice(["Sara Alharbi", "عمر الغامدي", "Khalid, Noor"]),
            "born": str(date(1960, 1, 1) + timedelta(draw.randrange(14_000))),
            "gender": draw.choice("FM"),
            "city": draw.choice(CITIES),
        }
        for number in range(rows // 4)
    ]
    table = []
    for number in range(rows):
        row = {"transaction_id": f"T{500_000 + number}", **draw.choice(people)}
        if draw.random() < 0.03:
            row |= {"customer_id": f" {row['customer_id'].lower()}", "city": draw.choice(CITIES)}
        moment = datetime(2022, 1, 1) + timedelta(seconds=draw.randrange(10**8))
        table.append(
            row
            | {
                "time": "soon" if number == rows - 2 else str(moment),
                "amount": f"{draw.lognormvariate(5, 1):.2f}",
                "branch": draw.choice(CITIES),
                "channel": draw.choice(["ATM", "POS", "=web", "app"]),
            }
        )
    return pl.DataFrame(table)


def streaming(monkeypatch, shard_bytes=90_000, block_bytes=30_000):
    monkeypatch.setattr(limits, "HELD_BYTES", 0)
    monkeypatch.setattr(limits, "SHARD_BYTES", shard_bytes)
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
