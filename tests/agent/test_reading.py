import pytest
from sitr.agent.reading import Focus, read

from sitr.classification.propose import propose
from sitr.tables.read import read_table
from tests.helpers import DIRECT, FRAUD, KEPT, LINKAGE, QUASI

PLAN = propose(read_table(FRAUD)).plan


def changes(message):
    reading = read(message, PLAN, Focus(columns=("city",)))
    return [offer.only_arguments for _, offer in reading.changes]


def on(*columns, **fields):
    return {"columns": list(columns), **fields}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("increase k to 10", [{"k": 10}]),
        ("Raise K from 5 to twenty.", [{"k": 20}]),
        ("could you set k=7?", [{"k": 7}]),
        ("ارفع k إلى ١٠", [{"k": 10}]),
        ("خلي k عشرة", [{"k": 10}]),
        ("k 10, l 2 and t 0.3", [{"k": 10}, {"l": 2}, {"t": 0.3}]),
        ("k=10 l=2", [{"k": 10, "l": 2}]),
        ("set k to -3", [{"k": -3}]),
        ("max suppression 10%", [{"max_suppression": 0.1}]),
        ("max_risk = 0.05", [{"max_risk": 0.05}]),
        ("turn off t", [{"t": None}]),
        ("l=2 on fraud_flag", [{"l": 2, "protect": ["fraud_flag"]}]),
        ("protect the fraud flag", [{"protect": ["fraud_flag"]}]),
        ("shift by whole weeks", [{"shift_weeks": True}]),
        ("shift dates by at most 30 days", [{"max_shift_days": 30}]),
        ("don't shuffle the rows", [{"keep_order": True}]),
        ("the subject is national_id", [{"subject": "national_id"}]),
        ("It goes to Acme Ltd, for a fraud model", [{"scope": "acme ltd"}]),
        ("change age to sensitive", [on("age", role=KEPT)]),
        ("change age from quasi-identifier to sensitive", [on("age", role=KEPT)]),
        ("keep channel as a quasi-identifier", [on("channel", role=QUASI)]),
        ("remove age, city and gender", [on("age", "city", "gender", role=DIRECT)]),
        ("age and city should be removed", [on("age", "city", role=DIRECT)]),
        ("remove city from the file", [on("city", role=DIRECT)]),
        ("drop it", [on("city", role=DIRECT)]),
        ("hash the mobile number", [on("phone_number", role=LINKAGE)]),
        ("keep age but drop gender", [on("age", role=KEPT), on("gender", role=DIRECT)]),
        ("احذف المدينة والجنس", [on("city", "gender", role=DIRECT)]),
        ("احذف المدينة واجعل k = 8", [on("city", role=DIRECT), {"k": 8}]),
        ("replace iban with realistic stand-ins", [on("iban", stand_in=True)]),
        ("this goes to King Saud University for research", [{"scope": "king saud university"}]),
        ("leave city out", [on("city", role=DIRECT)]),
        ("keep national_id out of the file", [on("national_id", role=DIRECT)]),
        ("remove the city name", [on("city", role=DIRECT)]),
        ("remove gender because the vendor has no use for it", [on("gender", role=DIRECT)]),
        ("pseudonymize national_id instead of removing it", [on("national_id", role=LINKAGE)]),
        ("رمز رقم العميل", [on("customer_id", role=LINKAGE)]),
        ("k should be 10 not 3", [{"k": 10}]),
        ("I think we should increase k to 10 from 5, thanks", [{"k": 10}]),
        ("shift dates by 2 weeks at most", [{"max_shift_days": 14}]),
        ("keep the risk below 5%", [{"max_risk": 0.05}]),
        ("age groups of 10", [on("age", level="bands of 10")]),
        ("confirm iban", [on("iban", confirmed=True)]),
        ("الملف لشركة علم", [{"scope": "شركة علم"}]),
        ("I need age precise", [on("age", weight=5)]),
        ("cities as provinces", [on("city", level="province")]),
        ("age in bands of 5", [on("age", level="bands of 5")]),
        ("unpin city", [on("city", level="any")]),
        ("round the amount to the nearest 1,000", [on("transaction_amount", round_to=1000)]),
        ("cap transaction_amount at 5000", [on("transaction_amount", top_code=5000)]),
        ("keep only the last four digits of the card", [on("card_number", show_last=4)]),
        ("replace the names with fake ones", [on("full_name", stand_in=True)]),
        ("cut times to the hour", [on("transaction_date", time_unit="hour")]),
    ],
)
def test_requests(message, expected):
    assert changes(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "why is the IBAN removed?",
        "should I keep the iban",
        "what if k were 20?",
        "keep the iban if that is legal",
        "don't keep the iban",
        "do not set k to 2",
        "remove age from the quasi-identifiers",
        "keep everything except the iban",
        "keep the id",
        "remove the salary",
        "لا تحذف المدينة",
        "ليش حذفت الايبان",
        "the iban is sensitive",
        "احذف المدينة وخل العمر",
        "remove city and make age",
        "keep iban hidden",
        "no need to keep age",
        "keep only the year of transaction_date",
        "keep the names",
        "keep card type",
        "احتفظ برقم العميل",
        "it would be illegal to keep national_id",
        "I don't want to remove city and keep age",
        "last year we dropped gender",
        "k=2 is too low",
        "our old policy used k=3",
        "سياستنا القديمة كانت k=3",
        "set k to two hundred",
        "set t to 0,2",
        "cap transaction_amount at 10k",
        "round transaction_amount to 2 decimals",
        "please confirm national_id is removed",
        "remove outliers in transaction_amount",
        "remove the phone numbers in channel",
        "drop the mask on card_number",
        "the iban values look fake",
        "our auditors visit every year",
        "don't send it to Acme",
        "it is for you to decide",
        "I see that the iban is removed",
        "my manager told me about article 10",
    ],
)
def test_what_is_not_a_clear_request_changes_nothing(message):
    assert changes(message) == []


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [
        ("k=5", [{"k": 2}]),
        ("shift by at most 30 days", [{"max_shift_days": 2}]),
        ("I need age precise", []),
    ],
)
def test_it_is_the_setting_last_spoken_of(earlier, expected):
    reading = read("make it 2", PLAN, read(earlier, PLAN, Focus()).focus)
    assert [offer.only_arguments for _, offer in reading.changes] == expected
