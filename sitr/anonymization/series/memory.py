"""What is remembered of a release: the labels that each pseudonym was given, and no other value."""

import io
import json
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

ID, COHORT = " id", " cohort"
ABSENT = -1


@dataclass(frozen=True)
class Remembered:
    # The column that its pseudonyms were made from.
    subject: str
    # For each quasi-identifier, its kind and the labels that were written in it.
    kinds: dict[str, str]
    labels: dict[str, list[str]]
    # The columns that it released unchanged.
    kept: list[str]
    # How it shifted dates, if it did. A repeat may add to this, and to the kept columns.
    shifts: list[str]
    # Of its people and settings, to know a repeat by.
    digest: str
    # Each one's ID, COHORT and the place of each label: the table's people in the roll's order,
    # then those who have left their cohorts. It is ABSENT for anyone who was not written.
    people: pl.DataFrame
    # A digest of its conditions on rows, if it had any.
    conditions: str = ""
    # Its row in the store, and the releases in the register that wrote it.
    number: int | None = None
    releases: list[int] = field(default_factory=list)

    @property
    def facts(self) -> str:
        names = ("subject", "kinds", "labels", "kept", "shifts", "digest", "conditions")
        return json.dumps({name: getattr(self, name) for name in names})

    @property
    def packed(self) -> bytes:
        content = io.BytesIO()
        self.people.write_parquet(content, statistics=False)
        return content.getvalue()

    @classmethod
    def unpacked(cls, facts: str, people: bytes, number: int, releases: list[int]) -> "Remembered":
        rows = pl.read_parquet(people)
        return cls(**json.loads(facts), people=rows, number=number, releases=releases)

    @cached_property
    def written(self) -> pl.DataFrame:
        """Those who were given a pseudonym and labels."""
        people = self.people
        return people.filter((people[next(iter(self.labels))] != ABSENT) & (people[ID] != 0))
