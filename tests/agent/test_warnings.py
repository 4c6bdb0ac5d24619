"""Each warning appears when it should, and saying its fix makes it go away."""

import random
from datetime import date, timedelta

import pytest

from sitr.classification.resolve import resolve
from sitr.plan.plan import Plan
from sitr.release import rehearse
from sitr.source import Source
from sitr.store.keys import load_key
from tests.helpers import columns, merged

draw = random.Random(0)
WHO = [*range(40)] * 2
MOMENTS = [date(2024, 1, 1) + timedelta(draw.randrange(120)) for _ in WHO]
TABLE = columns(
    customer_id=[f"c{n}" for n in WHO],
    sex=["MF"[n % 2] for n in WHO],
    gender_code=[n % 2 + 1 for n in WHO],
    city=[draw.choice(["Abha", "Taif"]) for _ in range(40)] * 2,
    distance=[draw.randrange(12) for _ in range(40)] * 2,
    created_at=[f"{day} 09:{draw.randrange(60):02}:{draw.randrange(60):02}" for day in MOMENTS],
    month=[day.strftime("%B") for day in MOMENTS],
    amount=[f"{draw.uniform(1, 900):.2f}" for _ in WHO],
    fraud_flag=[draw.randrange(2) for _ in WHO],
)


@pytest.fixture
def source(tmp_path):
    TABLE.write_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def warnings(source, plan):
    report = rehearse(Source.read(source), plan, load_key(), quick=True)
    return {warning.code: warning for warning in report.warnings}


@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("gives_back_value", "keep gender_code"),
        ("gives_back_offset", "keep month"),
        ("k_is_off", "set k to 1"),
        ("no_quasi_identifier", "keep city, sex and gender_code"),
        ("identifier_kept", "keep customer_id"),
        ("subject_dropped", "remove customer_id"),
        ("partly_shown", "mask customer_id"),
        ("nothing_protected", "set l to 2"),
        ("no_diversity_threshold", "protect fraud_flag"),
    ],
)
def test_a_warning_and_its_fix(chat, source, code, message, language):
    talk = chat(source)
    plan = talk.say_and_confirm(message).plan
    warning = warnings(source, plan)[code]
    assert any(warning.text.en in said["content"] for said in talk.turn.transcript)
    assert code not in warnings(source, talk.say_and_confirm(warning.fix.say.say(language)).plan)
    edited = Plan.from_dict(merged(plan.to_dict(), warning.fix.change))
    assert code not in warnings(source, resolve(edited, TABLE))


@pytest.mark.parametrize(("choice", "language", "order"), [(0, "ar", "dmy"), (1, "en", "mdy")])
def test_an_ambiguous_date_is_asked_about(chat, choice, language, order):
    talk = chat("visit_date / 01/02/2024 / 03/04/2020")
    assert "day first or month first?" in talk.turn.reply
    refused = talk.say("yes, proceed")
    assert refused.phase != "COMPLETED" and "day first or month first?" in refused.reply
    answered = talk.say(refused.choices[choice].say(language))
    assert (answered.plan.columns["visit_date"].date_order, answered.choices) == (order, [])
    assert talk.say("yes, proceed").phase == "COMPLETED"


def test_long_rows_are_left_out_only_when_the_user_says_so(chat):
    talk = chat("name,amount / Sara,1 / Doe, Jo,2 / Omar,3")
    assert (talk.turn.phase, talk.turn.status) == ("FAILED", 2) and "Line 3" in talk.turn.reply
    assert talk.say("yes").plan is None
    assert talk.say("leave those rows out").plan.skip_bad_rows
    assert "1 row(s) with too many fields or too few are left out" in talk.say("yes").reply


def test_another_sheet_can_be_chosen_and_comes_back_as_a_workbook(chat, tmp_path):
    from tests.tables.test_read import book

    (tmp_path / "in.xlsx").write_bytes(
        book(One=[["fee", "status"], [1, "a"]], Two=[["name", "amount"], ["Sara", 2]])
    )
    talk = chat(tmp_path / "in.xlsx")
    assert "use sheet Two" in talk.turn.reply
    assert "Its sheets are" in talk.say("use sheet Three").reply and talk.turn.plan.sheet == "One"
    assert list(talk.say("use sheet Two").plan.columns) == ["name", "amount"]
    assert talk.say("yes").released["output"].endswith(".xlsx")
