"""Finding the header: the first row that spans the table and is unlike the rows below it.

Headers are released untreated, so a row that could be a person's is never taken for one, nor
passed over. Where the rows do not settle it, the user is asked.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from sitr.errors import InputError
from sitr.language import Text
from sitr.tables.header.likeness import Sign
from sitr.tables.header.names import grouped, with_questions
from sitr.tables.header.people import require_no_people
from sitr.tables.header.top_row import Record, TopRow
from sitr.tables.options import ReadOptions, header_lines
from sitr.tables.questions import HEADERLESS, ReadingQuestion, header_at

SNIFFED_ROWS = 200
_MOST_TITLE_ROWS = 50

_NO_HEADER = Text(
    "{name} seems to have no header: row {line} looks like data, and headers are released as they "
    "are. Which row names the columns?",
    "يبدو أن {name} بلا صف عناوين، فالصف {line} يشبه البيانات، والعناوين تُنشر كما هي. أي صف "
    "يسمّي الأعمدة؟",
)
_IN_DOUBT = Text(
    "Row {line} of {name} is unlike the rows below it. Is it part of the header, or data?",
    "الصف {line} من {name} يختلف عن الصفوف التي تحته. هل هو من العناوين أم من البيانات؟",
)
_HOLDS_DATA = Text(
    "Row {line} of {name} holds data, so it can be neither a header nor passed over. Put the "
    "header above all the data, or give other rows as the header.",
    "في الصف {line} من {name} بيانات، فلا يُتخذ عنوانًا ولا يُتجاوز. ضع العناوين فوق البيانات "
    "كلها، أو اذكر صفوفًا أخرى للعناوين.",
)
_DATA_AS_NAMES = Text(
    "The names of the columns of {name} are a row of data, and names are released as they are. "
    "Make the table again, with a header.",
    "أسماء أعمدة {name} صف من البيانات، والأسماء تُنشر كما هي. أنشئ الجدول من جديد بصف عناوين.",
)
_NO_SUCH_ROW = Text(
    "{name} has no header at row {rows}: that row is empty, or too far down.",
    "لا عناوين في الصف {rows} من {name}، فهو فارغ أو بعيد عن أول الملف.",
)


@dataclass(frozen=True)
class Heading:
    header: list[str]
    # The records above the data, and the lines of those that gave no name.
    records: list[Record]
    passed_over: list[int]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of fields; the larger on a tie."""
    counts = Counter(len(row) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def find_heading(records: list[Record], name: str, options: ReadOptions) -> Heading:
    top = _Top(records, name, options.planned)
    if options.released:
        return top.of_release()
    if options.header_rows is None or options.one_of_several:
        try:
            return top.found()
        except ReadingQuestion:
            if options.header_rows is None:
                raise
    return top.stated(options.header_rows)


def rows_of_labels(names: list[str], records: list[Record], name: str) -> int:
    """For a table that has its names already: how many of its first rows are units or the like."""
    rows = _Top([(0, names), *records], name, frozenset()).rows
    # pandas numbers the columns that have no names.
    if rows[0].is_surely_data and names != ["0", "1"]:
        raise InputError(_DATA_AS_NAMES.fill(name=name))
    pairs = takewhile(lambda pair: pair[1].continues(pair[0]), pairwise(rows))
    return len(list(pairs))


class _Top:
    """The first rows of a file."""

    def __init__(self, records: list[Record], name: str, known: frozenset[str]) -> None:
        self._records, self._name, self._known = records, name, known
        self._width = usual_width([row for _, row in records])
        used = {
            p for _, row in records for p, cell in enumerate(row[: self._width]) if cell.strip()
        }
        self.rows = [
            TopRow(record, records[index + 1 :], used, known)
            for index, record in enumerate(records[: SNIFFED_ROWS // 2])
        ]

    def found(self) -> Heading:
        first = self._first_of_header()
        last, doubted = first, None
        for index, row in enumerate(self.rows[first + 1 : _MOST_TITLE_ROWS], start=first + 1):
            if index + 1 < len(self._records) and row.continues(self.rows[last]):
                last, doubted = index, None
                continue
            doubted = doubted or (row if row.is_in_doubt and not row.is_caption else None)
            # More titles may stand between a wide one and the header.
            if not row.is_caption and (row.is_wide or row.data or not row.labels):
                break
        if doubted:
            raise self._doubt(self.rows[first], self.rows[last], doubted)
        heading = self._heading(first, last)
        # Stated rows do not reach up for headings, so the answer must take those in.
        lines = [line for line, _ in heading.records if line not in heading.passed_over]
        stated = header_at(min(lines[0], self.rows[first].line), self.rows[last].line)
        require_no_people(heading.header, self._name, stated)
        return heading

    def of_release(self) -> Heading:
        """One row only. Whatever follows it is measured."""
        named = not self._known.isdisjoint(self.rows[0].cells)
        try:
            first = 0 if named else self._first_of_header()
        except ReadingQuestion as question:
            raise InputError(question.text) from None
        lines = [row.line for row in self.rows[:first]]
        return Heading(self.rows[first].fields, self._records[: first + 1], lines)

    def stated(self, rows: str) -> Heading:
        if not (lines := header_lines(rows)):
            titles = [row.line for row in takewhile(TopRow.is_lone_title, self.rows[:-1])]
            return Heading([""] * self._width, self._records[: len(titles)], titles)
        chosen = [index for index, row in enumerate(self.rows) if row.line in lines]
        if not chosen:
            raise InputError(_NO_SUCH_ROW.fill(name=self._name, rows=rows))
        for index, row in enumerate(self.rows[: chosen[-1] + 1]):
            # Her word stands for a header of figures, but not for a person's row.
            if row.is_surely_data and (index != chosen[0] or row.signs[Sign.PERSON]):
                raise InputError(_HOLDS_DATA.fill(name=self._name, line=row.line))
        return self._heading(chosen[0], chosen[-1], highest=chosen[0])

    def _first_of_header(self) -> int:
        if index := self._below_particulars():
            return index
        for index, row in enumerate(self.rows[:_MOST_TITLE_ROWS]):
            if row.is_wide and not row.is_comment and row.could_head:
                # "Report, Customers" above a table of three columns is a title.
                if row.is_full or not row.is_title or not self._header_follows(index):
                    return index
            elif not row.is_title:
                break
        # What was passed over as a title may be a header with blank names, or "# of visits".
        if index and (above := self.rows[index - 1]).could_head and above.filled != [0]:
            return index - 1
        own = [header_at(row.line, row.line)] * (not row.signs[Sign.PERSON])
        raise ReadingQuestion(_NO_HEADER.fill(name=self._name, line=row.line), [HEADERLESS, *own])

    def _below_particulars(self) -> int | None:
        """Lines such as "Run by, Huda" can fill a narrow table. An empty line sets them apart."""
        top = self.rows[:_MOST_TITLE_ROWS]
        index = next((i for i in range(1, len(top)) if top[i].line > top[i - 1].line + 1), 0)
        row, above = top[index], top[:index]
        if index < 2 or not row.is_full or row.data or not row.labels:
            return None
        repeats = any(row.cells == other.cells for other in above)
        if repeats or any(other.is_surely_data for other in above):
            return None
        return index if all(o.is_title or o.labels >= max(o.data, 1) for o in above) else None

    def _header_follows(self, index: int) -> bool:
        following = next((row for row in self.rows[index + 1 :] if row.is_full), None)
        return following is not None and not following.data and following.labels > 0

    def _doubt(self, first: TopRow, last: TopRow, row: TopRow) -> ReadingQuestion:
        spans = (first.line, last.line), (first.line, row.line), (row.line, row.line)
        text = _IN_DOUBT.fill(name=self._name, line=row.line)
        return ReadingQuestion(text, [header_at(*span) for span in spans])

    def _heading(self, first: int, last: int, highest: int = 0) -> Heading:
        """The names are those of the fullest row, completed from the row above or below it."""
        own = [i for i in range(first, last + 1) if not self.rows[i].is_caption] or [first]
        most = max(len(self._unmerged(index)[1]) for index in own)
        fullest = [index for index in own if len(self._unmerged(index)[1]) == most]
        main = next((i for i in fullest if self.rows[i].is_worded_as_header), fullest[0])
        row, naming = self.rows[main], {main}
        header, filled = self._unmerged(main)
        is_full = row.is_full and len(filled) == len(row.filled)
        if is_full and len(set(filled)) == len(filled):
            header = with_questions(header, self._cells(main + 1)) if main < last else row.fields
        elif main > highest and self._holds_headings(main - 1):
            upper = self._cells(main - 1)
            suffices = all(below or not above for above, below in zip(upper, header, strict=True))
            header, naming = grouped(upper, header, suffices), {main - 1, main}
        elif main < last:
            header, naming = grouped(header, self._unmerged(main + 1)[0], False), {main, main + 1}
        else:
            header = row.fields
        records = self._records[: last + 1]
        lines = [line for index, (line, _) in enumerate(records) if index not in naming]
        return Heading(header, records, lines)

    def _holds_headings(self, index: int) -> bool:
        row = self.rows[index]
        is_next = row.line + 1 == self.rows[index + 1].line or row.is_wide
        return is_next and row.filled != [0] and not row.is_caption and row.could_head

    def _cells(self, index: int) -> list[str]:
        return (self.rows[index].cells + [""] * self._width)[: self._width]

    def _unmerged(self, index: int) -> tuple[list[str], list[str]]:
        """Its cells, without those that run down from the row above; and the filled ones."""
        above = self._cells(index - 1) if index else [""] * self._width
        cells = ["" if a == b else b for a, b in zip(above, self._cells(index), strict=True)]
        return cells, list(filter(None, cells))
