"""Pseudonymize: each key becomes a token, the same in every file under the same secret key."""

import polars as pl

from sitr.cores import on_all_cores
from sitr.keys import ScopedKey
from sitr.language import Text
from sitr.tables.cells import per_distinct
from sitr.tables.identities import identities
from sitr.techniques.column import About, Column, Output, Rows
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="PSEUDONYMIZE",
    role=Role.LINKAGE,
    output=Output.TOKENS,
    done=Text("pseudonymized", "يُرمَّز"),
    why=Text(
        "A linkage identifier leads back to a person's records, so it is pseudonymized; "
        "joins still work.",
        "معرّف الربط يقود إلى سجلات الشخص، ولذلك يُرمَّز مع بقاء الربط بين الملفات ممكنًا.",
    ),
    cited_as="PSEUDONYMIZE",
    strength=7,
    limit=Text(
        "Whoever holds the key can test a guess of any pseudonym. Keep it from the recipient.",
        "من يملك المفتاح يستطيع التحقق من تخمينه لأي رمز، فيجب ألا يصل المفتاح إلى المستلم.",
    ),
    risk=Text(
        "A person's rows could then be linked, and whoever holds the key could find them.",
        "وعندها يمكن ربط صفوف الشخص ببعضها، ويستطيع حامل المفتاح الوصول إليها.",
    ),
)
_TOKENS_A_TASK = 50_000
TOKENS_WORTH_SHARING = 300_000


class Pseudonymize(Column):
    @staticmethod
    def about() -> About:
        return _ABOUT

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        if self.exact:
            return pseudonyms(cells, rows.key, exact=True)
        keys = rows.identities(cells.name)
        return keys.per_row(tokens(keys.values, rows.key))


def pseudonyms(cells: pl.Series, key: ScopedKey, exact: bool = False) -> pl.Series:
    def of_distinct(distinct: pl.Series) -> pl.Series:
        values = identities(distinct)
        return tokens(distinct.zip_with(values != "", values) if exact else values, key)

    return per_distinct(cells, of_distinct)


def tokens(values: pl.Series, key: ScopedKey) -> pl.Series:
    """Of the values exactly as they are. A blank stays blank."""
    parts = (values.slice(start, _TOKENS_A_TASK) for start in range(0, len(values), _TOKENS_A_TASK))
    # As one text, since so many small ones are slow to hand to another process.
    tasks = [(part.str.join("").item().encode(), part.str.len_bytes().to_list()) for part in parts]
    made = on_all_cores(key.tokens, tasks, len(values) >= TOKENS_WORTH_SHARING)
    lines = pl.read_csv(b"\n".join([b"token", *made]), infer_schema=False).to_series().rechunk()
    filled = values != ""
    return lines if filled.all() else lines.zip_with(filled, values)
