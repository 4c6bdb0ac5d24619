import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.scrubbing.cells.cell import readings

SCRUBBED = [
    ({"name": "هيفاء الشمري", "mobile": 966551234567, "n": 2}, ("[NAME]", "[PHONE]", 2)),
    ({"a": [{"b": ["اتصل خالد\nأمس"]}], "c": None}, ([{"b": ["اتصل [NAME]\nأمس"]}], None)),
    ({"x": 1000000008, "y": 1000000008.0, "z": [551234567]}, ("[ID]", "[ID]", ["[PHONE]"])),
    ({"note": 'said "call\tKhalid" \\ 😀'}, ('said "call\t[NAME]" \\ 😀',)),
    ({"firstName": "Winter", "LAST_NAME": "Stone", "fullname": "وعد"}, ("[NAME]",) * 3),
    ({"name": "Zorbek Quill", "note": "late again, zorbek"}, ("[NAME]", "late again, [NAME]")),
    ({"name": {"first": "Sunny", "ar": "نسر"}}, ({"first": "[NAME]", "ar": "[NAME]"},)),
    ({"patient": {"name": "Rock", "id": 7}}, ({"name": "[NAME]", "id": "[CODE]"},)),
    ({"اسم العميل": "بيان", "رقم الجوال": "4412"}, ("[NAME]", "[PHONE]")),
    ({"phones": [4412], "passport_no": "X1234", "pwd": "dog"}, (["[PHONE]"], "[ID]", "[CODE]")),
    ({"name": "Long Winter", "tel": "4412", "agent": "web"}, ("[NAME]", "[PHONE]", "web")),
    ({"surname": "Stone42", "card": {"last4": "4421"}}, ("[NAME]", {"last4": "[CARD]"})),
    ({"at": [24.7136, 46.6753], "lang": [0.125, 0.375]}, (["[COORDINATES]"] * 2, [0.125, 0.375])),
    ({"lat": 24.71, "lng": 46.67}, ("[COORDINATES]",) * 2),
    ({"created_at": 1714127400, "dob": "19850303"}, ("[DATE]",) * 2),
    ({"field": "surname", "value": "Stone"}, ("surname", "[NAME]")),
    ({"amount": 1000000008, "address": {"line1": "2 Long Acre"}}, ("[ID]", {"line1": "[ADDRESS]"})),
    ({"q": "to=a%40example.com", "b": "MDU1MTIzNDU2Nw=="}, ("to=[EMAIL]", "[PHONE]")),
]


@pytest.mark.parametrize("style", [{}, {"ensure_ascii": False}, {"indent": 2}])
@pytest.mark.parametrize(("document", "values"), SCRUBBED)
def test_values_are_scrubbed_and_the_rest_is_as_it_was(scrub, document, values, style):
    expected = dict(zip(document, values, strict=True))
    assert scrub(json.dumps(document, **style)) == json.dumps(expected, **style)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_json_inside_a_json_string(scrub, depth):
    def wrapped(document):
        for _ in range(depth):
            document = {"body": json.dumps(document)}
        return json.dumps(document)

    cell = wrapped({"who": "هيفاء", "x": 966551234567})
    assert scrub(cell) == wrapped({"who": "[NAME]", "x": "[PHONE]"})


def test_identifiers_as_keys_go_and_no_value_is_lost(scrub):
    cell = json.dumps({"0551234567": 1, "0559876543": 2, "هيفاء": {"a@example.com": 3}})
    assert json.loads(scrub(cell)) == {"[PHONE]": 1, "[PHONE] (2)": 2, "[NAME]": {"[EMAIL]": 3}}


def test_one_document_a_line(scrub):
    assert scrub('{"x": 966551234567}\n{"x": 2}') == '{"x": "[PHONE]"}\n{"x": 2}'


def test_the_rows_own_values_are_found(scrub):
    cell = json.dumps({"a": "الرد لوعد", "b": 482, "c": 483})
    assert json.loads(scrub(cell, "وعد الحربي", "482")) == {
        "a": "الرد ل[NAME]",
        "b": "[CODE]",
        "c": 483,
    }


@pytest.mark.parametrize(
    "cell",
    [
        '{ "status":"ok" ,\n"rate":1.50, "big":1E3, "a":"\\u062A\\u0645 \\/", "a":[true,null] }',
        '{"amount": 18755, "price": "125430.75", "duration_ms": 48213, "time": "10:30:00"}',
        '{"items": [{"name": "Zorbax", "qty": 2}], "event_name": "Checkout", "name": "login"}',
        '{"phone_type": "home", "email": "yes", "card": "mada", "status_code": 404, "surname": ""}',
        '{"customer": "retail", "first_name": "N/A", "address": {"type": "home"}, "iqama": null}',
        '["\\ud83d", "\\ud83d\\ude00", {}, []]',
        "[" * 5_000 + "]" * 5_000,
    ],
    ids=range(7),
)
def test_a_cell_with_nothing_to_scrub_stays_byte_for_byte(scrub, cell):
    assert scrub(cell) == cell


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"name": "\\u0647\\u064a\\u0641\\u0627\\u0621", "ci', '{"name": "[NAME]", "ci'),
        (
            'POST {"surname": "Stone", "tel": 4412} 200',
            'POST {"surname": "[NAME]", "tel": [PHONE]} 200',
        ),
        ("{'last_name': 'Stone', 'qty': 3}", "{'last_name': '[NAME]', 'qty': 3}"),
        ("<FirstName>Winter</FirstName>", "<FirstName>[NAME]</FirstName>"),
        ("level=info username=wstone n=2", "level=info username=[CODE] n=2"),
    ],
)
def test_fields_outside_valid_json(scrub, text, expected):
    assert scrub(text) == expected


LEAVES = st.sampled_from(["هيفاء", "0551234567", 966551234567, "a@example.com", 1.5, 120, None])
TEXTS = st.text('"\\/u0n%2&#;[{ ', max_size=6)
DOCUMENTS = st.recursive(
    LEAVES | TEXTS | st.tuples(TEXTS, LEAVES).map(lambda pair: f"{pair[0]} , {pair[1]}"),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["name", "id", "هيفاء", "x"]) | TEXTS, inner, max_size=3)
        | st.lists(inner, max_size=2).map(json.dumps)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(st.lists(DOCUMENTS, max_size=3), st.booleans())
def test_any_document_stays_valid_and_loses_its_identifiers(scrub, document, ascii_only):
    scrubbed = scrub(json.dumps(document, ensure_ascii=ascii_only))
    assert len(json.loads(scrubbed)) == len(document)
    said = " ".join(readings(scrubbed))
    assert not any(secret in said for secret in ("هيفاء", "551234567", "example.com"))
