"""What had to be decided to read the file."""

from collections.abc import Iterator

from sitr.classification.cautions.caution import Caution, Fix
from sitr.language import Text, listed
from sitr.tables.read import Remarks

_LINES_NAMED = 5
_SHEETS = Text(
    "Only the sheet {sheet} is read and released. The workbook also has: {others}.",
    "تُقرأ الورقة {sheet} وحدها وتُنشر. وفي المصنف أيضًا: {others}.",
)
_SKIPPED = Text(
    "{count:,} row(s) with too many fields are left out (line {lines}).",
    "استُبعد {count:,} من الصفوف لأن حقولها أكثر من حقول العنوان (السطر {lines}).",
)
_FOOTER = Text(
    "{count:,} row(s) of totals or notes below the table are left out (line {lines}).",
    "استُبعد {count:,} من صفوف المجاميع أو الملاحظات أسفل الجدول (السطر {lines}).",
)
_SHORT = Text(
    "{count:,} row(s) have too few fields, and their last cells are taken to be blank "
    "(line {lines}). Check that nothing in them has slipped sideways.",
    "في {count:,} من الصفوف حقول ناقصة فعُدّت خلاياها الأخيرة فارغة (السطر {lines}). تأكد من أن "
    "قيمها في أعمدتها الصحيحة.",
)


def file_cautions(remarks: Remarks) -> Iterator[Caution]:
    if others := remarks.other_sheets:
        say = Text("use sheet {name}", "استخدم الورقة {name}").fill(name=others[0])
        text = _SHEETS.fill(sheet=remarks.sheet, others=listed(others))
        yield Caution("other_sheets", text, fix=Fix(say, {"sheet": others[0]}))
    for code, wording, lines in (
        ("rows_left_out", _SKIPPED, remarks.skipped_lines),
        ("footer_left_out", _FOOTER, remarks.footer_lines),
        ("short_rows", _SHORT, remarks.short_lines),
    ):
        if lines:
            named = [*map(str, lines[:_LINES_NAMED]), *["…"] * (len(lines) > _LINES_NAMED)]
            yield Caution(code, wording.fill(count=len(lines), lines=listed(named)))
