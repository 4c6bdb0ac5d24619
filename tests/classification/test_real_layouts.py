"""Columns and layouts as hospitals, HR departments and survey tools export them."""

import random
import uuid
from datetime import date, timedelta

import pytest

from sitr.classification.classify import classify
from sitr.regulations.cite import cited
from sitr.release import rehearse
from sitr.source import Source
from sitr.vocabulary.kinds import Kind
from tests.helpers import DATE, DIRECT, KEPT, KEY, LINKAGE, QUASI, columns

TEXT = "free_text"
ROWS = 60
draw = random.Random(1)


def many(make):
    return [make() for _ in range(ROWS)]


def one_of(*values):
    return [values[n % len(values)] for n in range(ROWS)]


def between(low, high):
    return many(lambda: draw.randint(low, high))


def points(form):
    return one_of(*(form.format(24.6 + draw.random(), 46.5 + draw.random()) for _ in range(3)))


def roles(**cells):
    return {name: column.role for name, column in classify(columns(**cells)).plan.columns.items()}


COLUMNS = [
    # A word that the header only mentions.
    ("emails_sent", between(0, 90), KEPT),
    ("phone_calls", between(0, 400), KEPT),
    ("years_at_address", between(0, 30), KEPT),
    ("password_resets", between(0, 9), KEPT),
    ("job_stress", one_of("Low", "Very high", "Very low", "Average", "Very high"), KEPT),
    ("Would you recommend the branch?", between(0, 10), KEPT),
    ("ما مدى رضاك عن الفرع؟", one_of("راض", "راض جدا", "غير راض"), KEPT),
    ("Is it rude to bring children into a quiet ward?", one_of("Rude", "Fine"), KEPT),
    ("state", one_of("open", "closed", "on hold"), KEPT),
    ("Subject", [f"Charged {n} times for my card" for n in range(ROWS)], TEXT),
    ("x", draw.sample(range(50, 120), ROWS), KEPT),
    ("Subject", [f"Double charged order {n}" for n in range(ROWS)], TEXT),
    ("channel", [*one_of("web", "branch")[1:], "Khalid Alharbi"], TEXT),
    ("city_index", many(lambda: round(draw.random(), 3)), KEPT),
    ("phone_home", between(4_100_000, 4_999_999), DIRECT),
    ("age_at_diagnosis", between(20, 80), QUASI),
    ("What is your job?", one_of("Baker", "Smith", "Cook"), QUASI),
    ("كم عمرك؟", one_of("18 - 25", "26 - 30", "> 30"), QUASI),
    ("هل أنت متزوج؟", one_of("نعم", "لا"), QUASI),
    # Codes of labels, and keys.
    ("TypeID", between(1, 9), KEPT),
    ("promo_id", between(1, 4), KEPT),
    ("STUDYID", one_of("ONC-2291"), KEPT),
    ("VISIT", one_of("SCREENING 1", "BASELINE", "WEEK 2"), KEPT),
    ("JobID", between(1, 15), QUASI),
    ("doctor_id", between(1, 4), LINKAGE),
    ("account_id", between(1, 4), LINKAGE),
    ("rownames", range(1, ROWS + 1), LINKAGE),
    ("POLNUM", draw.sample(range(1, 9000), ROWS), LINKAGE),
    ("x", [f"{n:05}" for n in draw.sample(range(99_999), ROWS)], LINKAGE),
    ("DRVAGE", between(18, 80), QUASI),
    ("mileage", between(18, 80), KEPT),
    ("regimen", many(lambda: f"{draw.randint(10, 40)}u - {draw.randint(41, 70)}u"), KEPT),
    ("strength", many(lambda: f"{draw.randint(1, 99)}-{draw.randint(10, 99)}mg"), KEPT),
    # Identifiers.
    ("Ext.", between(1000, 9999), DIRECT),
    ("التحويلة", between(100, 999), DIRECT),
    ("file_extension", one_of("pdf", "docx"), KEPT),
    ("Address 2", between(1, 40), DIRECT),
    ("Middle Initial", one_of(*"ABCDEFGHJK"), DIRECT),
    ("on_duty", one_of("د/ رهف السحيباني", "Dr. Okoro", "Dr Vance"), DIRECT),
    ("plan_name", one_of("Family Cover", "Basic Cover"), KEPT),
    ("attending_name", one_of("John Smith", "Mark Green"), DIRECT),
    ("spot", points("[{:.5f}, {:.5f}]"), DIRECT),
    ("spot", points("{{{:.4f};{:.4f}}}"), DIRECT),
    ("spot", points("[[{0:.5f}, {1:.5f}], [{0:.5f}, {1:.5f}]]"), DIRECT),
    ("spot", points("{:.2f}° N, {:.2f}° E"), DIRECT),
    ("location", points('{{"lat": {:.5f}, "lng": {:.5f}}}'), DIRECT),
    ("location", one_of("24°42'49\"N 46°40'31\"E", "21°29'08\"N 39°11'33\"E"), DIRECT),
    ("Y", points("{:.6f}"), DIRECT),
    ("interval", many(lambda: f"(0.{draw.randint(100, 400)}, 0.{draw.randint(500, 999)})"), KEPT),
    # What the values say.
    ("status", one_of("مواطن", "مقيم"), QUASI),
    ("x", one_of("White", "Black or African American", "Asian"), QUASI),
    ("x", one_of("محاسب", "مهندسة مدنية", "ممرض"), QUASI),
    ("owns", many(lambda: ";".join(draw.sample(["car", "tv", "radio", "cow", "boat"], 3))), KEPT),
    ("payload", [f'{{"n": "x{n % 3}"}}' for n in range(ROWS)], TEXT),
    ("onset", [f"20{10 + n % 9}-{1 + n % 12:02}" for n in range(ROWS)], DATE),
    ("season", [f"20{10 + n % 9}-{11 + n % 9}" for n in range(ROWS)], KEPT),
]


