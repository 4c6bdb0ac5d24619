"""The loss of a sixth monthly release, beside that of the same table released alone."""

import os
import sys
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd

import sitr

MONTHS = 6
TARGET = 1.5
CITIES = ["Riyadh", "Jeddah", "Makkah", "Madinah", "Dammam", "Hail", "Jazan", "Najran"]
FEW = ["gender", "age", "city"]
ALL = [*FEW, "marital_status", "department", "grade", "tenure_years"]
# People, their traits, and whether they have birthdays and move.
CASES = [(n, traits, changes) for changes in (0, 1) for n, traits in ((1500, ALL), (1500, FEW))]
CASES += [(20_000, ALL, 0), (20_000, ALL, 1)]


def staff(count, random):
    return pd.DataFrame(
        {
            "employee_id": [f"EM{number:06d}" for number in range(count)],
            "gender": random.choice(["M", "F"], count),
            "age": random.integers(22, 61, count),
            "city": random.choice(CITIES, count),
            "marital_status": random.choice(["Single", "Married", "Divorced"], count),
            "department": random.choice(["Retail", "Risk", "IT", "Treasury", "HR", "Legal"], count),
            "grade": random.integers(1, 10, count),
            "tenure_years": random.integers(0, 21, count),
        }
    )


def monthly(people, traits, changes):
    """Each month 4% leave, and as many join. With changes, a twelfth age and 0.5% move."""
    random, turnover = np.random.default_rng(0), people * 4 // 100
    everyone = staff(people + MONTHS * turnover, random)[["employee_id", *traits]]
    for month in range(MONTHS):
        yield everyone.iloc[month * turnover :][:people].copy()
        if changes:
            everyone["age"] += everyone.index % 12 == month
            movers = random.random(len(everyone)) < 0.005
            everyone.loc[movers, "city"] = random.choice(CITIES, movers.sum())


def last_report(tables):
    with TemporaryDirectory() as home, patch.dict(os.environ, SITR_HOME=home):
        roles = {name: {"role": "quasi_identifier"} for name in tables[0]}
        plan = {"columns": roles | {"employee_id": {"role": "linkage_identifier"}}}
        return [sitr.anonymize(table, plan) for table in tables][-1].attrs["sitr_report"]


def main():
    print("| People | Traits | Birthdays and moves | Alone | Sixth | Ratio | Rows dropped |")
    print("|--:|--:|---|--:|--:|--:|--:|")
    ratios = []
    for people, traits, changes in CASES:
        tables = list(monthly(people, traits, changes))
        alone, sixth = last_report(tables[-1:])["loss"], last_report(tables)
        ratios.append(sixth["loss"] / alone)
        print(
            f"| {people:,} | {len(traits)} | {'Yes' if changes else 'No'} | {alone:.3f} "
            f"| {sixth['loss']:.3f} | {ratios[-1]:.2f} | {sixth['rows_dropped']} |",
            flush=True,
        )
    missed = sum(ratio > TARGET for ratio in ratios)
    print(f"{missed} of {len(ratios)} miss the target of {TARGET}.")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
