import re
from pathlib import Path

import pytest

from sitr.language import language_of
from sitr.regulations.vectors import unshipped
from sitr.tools import manual

DOCS = Path(__file__).parents[2] / "docs"


def test_each_answer_names_a_real_heading_and_is_in_both_languages():
    for name, entry in manual.entries().items():
        headings = re.findall(r"^#+ (.+)$", (DOCS / entry.page).read_text("utf-8"), re.M)
        assert entry.heading in headings, name
        assert (language_of(entry.en), language_of(entry.ar)) == ("en", "ar"), name
        assert set(map(language_of, entry.asks)) == {"en", "ar"}, name


def test_the_vectors_are_shipped():
    stale = unshipped(manual.stored_texts(), manual.VECTORS)
    assert stale == [], "Run python -m sitr.tools.manual"


@pytest.mark.parametrize(
    ("question", "name"), [("explain l please", "l"), ("وش يعني التقارب بالضبط؟", "t")]
)
def test_a_plain_question_needs_no_model(monkeypatch, question, name):
    monkeypatch.delattr(manual, "embed_for_search")
    assert manual.entry_for(question) is manual.entries()[name]


def test_questions_in_own_words(real_embeddings):
    """Model-written after the entries. Each has the entries that answer it, or "-" for none."""
    lines = Path(__file__).with_name("manual_questions.tsv").read_text("utf-8").splitlines()
    missed = [
        question
        for names, question in (line.split("\t") for line in lines)
        if manual.entry_for(question) not in map(manual.entries().get, names.split())
    ]
    assert len(missed) <= 0.35 * len(lines), missed