@pytest.mark.parametrize(("header", "values", "role"), COLUMNS, ids=[case[0] for case in COLUMNS])
def test_the_header_and_the_values_are_weighed_together(header, values, role):
    assert roles(**{header: values})[header] == role


@pytest.mark.parametrize(
    ("keys", "header", "role"),
    [
        (range(7100, 7100 + ROWS), "signs_off", LINKAGE),
        (range(1, ROWS + 1), "Reports To", LINKAGE),
        (range(1, ROWS + 1), "rating", KEPT),
        (range(1, ROWS + 1), "years_with_manager", QUASI),
        ([f"E{n}" for n in range(ROWS)], "status", LINKAGE),
        (draw.sample(range(10_000, 99_999), ROWS), "amount", LINKAGE),
    ],
)
def test_a_column_that_holds_another_keys_values_is_that_key(keys, header, role):
    plan = classify(columns(staff_id=keys, **{header: one_of(*list(keys)[1:7])})).plan
    assert (plan.columns[header].role, plan.subject) == (role, "staff_id")


DAYS = [date(2023, 1, 1) + timedelta(n) for n in draw.sample(range(700), ROWS)]


def week_of(day):
    start = day - timedelta((day.weekday() + 1) % 7)
    return f"{start:%d %b} to {start + timedelta(6):%d %b}"


@pytest.mark.parametrize(
    "derive",
    [
        week_of,
        lambda day: f"{day:%G-W%V}",
        lambda day: f"{day:%Y-%m}",
        lambda day: f"{day:%Y%m}",
        lambda day: f"Q{(day.month + 2) // 3}",
        lambda day: f"{day:%j}",
        lambda day: (date(2025, 1, 1) - day).days,
        lambda day: round((date(2025, 1, 1) - day).days / 365.25, 2),
    ],
)
def test_a_column_that_gives_back_a_shifted_date_is_removed(derive):
    found = roles(seen_on=DAYS, period=map(derive, DAYS), fee=between(1, 31))
    assert found == {"seen_on": DATE, "period": DIRECT, "fee": KEPT}


def test_dates_that_follow_the_age_are_births_whatever_their_header():
    born = [date(2010 + n % 14, 1 + n % 12, 1 + n % 28) for n in range(ROWS)]
    plan = classify(columns(start_date=born, age=[2025 - day.year for day in born])).plan
    assert plan.columns["start_date"].kind == Kind.BIRTH_DATE


