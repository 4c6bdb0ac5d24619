"""What is fixed for a person and knowable is under k, and no more than that."""

import random

import pytest

from sitr.classification.classify import classify
from tests.helpers import DATE, KEPT, QUASI, columns

PEOPLE = 80


def cells(draw, sort):
    if sort == "date":
        return f"{draw.randint(2005, 2023)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
    return draw.choice(sort) if isinstance(sort, list) else draw.randint(*sort)


def roles(sorts, key="employee_id", rows_each=1, **varying):
    draw = random.Random(0)
    fixed = {"gender": ["F", "M"]} | sorts if key else sorts
    people = [{name: cells(draw, sort) for name, sort in fixed.items()} for _ in range(PEOPLE)]
    rows = [
        ({key: f"K{1000 + number}"} if key else {})
        | person
        | {name: cells(draw, sort) for name, sort in varying.items()}
        for number, person in enumerate(people)
        for _ in range(rows_each)
    ]
    plan = classify(columns(**{name: [row[name] for row in rows] for name in rows[0]})).plan
    return {name: plan.columns[name].role for name in (*sorts, *varying)}


@pytest.mark.parametrize(
    "sorts",
    [
        {"hire_date": "date", "date_of_death": "date", "height_cm": (150, 195)},
        {"office_floor": (1, 9), "YearsSinceLastPromotion": (0, 15), "year_joined": (1995, 2020)},
        {
            "تاريخ التعيين": "date",
            "تاريخ الوفاة": "date",
            "الطول": (150, 195),
            "رقم الطابق": (1, 9),
        },
        {"عدد سنوات الخبرة": (0, 30), "نوع السكن": ["فيلا", "شقة", "دور"], "الوحدة": [*"أبج"]},
    ],
)
def test_it_is_under_k(sorts):
    assert roles(sorts) == dict.fromkeys(sorts, QUASI)


def test_opinions_results_amounts_and_a_customer_s_dates_keep_their_roles():
    kept = {"home_owner_satisfaction": (1, 5), "glucose": (70, 200), "salary": (4000, 30000)}
    found = roles(kept | {"unit": ["mg", "ml"], "join_date": "date"}, key="customer_id")
    assert found == dict.fromkeys([*kept, "unit"], KEPT) | {"join_date": DATE}


def test_not_what_varies_within_a_person_nor_in_a_table_of_things():
    assert roles({}, rows_each=4, shift=["early", "late", "night"]) == {"shift": KEPT}
    assert roles({"height": (1, 300), "rooms": (1, 9)}, key=None) == {"height": KEPT, "rooms": KEPT}
