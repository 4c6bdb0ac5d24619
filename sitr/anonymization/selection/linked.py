"""What a condition on one file does to the others: no row outlives its person or its parent."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from sitr.anonymization.engines import FILE, WHO
from sitr.anonymization.selection.comparing import Comparison
from sitr.plan.plan import Plan
from sitr.tables.identities import identities
from sitr.vocabulary.kinds import CODE_KINDS
from sitr.vocabulary.roles import Role

# By a key and a file: its rows, and its different values of each person.
Repeats = Counter[tuple[str, int, str]]

_KEPT, _KEY = " kept", " key"
# A file of accounts may list a few of them twice.
_MOST_ROWS_A_KEY = 1.1


def repeats_in(rows: pl.DataFrame, plan: Plan) -> Repeats:
    found, who = Repeats(), identities(rows[str(plan.subject)])
    for name, column in plan.columns.items():
        if name == plan.subject or column.role is Role.LINKAGE or column.kind in CODE_KINDS:
            keyed = _keyed(rows, who, name).filter(pl.col(WHO) != "", pl.col(_KEY) != "")
            counts = keyed.group_by(FILE).agg(pl.len(), pl.struct(WHO, _KEY).n_unique())
            for file, height, keys in counts.iter_rows():
                found.update({(name, file, "rows"): height, (name, file, "keys"): keys})
    return found


def parents_of(repeats: Repeats, plan: Plan, files: Sequence[str]) -> list[tuple[str, int]]:
    """Each shared key, with the file that lists what it stands for, as accounts does accounts."""
    rows_a_key: dict[str, dict[int, float]] = {}
    for name, file, _ in sorted(repeats):
        each = repeats[name, file, "rows"] / repeats[name, file, "keys"]
        rows_a_key.setdefault(name, {})[file] = each
    through = {files.index(name): file.through for name, file in plan.files.items()}

    def is_parent(name: str, file: int) -> bool:
        if through.get(file) == name:
            return False
        is_listed_once = rows_a_key[name][file] <= min(*rows_a_key[name].values(), _MOST_ROWS_A_KEY)
        reaches_subject = name in through.values() and len(rows_a_key[name]) == 2
        return is_listed_once or reaches_subject

    shared = (name for name, holders in rows_a_key.items() if len(holders) > 1)
    return [(name, file) for name in shared for file in rows_a_key[name] if is_parent(name, file)]


def across_files(
    rows: pl.DataFrame,
    who: pl.Series,
    kept: pl.Series,
    comparisons: Sequence[Comparison],
    parents: Sequence[tuple[str, int]],
) -> pl.Series:
    """`kept` are the rows that fail no condition on their own file's columns."""
    keyed = [(_keyed(rows, who, name), pl.col(FILE) == file) for name, file in parents]
    own, left = pl.col(_KEPT), None
    while left != (left := kept.sum()):
        for keys, is_parent in keyed:
            is_orphan = (is_parent.any() & ~(is_parent & own).any()).over(WHO, _KEY)
            stays = own & ~(is_orphan & (pl.col(_KEY) != ""))
            kept = keys.with_columns(kept.alias(_KEPT)).select(stays).to_series()
    people = rows.with_columns(who.alias(WHO), kept.alias(_KEPT))
    for each in comparisons:
        # What no file says of a person is blank.
        stated = pl.col(each.condition.column).is_not_null()
        meets = (stated & own).any() | (~stated.any() & each.keeps_blanks)
        kept &= people.select(meets.over(WHO)).to_series()
    return kept & (who != "")


def _keyed(rows: pl.DataFrame, who: pl.Series, name: str) -> pl.DataFrame:
    return pl.DataFrame({FILE: rows[FILE], WHO: who, _KEY: identities(rows[name].fill_null(""))})
