"""Five made-up tables for trying Sitr and for evaluating it. No row describes a real person."""

import csv
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from hijridate import Gregorian

from sitr.saudi.data import read_rows
from sitr.saudi.fake import saudi_faker
from sitr.saudi.names import Sex
from sitr.saudi.places import cities
from sitr.text.words import ARABIC_DIGITS

SAMPLES = {
    "fraud_detection.csv": "Card transactions, several for each customer, with a fraud flag.",
    "open_banking.csv": "Bank accounts with their IBANs, balances and loans.",
    "healthcare.csv": "Hospital admissions with diagnoses and free-text notes.",
    "customer_data.csv": "One row for each customer, with contact details and demographics.",
    "edge_cases.csv": "Arabic headers, Hijri dates, mixed spellings and a misleading column.",
}
# Ages are as of this day, and every date falls before it.
REFERENCE_DATE = date(2025, 1, 1)

_Row = dict[str, Any]
_TO_ARABIC_DIGITS = str.maketrans("0123456789", ARABIC_DIGITS)
_FAMILY_ORIGINS = {"Saudi": "saudi", "Pakistani": "south_asian", "Indian": "south_asian"}
# The first digit of a postal code. The provinces not listed, all in the south, have 6.
_POSTAL_ZONES = {"Riyadh": 1, "Makkah": 2, "Eastern": 3, "Madinah": 4, "Tabuk": 4, "Qassim": 5}
_POSTAL_ZONES |= {"Hail": 5, "Northern Borders": 7, "Al Jawf": 7, "Jazan": 8}


def write_sample(name: str, folder: Path) -> Path:
    """Write one of SAMPLES into `folder`. The bytes are the same every time."""
    if name not in SAMPLES:
        raise ValueError(f"There is no sample called {name!r}. Choose from: {', '.join(SAMPLES)}.")
    rows = list(_TABLES[name](_Draw(seed=list(SAMPLES).index(name))))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path


class _Draw:
    """One table's seeded source of values."""

    def __init__(self, seed: int) -> None:
        self.fake = saudi_faker(seed)
        self.random: Random = self.fake.random
        self._last_keys: dict[str, int] = {}

    def value(self, column: str) -> str:
        return self.random.choice(_weighted_values()[column])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def key(self, prefix: str) -> str:
        number = self._last_keys.get(prefix, 10_000) + self.random.randint(1, 40)
        self._last_keys[prefix] = number
        return f"{prefix}-{number}"

    def moment(self, most_days_ago: int, least_days_ago: int = 0) -> datetime:
        seconds = self.random.randrange(least_days_ago * 86_400, most_days_ago * 86_400) + 1
        return datetime.combine(REFERENCE_DATE, datetime.min.time()) - timedelta(seconds=seconds)

    def amount(self, typical: int) -> str:
        # Skewed like real spending, but without exp(), whose last bit differs between systems.
        return f"{typical * (0.1 + 4 * self.random.random() * self.random.random()):.2f}"

    def person(self, oldest: int = 64) -> _Row:
        nationality = self.value("nationality")
        sex: Sex = self.random.choice(("male", "female"))
        born = self.moment(oldest * 365, 23 * 366).date()
        birthday_to_come = (born.month, born.day) > (REFERENCE_DATE.month, REFERENCE_DATE.day)
        is_citizen = nationality == "Saudi"
        return {
            "customer_id": self.key("CUST"),
            "national_id": self.fake.national_id() if is_citizen else self.fake.iqama_number(),
            "full_name": self.fake.saudi_name("en", sex, _FAMILY_ORIGINS.get(nationality, "arab")),
            "mobile": self.fake.saudi_mobile(),
            "birth_date": born,
            "age": REFERENCE_DATE.year - born.year - birthday_to_come,
            "gender": sex[0].upper(),
            "nationality": nationality,
            "city": self.fake.saudi_city("en"),
        }


def _transactions(draw: _Draw) -> Iterator[_Row]:
    events = []
    for _ in range(260):
        person = draw.person()
        customer = {
            **_only(person, "customer_id", "national_id", "full_name"),
            "phone_number": draw.fake.saudi_mobile(international=True),
            "iban": draw.fake.saudi_iban(),
            "card_number": draw.fake.card_number(),
            **_only(person, "age", "gender", "city"),
        }
        events += [(draw.moment(366), customer) for _ in range(draw.random.randint(2, 7))]
    for moment, customer in sorted(events, key=lambda event: event[0]):
        is_fraud = draw.chance(0.06)
        yield {
            "transaction_id": draw.key("TXN"),
            **customer,
            "transaction_date": moment.date(),
            "transaction_amount": draw.amount(2500 if is_fraud and draw.chance(0.7) else 280),
            "merchant_category": draw.value("merchant_category"),
            "channel": "Online" if is_fraud and draw.chance(0.6) else draw.value("channel"),
            "risk_score": f"{draw.random.random() * 0.6 + 0.39 * is_fraud:.2f}",
            "fraud_flag": int(is_fraud),
        }


def _accounts(draw: _Draw) -> Iterator[_Row]:
    for _ in range(480):
        person = draw.person()
        holder = {
            **_only(person, "customer_id", "national_id", "full_name", "mobile"),
            "user_id": draw.key("USR"),
            "birth_year": person["birth_date"].year,
            "region": _province_and_region(person["city"])[1],
            "employer_type": draw.value("employer_type"),
            "credit_score": draw.random.randint(250, 450) + draw.random.randint(200, 420),
            "last_login": draw.moment(60).isoformat(),
        }
        for _ in range(draw.random.choice((1, 1, 2, 3))):
            has_loan = draw.chance(0.45)
            yield {
                "account_id": draw.key("ACC"),
                **holder,
                "iban": draw.fake.saudi_iban(),
                "account_type": draw.value("account_type"),
                "account_open_date": draw.moment(5 * 365, 61).date(),
                "account_balance": draw.amount(30_000),
                "loan_id": draw.key("LOAN") if has_loan else "",
                "loan_amount": draw.random.randint(2, 90) * 5000 if has_loan else "",
                "payment_status": draw.value("payment_status") if has_loan else "",
            }


