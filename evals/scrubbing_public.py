"""Scores the scrubber's names on a folder of public text, which is no part of the project.

A .conll file has a word and its tags on each line, and a blank line after each sentence.
A .txt file has one text a line and no labels, so its placeholders are counted, and can be listed.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from evals.scrubbing import LabelledNote, Run, run_sitr, tally
from sitr.models.ner import load_ner
from sitr.scrubbing.found import Span

_PERSON = re.compile(r"([BI])-(?:PERS?|person)")
_CONTEXT = 30


def read_conll(path: Path) -> list[LabelledNote]:
    notes = []
    for sentence in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        text, marks = "", list[Span]()
        for word, *tags in map(str.split, sentence.splitlines()):
            if tag := next(filter(None, map(_PERSON.fullmatch, tags)), None):
                continues = tag[1] == "I" and marks and marks[-1].end == len(text) - 1
                start = marks.pop().start if continues else len(text)
                marks.append(Span(start, len(text) + len(word), "NAME"))
            text += f"{word} "
        notes.append(LabelledNote("", text, [], marks))
    return notes


def read_lines(path: Path) -> list[LabelledNote]:
    return [LabelledNote("", line, [], []) for line in path.read_text("utf-8").splitlines()]


def scores(notes: list[LabelledNote], run: Run) -> list[str]:
    counts = tally([_without_prefixes(*pair) for pair in zip(notes, run.found, strict=True)], run)
    marks, found, placeholders, right = (
        counts["", "NAME", outcome] for outcome in ("marks", "found", "placeholders", "right")
    )
    words = counts["", "", "words"]
    shares = [f"{100 * right / placeholders:.1f}", f"{100 * found / marks:.1f}"] if marks else []
    alone = f"{100 * counts['', '', 'left alone'] / words:.2f}"
    return [str(words), alone, str(placeholders), *([str(marks), *shares] if marks else [""] * 3)]


def _without_prefixes(note: LabelledNote, found: list[Span]) -> LabelledNote:
    """A corpus labels the whole of ولخالد, where the scrubber leaves "and to" in place."""
    starts = {start for start, _, _ in found}
    marks = []
    for mark in note.marks:
        prefixes = [n for n in (1, 2) if re.fullmatch("[وف]?[بلك]?", note.text[mark.start :][:n])]
        cut = next((n for n in prefixes if mark.start + n in starts), 0)
        marks.append(mark._replace(start=mark.start + cut))
    return note._replace(marks=marks)


def listed_names(notes: list[LabelledNote], run: Run) -> Iterator[str]:
    for note, found in zip(notes, run.found, strict=True):
        for start, end, kind in found:
            if kind == "NAME":
                before, after = note.text[:start][-_CONTEXT:], note.text[end:][:_CONTEXT]
                yield f"{before}⟦{note.text[start:end]}⟧{after}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="print each name of the .txt files")
    parser.add_argument("--ner", metavar="NAME", help="a model to add to the rules")
    options = parser.parse_args()
    ner = options.ner and load_ner(options.ner, lambda message: print(message, file=sys.stderr))
    print("| File | Other words | Left alone, % | `[NAME]`s | Names | Precision, % | Recall, % |")
    print("|---" * 7 + "|")
    names = []
    for pattern, read in (("*.conll", read_conll), ("*.txt", read_lines)):
        for path in sorted(options.folder.glob(pattern)):
            notes = read(path)
            run = run_sitr(path.stem, notes, ner)
            print(f"| {' | '.join([path.stem, *scores(notes, run)])} |")
            if options.list and read is read_lines:
                names += [f"{path.stem}: {name}" for name in listed_names(notes, run)]
    print(*names, sep="\n")


if __name__ == "__main__":
    main()
