import pytest

from evals import scrubbing_public
from evals.scrubbing import PATTERNED, LabelledNote, Run, read_notes, run_sitr, tally
from sitr.scrubbing.found import Span


def test_a_partly_covered_identifier_is_missed():
    note = LabelledNote("en", "Ali Omar on 050-123", [], [Span(0, 8, "NAME"), Span(12, 19, "ID")])
    found = [Span(0, 3, "NAME"), Span(9, 11, "NAME"), Span(12, 15, "CODE"), Span(16, 19, "ID")]
    counts = tally([note], Run("", [found], 1))
    names = [counts["en", "NAME", n] for n in ("marks", "found", "placeholders", "right")]
    assert names == [1, 0, 2, 1]
    assert counts["en", PATTERNED, "found"] == 1
    assert (counts["en", "", "words"], counts["en", "", "left alone"]) == (1, 0)


@pytest.fixture(scope="module")
def counts():
    notes = read_notes("development") + read_notes("held_out")
    return tally(notes, run_sitr("", notes, rows=False))


# Just under what is measured, without the help of the row's own cells.
@pytest.mark.parametrize(
    ("language", "kind", "precision", "recall"),
    [
        ("ar", PATTERNED, 0.995, 0.996),
        ("en", PATTERNED, 0.995, 0.997),
        ("ar", "NAME", 0.965, 0.978),
        ("en", "NAME", 0.974, 0.992),
        ("ar", "PLACE", 0.964, 0.964),
        ("en", "PLACE", 0.973, 0.959),
        ("ar", "ORGANIZATION", 0.972, 0.922),
        ("en", "ORGANIZATION", 0.964, 0.858),
    ],
)
def test_accuracy_holds_its_floor(counts, language, kind, precision, recall):
    assert counts[language, kind, "right"] >= precision * counts[language, kind, "placeholders"]
    assert counts[language, kind, "found"] >= recall * counts[language, kind, "marks"] > 0


@pytest.mark.parametrize(("language", "share"), [("ar", 0.987), ("en", 0.993)])
def test_other_words_are_left_alone(counts, language, share):
    assert counts[language, "", "left alone"] >= share * counts[language, "", "words"]


def test_a_folder_of_public_text_is_scored(tmp_path, capsys, monkeypatch):
    tagged = "اتصلت O\nبخالد B-PERS\nالحربي I-PERS\n\nthe O\nstone B-person\nand O\nNoura B-ORG\n"
    (tmp_path / "news.conll").write_text(tagged, encoding="utf-8")
    (tmp_path / "reviews.txt").write_text("ask Noura today\nall good\n", encoding="utf-8")
    monkeypatch.setattr("sys.argv", ["", str(tmp_path), "--list"])
    scrubbing_public.main()
    assert capsys.readouterr().out.splitlines()[2:] == [
        "| news | 5 | 80.00 | 2 | 2 | 50.0 | 50.0 |",
        "| reviews | 5 | 80.00 | 1 |  |  |  |",
        "reviews: ask ⟦Noura⟧ today",
    ]
