"""Scores the scrubber, and Presidio beside it, on the labelled notes in evals/data/notes."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sitr.models.ner import load_ner
from sitr.scrubbing.found import EntityFinder, Span
from sitr.scrubbing.scrubber import Scrubber

NOTES = Path(__file__).parent / "data" / "notes"
LANGUAGES = ("ar", "en")
NAMED_KINDS = ("NAME", "PLACE", "ORGANIZATION")
PATTERNED = "all patterned"

_MARK = re.compile(r"⟦(\w+)\|(.*?)⟧", re.DOTALL)
_WORD = re.compile(r"[^\W_]+")


class LabelledNote(NamedTuple):
    language: str
    text: str
    row: list[str]
    marks: list[Span]


class Run(NamedTuple):
    name: str
    found: list[list[Span]]
    seconds: float


def read_notes(name: str) -> list[LabelledNote]:
    notes = []
    for line in (NOTES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        text, marks, position = "", [], 0
        for mark in _MARK.finditer(record["text"]):
            text += record["text"][position : mark.start()]
            marks.append(Span(len(text), len(text) + len(mark[2]), mark[1]))
            text, position = text + mark[2], mark.end()
        text += record["text"][position:]
        notes.append(LabelledNote(record["language"], text, record["row"], marks))
    return notes


def run_sitr(
    name: str, notes: Sequence[LabelledNote], ner: EntityFinder | None = None, rows: bool = True
) -> Run:
    scrubber = Scrubber(ner=ner)
    scrubber.find(["Loads the lists: patient Zzyzx Khalid, في الرياض"])
    started = time.process_time()
    found = scrubber.find([note.text for note in notes], [n.row for n in notes] if rows else None)
    return Run(name, found, time.process_time() - started)


def run_presidio(python: str, notes: Sequence[LabelledNote]) -> Run:
    answer = subprocess.run(
        [python, str(Path(__file__).with_name("presidio_runner.py"))],
        input=json.dumps([note.text for note in notes]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    result = json.loads(answer.stdout)
    found = [[Span(*span) for span in spans] for spans in result["found"]]
    return Run("Presidio", found, result["seconds"])


def tally(notes: Sequence[LabelledNote], run: Run) -> Counter[tuple[str, str, str]]:
    """Counts by language, kind and outcome.

    A mark is found if placeholders of any kind cover all its letters and digits. A placeholder
    is right if it touches a mark. A word is left alone if none of its unmarked letters is covered.
    """
    counts: Counter[tuple[str, str, str]] = Counter()
    for note, found in zip(notes, run.found, strict=True):
        covered, marked = _positions(found), _positions(note.marks)
        outcomes = []
        for start, end, kind in note.marks:
            is_found = all(i in covered for i in range(start, end) if note.text[i].isalnum())
            outcomes += [(kind, "marks")] + [(kind, "found")] * is_found
        for start, end, kind in found:
            is_right = not marked.isdisjoint(range(start, end))
            outcomes += [(kind, "placeholders")] + [(kind, "right")] * is_right
        for kind, outcome in outcomes:
            counts[note.language, kind, outcome] += 1
            if kind not in NAMED_KINDS:
                counts[note.language, PATTERNED, outcome] += 1
        for word in _WORD.finditer(note.text):
            if unmarked := set(range(*word.span())) - marked:
                counts[note.language, "", "words"] += 1
                counts[note.language, "", "left alone"] += covered.isdisjoint(unmarked)
    return counts


def report(notes: Sequence[LabelledNote], runs: Sequence[Run]) -> str:
    """A Markdown table with a column for each run."""
    tallies = [tally(notes, run) for run in runs]
    patterned = sorted({mark.kind for note in notes for mark in note.marks} - set(NAMED_KINDS))
    rows = [["Precision / recall / F1, %", "Marks", *(run.name for run in runs)]]
    rows.append(["---"] * len(rows[0]))
    for kind in (*patterned, PATTERNED, *NAMED_KINDS):
        for language in LANGUAGES:
            marks = str(tallies[0][language, kind, "marks"])
            rows.append(
                [f"{kind}, {language}", marks, *(_scores(t, language, kind) for t in tallies)]
            )
    for language in LANGUAGES:
        words = tallies[0][language, "", "words"]
        shares = [f"{100 * t[language, '', 'left alone'] / words:.1f}" for t in tallies]
        rows.append([f"Other words left alone, {language}", str(words), *shares])
    characters = sum(len(note.text) for note in notes)
    rates = [f"{characters / run.seconds:,.0f}" for run in runs]
    rows.append(["Characters a CPU second", "", *rates])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _scores(counts: Counter[tuple[str, str, str]], language: str, kind: str) -> str:
    precision = counts[language, kind, "right"] / (counts[language, kind, "placeholders"] or 1)
    recall = counts[language, kind, "found"] / (counts[language, kind, "marks"] or 1)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return " / ".join(f"{100 * score:.1f}" for score in (precision, recall, f1))


def _positions(spans: Sequence[Span]) -> set[int]:
    return {position for start, end, _ in spans for position in range(start, end)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=("held_out", "development"), default="held_out")
    parser.add_argument("--ner", action="append", default=[], metavar="NAME", help="repeatable")
    parser.add_argument("--presidio", metavar="PYTHON", help="a Python with presidio-analyzer")
    options = parser.parse_args()
    notes = read_notes(options.set)
    runs = [run_sitr("Rules", notes), run_sitr("Rules, no row", notes, rows=False)]
    for name in options.ner:
        ner = load_ner(name, lambda message: print(message, file=sys.stderr))
        runs.append(run_sitr(f"Rules + {Path(name).name}", notes, ner))
    if options.presidio:
        runs.append(run_presidio(options.presidio, notes))
    print(f"{len(notes)} notes of {options.set}.jsonl\n\n{report(notes, runs)}")


if __name__ == "__main__":
    main()