def _admissions(draw: _Draw) -> Iterator[_Row]:
    for _ in range(400):
        person = draw.person(oldest=88)
        patient = {
            "patient_id": draw.key("PAT"),
            **_only(person, "national_id", "full_name", "mobile", "birth_date", "gender", "city"),
            "member_id": draw.key("MEM"),
            "policy_id": draw.key("POL"),
        }
        first_diagnosis, admitted = draw.value("diagnosis"), draw.moment(1000, 500).date()
        for _ in range(draw.random.randint(1, 4)):
            nights = draw.random.randint(1, 10)
            yield {
                "case_id": draw.key("CASE"),
                **patient,
                "admission_date": admitted,
                "discharge_date": admitted + timedelta(nights),
                "diagnosis": first_diagnosis if draw.chance(0.6) else draw.value("diagnosis"),
                "claim_amount": draw.amount(1800 * nights),
                "is_fraud": "Yes" if draw.chance(0.04) else "No",
                "notes": draw.value("notes").format(
                    name=person["full_name"], mobile=person["mobile"], id=person["national_id"]
                ),
            }
            admitted += timedelta(nights + draw.random.randint(14, 140))


def _customers(draw: _Draw) -> Iterator[_Row]:
    for _ in range(750):
        person, registered = draw.person(), draw.moment(5 * 365)
        is_citizen = person["nationality"] == "Saudi"
        occupation, education = draw.value("career").split("/")
        province = _province_and_region(person["city"])[0].removesuffix(" Province")
        yield {
            **_only(person, "customer_id", "full_name"),
            "national_id": person["national_id"] if is_citizen else "",
            "iqama_number": "" if is_citizen else person["national_id"],
            "passport_no": draw.fake.passport_number(),
            "email": draw.fake.saudi_email(person["full_name"]),
            "address": draw.fake.saudi_address("en", person["city"]),
            **_only(person, "mobile", "age", "gender", "nationality", "city"),
            "zip_code": _POSTAL_ZONES.get(province, 6) * 10_000 + draw.random.randint(2211, 4999),
            "marital_status": draw.value("marital_status"),
            "education_level": education,
            "occupation": occupation,
            "employer_type": draw.value("employer_type"),
            "employee_id": draw.key("EMP"),
            "registration_date": registered.date(),
            "created_at": registered.isoformat(),
            "account_balance": draw.amount(22_000),
        }


def _edge_cases(draw: _Draw) -> Iterator[_Row]:
    def sometimes_arabic_digits(value: object) -> str:
        return str(value).translate(_TO_ARABIC_DIGITS) if draw.chance(0.3) else str(value)

    for number in range(1, 601):
        person, applied = draw.person(), draw.moment(700)
        is_male = person["gender"] == "M"
        born = Gregorian.fromdate(person["birth_date"]).to_hijri()
        yield {
            "رقم العميل": f"{number * 7:06d}",
            "الاسم": draw.fake.saudi_name("ar", "male" if is_male else "female"),
            # National IDs, under a header that says "reference".
            "المرجع": sometimes_arabic_digits(draw.fake.national_id()),
            "الجوال": "" if draw.chance(0.08) else sometimes_arabic_digits(person["mobile"]),
            "السجل التجاري": draw.fake.commercial_registration(),
            "الجنس": "ذكر" if is_male else "أنثى",
            "العمر": "" if draw.chance(0.04) else sometimes_arabic_digits(person["age"]),
            "المدينة": draw.value("spelling"),
            "تاريخ الميلاد": sometimes_arabic_digits(f"{born.year}/{born.month:02}/{born.day:02}"),
            "تاريخ الطلب": Gregorian.fromdate(applied.date()).to_hijri().isoformat(),
            # Ten digits that start with 1, like a national ID.
            "unix_time": (applied - datetime(1970, 1, 1)) // timedelta(seconds=1),
            "المبلغ": sometimes_arabic_digits(draw.amount(900)),
            "حالة الطلب": draw.value("order_status"),
            "ملاحظات": "=SUM(A1:A9)" if number % 200 == 17 else draw.value("remark"),
        }


_TABLES: dict[str, Callable[[_Draw], Iterator[_Row]]] = {
    "fraud_detection.csv": _transactions,
    "open_banking.csv": _accounts,
    "healthcare.csv": _admissions,
    "customer_data.csv": _customers,
    "edge_cases.csv": _edge_cases,
}


def _only(row: _Row, *columns: str) -> _Row:
    return {column: row[column] for column in columns}


def _province_and_region(city: str) -> tuple[str, str]:
    return next(
        (province.name.en, province.parent.name.en)
        for place in cities()
        if place.name.en == city and (province := place.parent) and province.parent
    )


@cache
def _weighted_values() -> dict[str, list[str]]:
    """Each column's values, repeated by weight. The file writes them as value:weight|..."""
    values: dict[str, list[str]] = {}
    for row in read_rows("sample_values.csv"):
        pairs = (item.rsplit(":", 1) for item in row["weighted_values"].split("|"))
        values[row["column"]] = [value for value, weight in pairs for _ in range(int(weight))]
    return values
