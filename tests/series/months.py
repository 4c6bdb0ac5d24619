"""Monthly tables, and an attacker who holds their releases and owes nothing to Sitr."""

import random
import re
from dataclasses import dataclass, field

import polars as pl

from sitr.classification.resolve import resolve
from sitr.plan.plan import Plan
from tests.helpers import KEPT, KEY, LINKAGE, QUASI, plan_fields, read_csv, released

TEAMS = {"tellers": "retail", "cards": "retail", "audit": "control", "legal": "control"}
TRAITS = ("sex", "age", "team", "floor")


def person(number, rng):
    return {
        "who": f"EM{number:05d}",
        "sex": rng.choice("MF"),
        "age": rng.randint(22, 60),
        "team": rng.choice(list(TEAMS)),
        "floor": rng.randint(1, 12),
        "opinion": rng.choice("ABC"),
        "tag": f"t{number}",
    }


def months(seed, people=120, leaving=6, joining=6, changing=0, count=6):
    """Some of those who leave come back."""
    rng = random.Random(seed)
    present, gone, total = [person(n, rng) for n in range(people)], [], people
    for _ in range(count):
        yield [dict(each) for each in present]
        rng.shuffle(present)
        back = [gone.pop(0)] if gone and joining else []
        gone, present = gone + present[:leaving], present[leaving:] + back
        for each in present[:changing]:
            each["age"] += 1
        for each in present[changing : changing + changing // 3]:
            each["team"] = rng.choice(list(TEAMS))
        present += [person(n, rng) for n in range(total, total + joining)]
        total += joining


def covers(label, value):
    if label in ("*", str(value), TEAMS.get(value)):
        return True
    ends = re.fullmatch(r"(\d+)(?:-| to )(\d+)", label)
    return bool(ends) and int(ends[1]) <= value <= int(ends[2])


@dataclass
class Office:
    folder: object
    # For each release, by tag: the traits of those in the table, and the labels of those written.
    traits: list = field(default_factory=list)
    labels: list = field(default_factory=list)

    def release(self, people, roles=(), rows=1, **settings):
        (teams := self.folder / "teams.csv").write_text(
            "".join(f"{team};{division};*\n" for team, division in TEAMS.items())
        )
        usual = dict.fromkeys(TRAITS, QUASI) | {"who": LINKAGE, "opinion": KEPT}
        usual["team"] = {"role": QUASI, "hierarchy": str(teams)}
        usual["floor"] = {"role": QUASI, "kind": "number"}
        # It tells the test, and no attacker, whose row is whose.
        usual["tag"] = {"role": KEPT, "kind": "category", "confirmed": True}
        table = pl.DataFrame(people * rows).cast(pl.String)
        fields = plan_fields(usual | dict(roles), **{"subject": "who"} | settings)
        plan = resolve(Plan.from_dict(fields), table)
        self.path = self.folder / f"{len(self.labels)}.csv"
        report = released(table, plan, self.path, KEY)
        written = read_csv(self.path).to_dict("records")
        self.traits.append({each["tag"]: each for each in people})
        self.labels.append({r["tag"]: {q: r[q] for q in plan.quasi_identifiers} for r in written})
        return report

    def traits_of(self, tag, month):
        """Outside the table, they are taken to be as they were when last, or first, released."""
        written = [m for m, labels in enumerate(self.labels) if tag in labels]
        if tag not in self.traits[month] or month < written[0]:
            month = max((m for m in written if m <= month), default=written[0])
        return self.traits[month][tag]

    def candidates(self, tag):
        """The pseudonyms that no release rules out, for someone who knows this person's traits."""
        ruled_out = {
            other
            for month, written in enumerate(self.labels)
            for traits in [self.traits_of(tag, month)]
            for other, labels in written.items()
            if not all(covers(label, traits[name]) for name, label in labels.items())
        }
        return self.everyone - ruled_out

    @property
    def everyone(self):
        return {tag for written in self.labels for tag in written}

    def fewest(self):
        return min(len(self.candidates(tag)) for tag in self.everyone)

    def in_last_file(self):
        """For each person in it, the candidates that are in it too."""
        return {tag: self.candidates(tag) & self.labels[-1].keys() for tag in self.labels[-1]}

    def found(self):
        """The share of people for whom one pseudonym is left, beside any that are all stars."""
        told = {t for w in self.labels for t, labels in w.items() if set(labels.values()) != {"*"}}
        left = self.in_last_file()
        return sum(tag in told and others & told == {tag} for tag, others in left.items()) / len(
            left
        )
