"""Small tables and plans, and a count of k that owes nothing to Sitr."""

import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import polars as pl

from sitr.classification.resolve import resolve
from sitr.destination import Destination
from sitr.keys import Key
from sitr.plan.plan import Plan
from sitr.release import rehearse, release
from sitr.source import Source
from sitr.store.database import writing
from sitr.tables.read import parse_table

SAMPLES = Path(__file__).parent.parent / "evals" / "data"
FRAUD = SAMPLES / "fraud_detection.csv"
KEY = Key(bytes(range(32)))
OTHER_KEY = Key(bytes(range(1, 33)))

DIRECT = "direct_identifier"
QUASI = "quasi_identifier"
LINKAGE = "linkage_identifier"
DATE = "date_column"
KEPT = "sensitive_attribute"


def table(text):
    """From CSV text in which " / " separates the rows."""
    return parse_table(text.replace(" / ", "\n").encode(), "test.csv")[0]


def columns(**cells):
    return pl.DataFrame({name: [str(cell) for cell in values] for name, values in cells.items()})


def plan_fields(roles, k=5, thresholds=(), **settings):
    fields = {name: {"role": r} if isinstance(r, str) else r for name, r in roles.items()}
    return {"columns": fields, "thresholds": {"k": k, **dict(thresholds)}} | settings


def merged(fields, change):
    both = {k: merged(fields[k], v) for k, v in change.items() if isinstance(v, dict)}
    return fields | change | both


def planned(data, roles, **settings):
    return resolve(Plan.from_dict(plan_fields(roles, **{"keep_order": True} | settings)), data)


def rehearsed(data, roles, key=KEY, **settings):
    return rehearse(Source(data), planned(data, roles, **settings), key)


def treated(data, roles, key=KEY, **settings):
    """The released cells, by column."""
    return rehearsed(data, roles, key, **settings).draft.table.to_dict(as_series=False)


def released(data, plan, output, key=KEY):
    return release([Source(data).opened], plan, key, Destination(output))


def forget_releases():
    """A repeat takes the remembered labels, so a comparison of two runs would prove nothing."""
    with writing() as db:
        db.execute("UPDATE releases SET memory = NULL")


def read_csv(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def smallest_group(frame, quasi, subject):
    return frame.groupby(quasi)[subject].nunique().min()


@contextmanager
def disk_full(room):
    """The system refuses to write past `room` bytes of any file."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def sitr(*arguments, stdin="", env=None):
    command = [sys.executable, "-m", "sitr", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", env=env, check=False
    )
