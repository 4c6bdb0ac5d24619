"""The promises, on generated tables, checked on the written file by plain Python."""

import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.errors import ThresholdError
from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI, columns, planned, read_csv, released

ANCESTORS = {
    "Riyadh": {"Riyadh Province", "Central", "Saudi Arabia"},
    "Buraydah": {"Qassim Province", "Central", "Saudi Arabia"},
    "Jeddah": {"Makkah Province", "Western", "Saudi Arabia"},
    "Taif": {"Makkah Province", "Western", "Saudi Arabia"},
    "Atlantis": set(),
    "": set(),
}
QUASI_COLUMNS = ["age", "city", "born"]
days = st.dates(date(1950, 1, 1), date(2020, 1, 1))
cities = st.sampled_from(list(ANCESTORS))


@st.composite
def tables(draw):
    rows = []
    for person in range(draw(st.integers(4, 18))):
        age, city, born = draw(st.integers(0, 60) | st.just("")), draw(cities), draw(days)
        who = draw(st.sampled_from([f"c{person}"] * 6 + [""]))
        for _ in range(draw(st.integers(1, 3))):
            rows.append(
                {
                    "row": len(rows),
                    "who": who,
                    "age": age,
                    "city": draw(st.just(city) | st.just(city) | cities),
                    "born": born,
                    "seen": born + timedelta(draw(st.integers(0, 900))),
                    "illness": draw(st.sampled_from(["flu", "gout", "=acne", ""])),
                    "fee": draw(st.integers(1, 4)) * 10,
                }
            )
    return columns(**{name: [row[name] for row in rows] for name in rows[0]})


choices = st.fixed_dictionaries(
    {
        "k": st.integers(1, 4),
        "thresholds": st.fixed_dictionaries(
            {
                "l": st.sampled_from([None, None, 2]),
                "t": st.sampled_from([None, None, 0.3]),
                "max_suppression": st.sampled_from([0, 0.2]),
                "max_risk": st.sampled_from([None, None, 0.4]),
            }
        ),
        "recoding": st.sampled_from(["local", "global"]),
        "keep_order": st.booleans(),
    }
)


def run(data, choice, subject_role, path):
    """Pairs of an original row and its released row, or None if the thresholds cannot be met."""
    roles = dict.fromkeys(["row", "illness", "fee"], KEPT) | {
        "who": subject_role,
        "age": QUASI,
        "city": {"role": QUASI, "kind": "place"},
        "born": {"role": DATE, "kind": "birth_date"},
        "seen": DATE,
    }
    plan = planned(data, roles, subject="who", protect=["illness", "fee"], **choice)
    path.unlink(missing_ok=True)
    try:
        released(data, plan, path)
    except ThresholdError as error:
        assert "cannot" in str(error), "only the search may refuse; verify must never have to"
        assert not path.exists()
        return None
    original = data.to_dicts()
    return [(original[int(row["row"])], row) for row in read_csv(path).to_dict("records")]


def shares(rows, column):
    counts, weights = Counter(row["who"] for row in rows), Counter()
    for row in rows:
        weights[row[column]] += 1 / counts[row["who"]] / len(counts)
    return weights


def distance(group, whole, ordered):
    if not ordered:
        return sum(abs(group[value] - whole[value]) for value in whole) / 2
    running = accumulate(group[value] - whole[value] for value in sorted(whole, key=int))
    return sum(map(abs, running)) / max(len(whole) - 1, 1)


def covers(label, number):
    bounds = [int(part) for part in re.findall(r"\d+", label)]
    return label == "*" or bounds[0] <= number <= bounds[-1]


@settings(max_examples=60)
@given(tables(), choices, st.sampled_from([LINKAGE, DIRECT]))
def test_thresholds_hold_on_the_written_file(tmp_path, data, choice, subject_role):
    pairs = run(data, choice, subject_role, tmp_path / "out.csv")
    if pairs is None:
        return
    wanted, groups = choice["thresholds"], defaultdict(list)
    for was, now in pairs:
        groups[tuple(now[name] for name in QUASI_COLUMNS)].append(was)
    kept = [was for was, _ in pairs]
    assert data.height - len(kept) <= wanted["max_suppression"] * data.height
    rows_of = Counter(data["who"])
    for rows in groups.values():
        people = {row["who"] for row in rows}
        assert len(people) >= choice["k"]
        for who in people - {""}:
            assert sum(row["who"] == who for row in rows) == rows_of[who]
        for column in ("illness", "fee"):
            values = {row[column] for row in rows} - {""}
            if wanted["l"] and values:
                assert len(values) >= wanted["l"]
                for value in values:
                    assert {row["who"] for row in rows if row[column] == value} != people
            for whole in (kept, data.to_dicts()) if wanted["t"] else ():
                gap = distance(shares(rows, column), shares(whole, column), column == "fee")
                assert gap <= wanted["t"] + 1e-9
    if wanted["max_risk"]:
        assert len(groups) / len({row["who"] for row in kept}) <= wanted["max_risk"] + 1e-9
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["out.csv"]


@settings(max_examples=25)
@given(tables(), choices)
def test_values_stay_true_and_a_person_moves_as_one(tmp_path, data, choice):
    def stated(was, name):
        """A blank takes the label of the value on the person's other rows."""
        own = data.filter(data["who"] == was["who"])[name] if was["who"] else []
        return [was[name]] if was[name] else list(filter(None, own))

    offsets = defaultdict(set)
    for was, now in run(data, choice, LINKAGE, tmp_path / "out.csv") or []:
        offset = date.fromisoformat(now["seen"]) - date.fromisoformat(was["seen"])
        assert 1 <= abs(offset.days) <= 365
        offsets[was["who"] or was["row"]].add(offset)
        assert covers(now["born"], (date.fromisoformat(was["born"]) + offset).year)
        assert all(now["city"] in {c, "*", *ANCESTORS[c]} for c in stated(was, "city") or [""])
        assert all(covers(now["age"], int(age)) for age in stated(was, "age"))
        assert stated(was, "age") or now["age"] in ("", "*")
        assert (now["who"] == "") == (was["who"] == "")
    assert all(len(moves) == 1 for moves in offsets.values())


@settings(max_examples=10)
@given(tables(), choices)
def test_the_same_key_gives_the_same_bytes(tmp_path, data, choice):
    one, two = tmp_path / "one.csv", tmp_path / "two.csv"
    assert run(data, choice, LINKAGE, one) == run(data, choice, LINKAGE, two)
    assert not one.exists() or one.read_bytes() == two.read_bytes()
