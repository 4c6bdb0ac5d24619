"""The PDF: its text, its direction, and that all of it stays on the page."""

import json
import re
import subprocess
import sys

import pytest
from fpdf.fonts import TTFFont
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sitr.report.pdf.layout import HEIGHT, WIDTH, TextLine
from sitr.report.pdf.pages import paginated
from sitr.report.pdf.typesetting import Typesetter, printable
from sitr.report.render import render_report
from sitr.report.sections import compose
from sitr.report.typography import isolated, visible
from sitr.report.wording import Wording
from tests.helpers import DIRECT, KEPT, QUASI, plan_fields
from tests.report.samples import LANGUAGES, MARKUP, pdf_pages


def seen(text, language):
    """The runs of one line, from left to right."""
    [runs] = Typesetter(language == "ar").lines(text, False, 200)
    return [run.text.strip() for run in runs if run.text.strip()]


def lines_of(page):
    return [mark for mark in page.marks if isinstance(mark, TextLine)]


def text_of(pages):
    return " ".join(run.text for page in pages for line in lines_of(page) for run in line.runs)


def with_columns(fields, columns):
    return fields | {"columns": [fields["columns"][0] | column for column in columns]}


@pytest.mark.parametrize("language", LANGUAGES)
def test_headers_appear_as_plain_text(awkward, language):
    text = " ".join(pdf_pages(awkward | {"provisions": []}, language))
    for header in (*MARKUP, "[U+5E74][U+9F62]", "[U+202E]evil line", "<script>alert(1)</script>"):
        assert header in text


@pytest.mark.parametrize(
    ("language", "prose", "left_to_right"),
    [
        ("ar", "يبقى =1+1 هنا", ["هنا", "=1+1", "يبقى"]),
        ("ar", "يبقى <img src=x> بنسبة 97%.", [".", "97%", "بنسبة", "<img src=x>", "يبقى"]),
        ("ar", "الأعمدة age، visit", ["visit", "،", "age", "الأعمدة"]),
        ("ar", "يبدأ بـ +966 دائمًا", ["دائمًا", "+966", "يبدأ بـ"]),
        (
            "en",
            "Keep العمر, المدينة (City) 2024.",
            ["Keep", "العمر", ",", "2024", ")", "City", "المدينة (", "."],
        ),
    ],
)
def test_names_and_numbers_keep_their_order(awkward, language, prose, left_to_right):
    assert seen(Wording(awkward, language).prose({language: prose}), language) == left_to_right


def test_a_word_with_vowel_marks_is_shaped_whole(awkward, monkeypatch):
    shaped, shape = [], TTFFont.shape_text
    monkeypatch.setattr(
        TTFFont,
        "shape_text",
        lambda font, text, *more: shaped.append(text) or shape(font, text, *more),
    )
    render_report(with_columns(awkward, [{}]) | {"provisions": []}, ".pdf", "ar")
    assert "يُرمَّز" in shaped


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_first_page_is_one_page_and_the_font_has_all_of_our_own_words(awkward, language):
    attacks = [attack | {"columns": [], "interval": [0, 1]} for attack in awkward["attacks"]]
    ours = {"loss_by_column": {}, "attacks": attacks}
    pages = paginated(compose(with_columns(awkward, [{}]) | ours, language))
    assert len(pages[0].bookmarks) == 2 and pages[1].bookmarks[0][1] == 0
    assert "[U+" not in text_of(pages)


@pytest.mark.parametrize("language", LANGUAGES)
def test_500_columns_and_an_endless_note_stay_within_the_margins(awkward, language):
    note = " ".join(f"w{number}" for number in range(1500))
    columns = [{"name": f"c{number}"} for number in range(500)]
    columns[7]["reason"] = {language: note}
    fields = with_columns(awkward, columns)
    pages = paginated(
        compose(fields | {"columns": fields["columns"] + awkward["columns"]}, language)
    )
    for page in pages:
        body = lines_of(page)[:-2]
        assert body and all(0 <= line.y <= HEIGHT - line.height + 0.01 for line in body)
        assert all(
            line.x + line.look.size * sum(r.ems for r in line.runs) <= WIDTH + 0.5 for line in body
        )
    assert set(text_of(pages).split()) >= {*note.split(), *(c["name"] for c in columns)}


def test_the_same_fields_give_the_same_bytes(awkward):
    fields = with_columns(awkward, [{}]) | {"provisions": []}
    assert render_report(fields, ".pdf", "en") == render_report(fields, ".PDF", "en")


@pytest.mark.parametrize(("name", "start"), [("r.html", b"<!DOCTYPE"), ("r.pdf", b"%PDF")])
def test_the_command_writes_each_form_and_loads_fpdf_only_for_a_pdf(tmp_path, name, start):
    (tmp_path / "in.csv").write_text("name,age,ill\n" + "Sara,30,flu\n" * 5)
    plan = plan_fields({"name": DIRECT, "age": QUASI, "ill": KEPT})
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    command = f"anonymize in.csv --plan plan.json -o out.csv --report {name} --language ar"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sitr", *command.split()],
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    report = (tmp_path / name).read_bytes()
    assert report.startswith(start) and (b'lang="ar"' in report or b"/Lang (ar)" in report)
    assert (b"fpdf" in done.stderr) == name.endswith(".pdf")


def test_a_column_named_by_a_number_does_not_turn_figures_round(awkward):
    words = Wording(with_columns(awkward, [{"name": "1"}, {"name": "29"}]), "ar")
    assert seen(words.prose({"ar": "من 1,147 وفق PDPL Art. 29"}), "ar") == [
        "PDPL Art. 29",
        "وفق",
        "1,147",
        "من",
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_warning_that_lists_500_columns_keeps_them_in_order(language):
    names = [f"عمود_{n}" if n % 2 else f"col_{n}" for n in range(500)]
    lines = Typesetter(language == "ar").lines("، ".join(map(isolated, names)), False, 50)
    runs = [run for line in lines for run in (line[::-1] if language == "ar" else line)]
    assert re.findall(r"\d+", " ".join(run.text for run in runs)) == list(map(str, range(500)))


@given(st.text(st.characters() | st.sampled_from("عُمر ()1,-\u2068\u2069\ufffc")), st.booleans())
@example("-" * 1100, True)
@example("1," * 550, True)
@settings(max_examples=40)
def test_any_header_is_set_without_losing_a_character(header, rtl):
    lines = Typesetter(rtl).lines(f"ق {isolated(header)}", False, 20)
    drawn = "".join(run.text for line in lines for run in line)
    assert sorted(drawn.replace(" ", "")) == sorted(
        "ق" + printable(visible(header)).replace(" ", "")
    )
