"""Keys that a spreadsheet has taken for numbers and rounded, so that people share them.

Excel saves a long number to CSV as 6.08E+11, and keeps only 15 digits of it in a workbook.
"""

import polars as pl

from sitr.language import Text
from sitr.tables.header.find import SNIFFED_ROWS
from sitr.tables.questions import ReadingQuestion, measurement, skip_column
from sitr.text.words import without_article, words

_KEY_WORDS = frozenset(
    "id no nbr num number key ref reference account acct acc card pan cc iban phone mobile tel "
    "msisdn imei iccid mrn iqama passport cif vat code barcode serial policy "
    "رقم حساب بطاقه جوال هاتف هويه اقامه ايبان مرجع رمز معرف".split()
)
_MEASURE_WORDS = frozenset(
    "amount amt balance total sum value count counts of per cap revenue assets gdp price income "
    "sales volume size bytes load copies cells dose activity level concentration time timestamp "
    "sar usd ml l bq cfu wbc rbc platelets "
    "مبلغ رصيد اجمالي قيمه عدد ايرادات اصول سعر حجم تركيز ريال".split()
)
# Six digits at the most are shown, or fifteen of a longer number.
_EXPONENT = r"(?i)^\s*\d(([.,]\d{1,5})?e\+0?(09|[12]\d)|[.,]\d{6,14}e\+0?(1[5-9]|2\d))\s*$"
_LONG = r"^\d{12,}(\.0)?$"
_ZEROED = r"^(\d{1,6}0{6,}|\d{15}0+)(\.0)?$"
_FEWEST_ZEROED = 3
_MOST_LENGTHS_OF_KEYS = 2
_ROUNDED = Text(
    "Excel has destroyed the numbers in the column {column} of {name}: it has rounded them, and "
    "their last digits are lost. If they are keys, different people now share one. Export the "
    "file again from its source, with that column as text. Leave the column out only if it is not "
    "what tells people apart.",
    "أتلف Excel الأرقام في العمود {column} من {name}، فقد قرّبها وضاعت خاناتها الأخيرة. فإن كانت "
    "مفاتيح فقد صار الواحد منها لأشخاص مختلفين. صدّر الملف من مصدره من جديد وهذا العمود نص. ولا "
    "تستبعد العمود إلا إن لم يكن هو ما يميّز الأشخاص.",
)


class RoundedKeys:
    """The first rows show which columns may hold keys, and those are watched to the end."""

    def __init__(self, first: pl.DataFrame, name: str, exempt: frozenset[str]) -> None:
        self._name, sample = name, first.head(SNIFFED_ROWS)
        self._watched = [c.name for c in sample if c.name not in exempt and _may_be_key(c)]
        for column in self._watched:
            long = sample[column].filter(sample[column].str.contains(_LONG))
            zeroed = len(long) >= _FEWEST_ZEROED and long.str.contains(_ZEROED).all()
            if zeroed and long.n_unique() > 1:
                raise self._question(column)

    def require_none(self, rows: pl.DataFrame) -> None:
        for column in self._watched:
            signed = rows[column].filter(rows[column].str.contains("+", literal=True))
            if signed.str.contains(_EXPONENT).any():
                raise self._question(column)

    def _question(self, column: str) -> ReadingQuestion:
        text = _ROUNDED.fill(column=column, name=self._name)
        return ReadingQuestion(text, [skip_column(column), measurement(column)])


def _may_be_key(cells: pl.Series) -> bool:
    """By its header, or else by holding long whole numbers of much the same length."""
    header = [without_article(word) for word in words(cells.name)]
    if header[:1] == ["رقم"] or header[-1:] in (["id"], ["no"], ["key"]):
        return True
    if not _MEASURE_WORDS.isdisjoint(header):
        return False
    if not _KEY_WORDS.isdisjoint(header):
        return True
    numbers = cells.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    lengths = numbers.fill_nan(None).drop_nulls().abs().log10().floor()
    return len(lengths) > 0 and (lengths >= 8).all() and lengths.n_unique() <= _MOST_LENGTHS_OF_KEYS
