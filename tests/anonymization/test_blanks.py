import pytest

from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI, columns, rehearsed, treated

MARKERS = ["NULL", " n/a ", "-", "None", "#N/A", "\\N", "NaN", "لا يوجد", "\u200fغير متوفر", "?"]


@pytest.mark.parametrize(
    ("value", "column"),
    [
        ("C-0041", {"role": LINKAGE}),
        ("C-0041", {"role": LINKAGE, "exact": True}),
        ("0551234567", {"role": DIRECT, "show_last": 2}),
        ("0551234567", {"role": DIRECT, "stand_in": True}),
        ("2024-03-15", {"role": DATE}),
        ("1989-03-15", {"role": DATE, "kind": "birth_date"}),
        ("12.5", {"role": KEPT, "round_to": 5}),
        ("Jeddah", {"role": KEPT, "kind": "place", "level": "region"}),
        ("Jeddah", {"role": QUASI, "kind": "place"}),
    ],
    ids=str,
)
def test_a_marker_is_a_blank_in_every_technique(value, column):
    draft = rehearsed(columns(x=[value, *MARKERS]), {"x": column}, k=1, subject=None).draft
    first, *rest = draft.table["x"]
    assert first and rest == [""] * len(MARKERS)
    assert not draft.cells_blanked


def test_a_kept_marker_is_unchanged():
    assert treated(columns(x=MARKERS), {"x": KEPT})["x"] == MARKERS


def test_markers_are_not_people():
    data = columns(who=["a1", "a2", *MARKERS], age=[30] * 12)
    report = rehearsed(data, {"who": LINKAGE, "age": QUASI}, k=3, subject="who")
    assert (report.after.people, report.after.k) == (3, 3)


@pytest.mark.parametrize("blank", ["", "NA"])
def test_a_blank_on_a_persons_other_rows_is_no_second_value(blank):
    rows = [
        (who, 30 + 20 * (who % 2) if row == 1 else blank) for who in range(10) for row in range(3)
    ]
    data = columns(who=[who for who, _ in rows], age=[age for _, age in rows])
    ages = treated(data, {"who": LINKAGE, "age": QUASI}, subject="who")["age"]
    assert ages == [str(30 + 20 * (who % 2)) for who, _ in rows]


def test_a_marker_in_a_column_of_names_is_no_ones_name():
    data = columns(name=["Unknown", "غير معروف"], notes=["Unknown cause", "السبب غير معروف"])
    notes = treated(data, {"name": DIRECT, "notes": "free_text"})["notes"]
    assert notes == data["notes"].to_list()
