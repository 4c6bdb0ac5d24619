"""The docs stay true: what they show is run, and what they point to exists.

In a `console` block, `$` starts a command and `>` a message to the chat last started. Every other
line must be printed, in that order, and `…` stands for anything. A `json` block edits the plan
that was last written.
"""

import hashlib
import json
import pkgutil
import re
import shlex
import shutil
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import polars as pl
import pytest
from pypdf import PdfReader

from tests.large import command

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
CODE_FOLDERS = ("sitr", "tests", "evals", "benchmarks", "scripts")


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@dataclass
class Step:
    line: str
    typed: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    edits: list = field(default_factory=list)


def steps_of(text):
    steps = []
    for language, block in FENCE.findall(text):
        if language == "json":
            steps[-1].edits.append(json.loads(block))
            continue
        for line in block.splitlines():
            if line.startswith("$ "):
                steps.append(Step(line.removeprefix("$ sitr ")))
            elif line.startswith("> "):
                steps[-1].typed.append(line[2:])
            else:
                steps[-1].shown += filter(str.strip, line.split("…"))
    assert steps
    return steps


def edited(plan, edit):
    return plan | {
        name: edited(plan[name], value) if isinstance(value, dict) else value
        for name, value in edit.items()
    }


def assert_in_order(pieces, printed):
    rest = " ".join(printed.split())
    for piece in pieces:
        found = re.search(rf"(?<!\w){re.escape(' '.join(piece.split()))}(?!\w)", rest)
        assert found, f"{piece!r} is not in its place in:\n{printed}"
        rest = rest[found.end() :]


def follow(text):
    """Does what a reader would, who also copies out the files that the chat names."""
    for step in steps_of(text):
        line, _, target = step.line.partition(" > ")
        result = command(*shlex.split(line), stdin="\n".join(step.typed))
        assert_in_order(step.shown, result.output)
        for path in re.findall(r"^(?:output|report|plan): (.+)$", result.stdout, re.M):
            shutil.copy(path, ".")
        if target:
            plan = json.loads(result.stdout)
            for edit in step.edits:
                plan = edited(plan, edit)
            Path(target).write_text(json.dumps(plan))


def tables_of(text):
    """Each as its header and its rows."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        header, _, *rows = (
            tuple(cell.strip(" `") for cell in line.split("|")[1:-1]) for line in table.splitlines()
        )
        yield header, rows


def cells(path):
    return pl.read_csv(path, infer_schema=False)


@pytest.fixture
def folder(tmp_path, monkeypatch, sitr_home, real_embeddings):
    """The samples where the docs have them, and the key behind the example's pseudonyms."""
    shutil.copytree(ROOT / "evals/data", tmp_path / "evals/data")
    monkeypatch.chdir(tmp_path)
    sitr_home.mkdir(mode=0o700)
    (sitr_home / "key").write_text(hashlib.sha256(b"manual").hexdigest())


def test_the_worked_example_runs_as_shown(folder):
    text = read("docs/example.md")
    follow(text)
    before, after, (_, figures) = tables_of(text)
    files = "evals/data/fraud_detection.csv", "fraud_detection_anonymized.csv"
    for (header, rows), file in zip((before, after), files, strict=True):
        assert set(rows) <= set(cells(file).select(header).rows())
    first_page = PdfReader("report.pdf").pages[0].extract_text()
    for label, figure, _ in figures:
        assert_in_order([f"{figure} {label}"], first_page)


def recipe(title):
    return read("docs/recipes.md").partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    ("title", "by_chat", "by_commands"),
    [
        ("A vendor", "customer_data_anonymized.csv", "vendor.csv"),
        ("A researcher", "healthcare_anonymized.csv", "study.csv"),
    ],
)
def test_a_recipe_gives_one_file_by_chat_and_by_commands(folder, title, by_chat, by_commands):
    follow(recipe(title))
    assert cells(by_chat).equals(cells(by_commands))


def test_the_monthly_recipe_gives_files_that_join(folder):
    sample = cells("evals/data/fraud_detection.csv")
    for month, start in (("january", "2024-01"), ("february", "2024-02")):
        sample.filter(pl.col("transaction_date").str.starts_with(start)).write_csv(f"{month}.csv")
    follow(recipe("A monthly file"))
    Path("january_anonymized.csv").rename("january_out.csv")

    def in_both(ending):
        january, february = (cells(f"{month}{ending}") for month in ("january", "february"))
        return len(set(january["customer_id"]) & set(february["customer_id"]))

    assert in_both("_out.csv") == in_both(".csv") > 0


@cache
def code_paths():
    paths = (path for name in CODE_FOLDERS for path in (ROOT / name).rglob("*"))
    return [path for path in paths if "__pycache__" not in path.parts]


def test_the_glossary_has_the_arabic_that_sitr_uses():
    source = "".join(
        path.read_text(encoding="utf-8")
        for path in code_paths()
        if path.is_relative_to(ROOT / "sitr") and path.suffix in (".py", ".html", ".toml")
    )
    rows = [row for _, rows in tables_of(read("docs/glossary.md")) for row in rows]
    assert rows
    assert [term for row in rows for term in row[1].split("، ") if term not in source] == []


def anchors(path):
    headings = re.findall(r"^#+ (.+)$", FENCE.sub("", read(path)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", FENCE.sub("", read(page)))
    assert [link for link in links if not resolves(link)] == []


def is_module_or_member(name):
    path = ROOT / name.replace(".", "/")
    if path.is_dir() or path.with_suffix(".py").exists():
        return True
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.mark.parametrize("page", PAGES)
def test_the_code_that_is_named_exists(page):
    text, top = read(page), "|".join(CODE_FOLDERS)
    paths = re.findall(r"`([\w/]+\.(?:py|toml))[`:]", text)
    paths += re.findall(rf"(?<![\w/.-])(?:{top})/[\w/.-]*\w", text)
    modules = re.findall(rf"(?:`|-m )((?:{top})(?:\.\w+)+)", text)
    known = [path.as_posix() for path in (*code_paths(), *ROOT.iterdir())]
    # A file may be named by the end of its path alone.
    missing = [name for name in paths if not any(path.endswith(f"/{name}") for path in known)]
    missing += [name for name in modules if not is_module_or_member(name)]
    assert missing == []
