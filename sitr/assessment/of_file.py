"""What had to be decided to read the file."""

from collections.abc import Iterator

from sitr.assessment.warning import Fix, ReleaseWarning
from sitr.language import Text, listed
from sitr.tables.questions import sheet_named, some_of
from sitr.tables.read import Remarks

_SHEETS = Text(
    "Only the sheet {sheet} is read and released. The workbook also has: {others}.",
    "تُقرأ الورقة {sheet} وحدها وتُنشر. وفي المصنف أيضًا: {others}.",
)
_SKIPPED = Text(
    "{count:,} row(s) with too many fields or too few are left out (line {lines}).",
    "استُبعد {count:,} من الصفوف لأن حقولها أكثر من حقول العنوان أو أقل (السطر {lines}).",
)
_FOOTER = Text(
    "{count:,} row(s) of totals or notes are left out (line {lines}).",
    "استُبعد {count:,} من صفوف المجاميع أو الملاحظات (السطر {lines}).",
)
_HEADINGS = Text(
    "{count:,} row(s) of titles, units, questions or repeated headers are left out (line {lines}).",
    "استُبعد {count:,} من صفوف العناوين الفرعية أو الوحدات أو الأسئلة أو العناوين المكررة (السطر "
    "{lines}).",
)
_HIDDEN = Text(
    "{count:,} hidden row(s) are left out (line {lines}).",
    "استُبعد {count:,} من الصفوف المخفية (السطر {lines}).",
)
_COLUMNS = Text("These columns are not read: {names}.", "لا تُقرأ هذه الأعمدة: {names}.")
_SHORT = Text(
    "{count:,} row(s) have too few fields, and their last cells are taken to be blank "
    "(line {lines}). Check that nothing in them has slipped sideways.",
    "في {count:,} من الصفوف حقول ناقصة فعُدّت خلاياها الأخيرة فارغة (السطر {lines}). تأكد من أن "
    "قيمها في أعمدتها الصحيحة.",
)


def file_warnings(remarks: Remarks) -> Iterator[ReleaseWarning]:
    if others := remarks.other_sheets:
        say, _, change = sheet_named(others[0])
        text = _SHEETS.fill(sheet=remarks.sheet, others=listed(others))
        yield ReleaseWarning("other_sheets", text, fix=Fix(say, change))
    for code, wording, lines in (
        ("rows_left_out", _SKIPPED, remarks.skipped_lines),
        ("footer_left_out", _FOOTER, remarks.total_lines),
        ("headings_left_out", _HEADINGS, remarks.heading_lines),
        ("hidden_left_out", _HIDDEN, remarks.hidden_lines),
        ("short_rows", _SHORT, remarks.short_lines),
    ):
        if lines:
            yield ReleaseWarning(code, wording.fill(count=len(lines), lines=some_of(lines)))
    if remarks.skipped_columns:
        yield ReleaseWarning(
            "columns_left_out", _COLUMNS.fill(names=listed(remarks.skipped_columns))
        )
