from evals.scrubbing import PATTERNED, LabelledNote, Run, read_notes, run_sitr, tally
from sitr.scrubbing.found import Found


def test_a_partly_covered_identifier_is_missed():
    note = LabelledNote("en", "Ali Omar on 050-123", [], [Found(0, 8, "NAME"), Found(12, 19, "ID")])
    found = [Found(0, 3, "NAME"), Found(9, 11, "NAME"), Found(12, 15, "CODE"), Found(16, 19, "ID")]
    counts = tally([note], Run("", [found], 1))
    names = [counts["en", "NAME", n] for n in ("marks", "found", "placeholders", "right")]
    assert names == [1, 0, 2, 1]
    assert counts["en", PATTERNED, "found"] == 1
    assert (counts["en", "", "words"], counts["en", "", "left alone"]) == (1, 0)


def test_the_development_notes_meet_the_targets():
    notes = read_notes("development")
    counts = tally(notes, run_sitr("", notes))
    for language in ("ar", "en"):
        for kind, target in ((PATTERNED, 0.995), ("NAME", 0.95)):
            assert counts[language, kind, "found"] >= target * counts[language, kind, "marks"]
        assert counts[language, "", "left alone"] >= 0.97 * counts[language, "", "words"]
