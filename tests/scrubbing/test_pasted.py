"""Identifiers as logs, links and pages write them; initials; and times."""

import base64
import json
import quopri
import random
from urllib.parse import quote, quote_plus

import pytest


def b64(text, encode=base64.b64encode):
    return encode(text.encode()).decode()


ENCODINGS = {
    "percent": lambda text: quote(text, safe=""),
    "form": quote_plus,
    "percent twice": lambda text: quote(quote(text, safe="")),
    "every byte": lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    "windows-1256": lambda text: quote(text, encoding="cp1256"),
    "entities": lambda text: "".join(f"&#{ord(c)};" for c in text),
    "hex entities twice": lambda text: "".join(f"&amp;#x{ord(c):X};" for c in text),
    "escapes": lambda text: json.dumps(text)[1:-1],
    "bytes": lambda text: repr(text.encode())[2:-1],
    "quoted-printable": lambda text: quopri.encodestring(text.encode()).decode(),
    "base64": b64,
    "url-safe base64": lambda text: b64(text, base64.urlsafe_b64encode).rstrip("="),
    "base64 in a link": lambda text: quote(b64(text), safe=""),
    "base64 twice": lambda text: b64(b64(text)),
}
IDENTIFIERS = {
    "هيفاء الشمري": "NAME",
    "Khalid Alharbi": "NAME",
    "k.harbi@example.com": "EMAIL",
    "+966 55 123 4567": "PHONE",
    "1000000008": "ID",
    "SA03 8000 0000 6080 1016 7519": "IBAN",
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("identifier", IDENTIFIERS)
def test_an_encoded_identifier_goes_whole(scrub, identifier, encoding):
    text = f"GET /find?q={ENCODINGS[encoding](identifier)}&page=2 failed"
    assert scrub(text) == f"GET /find?q=[{IDENTIFIERS[identifier]}]&page=2 failed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://example.com/u/Winter%20Stone.pdf, then", "see [URL], then"),
        ("see https://example.com/?n=Winter+Stone now", "see [URL] now"),
        ("to=https%3A%2F%2Fexample.com%2F%3Fn%3DWinter%20Stone ok", "to=[URL] ok"),
        ("to=winter+bank@example.com&n=2", "to=[EMAIL]&n=2"),
        (f"q={b64('>>>call 0551234567')}&n=2", "q=[PHONE]&n=2"),
        ("call%20Khalid%20today", "call%20[NAME]%20today"),
        ("Khalid&nbsp;Alharbi &amp; a&commat;example.com", "[NAME] &amp; [EMAIL]"),
        ("failed\\nKhalid, as CORP\\noura", "failed\\n[NAME], as CORP\\[NAME]"),
        (f"GET /u/{b64('0551234567')} 200", "GET /u/[PHONE] 200"),
        (f"state {b64(json.dumps({'surname': 'Stone'}))}.", "state [NAME]."),
        ("Bearer eyJhbGciOiJub25lIn0.eyJuIjoxfQ.abc ok", "Bearer [CODE] ok"),
        (
            f"body {b64('the form was sent back, ' * 2 + 'by 0551234567', base64.encodebytes)}",
            "body [PHONE]\n",
        ),
        (f"sum {'9f' * 64}.", "sum [CODE]."),
    ],
)
def test_pasted_text(scrub, text, expected):
    assert scrub(text) == expected


def test_the_rows_own_name_in_base64(scrub):
    assert scrub(f"as {b64('winter stone')}", "Winter Stone") == "as [NAME]"


def test_base64_that_is_no_text_goes_whole(scrub):
    rng = random.Random(1)
    for size in range(32, 132):
        assert scrub(f"key {base64.b64encode(rng.randbytes(size)).decode()} ok") == "key [CODE] ok"


@pytest.mark.parametrize(
    "name",
    [
        *("M.Kh. Alharbi", "M. Kh. Alharbi", "M.K.Alharbi", "Sh. Al-Qahtani", "A.-R. Alharbi"),
        *("m.kh. alharbi", "MK Alharbi", "Alharbi M.Kh.", "Alharbi, M.K.", "Khalid M.Sh. Alharbi"),
        *("M.Kh. Zorbek", "M.Kh.", "م.خ.", "م. خ.", "م.خ", "ع.م.ق.", "م.خ. الحربي", "خ. العتيبي"),
        *("م. العتيبي", "خالد م.خ.", "خالد م.ع. العتيبي", "م خ الحربي", "س.ع. الدبيخي"),
    ],
)
def test_initials_go_with_the_name(scrub, name):
    assert scrub(f"({name}) 3; {name} ; 4") == "([NAME]) 3; [NAME] ; 4"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. M.K. agreed, and patient A.S. left", "Dr. [NAME] agreed, and patient [NAME] left"),
        ("راجع المريض م.خ. العيادة", "راجع المريض [NAME] العيادة"),
        ("م. خالد وأ.د. نورة", "م. [NAME] وأ.د. [NAME]"),
        ("دفع 50 ر.س. خالد حضر", "دفع 50 ر.س. [NAME] حضر"),
        ("at 4 p.m. Khalid came", "at 4 p.m. [NAME] came"),
        ("Khalid Alharbi, M.D., and RN Alharbi", "[NAME], M.D., and RN [NAME]"),
    ],
)
def test_initials_in_context(scrub, text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize(
    "moment",
    [
        *("2024-04-26T10:30:00", "2024-04-26T10:30:00.123456+03:00", "2024-04-26T10:30Z"),
        *("2024-04-26 10:30:00,123", "2024-04-26 10:30:00-05:00", "2024-04-26_10-30-00"),
        *("26/04/2024 9:05 PM", "26/04/2024, 21:05", "26/04/2024 - 21:05 GMT+3", "3 March at 4pm"),
        *("26/Apr/2024:10:30:00 +0300", "Apr 26 10:30:00 AST 2024", "26/04/2024 10:30-11:45"),
        *("26/04/2024 1430hrs", "١٤٤٥/١٠/١٧هـ الساعة ٣:١٥ م", "5 مارس 2024 في الساعة 9 صباحاً"),
        *("2024/04/26 09:05 ص", "09:05 2024/04/26"),
    ],
)
def test_a_time_goes_with_its_day(scrub, moment):
    assert scrub(f"seen {moment}; left 11:45") == "seen [DATE]; left 11:45"


@pytest.mark.parametrize(
    "rest", [" 12 tablets", " 2 hrs late", ", 20 mg", " at 5 sites", " 3 مرات"]
)
def test_a_count_after_a_day_is_no_time(scrub, rest):
    assert scrub(f"2024-04-26{rest}") == f"[DATE]{rest}"


@pytest.mark.parametrize(
    "text",
    [
        "SpO2 98%, 50%25, R&D; Q&A, Na+K pump, a=b+c, C:\\temp\\new, 20%discount",
        "q=%D8%AA%D9%85%20%D8%A7%D9%84%D8%AF%D9%81%D8%B9 &lt;ok&gt;",
        "getCustomerAccountBalanceById, HbA1c/LDL/HDL/TSH/B12/VitD, ESOPHAGOGASTRODUODENOSCOPY",
        "1 tab p.o. b.i.d., N.P.O. from 6 a.m., E. coli, vitamin D. Back in the U.S.A. soon",
        "الرسوم 50 ر.س. أو ر.س 60، الساعة 5 م. تم",
    ],
)
def test_near_misses(scrub, text):
    assert scrub(text) == text
