"""What is learnt without singling anyone out: a value that everyone in a group has."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from sitr.anonymization.attributes import readings
from sitr.plan.plan import Plan
from sitr.regulations.purposes import SENSITIVE
from sitr.tables.cells import encoded
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role


@dataclass(frozen=True)
class SharedValues:
    """Of some people. It adds up, since what a whole group has, each part of it has."""

    # The `people` of each `group`.
    sizes: pl.DataFrame
    # By column, each `value` that all of them have in a `group`, and how many `people` that is.
    shared: dict[str, pl.DataFrame]

    @classmethod
    def of(cls, rows: pl.DataFrame, who: pl.Series, plan: Plan) -> "SharedValues":
        names = [
            name
            for name in plan.with_role(Role.KEPT)
            if name in plan.protect or plan.columns[name].kind in (*SENSITIVE, Kind.CREDIT)
            if name in rows.columns and plan.quasi_identifiers
        ]
        if not names:
            return cls(pl.DataFrame(), {})
        group = rows.select(plan.quasi_identifiers).hash_rows()
        members = pl.DataFrame({"group": group, "who": who.hash()})
        named, people = who != "", pl.col("who").n_unique().cast(pl.Int64).alias("people")
        sizes = members.filter(named).group_by("group").agg(people)

        def shared(name: str) -> pl.DataFrame:
            cells = encoded(rows[name].fill_null(""))
            texts = readings(cells.values, plan.columns[name])[0]
            values = cells.per_row(texts.hash().set(texts.is_null(), None))
            held = members.with_columns(value=values).filter(named).drop_nulls()
            return held.group_by("group", "value").agg(people).join(sizes, on=["group", "people"])

        return cls(sizes, {name: shared(name) for name in names})

    @classmethod
    def added(cls, parts: list["SharedValues"]) -> "SharedValues":
        if not parts[0].shared:
            return parts[0]
        sizes = pl.concat(part.sizes for part in parts).group_by("group").sum()
        shared = {
            name: pl.concat(part.shared[name] for part in parts).group_by("group", "value").sum()
            for name in parts[0].shared
        }
        return cls(sizes, shared)

    @property
    def learnt(self) -> dict[str, float]:
        """By column, the share of people whose group gives away a value of theirs."""

        def share(shared: pl.DataFrame) -> float:
            exposed = self.sizes.join(shared, on=["group", "people"], how="semi")
            return round(int(exposed["people"].sum()) / max(int(self.sizes["people"].sum()), 1), 6)

        return {name: share(shared) for name, shared in self.shared.items()}


def learnt_fields(learnt: Mapping[str, float]) -> list[dict[str, object]]:
    return [{"column": name, "share": share} for name, share in learnt.items()]
