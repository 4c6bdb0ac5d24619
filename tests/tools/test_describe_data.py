import random
import re

import polars as pl
import pytest

from sitr.errors import InputError
from sitr.tools import TOOLS
from sitr.tools.storing import sealed_arguments
from sitr.vocabulary.roles import Role

ROLES = {
    "customer_id": Role.LINKAGE,
    "full_name": Role.DIRECT,
    "age": Role.QUASI,
    "branch": Role.KEPT,
    "amount": Role.KEPT,
    "notes": Role.FREE_TEXT,
}
BRANCHES = ["Alpha", "Bravo", "Delta", "Kilo", "Lima", "Oscar"]


def purchases(seed):
    """Branches are of very unequal sizes, and each person has up to six rows."""
    draw, rows = random.Random(seed), []
    for n in range(draw.randint(25, 60)):
        age, [branch] = draw.randint(18, 70), draw.choices(BRANCHES, [20, 9, 4, 2, 1, 1])
        rows += [
            (
                f"C{9000 + n}",
                f"Sara Zed{n}",
                age,
                branch,
                draw.randint(100, 99_999) + 0.37,
                f"Zed{n}",
            )
            for _ in range(draw.randint(1, 6))
        ]
    return pl.DataFrame(rows, schema=list(ROLES), orient="row")


@pytest.fixture
def asking(workspace_for):
    def of(table, k=5, **settings):
        text, thresholds = table.cast(pl.String), {"k": k}
        workspace = workspace_for(
            text, ROLES, subject="customer_id", thresholds=thresholds, **settings
        )
        return lambda **arguments: TOOLS["describe_data"](workspace, arguments).text.en

    return of


def where(column, op, value):
    return [{"column": column, "op": op, "value": value}]


@pytest.mark.parametrize("seed", range(6))
def test_no_answer_tells_of_fewer_than_k_people(asking, seed):
    table, k = purchases(seed), (2, 5, 8)[seed % 3]
    ask, floor, everyone = asking(table, k), max(k, 5), table["customer_id"].n_unique()
    sizes = dict(table.group_by("branch").agg(pl.n_unique("customer_id")).rows())
    split = [ask(by="branch"), ask(measure="commonest", column="branch")]
    split += [ask(measure=each, column="amount", by="branch") for each in ("total", "range")]
    for reply in split:
        hidden = [size for branch, size in sizes.items() if branch not in reply]
        assert all(size >= floor for branch, size in sizes.items() if branch in reply)
        assert sum(hidden) == 0 or sum(hidden) >= floor
    assert "Alpha" in split[0]
    replies = [*split, ask(by="age"), *(ask(measure="profile", column=name) for name in ROLES)]
    for age in random.Random(seed).sample(range(17, 72), 5):
        older = table.filter(pl.col("age") >= age)
        people, reply = older["customer_id"].n_unique(), ask(rows=where("age", ">=", age))
        is_told = floor <= people <= everyone - floor
        assert (f"are {people} people" in reply and "without" not in reply) == is_told
        assert not is_told or f"in {older.height} rows" in reply
        replies.append(reply)
    for reply in replies:
        assert not re.search(r"Zed|C9\d\d\d", reply)
        assert not any(f"{end:.2f}" in reply.replace(",", "") for end in _ends(table["amount"]))
        for count in map(int, re.findall(r"(\d+) people \(", reply)):
            assert count == everyone or floor <= count <= everyone - floor


def _ends(cells):
    return cells.min(), cells.max()


def test_a_trait_is_averaged_over_people_and_an_amount_over_rows(asking):
    table = purchases(0)
    ask, ages = asking(table), table.unique("customer_id")["age"]
    assert f"is {round(ages.mean(), 2):g} ({len(ages)} people)" in ask(
        measure="average", column="age"
    )
    assert f"is {table['amount'].sum():,.2f} (" in ask(measure="total", column="amount")
    assert "The commonest branch is Alpha" in ask(measure="average", column="branch")


def test_a_total_that_is_mostly_one_persons_is_withheld(asking):
    is_first = pl.col("customer_id") == "C9000"
    for others in (0, pl.col("amount")):
        table = purchases(0).with_columns(amount=pl.when(is_first).then(9e9).otherwise(others))
        assert "I cannot give that" in asking(table)(measure="total", column="amount")


def test_the_size_says_what_the_filter_leaves(asking):
    table = purchases(0)
    kept = table.filter(pl.col("age") >= 40)
    size, left = asking(table, rows=where("age", ">=", 40))().splitlines()
    assert f"{table.height} rows" in size and f"{kept['customer_id'].n_unique()} people" in left


@pytest.mark.parametrize("name", ["customer_id", "full_name", "notes"])
def test_no_one_is_looked_up_or_listed(asking, workspace_for, name):
    ask, rows = asking(purchases(0)), where(name, "=", "Zed3")
    for arguments in ({"rows": rows}, {"by": name}, {"measure": "commonest", "column": name}):
        with pytest.raises(InputError, match="can point to a person"):
            ask(**arguments)
    workspace = workspace_for(purchases(0).cast(pl.String), ROLES)
    what_if = {"changes": [{"name": "filter_rows", "arguments": {"rows": rows}}]}
    for tool, given in (("describe_data", {"rows": rows}), ("preview_release", what_if)):
        assert "Zed" not in str(sealed_arguments(tool, given, workspace.plan, workspace.key))