PEOPLE = 20
VISITS = [(who, row) for who in range(PEOPLE) for row in range(3)]
AGES, SEXES = draw.sample(range(20, 80), PEOPLE), [draw.choice("MF") for _ in range(PEOPLE)]
FIRST, LAST = "Sara Omar Noura Fahad".split(), "Alharbi Okoro Vance Alotaibi Zubin".split()
GIVEN, FAMILY = "سعد فهد خالد عمر".split(), "الحربي الشهري الغامدي العنزي الدوسري".split()
IDS = [str(uuid.UUID(int=draw.getrandbits(128))) for _ in VISITS]
TRAITS = {"AGE": lambda who, _: AGES[who], "SEX": lambda who, _: SEXES[who]}
LAYOUTS = {
    "USUBJID": {
        "STUDYID": lambda *_: "ONC-2291",
        "USUBJID": lambda who, _: f"01-70{who % 3}-1{who:03}",
        "AESEQ": lambda _, row: row + 1,
    },
    "record_id": {
        "record_id": lambda who, _: who + 1,
        "redcap_event_name": lambda _, row: f"visit_{row}_arm_1",
        "age": lambda who, row: "" if row else AGES[who],
    },
    "study_id": {"study_id": lambda who, _: 500 + who, "weight": lambda who, row: 60 + row},
    "PATIENT": {
        "Id": lambda who, row: IDS[3 * who + row],
        "PATIENT": lambda who, _: IDS[who][::-1],
        "PROVIDER": lambda who, _: IDS[who % 4].upper()[::-1],
    },
    "EmpNo": {"ManagerID": lambda who, _: 100 + who % 3, "EmpNo": lambda who, _: 100 + who}
    | TRAITS,
    "id": {"id": lambda who, _: who} | TRAITS | {"AGE": lambda who, row: AGES[who] + 2 * row},
    "customer": {
        "customer": lambda who, _: f"{FIRST[who % 4]} {LAST[who % 5]}",
        "branch": lambda who, row: ("Abha", "Taif", "Hail")[(who + row) % 3],
    },
    "subj": {"site": lambda who, _: who // 5, "subj": lambda who, _: 1 + who % 5} | TRAITS,
    "الاسم": {
        "الاسم": lambda who, row: (
            f"{('أحمد', 'احمد', 'أحمد ')[row]} {GIVEN[who % 4]} {FAMILY[who % 5]}"
        )
    }
    | TRAITS,
    "rnd": {"rnd": lambda who, _: 3 * who + 11} | TRAITS,
    "surname": {
        "first_name": lambda who, _: FIRST[who % 4],
        "surname": lambda who, _: LAST[who % 5],
    }
    | TRAITS,
}


@pytest.mark.parametrize(("subject", "layout"), LAYOUTS.items(), ids=LAYOUTS)
def test_the_people_of_each_layout_are_counted(subject, layout):
    data = columns(**{name: [make(*visit) for visit in VISITS] for name, make in layout.items()})
    plan = classify(data).plan
    assert plan.subject == subject
    assert rehearse(Source(data), plan, KEY, quick=True).after.people == PEOPLE


def test_a_first_name_is_never_the_subject():
    data = columns(first_name=one_of(*FIRST), gender=one_of("F", "M"), fee=between(1, 99))
    assert classify(data).plan.subject is None


@pytest.mark.parametrize(
    "cells",
    [
        {"patient_no": range(ROWS), "trestbps": between(90, 180)},
        {"CODE": one_of("E11.9", "J45.0", "I10.0")},
        {"DESCRIPTION": one_of("Acute bronchitis (disorder)", "Prediabetes", "Viral sinusitis")},
        {"البيان": one_of("التهاب الحلق", "سكري النوع الثاني")},
        {"AEDECOD": one_of("NAUSEA", "RASH")},
    ],
    ids=lambda cells: [*cells][-1],
)
def test_a_health_file_is_recognised(cells):
    column = cited(classify(columns(**cells)).plan).columns[[*cells][-1]]
    assert column.kind == Kind.HEALTH and any("23" in citation for citation in column.citations)


def test_a_bank_file_is_not():
    plan = classify(
        columns(customer_id=range(ROWS), pdays=between(0, 99), smoker=one_of(0, 1))
    ).plan
    assert plan.columns["pdays"].kind == Kind.NUMBER


def test_a_score_may_differ_by_sex_and_is_still_kept():
    found = roles(sex=one_of("M", "F"), rating=one_of(1, 2, 3, 4), x=one_of(1, 2, 3, 4))
    assert found == {"sex": QUASI, "rating": KEPT, "x": QUASI}
