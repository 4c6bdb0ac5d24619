import polars as pl
import pytest

from sitr.anonymization.key_formats import in_format, usual_format
from sitr.classification.classify import classify
from sitr.errors import InputError
from sitr.release import rehearse
from sitr.source import Source
from tests.helpers import DIRECT, KEY, LINKAGE, QUASI, columns, rehearsed

SPELLINGS = {
    "zeros": ("mrn", "{:06}", ["{}", "'{:06}", "{}.00"]),
    "dashes": ("patient_id", "PT-{:04}", ["pt{:04}", "PT {:04}", "PT-{}"]),
    "counted": ("customer_no", "{}", ["{:05}", "{}.000"]),
    "phones": ("mobile", "0551234{:03}", ["+966 55 123 4{:03}", "551234{:03}", "055-123-4{:03}"]),
    "ids": ("national_id", "1098765{:03}", ["1 098 765 {:03}", "1.098765{:03}E9"]),
}


def visits(header, usual, others):
    """Twenty people. Each has three rows in the usual spelling and one in another."""
    keys = [
        (others[who % len(others)] if row == 3 else usual).format(7 * who + 1)
        for who in range(20)
        for row in range(4)
    ]
    return columns(**{header: keys}, age=[20 + who for who in range(20) for _ in range(4)])


@pytest.mark.parametrize(("header", "usual", "others"), SPELLINGS.values(), ids=SPELLINGS)
def test_several_spellings_give_the_release_of_a_clean_file(header, usual, others):
    def released(data):
        plan = classify(data).plan.changed(keep_order=True)
        plan = plan.with_columns({header: plan.columns[header].changed(header, role=LINKAGE)})
        report = rehearse(Source(data), plan, KEY)
        assert (plan.subject, report.after.people) == (header, 20)
        return report.draft.table.rows()

    assert released(visits(header, usual, others)) == released(visits(header, usual, [usual]))


def test_keys_that_only_look_alike_stay_apart():
    data = columns(member_id=[f"{n:0{1 + n % 2 * 3}}" for n in range(9)] * 2 + ["01", "0002"])
    data = data.with_columns(age=pl.Series([*map(str, range(20, 29))] * 2 + ["70", "80"]))
    assert classify(data).plan.columns["member_id"].key_format is None


def test_a_plan_whose_pseudonyms_would_move_must_say_how_its_subject_is_spelt():
    data = visits(*SPELLINGS["zeros"])

    def people(**mrn):
        return rehearsed(data, {"mrn": mrn, "age": QUASI}, subject="mrn").after.people

    with pytest.raises(InputError, match='"key_format": "000000"'):
        people(role=LINKAGE)
    assert people(role=LINKAGE, key_format="000000") == people(role=DIRECT) == 20
    assert people(role=LINKAGE, key_format="as written") == 40


@pytest.mark.parametrize(
    ("usual", "other"),
    [("PT-0001", "X-1-1"), ("PT-0001", "0001"), ("1-11", "11-1"), ("0551234567", "call me")],
)
def test_another_key_is_no_spelling_of_the_usual_one(usual, other):
    cells = pl.Series([usual, usual, other])
    assert in_format(cells, usual_format(cells)).str.to_lowercase().n_unique() == 2
