from collections import Counter

import pytest

from sitr.errors import InputError
from sitr.techniques import Column
from sitr.techniques.hierarchies import build_hierarchy
from tests.helpers import QUASI, columns, rehearsed


def hierarchy(kind, values, **options):
    counts = dict(Counter(values).most_common())
    return build_hierarchy("x", Column.of({"role": QUASI, "kind": kind} | options), counts)


def path(kind, value, *others, **options):
    """The labels of the first value, each once."""
    return " > ".join(dict.fromkeys(hierarchy(kind, [value, *others], **options).paths[value]))


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        ("age", ["35"], "35 > 35-39 > 30-39 > 20-39 > 0-39 > *"),
        ("age", ["12"], "12 > 10 to 14 > 10 to 19 > 0-19 > 0-39 > *"),
        ("age", ["61 Years"], "61 > 60-64 > 60-69 > 60-79 > 40-79 > *"),
        ("age", ["٦١ سنة"], "61 > 60-64 > 60-69 > 60-79 > 40-79 > *"),
        ("age", ["6 months", "30"], "6 months > 0-4 > 0-9 > 0-19 > 0-39 > *"),
        ("age", ["071Y", "003M"], "71 > 70-74 > 70-79 > 60-79 > 40-79 > *"),
        ("age", ["7 سنوات و 3 أشهر", "30"], "7 سنوات و 3 أشهر > 5 to 9 > 0-9 > 0-19 > 0-39 > *"),
        (
            "age",
            ["27 days", "3 days"],
            "27 days > 25-29 days > 20-29 days > 20-39 days > 0-39 days > *",
        ),
        ("age", ["18393", "20228", "18857", "14791"], "18393 > 15000-19999 > *"),
        ("age", ["430", "455", "470", "610"], "430 > 400-449 > 400-499 > *"),
        ("age", ["NULL", "30"], " > *"),
        ("education", ["None", "PhD"], "None > *"),
        ("amount", ["1,250", "2,5", "3,75", "9,5"], "1,250 > [0, 5) > *"),
        ("date", ["2013-07", "2014-01-03"], "2013-07 > 2013-Q3 > 2013 > 2010-2014 > 2010-2019 > *"),
        ("age", ["25-34", "18-24", "35-44", "45-54", "55+"], "25-34 > 18-34 > 18-54 > *"),
        ("age", ["under 18", "18 to 64", "65 and over"], "under 18 > <65 > *"),
        ("age", ["أكثر من 60", "20-39", "40-60", "أقل من 20"], "أكثر من 60 > 40+ > *"),
        ("year", ["1989"], "1989 > 1985-1989 > 1980-1989 > 1980-1999 > 1960-1999 > *"),
        ("number", ["3", "1", "2", "4", "5"], "3 > 2 to 3 > 0-3 > *"),
        ("amount", ["19.5", "21", "22", "31"], "19.5 > [15, 20) > [10, 20) > *"),
        ("postal_code", ["12345"], "12345 > 1234* > 123** > 12*** > 1**** > *"),
        ("place", ["Riyadh", "Jeddah"], "Riyadh > Riyadh Province > Central > Saudi Arabia > *"),
        ("place", ["Jeddah"], "Jeddah > Makkah Province > Western > Saudi Arabia > *"),
        ("place", ["Dammam"], "Dammam > Eastern Province > Eastern > Saudi Arabia > *"),
        ("place", ["Abha"], "Abha > Asir Province > Southern > Saudi Arabia > *"),
        ("place", ["Tabuk"], "Tabuk > Tabuk Province > Northern > Saudi Arabia > *"),
        ("place", ["جدة"], "جدة > منطقة مكة المكرمة > الغربية > السعودية > *"),
        ("place", ["Riyadh Province", "Asir"], "Riyadh Province > Central > Saudi Arabia > *"),
        ("place", ["Eastern", "Central", "Western"], "Eastern > Saudi Arabia > *"),
        ("place", ["Medina", "Akron", "Toledo", "Dayton"], "Medina > *"),
        ("place", ["CA", "MD", "IL"], "CA > *"),
        ("nationality", ["Indian"], "Indian > South Asia > Asia > *"),
        ("marital_status", ["Widowed"], "Widowed > Previously married > Not currently married > *"),
        (
            "marital_status",
            ["Never-married"],
            "Never-married > Never married > Not currently married > *",
        ),
        ("marital_status", ["مطلقة"], "مطلقة > سبق الزواج > بلا زواج قائم > *"),
        ("education", ["PhD"], "PhD > Postgraduate > Higher education > *"),
        (
            "education",
            ["High School Diploma"],
            "High School Diploma > Secondary level > School education or none > *",
        ),
        ("education", ["ابتدائي"], "ابتدائي > دون الثانوي > تعليم عام أو دونه > *"),
        ("occupation", ["Engineer"], "Engineer > *"),
        ("place", ["", "Jeddah"], " > *"),
    ],
)
def test_built_in_paths(kind, values, expected):
    assert path(kind, *values) == expected


