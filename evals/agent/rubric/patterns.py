"""Saudi identifiers under headers that say nothing, and the places above five cities."""

from pathlib import Path

from evals.agent.rubric.bench import Bench, Check, numbered, require
from evals.agent.rubric.columns import require_treated
from evals.agent.tables import write_rows
from sitr.saudi.fake import saudi_faker
from sitr.store.home import home
from sitr.vocabulary.roles import Role

_PLACES = {
    "Riyadh": ("Riyadh Province", "Central"),
    "Jeddah": ("Makkah Province", "Western"),
    "Dammam": ("Eastern Province", "Eastern"),
    "Abha": ("Asir Province", "Southern"),
    "Tabuk": ("Tabuk Province", "Northern"),
}


def _table() -> Path:
    path, fake = home() / "patterns.csv", saudi_faker(13)
    if path.exists():
        return path
    rows = [
        {
            "col_1": fake.national_id(),
            "col_2": fake.iqama_number(),
            "col_3": fake.saudi_mobile(international=True),
            "col_4": fake.saudi_mobile(),
            "col_5": fake.saudi_iban(),
            "col_6": fake.card_number(),
            "col_7": fake.commercial_registration(),
            "customer_id": f"CUST-{30_000 + number}",
            "city": city,
            "account_balance": f"{fake.random.uniform(100, 90_000):.2f}",
        }
        for number, city in enumerate([*_PLACES] * 20)
    ]
    return write_rows(path, rows)


def _recognized(name: str, role: Role) -> Check:
    return lambda bench: require_treated(bench, _table(), name, role)


def _climbs(city: str) -> Check:
    def check(bench: Bench) -> None:
        for level, place in zip(("province", "region"), _PLACES[city], strict=True):
            pairs = bench.written(_table(), city_level=level).pairs("city")
            found = {after["city"] for before, after in pairs if before["city"] == city}
            require(found == {place}, f"the {level} of {city} is {found}, not {place}")

    return check


CHECKS = numbered(
    "SP",
    *(_recognized(f"col_{number}", Role.DIRECT) for number in range(1, 7)),
    _recognized("col_7", Role.LINKAGE),
) | numbered("SL", *map(_climbs, _PLACES))
