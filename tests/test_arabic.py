"""Whatever the chat, the page or the report can show has its Arabic."""

import ast
import errno
import os
import re
import sqlite3
from pathlib import Path
from string import Formatter

import pytest

import sitr
from sitr.errors import InputError, cause_of
from sitr.plan.plan import Plan
from sitr.service.exports import audit_table
from sitr.store.audit import AuditEntry
from sitr.techniques.hierarchies.built_in import LADDERS
from sitr.vocabulary.levels import level_name
from tests.helpers import KEPT, QUASI

PACKAGE = Path(sitr.__file__).parent
# Only a shell command or a Python program can meet the errors of these, so they are in English.
SHELL_ONLY = (
    "anonymization/engines/spark/",
    "store/accounts.py",
    "tables/frames.py",
    "ui/cli/",
    "ui/web/listening.py",
)
ARABIC = re.compile("[\u0621-\u064a]")


@pytest.fixture(scope="module")
def modules():
    return {
        path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8"))
        for path in PACKAGE.rglob("*.py")
    }


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def calls(tree, names):
    return [n for n in ast.walk(tree) if isinstance(n, ast.Call) and name_of(n.func) in names]


def is_string(node, tree):
    """Whether it is plainly a str, which has one language, and no Text."""
    match node:
        case ast.Constant() | ast.JoinedStr() | ast.BinOp():
            return True
        case ast.IfExp():
            return is_string(node.body, tree) or is_string(node.orelse, tree)
        case ast.Call():
            return name_of(node.func) in ("str", "say", "format", "join")
        case ast.Name():
            own = (n for n in tree.body if isinstance(n, ast.Assign))
            return any(is_string(n.value, tree) for n in own if name_of(n.targets[0]) == node.id)
    return name_of(node) in ("en", "ar")


def one_language(tree, errors):
    """The lines of errors that are given a string. A validator's ValueError is shown too."""
    validates = any(getattr(node, "module", None) == "pydantic" for node in tree.body)
    raised = calls(tree, errors | {"ValueError"} if validates else errors)
    return [call.lineno for call in raised if call.args and is_string(call.args[0], tree)]


def test_no_error_is_in_one_language(modules):
    classes = [n for tree in modules.values() for n in tree.body if isinstance(n, ast.ClassDef)]
    errors = {"SitrError"}
    while more := {c.name for c in classes if errors & {*map(name_of, c.bases)}} - errors:
        errors |= more
    found = {path: lines for path, tree in modules.items() if (lines := one_language(tree, errors))}
    assert all(any(path.startswith(place) for path in found) for place in SHELL_ONLY)
    assert {p: lines for p, lines in found.items() if not p.startswith(SHELL_ONLY)} == {}


def pieces(node):
    """The words of a template or an f-string, and the names of what is put into it."""
    if isinstance(node, ast.Constant):
        parts = list(Formatter().parse(node.value))
        return "".join(part[0] for part in parts), {part[1] for part in parts} - {None}
    words = "".join(part.value for part in node.values if isinstance(part, ast.Constant))
    return words, {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}


def test_both_languages_of_a_text_say_the_same_things(modules):
    checked, faulty = 0, []
    for path, tree in modules.items():
        for call in calls(tree, {"Text", "say"}):
            if [isinstance(each, ast.Constant | ast.JoinedStr) for each in call.args] != [True] * 2:
                continue
            (english, ours), (arabic, theirs) = map(pieces, call.args)
            is_untranslated = re.search("[A-Za-z]{3}", english) and not ARABIC.search(arabic)
            checked += 1
            if ours != theirs or is_untranslated:
                faulty.append(f"{path}:{call.lineno}")
    assert not faulty, " ".join(faulty)
    assert checked > 500


@pytest.mark.parametrize(
    ("fields", "arabic"),
    [
        ({"thresholds": {"k": 0}}, "قيمة k: يجب ألا تقل القيمة عن 1."),
        ({"thresholds": {"k": 2.5}}, "قيمة k: يجب أن تكون القيمة عددًا صحيحًا."),
        ({"thresholds": {"k": True}}, "قيمة k: يجب أن تكون القيمة رقمًا، لا true أو false."),
        ({"thresholds": {"max_suppression": 2}}, "حذفها: يجب ألا تزيد القيمة على 1."),
        ({"recoding": "both"}, "نوع التعميم: يجب أن تكون القيمة local أو global."),
        ({"treshold": 1}, "treshold: حقل غير معروف"),
        ({"header_rows": "x"}, "تُذكر صفوف العناوين"),
        ({"columns": {"sample": 1}}, "columns.sample: يجب أن تكون القيمة حقولًا"),
        ({"columns": {"age": {"role": KEPT, "weight": 2}}}, "دوره شبه معرّف أو تاريخ."),
        ({"protect": ["age"]}, "الخطة غير صالحة: لا تمكن حماية «age»"),
    ],
)
def test_a_faulty_plan_is_explained_in_arabic(fields, arabic):
    with pytest.raises(InputError) as refusal:
        Plan.from_dict({"columns": {"age": {"role": QUASI}}} | fields)
    assert arabic in refusal.value.text.ar and not ARABIC.search(str(refusal.value))


def test_the_systems_own_words_have_arabic(tmp_path):
    missing = OSError(errno.ENOENT, os.strerror(errno.ENOENT))
    assert cause_of(missing) == (missing.strerror, "المسار غير موجود")
    assert cause_of(OSError(errno.EIO, "Input/output error")).ar == "خطأ في النظام (EIO)"
    with pytest.raises(sqlite3.Error) as refusal:
        sqlite3.connect(tmp_path / "no" / "such.db")
    assert cause_of(refusal.value) == (str(refusal.value), "تعذّر فتح الملف")


def test_every_usual_level_has_its_arabic():
    levels = {level for ladder in LADDERS.values() for level in ladder.usual_levels}
    assert [level for level in levels if re.search("[a-z]", level_name(level).ar)] == []


def test_every_action_in_the_manual_has_its_arabic_beside_its_code():
    manual = (PACKAGE.parent / "docs/records.md").read_text("utf-8")
    table = manual.partition("| Action | Detail |")[2].partition("\n\n")[0]
    actions = [a for row in table.splitlines()[2:] for a in re.findall(r"\w+", row.split("|")[1])]
    log = [AuditEntry(1, "", "", "", action, "", "", "") for action in actions]
    shown = audit_table(log, "ar")["الإجراء"]
    assert len(shown) > 10
    for action, cell in zip(actions, shown, strict=True):
        assert ARABIC.match(cell) and cell.endswith(f"({action})")