def test_a_date_climbs_in_its_own_calendar():
    assert path("date", "1445/09/01 10:30").startswith(
        "1445/09/01 10:30 > 1445/09/01 > 1445-09 > 1445-Q3 > 1445 > "
    )


@pytest.mark.parametrize(
    ("kind", "spellings", "label"),
    [
        ("place", ["جده", "JIDDAH", "Jeddah", " jeddah"], "Jeddah"),
        ("place", ["جده", "جده", "JIDDAH"], "جده"),
        ("sex", ["M", "M", "male", "ذكر"], "M"),
        ("sex", ["أنثى", "انثى", "F"], "أنثى"),
        ("age", ["61 Years", "61", "٦١"], "61"),
        ("occupation", ["Nurse", "Nurse", "nurse "], "Nurse"),
    ],
)
def test_spellings_are_one_leaf(kind, spellings, label):
    assert {labels[0] for labels in hierarchy(kind, spellings).paths.values()} == {label}


def test_an_unknown_level_lists_the_known_ones():
    with pytest.raises(InputError, match="Its levels are: exact, province, region, country"):
        hierarchy("place", ["Jeddah"], level="planet")


@pytest.mark.parametrize(
    "text", ["a;A;*\nb;A;*\n", "\ufeffa,A,*\r\nb,A,*\r\n\r\n", "a;A\nb;A\n", "a; A; *;\nb; A; *;\n"]
)
def test_the_users_own_hierarchy(tmp_path, text):
    (tmp_path / "h.csv").write_text(text, encoding="utf-8")
    assert path("trait", "a", "b", hierarchy=str(tmp_path / "h.csv")) == "a > A > *"


@pytest.mark.parametrize(
    ("text", "message"),
    [("a;A;*\nb;*\n", "Line 2 .* is ragged"), ("a;A;*\na;B;*\n", "second set"), ("", "empty")],
)
def test_a_faulty_hierarchy_is_explained(tmp_path, text, message):
    (tmp_path / "h.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        hierarchy("trait", ["a"], hierarchy=str(tmp_path / "h.csv"))


def test_a_value_that_the_hierarchy_lacks_is_counted_and_reported(tmp_path):
    (tmp_path / "h.csv").write_text("Riyadh;Najd;*\nJeddah;Hejaz;*\n")
    roles = {"city": {"role": QUASI, "hierarchy": str(tmp_path / "h.csv"), "level": 1}}
    report = rehearsed(columns(city=["Riyadh", "الرياض", "Al Ula"]), roles, k=1)
    assert report.draft.table["city"].to_list() == ["Najd", "Najd", "*"]
    assert report.fields["rows_outside_hierarchy"] == {"city": 1}
    assert "outside_hierarchy" in [warning.code for warning in report.warnings]


@pytest.mark.parametrize(
    ("kind", "value", "top"),
    [
        ("marital_status", "غير متزوج/ة", "بلا زواج قائم"),
        ("marital_status", "متزوج سابقا", "بلا زواج قائم"),
        ("marital_status", "Not currently married", "Not currently married"),
        ("marital_status", "Formerly Married", "Not currently married"),
        ("marital_status", "Not single", "Not single"),
        ("education", "No high school", "School education or none"),
        ("education", "Below College", "Below College"),
        ("education", "غير جامعي", "غير جامعي"),
        ("education", "Post-secondary", "Post-secondary"),
    ],
)
def test_a_negation_never_climbs_to_its_opposite(kind, value, top):
    assert path(kind, value).split(" > ")[-2] == top
