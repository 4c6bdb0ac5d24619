"""What the page's controls ask of the tools, and how it lists and words things. No browser."""

import re
from pathlib import Path

import pytest

import sitr
from sitr.classification.classify import classify
from sitr.plan.plan import ResolvedPlan
from sitr.saudi.samples import SAMPLES
from sitr.source import Source
from sitr.tools import TOOLS
from sitr.tools.tool import Workspace
from sitr.ui.page import columns, wording
from sitr.ui.page.edits import call_for
from sitr.ui.page.view import Action, View
from sitr.vocabulary.kinds import Kind
from tests.helpers import KEY
from tests.helpers import columns as table_of

TABLE = table_of(
    age=[23, 35, 47, 59],
    birth_date=["1990-01-02", "1985-03-04", "1970-05-06", "1999-07-08"],
    visit_date=["2024-01-02 10:30", "2024-03-04 11:00", "2024-05-06 09:15", "2024-07-08 12:45"],
    city=["Riyadh", "Jeddah", "Dammam", "Abha"],
    nationality=["Saudi", "Indian", "Egyptian", "Saudi"],
    postal_code=["11564", "21577", "32241", "62521"],
    education=["Bachelor", "Master", "Secondary", "Diploma"],
    amount=["120.50", "9000", "35", "410"],
    mobile=["0551234567", "0501234568", "0561234569", "0591234560"],
)
PLAN = classify(TABLE).plan


def edited(plan, folder, **fields):
    call = call_for(Action(do="column", **fields), plan)
    workspace = Workspace(Source(TABLE), KEY, folder, current_plan=plan)
    return TOOLS[call["name"]](workspace, call["arguments"]).plan


@pytest.mark.parametrize("name", TABLE.columns)
def test_each_treatment_and_level_on_offer_is_what_the_plan_then_has(name, tmp_path):
    for technique in columns.treatment_choices(PLAN.columns[name]):
        if technique == "DATE_SHIFT" and "date" not in name:
            continue
        plan = edited(PLAN, tmp_path, column=name, field="treatment", value=technique)
        assert plan.columns[name].technique is technique
        detail = columns.detail_of(plan.columns[name])
        # Backwards, so that the first choice, which undoes the others, has something to undo.
        for value in reversed(detail.choices or {"250": None}) if detail else ():
            plan = edited(plan, tmp_path, column=name, field=detail.field, value=value)
            assert columns.detail_of(plan.columns[name]).value == value


def test_five_hundred_columns_are_paged_with_the_doubtful_first():
    fields = {f"c_{n}": {"role": "sensitive_attribute", "kind": Kind.NUMBER} for n in range(499)}
    fields["الإسم"] = {"role": "direct_identifier", "kind": Kind.NAME, "confidence": 0.6}
    fields["c_300"]["confidence"] = 0.5
    plan = ResolvedPlan.from_dict({"columns": fields, "subject": None})

    def shown(**view):
        return [name for _, name in columns.listing(plan, View(**view)).shown]

    assert shown()[:3] == ["c_300", "الإسم", "c_0"]
    assert sorted(name for page in range(20) for name in shown(page=page)) == sorted(fields)
    assert shown(page=99) == shown(page=19)
    assert shown(only="doubtful") == ["c_300", "الإسم"]
    assert shown(only="direct_identifier") == shown(query="الاسم") == ["الإسم"]
    assert shown(query="C 498") == ["c_498"]


@pytest.mark.parametrize(
    ("line", "way", "isolated"),
    [
        ("Detail lost: العمر 15%, تاريخ الميلاد 9%", "ltr", ["العمر", "تاريخ الميلاد"]),
        ("يُحذف: national_id", "rtl", []),
        ("تعذّر ذلك. a.csv فارغ. قدّم ملفًا آخر.", "rtl", []),
    ],
)
def test_a_line_in_two_scripts_keeps_its_order(line, way, isolated):
    assert wording.direction(line, "en", ["العمر", "تاريخ الميلاد", "national_id"]) == way
    pieces = wording.pieces(line, way)
    assert pieces[1::2] == isolated and "".join(pieces) == line


def test_days_are_counted_in_correct_arabic():
    said = [wording.arabic_days(days) for days in (1, 2, 7, 30, 100, 0.5)]
    assert said == ["يوم", "يومين", "7 أيام", "30 يومًا", "100 يوم", "0.5 يوم"]


def test_only_documented_parts_of_gradio_are_used():
    package = Path(sitr.__file__).parent
    python = "\n".join(path.read_text("utf-8") for path in package.rglob("*.py"))
    assert set(re.findall(r"(?:from|import) gradio.*", python)) == {"import gradio as gr"}
    documented = {"Blocks", "HTML", "mount_gradio_app", "themes.Base", "themes.LocalFont"}
    assert set(re.findall(r"\bgr\.([\w.]+)", python)) <= documented
    for path in (package / "ui").rglob("*"):
        if path.suffix in (".js", ".css", ".html"):
            assert not re.search(r"gradio|svelte|\.dark\b", path.read_text("utf-8")), path


def test_every_sample_is_offered():
    assert wording.SAMPLE_NAMES.keys() == SAMPLES.keys()
