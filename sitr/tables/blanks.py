"""What systems and people write where there is no value."""

import polars as pl

from sitr.saudi.identifiers import canonical

MARKERS = frozenset(
    [
        "",
        *"- -- --- – — _ . .. ... ? ?? ؟ null (null) <null> [null] \\n nan nat na <na> n/a".split(),
        *"n.a. n.a n\\a #n/a #na #null! #value! #ref! #div/0! #name? #num! undefined".split(),
        *"missing (missing) (blank) (empty) فارغ".split(),
        *("not available", "not provided", "not recorded", "not applicable", "no data"),
        *("غير متوفر", "غير متوفرة", "غير متاح", "غير مسجل", "لا ينطبق", "لاينطبق"),
    ]
)
# Under a key or a city these mean no value. Under a diagnosis or a degree they are an answer.
_NONE_WORDS = frozenset(
    [
        *"none (none) nil unknown unk بدون لايوجد".split(),
        *("not known", "not specified", "لا يوجد", "لا توجد", "غير معروف", "غير محدد"),
    ]
)
BLANKS = MARKERS | _NONE_WORDS
_LONGEST = 2 * max(map(len, BLANKS))


def is_blank(cell: str, none_is_answer: bool = False) -> bool:
    return len(cell.strip()) <= _LONGEST and canonical(cell) in (
        MARKERS if none_is_answer else BLANKS
    )


def blanked(canonical_cells: pl.Series) -> pl.Series:
    """With "" for every marker."""
    marked = canonical_cells.is_in(sorted(BLANKS - {""})).fill_null(False)
    return canonical_cells.set(marked, "") if marked.any() else canonical_cells
