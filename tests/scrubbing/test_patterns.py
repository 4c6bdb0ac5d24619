import pytest
from hijridate import Hijri

from sitr.text.words import ARABIC_DIGITS, PERSIAN_DIGITS

IDENTIFIERS = {
    "ID": [
        *("1000000008", "1000000009", "2-345-678-901", "1 0 1 2 3 4 5 6 7 8", "1,012,345,678"),
        *("4030123456", "7001234567", "300012345600003", "K12345678"),
    ],
    "PHONE": [
        *("0501234567", "050 123 4567", "050.123.4567", "05-01-23-45-67", "501234567"),
        *("+966 (0) 50 123 4567", "00966501234567", "(011) 456-7890", "920001234"),
        *("+63 917 123 4567", "+1 (415) 555-0132"),
    ],
    "IBAN": [
        *("SA0380000000608010167519", "SA99 8000 0000 6080 1016 7519", "sa7380abcdef608010167519"),
        *("SA73 80AB CDEF 6080 1016 7519", "GB82 WEST 1234 5698 7654 32"),
    ],
    "CARD": [
        *("4111111111111111", "4111 1111 1111 1112", "9682-0323-2400-1006", "3782 822463 10005"),
        *("**** **** **** 1234", "4406 47** **** 4986"),
    ],
    "EMAIL": ["a.b77@example.com", "A@EXAMPLE.ORG", "ali at example dot com"],
    "URL": ["https://example.com/a?b=1", "www.example.com", "example.org/x", "@some_one"],
    "IP": ["203.0.113.7", "2001:db8::1"],
    "COORDINATES": ["24.7136, 46.6753", "24.7136° N, 46.6753° E", "24°42'49\"N 46°40'31\"E"],
    "PLATE": ["ABJ 1234", "1234 abj", "T A B 1775", "RSX-4821"],
    "ADDRESS": ["RRRD2929", "RRRD 2929", "P.O. Box 9132", "Villa 22, Palm Street"],
    "DATE": [
        *("2024-04-26", "26.04.2024", "4/26/2024", "19/8/22", "1446/07/21H", "1446-02-30"),
        *("3 March 1985", "03-Mar-85", "March 3rd", "March 3, 1985", "1st of May", "March 2024"),
        *("1 Dhul Hijjah 1445 AH", "12 Rabi' al-Awwal", "12 Jumada II 1445"),
    ],
    "CODE": ["TX-99812", "P/24/77310", "7353032", "550e8400-e29b-41d4-a716-446655440000"],
}
CASES = [(kind, text) for kind, texts in IDENTIFIERS.items() for text in texts]


@pytest.mark.parametrize(("kind", "text"), CASES)
def test_an_identifier_in_a_sentence(scrub, kind, text):
    assert scrub(f"We noted {text}, then closed it.") == f"We noted [{kind}], then closed it."


@pytest.mark.parametrize("digits", ["0123456789", ARABIC_DIGITS, PERSIAN_DIGITS])
@pytest.mark.parametrize("kind", ["ID", "PHONE", "IBAN", "CARD", "IP", "DATE", "CODE"])
def test_any_digits_glued_to_an_arabic_word(scrub, kind, digits):
    text = IDENTIFIERS[kind][0].translate(str.maketrans("0123456789", digits))
    assert scrub(f"سجلنا{text}وانتهى") == f"سجلنا[{kind}]وانتهى"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("الهوية ١٠٠٠٠٠٠٠٠٨", "الهوية [ID]"),
        ("هويته1000000008", "هويته[ID]"),
        ("ID 10000\u200f00008.", "ID [ID]."),
        ("1049059684 0598175968", "[ID] [PHONE]"),
        ("0501234567/0559876543", "[PHONE]/[PHONE]"),
        ("rang 0501234567 3 times", "rang [PHONE] 3 times"),
        ("rang +63 917 123 4567 5 times", "rang [PHONE] 5 times"),
        ("rang 050 123 456", "rang [CODE]"),
        ("JED 055 123 4567", "[PLATE]"),
        ("mob966544352093", "mob[PHONE]"),
        ("passport no. EK 1234567", "passport no. [ID]"),
        ("car RED 1234, CLM 558210", "car [PLATE], [CODE]"),
        ("the form at example.com/x", "the form at [URL]"),
        ("under 118/2024, booking K7QM2X", "under [CODE], booking [CODE]"),
        ("card ending 4421", "card ending [CARD]"),
        ("MRN: 44556, ext 4412", "MRN: [CODE], ext [PHONE]"),
        ("رقم الملف ٤٤٥٥٦", "رقم الملف [CODE]"),
        ("لوحة أ ب ح ١٢٣٤", "لوحة [PLATE]"),
        ("لوحة رقم ابح 123", "لوحة رقم [PLATE]"),
        ("ص.ب ٤٤١٧", "[ADDRESS]"),
        ("Riyadh 12211", "[PLACE] [ADDRESS]"),
        ("ولد 1409/07/01هـ في البيت", "ولد [DATE] في البيت"),
        ("موعده الخامس من شوال", "موعده [DATE]"),
        ("في 5 مارس 2024م", "في [DATE]"),
        ("due on 5/3", "due on [DATE]"),
        ("see https://example.com/a.", "see [URL]."),
    ],
)
def test_what_surrounds_an_identifier_stays(scrub, text, expected):
    assert scrub(text) == expected


@pytest.mark.parametrize("language", ["ar", "en"])
@pytest.mark.parametrize("month", range(1, 13))
def test_every_hijri_month(scrub, month, language):
    assert scrub(f"9 {Hijri(1445, month, 9).month_name(language)} 1445") == "[DATE]"


@pytest.mark.parametrize(
    "text",
    [
        "BP 140/90 HR 88 T 37.9 SpO2 98% LDL 130 HbA1c 7.2, pain 7/10, plt 250000",
        "E11.9, S72.001A, I10, COVID-19, CA-125, 2 mm st elevation, unit 2 given, pt.seen/reviewed",
        "metformin 500mg, Janumet 50/1000mg, vit D 50000 IU, B12 1000mcg, 1/2 tab, TAB 500",
        "SAR 1,250,000.00, 125000 SAR, SR2500, USD 4500, salary 18500, 1000000000 SAR",
        "between 5000-10000 in 2023-2024, readings 120 80 72 37, instalments 100 200 4000",
        "at 10:30-11:45, 4pm, 24/7, Q3 2024, since March, 2 may be enough",
        "v4.12.1 on a 256GB phone, error 503, room 412, claim 4500 SAR",
        "مبلغ ٢٤٥٣٠٠ ريال والجرعة ٥٠٠ ملغ الساعة ٣:١٥ في رمضان",
    ],
)
def test_near_misses(scrub, text):
    assert scrub(text) == text
