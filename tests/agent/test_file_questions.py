"""A question about how to read the file is answered in the chat, and saved in the plan."""

import pytest

from tests.tables.made import HEADER, PEOPLE, as_csv, as_workbook


def hide(sheet):
    sheet.row_dimensions[3].hidden = True


def hide_more(sheet):
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True


FILES = {
    "short": as_csv([HEADER, *PEOPLE, PEOPLE[0][:3]]),
    "headerless": as_csv(PEOPLE),
    "figures": as_csv([["x", "71", "9"], *(["y", p[2], p[3]] for p in PEOPLE)]),
    "hidden": as_workbook([HEADER, *PEOPLE], hide),
    "more hidden": as_workbook([HEADER, *PEOPLE], hide_more),
    "rounded": as_csv([[*HEADER, "mobile"], *([*p, "9.66501E+11"] for p in PEOPLE)]),
    "outline": as_csv([HEADER[1:], *(r for p in PEOPLE for r in (p[1:], ["", "", p[3]]))]),
    "rota": as_csv([["day", PEOPLE[1][1], PEOPLE[7][1]], *(["Sun", *p[2:]] for p in PEOPLE)]),
    "two faults": as_workbook(PEOPLE, hide),
}


@pytest.fixture
def asked(chat, tmp_path):
    def start(case):
        (tmp_path / "in").write_bytes(FILES[case])
        talk = chat(tmp_path / "in")
        assert (talk.turn.plan, talk.turn.status, talk.turn.asked) == (None, 2, True)
        return talk

    return start


@pytest.mark.parametrize(
    ("case", "words", "field", "value"),
    [
        ("short", "Skip them, please.", "skip_bad_rows", True),
        ("short", "خلاياها الأخيرة فارغة", "pad_short_rows", True),
        ("headerless", "ما فيه عناوين", "header_rows", "none"),
        ("figures", "the first row is the header", "header_rows", "1"),
        ("figures", "العناوين في الصف ١", "header_rows", "1"),
        ("hidden", "include hidden rows", "hidden", "include"),
        ("more hidden", "استبعدها", "hidden", "exclude"),
        ("outline", "The blanks belong to the row above.", "outline", "fill"),
        ("outline", "fill them down", "outline", "fill"),
        ("outline", "اتركها فارغة", "outline", "keep"),
        ("rota", "the header is row 1", "header_rows", "1"),
        ("rounded", "drop that column", "skip_columns", ("mobile",)),
        ("rounded", "إنها قياسات", "measurements", ("mobile",)),
    ],
)
def test_an_answer_is_saved_in_the_plan(asked, case, words, field, value):
    turn = asked(case).say(words)
    assert getattr(turn.plan, field) == value and not turn.choices


@pytest.mark.parametrize("words", ["yes", "include them?", "keep them", "include the hidden rows"])
def test_nothing_else_lets_what_is_hidden_out(asked, words):
    turn = asked("more hidden").say(words)
    assert turn.plan is None and "- include what is hidden" in turn.reply


def test_one_answer_holds_while_the_next_is_asked(asked):
    talk = asked("two faults")
    assert "بلا صف عناوين" in talk.say(talk.turn.choices[0].ar).reply
    plan = talk.say(talk.turn.choices[0].en).plan
    assert (plan.hidden, plan.header_rows) == ("exclude", "none")
    assert "1 hidden row(s) are left out" in talk.turn.reply
    assert talk.say("approve").released
