import random
from datetime import date, timedelta

import pytest

from sitr.classification.classify import classify
from sitr.classification.confidence import doubtful_columns
from sitr.proposal import propose
from sitr.saudi.fake import saudi_faker
from sitr.vocabulary.roles import Role
from tests.helpers import (
    DATE,
    DIRECT,
    KEPT,
    LINKAGE,
    QUASI,
    columns,
    rehearsed,
    table,
    treated,
)

TEXT = "free_text"
NAMED = {
    DIRECT: "national_id=1098765432|iqama_number=2123456789|full_name=Ahmed Al-Rashid"
    "|phone_number=+966512345678|mobile=0551234567|email=user@example.com|passport_no=A12345678"
    "|iban=SA0380000000608010167519|card_number=4111111111111111|address=123 King Fahd Rd, Riyadh",
    QUASI: "age=35|birth_year=1989|city=Riyadh|region=Central|gender=M|occupation=Engineer"
    "|employer_type=Private|zip_code=12345|marital_status=Married|education_level=Bachelor",
    LINKAGE: "customer_id=CUST-12345|account_id=ACC-98765|patient_id=PAT-54321|member_id=MEM-11111"
    "|transaction_id=TXN-99999|loan_id=LOAN-77777|policy_id=POL-88888|case_id=CASE-66666"
    "|user_id=USR-44444|employee_id=EMP-33333",
    DATE: "transaction_date=2024-01-15|birth_date=1989-05-20|created_at=2024-01-01T10:30:00"
    "|admission_date=2024-02-10|discharge_date=2024-02-15|account_open_date=2020-06-01"
    "|last_login=2024-01-20T14:22:00|registration_date=2023-03-15",
    KEPT: "transaction_amount=5000.00|fraud_flag=1|is_fraud=Yes|risk_score=0.85|diagnosis=Diabetes"
    "|loan_amount=100000|credit_score=750|account_balance=25000.50|claim_amount=15000"
    "|payment_status=Completed",
}
COMMON = [(role, *case.split("=")) for role, cases in NAMED.items() for case in cases.split("|")]
draw, fake = random.Random(0), saudi_faker(0)


def many(make, count=40):
    return [make() for _ in range(count)]


def column_of(header, values):
    return classify(columns(**{header: values})).plan.columns[header]


@pytest.mark.parametrize(("role", "header", "value"), COMMON)
def test_the_common_columns_each_with_a_reason(role, header, value):
    column = column_of(header, [value])
    assert column.role == role and column.reason


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("1098765432", "national_id"),
        ("١٠٩٨٧٦٥٤٣٢", "national_id"),
        ("1,098,765,432", "national_id"),
        ("2123456789", "iqama"),
        ("+966512345678", "phone"),
        ("0551234567", "phone"),
        ("551234567.0", "phone"),
        ("SA03 8000 0000 6080 1016 7519", "iban"),
        ("4111111111111111", "card"),
        ("1010123456", "business_number"),
        ("300123456789003", "business_number"),
        ("sara.ali@example.com", "email"),
        ("192.0.2.1", "online_id"),
        ("أ ب ح 1234", "plate"),
        ("RRRD2929", "address"),
        ("24.7136, 46.6753", "coordinates"),
    ],
)
def test_patterns_under_a_header_that_says_nothing(value, kind):
    assert column_of("col_7", [value]).kind == kind


