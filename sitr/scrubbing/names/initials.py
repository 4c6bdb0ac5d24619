"""Initials, beside a name or in place of one: M.Kh. Alharbi, Alharbi M.K., م.خ."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from sitr.saudi.lexicon import Grade, grade, is_family_name
from sitr.scrubbing.found import Span
from sitr.scrubbing.names.extent import name_end
from sitr.scrubbing.names.neighbours import acts, cue_before, has_title
from sitr.scrubbing.names.word_forms import could_be_name
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note, words_of
from sitr.scrubbing.reading.vocabulary import context
from sitr.scrubbing.row.own import Own

# One Arabic letter takes two Latin ones.
_INITIAL = r"(?:[kgsdtz]h|ch|[a-zء-ي])"
_RUN = re.compile(
    rf"(?<![\w'/])(?:و(?=[ء-ي]\.[ء-ي]\b))?(?P<it>(?:{_INITIAL} ?\.-? ?){{1,5}}?"
    rf"(?:{_INITIAL}\.(?! ?{_INITIAL}\b)|(?<=[.-]){_INITIAL}\b(?![.'/-]\w))|{_INITIAL}\.(?!\d))"
)
_UNDOTTED = re.compile(rf"(?<![\w'/.])(?:[ء-ي](?: [ء-ي]){{0,2}}|{_INITIAL}{{2,3}}) $")


def find_initials(note: Note) -> Iterator[Span]:
    names = [found for found in note.found if found.kind == "NAME"]
    for name in names:
        yield from _undotted_before(note, name)
    if "." not in note.text:
        return
    covered = {place for start, end, _ in names for place in range(start, end)}
    taken = {start for start, _, kind in note.found if kind != "NAME"}
    for run in _RUN.finditer(note.text):
        start, end = run.span("it")
        is_free = start in covered or note.remaining[start] == note.text[start]
        if is_free and start not in taken:
            yield from _name_of(note, start, end, covered)


def _name_of(note: Note, start: int, end: int, covered: set[int]) -> Iterator[Span]:
    letters = words_of(note.text[start:end])
    first = bisect_left(note.words, (start,))
    after = first + len(letters)
    following = note.words[after] if note.gap(after) in (".", ". ", " ") else None
    is_arabic, is_single = not letters[0].isascii(), len(letters) == 1
    is_capital = is_arabic or note.words[first].written[0].isupper()
    is_abbreviation = "".join(letters) in context("dotted_abbreviations")
    follows_number = note.key(first - 1).isdigit() and note.gap(first) in ("", " ")
    if following and following.start in covered and following.key.isascii() != is_arabic:
        if is_single:
            # Before a given name, م. is "engineer". Either letter may also end a sentence.
            is_title = letters[0] in context("short_titles")
            is_initial = not is_title or (letters[0] != "د" and is_family_name(following.key))
            is_initial &= not follows_number and (is_capital or is_family_name(following.key))
        else:
            is_initial = "".join(letters) != "اد" and not (is_abbreviation and follows_number)
            is_initial &= is_capital or not is_abbreviation
        if is_initial:
            yield Span(start, following.end, "NAME")
        return
    is_introduced = has_title(note, first)
    if (is_abbreviation and not is_introduced) or follows_number:
        return
    previous = note.words[first - 1]
    if (
        note.gap(first) in (" ", ", ")
        and previous.start in covered
        and (is_capital or not is_single)
    ):
        if not is_single or (note.gap(first) == " " and letters[0] != "و"):
            yield Span(previous.start, end - is_single, "NAME")
    elif not is_single and is_capital:
        if following and _could_be_surname(note, after):
            yield Span(start, note.words[name_end(note, after, Own()) - 1].end, "NAME")
        elif is_arabic or is_introduced or _is_person(note, first, after, letters):
            yield Span(start, end, "NAME")


def _could_be_surname(note: Note, index: int) -> bool:
    word = note.words[index]
    if not note.key(index).isalpha() or cues(word.key) & ~Cue.PARTICLE & ~Cue.OPENER:
        return False
    if word.key.isascii() and not word.written[0].isupper():
        return False
    return grade(word.key) is not Grade.WORD and (could_be_name(word.key) or bool(cues(word.key)))


def _is_person(note: Note, first: int, after: int, letters: list[str]) -> bool:
    """Dotted capitals alone are usually an abbreviation."""
    is_introduced = cue_before(note, first) & (Cue.ROLE | Cue.NAMING | Cue.PERSONAL)
    is_subject = cues(note.key(after)) & Cue.VERB and note.key(after) not in context(
        "impersonal_verbs"
    )
    is_named = note.key(first - 1) == "by" or any(len(letter) > 1 for letter in letters)
    return bool(is_introduced or is_subject or is_named or acts(note, after - 1))


def _undotted_before(note: Note, name: Span) -> Iterator[Span]:
    """MK Alharbi, م خ الحربي. Before a given name such letters are a title or a role."""
    run = _UNDOTTED.search(note.remaining, max(0, name.start - 8), name.start)
    said = words_of(note.text[name.start : name.end])
    if not run or not said or not (is_family_name(said[0]) or said[0] in ("al", "el")):
        return
    letters, written = run[0].strip(), note.written(run.start(), run.end() - 1)
    if letters.isascii():
        is_initials = written.isupper() and not note.written(name.start, name.end).isupper()
        is_initials &= len(letters) == 2 or grade(letters) is Grade.UNKNOWN
    else:
        is_initials = letters not in ("د", "و", "ل", "ب", "ع", "ف", "ا د")
    if is_initials and not cues(letters) and not note.before(run.start(), 2).strip().isdigit():
        yield Span(run.start(), name.end, "NAME")
