"""Each column gets its role, and the written file shows that role's technique."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from evals.agent.rubric.bench import (
    BANKING,
    CUSTOMERS,
    FRAUD,
    HEALTH,
    Bench,
    Check,
    Written,
    numbered,
    require,
)
from sitr.vocabulary.roles import Role


def _removed(file: Written, name: str) -> None:
    require(name not in file.rows[0], f"{name} is in the file")
    text = "\n".join(",".join(row.values()) for row in file.rows)
    leaked = sum(row[name] in text for row in file.source if row[name])
    require(not leaked, f"{leaked} values of {name} are in the file")


def _generalized(file: Written, name: str) -> None:
    plan, people = file.plan, defaultdict(set)
    for before, after in file.pairs(name):
        require(_covers(after[name], before[name]), f"a band of {name} misses its value")
    for row in file.rows:
        people[tuple(row[column] for column in plan.quasi_identifiers)].add(row[plan.subject])
    smallest = min(map(len, people.values()))
    require(smallest >= plan.thresholds.k > 1, f"a group has {smallest} people")


def _covers(label: str, value: str) -> bool:
    band = re.fullmatch(r"(\d+)(?:-| to )(\d+)", label)
    return not band or int(band[1]) <= int(value) <= int(band[2])


def _pseudonymized(file: Written, name: str) -> None:
    links = {(before[name], after[name]) for before, after in file.pairs(name) if before[name]}
    values, tokens = map(set, zip(*links, strict=True))
    require(len(links) == len(values) == len(tokens), f"{name} no longer joins one to one")
    require(not any(value in token for value, token in links), f"{name} can be read in its token")


def _shifted(file: Written, name: str) -> None:
    plan, offsets = file.plan, defaultdict(set)
    if name == "birth_date":
        # Shifted alone it would give back the age, so it is released as years, under k.
        years = re.compile(r"\d{4}(-\d{4})?|\*")
        require(all(years.fullmatch(row[name]) for row in file.rows), f"{name} shows the day")
        require(name in plan.quasi_identifiers, f"k does not cover {name}")
        return
    dates = {name, *plan.with_role(Role.DATE)} - {*plan.quasi_identifiers}
    for before, after in file.pairs(name):
        offsets[before[plan.subject]] |= {
            datetime.fromisoformat(after[date]) - datetime.fromisoformat(before[date])
            for date in dates
        }
    require(all(len(own) == 1 for own in offsets.values()), "a person's dates moved apart")
    days = {abs(own.pop().days) for own in offsets.values()}
    require(min(days) >= 1 and max(days) <= plan.max_shift_days, "a shift is out of range")
    require(len(days) > 1, "everyone has the same shift")


def _kept(file: Written, name: str) -> None:
    require(all(old[name] == new[name] for old, new in file.pairs(name)), f"{name} was altered")


_TREATMENTS: dict[Role, tuple[str, Callable[[Written, str], None]]] = {
    Role.DIRECT: ("SUPPRESS", _removed),
    Role.QUASI: ("GENERALIZE", _generalized),
    Role.LINKAGE: ("PSEUDONYMIZE", _pseudonymized),
    Role.DATE: ("DATE_SHIFT", _shifted),
    Role.KEPT: ("KEEP", _kept),
}


def require_treated(bench: Bench, table: str | Path, name: str, role: Role) -> None:
    technique, shows_in = _TREATMENTS[role]
    column = bench.talk(table).last.plan.columns[name]
    require(
        (column.role, column.technique) == (role, technique),
        f"{name} is {column.role} ({column.technique}), not {role} ({technique})",
    )
    shows_in(bench.written(table), name)


def treated(table: str, name: str, role: Role) -> Check:
    return lambda bench: require_treated(bench, table, name, role)


def _cases(prefix: str, role: Role, *parts: tuple[str, str]) -> dict[str, Check]:
    return numbered(
        prefix, *(treated(table, name, role) for table, names in parts for name in names.split())
    )


CHECKS = (
    _cases(
        "DI",
        Role.DIRECT,
        (CUSTOMERS, "national_id iqama_number full_name"),
        (FRAUD, "phone_number"),
        (CUSTOMERS, "mobile email"),
        (FRAUD, "iban card_number"),
        (CUSTOMERS, "passport_no address"),
    )
    | _cases(
        "QI",
        Role.QUASI,
        (FRAUD, "age"),
        (BANKING, "birth_year"),
        (FRAUD, "city"),
        (BANKING, "region"),
        (CUSTOMERS, "gender occupation employer_type zip_code marital_status education_level"),
    )
    | _cases(
        "LI",
        Role.LINKAGE,
        (BANKING, "customer_id account_id"),
        (HEALTH, "patient_id member_id"),
        (FRAUD, "transaction_id"),
        (BANKING, "loan_id"),
        (HEALTH, "policy_id case_id"),
        (BANKING, "user_id"),
        (CUSTOMERS, "employee_id"),
    )
    | _cases(
        "DC",
        Role.DATE,
        (FRAUD, "transaction_date"),
        (HEALTH, "birth_date"),
        (CUSTOMERS, "created_at"),
        (HEALTH, "admission_date discharge_date"),
        (BANKING, "account_open_date last_login"),
        (CUSTOMERS, "registration_date"),
    )
    | _cases(
        "SA",
        Role.KEPT,
        (FRAUD, "transaction_amount fraud_flag"),
        (HEALTH, "is_fraud"),
        (FRAUD, "risk_score"),
        (HEALTH, "diagnosis"),
        (BANKING, "loan_amount credit_score account_balance"),
        (HEALTH, "claim_amount"),
        (BANKING, "payment_status"),
    )
)
