"""Each attack against a brute force over the released rows."""

import random
from collections import defaultdict
from datetime import date, timedelta
from itertools import combinations, permutations
from statistics import mean

import pytest

from sitr.assessment import attacks
from sitr.report.summary import measure_lines
from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI, columns, rehearsed

ROLES = {"who": LINKAGE, "sex": QUASI, "tenure": KEPT, "shop": KEPT, "day": DATE}


def purchases(seed, people=40):
    draw = random.Random(seed)
    shops, days = draw.randint(1, 9), draw.choice([2, 6, 300])
    rows = [
        (f"c{who}", "MF"[who % 2], tenure, draw.randrange(shops), day)
        for who in range(people)
        for tenure in [draw.randrange(1 + seed % 4 * 3)]
        for _ in range(draw.randint(1, attacks.MOST_ROWS))
        for day in [date(2024, 1, 1) + timedelta(draw.randrange(days))]
    ]
    return columns(**dict(zip(ROLES, zip(*rows, strict=True), strict=True)))


def brute_force(released):
    people = defaultdict(list)
    for who, sex, tenure, shop, day in released.iter_rows():
        people[who].append(((sex, tenure), shop, date.fromisoformat(day)))

    def pair(one, other):
        return one[:2], other[:2], other[2] - one[2]

    def share(known, held):
        everyone = [set(held(rows)) for rows in people.values()]
        return mean(
            mean(sum(fact in facts for facts in everyone) == 1 for fact in known(rows))
            for rows in people.values()
        )

    def traits(rows):
        return [row[0] for row in rows]

    def events(rows):
        return [row[:2] for row in rows]

    return {
        "traits": share(traits, traits),
        "one_row": share(events, events),
        "two_rows": share(
            lambda rows: [pair(*two) for two in combinations(rows, 2)] or events(rows),
            lambda rows: [pair(*two) for two in permutations(rows, 2)] + events(rows),
        ),
    }


@pytest.mark.parametrize("seed", range(16))
def test_each_attack_finds_whom_a_brute_force_finds(seed, monkeypatch):
    monkeypatch.setattr(attacks, "shards_for", lambda _: 1 + seed % 3)
    report = rehearsed(purchases(seed), ROLES, k=2, subject="who")
    found = {attack["knows"]: attack["found"] for attack in report.fields["attacks"]}
    assert found == pytest.approx(brute_force(report.draft.table), abs=1e-6)
    assert not any(attack.interval for attack in report.attacks)


def test_a_sample_gives_an_interval_that_holds_the_true_share(monkeypatch):
    monkeypatch.setattr(attacks, "MOST_TARGETS", 120)
    report = rehearsed(purchases(2, people=300), ROLES, k=2, subject="who")
    true = brute_force(report.draft.table)
    for attack in report.attacks:
        low, high = attack.interval
        assert low <= true[attack.knows] <= high < low + 0.2


def test_rows_cannot_be_paired_without_a_key_in_the_file():
    report = rehearsed(purchases(1), ROLES | {"who": DIRECT}, k=2, subject="who")
    assert [attack.knows for attack in report.attacks] == ["traits", "one_row"]


def test_the_headline_is_the_worst_attack_though_k_holds():
    data = columns(sex="MF" * 10, amount=range(20))
    report = rehearsed(data, {"sex": QUASI, "amount": KEPT})
    said = "one of a person's rows (amount, sex) could single out 100% of the people"
    assert report.after.k == 10 and said in report.fields["summary"][0]["en"]
    assert said in measure_lines(report).en.splitlines()[0]
    assert "No one was singled out" in measure_lines(rehearsed(data[:, :1], {"sex": QUASI})).en