@pytest.mark.parametrize(
    ("header", "values", "role"),
    [
        ("reference", many(lambda: draw.randrange(10**9, 2 * 10**9)), DIRECT),
        ("x", many(lambda: draw.randrange(1_700_000_000, 1_730_000_000)), DATE),
        ("x", range(1_700_000_000, 1_700_000_040), DIRECT),
        ("national_id", many(lambda: draw.randrange(1_700_000_000, 1_730_000_000)), DIRECT),
        ("national_id", many(lambda: draw.randrange(1_010_000_000, 1_010_999_999)), DIRECT),
        (
            "x",
            many(lambda: f"{draw.choice([1010, 2050, 4030])}{draw.randrange(10**6):06}"),
            LINKAGE,
        ),
        ("revenue", many(lambda: draw.randrange(10**9, 2 * 10**9)), KEPT),
        ("amount", many(fake.national_id), DIRECT),
        ("customer_id", many(fake.national_id), DIRECT),
        ("x", [*many(fake.saudi_mobile), *many(lambda: "055 123 4567", 9)], DIRECT),
        ("phone_verified", ["yes", "no"] * 20, KEPT),
        ("id_check", ["matched", "not matched"] * 20, KEPT),
        ("product", many(lambda: f"MRB-24-{draw.randrange(10**6):06}"), LINKAGE),
        ("zip", many(lambda: f"12345-{draw.randrange(1000, 9999)}"), DIRECT),
        ("deceased", ["Alive"] * 30 + ["2021-03-04"] * 3, TEXT),
        ("YearsAtCompany", [n % 25 for n in range(40)], QUASI),
        ("How old is she?", many(lambda: draw.randrange(18, 70)), QUASI),
        ("faith", ["A", "B", "C"] * 9, QUASI),
        ("grade", [1 + n % 9 for n in range(40)], QUASI),
        ("grade", "ABCD" * 10, KEPT),
        ("birth_day", range(1, 31), QUASI),
        ("card_type", ["mada", "visa"] * 20, KEPT),
        ("contact", ["cellular", "telephone"] * 20, KEPT),
        ("merchant_name", ["Panda", "Jarir"] * 20, KEPT),
        ("CUST_NM", ["Zubin Okoro", "Ilse Vance"], DIRECT),
        ("custbirthdate", ["1989-05-20"], DATE),
        ("natoinality", ["x", "y"] * 20, QUASI),
        ("x", many(lambda: fake.saudi_name("ar")), DIRECT),
        ("x", many(lambda: fake.saudi_city("ar")), QUASI),
        ("x", many(lambda: "".join(draw.choices("bcdfg", k=8)).title() + " Kxy"), DIRECT),
        ("status", [f"said the fee of {n} was wrong and hung up" for n in range(40)], TEXT),
        ("wait_time", many(lambda: draw.randrange(100, 50_000)), KEPT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_misleading_columns(header, values, role):
    assert column_of(header, values).role == role


@pytest.mark.parametrize(
    ("header", "years", "kind"),
    [
        ("ت. الميلاد", (2020, 2024), "birth_date"),
        ("col_3", (1950, 2000), "birth_date"),
        ("hire_date", (1980, 2005), "date"),
        ("تاريخ القرار ميلادي", (2020, 2024), "date"),
    ],
)
def test_birth_dates_are_told_from_other_dates(header, years, kind):
    values = many(lambda: date(draw.randint(*years), draw.randint(1, 12), draw.randint(1, 28)))
    assert column_of(header, values).kind == kind


def test_one_phone_number_in_row_90000_counts():
    values = [f"grade {n % 500}" for n in range(89_999)] + ["0551234567"]
    assert column_of("status", values).role == TEXT


def test_many_weak_matches_do_not_outvote_an_email():
    column = column_of("contact", ["sara.ali@example.com", "omar.saad@example.org"])
    assert (column.role, column.kind) == (DIRECT, "email") and "email addresses" in column.reason


def test_ordinary_headers_are_treated_and_kept():
    data = table("Full Name,e-mail,رقم الهوية / Sara Ali,s@example.com,1000000008")
    assert {column.role for column in propose(data).plan.columns.values()} == {DIRECT}
    assert list(treated(data, dict.fromkeys(data.columns, LINKAGE))) == data.columns


def test_a_file_of_500_columns():
    data = columns(
        **{f"m{n}": many(lambda: draw.randrange(999)) for n in range(499)}, age=range(40)
    )
    plan = propose(data).plan
    assert (len(plan.columns), plan.quasi_identifiers) == (500, ["age"])


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("txn_id,customer_id,age / t1,c1,30 / t2,c1,30 / t3,c2,41", "customer_id"),
        ("account_id,customer_id,age / a1,c1,30 / a1,c1,30 / a2,c1,30 / a3,c2,41", "customer_id"),
        (
            "id,card_number,age / 1,4111111111111111,30 / 2,4111111111111111,30"
            " / 3,4242424242424242,41",
            "card_number",
        ),
        ("doctor_id,mrn,age / d1,m1,30 / d1,m2,41 / d2,m3,52", "mrn"),
        ("employee_id,customer_id,age / e1,c1,30 / e1,c2,41 / e1,c3,52", "customer_id"),
        ("name,age / Sara Ali,30 / Sara Ali,30 / Omar Saad,41", "name"),
        ("transaction_id,age / t1,30 / t2,30", None),
    ],
)
def test_the_subject_is_what_the_attributes_depend_on(text, subject):
    assert propose(table(text)).plan.subject == subject


def with_repeats(**keys):
    """Twenty people with three rows each. Each key is made from the person and the row."""
    rows = [(who, row) for who in range(20) for row in range(3)]
    made = {name: [make(who, row) for who, row in rows] for name, make in keys.items()}
    return columns(**made, age=[20 + who for who, _ in rows])


IDS, NAMES = many(fake.national_id, 20), many(lambda: fake.saudi_name("en"), 20)


@pytest.mark.parametrize(
    ("keys", "subject"),
    [
        ({"رقم هوية مقدم الطلب": lambda who, _: IDS[who]}, "رقم هوية مقدم الطلب"),
        ({"payment_account": lambda who, _: f"A-{who:04}"}, "payment_account"),
        ({"national_id": lambda who, _: IDS[who] * (who < 8)}, "national_id"),
        ({"iban": lambda *_: fake.saudi_iban(), "name": lambda who, _: NAMES[who]}, "name"),
        ({"national_id": lambda who, _: IDS[max(who, 1)], "mrn": lambda who, _: who}, "mrn"),
    ],
    ids=["event word", "account", "mostly blank", "several accounts", "one shared ID"],
)
def test_awkward_subjects(keys, subject):
    assert propose(with_repeats(**keys)).plan.subject == subject


def test_people_who_may_be_counted_twice_are_warned_of():
    def codes(data, subject):
        roles = dict.fromkeys(data.columns, DIRECT) | {"age": QUASI}
        return [warning.code for warning in rehearsed(data, roles, subject=subject).warnings]

    assert "counted_twice" in codes(with_repeats(national_id=lambda who, _: IDS[who]), None)


def test_a_date_that_stands_for_never_is_warned_of():
    days = [date(2020, 1, 1) + timedelta(9 * n) for n in range(60)] + ["2050-12-31"] * 20
    warnings = rehearsed(columns(closed=days), {"closed": DATE}).warnings
    assert "gives_back_offset" in [warning.code for warning in warnings]


def visits():
    towns = {"Abha": 366_551, "Taif": 688_693, "Hail": 412_758}
    home = {who: (draw.choice(list(towns)), draw.choice("MF")) for who in range(40)}
    who = [*home] * 3
    days = [date(2020, 1, 1) + timedelta(draw.randrange(900)) for _ in who]
    return columns(
        patient_id=who,
        city=[home[n][0] for n in who],
        city_pop=[towns[home[n][0]] for n in who],
        sex=[home[n][1] for n in who],
        x1=["MF".index(home[n][1]) + 7 for n in who],
        branch=many(lambda: draw.choice(["North", "Mall", "Port", "Souq"]), 120),
        visit_date=days,
        weekday=[day.strftime("%a") for day in days],
        mon=[day.month for day in days],
        extract_date=["2024-06-30"] * 120,
        pay_date=[day.replace(day=27) for day in days],
        diagnosis=many(lambda: draw.choice(["flu", "gout", "acne"]), 120),
        fee=many(lambda: draw.randrange(5), 120),
    )


def test_columns_are_judged_against_each_other():
    plan = propose(visits()).plan
    assert plan.with_role(Role.QUASI) == ["city", "city_pop", "sex", "x1"]
    assert plan.with_role(Role.DIRECT) == ["mon", "extract_date", "pay_date"]
    assert plan.with_role(Role.KEPT) == ["branch", "weekday", "diagnosis", "fee"]
    assert "describes the event" in plan.columns["branch"].reason
    assert (plan.protect, plan.thresholds.l) == (("diagnosis",), 2)


def test_l_is_not_proposed_where_it_cannot_be_met():
    plan = propose(columns(age=range(20, 60), diagnosis=["flu"] * 39 + [""])).plan
    assert (plan.protect, plan.thresholds.l) == ((), None)


@pytest.mark.parametrize(
    ("other", "order"),
    [
        (["x", "y"], None),
        (["01/31/2024", "02/20/2024"], "mdy"),
        (["1445/06/20", "1445/08/23"], "mdy"),
        (["25/01/1445", "26/01/1445"], None),
    ],
    ids=["nothing", "a sibling", "a Hijri twin", "an unrelated Hijri date"],
)
def test_other_columns_can_settle_the_order_of_a_date(other, order):
    plan = propose(columns(start_date=["01/02/2024", "03/04/2024"], other=other)).plan
    assert plan.columns["start_date"].date_order == order


def test_twin_calendars_still_agree_after_the_shift():
    from hijridate import Gregorian

    def hijri(day):
        return Gregorian.fromdate(day).to_hijri().dmyformat()

    days = [date(2024, 1, 1) + timedelta(17 * n) for n in range(30)]
    moved = treated(columns(g=days, h=map(hijri, days)), {"g": DATE, "h": DATE})
    assert [hijri(date.fromisoformat(day)) for day in moved["g"]] == moved["h"]


def test_ner_is_proposed_for_english_notes_that_it_can_read_in_good_time(monkeypatch):
    monkeypatch.setattr("sitr.proposal.weights_folder", lambda *_: None)

    def ner(*notes):
        data = columns(notes=notes)
        return propose(data).plan.ner

    assert ner("The customer rang about a fee")
    assert ner("اتصل العميل وطلب مراجعة الرسوم") is None
    assert ner("The customer rang about a fee. " * 20_000) is None


def test_unexplained_values_are_removed_and_put_to_the_user():
    plan = propose(columns(x=many(lambda: "".join(draw.choices("bcdfg", k=8))), age=range(40))).plan
    assert (plan.columns["x"].role, doubtful_columns(plan)) == (DIRECT, ["x"])
