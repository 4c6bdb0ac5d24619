"""The attacks, by trying all that is known against every row. It shares no code with them."""

from collections import defaultdict
from datetime import datetime
from itertools import combinations, permutations
from statistics import mean


def brute_force(rows, traits, values, date, *, key="who", weekdays=False):
    """`rows` are dicts with a "who". Two rows can be one person's only if they agree on `key`."""
    people, threads = defaultdict(list), defaultdict(list)
    for row in rows:
        when = datetime.fromisoformat(row[date])
        known = tuple(row[name] for name in traits)
        event = known, *(row[name] for name in values), when.time(), weekdays and when.weekday()
        seen = {"who": row["who"], "traits": known, "event": event, "day": when.date()}
        seen["thread"] = row[key] if key else known
        people[row["who"]].append(seen)
        threads[seen["thread"]].append(seen)

    def pair(one, other):
        return one["event"], other["event"], other["day"] - one["day"]

    fitting = defaultdict(set)
    for thread in threads.values():
        for row in thread:
            fitting[row["traits"]].add(row["who"])
            fitting[row["event"]].add(row["who"])
        for one, other in permutations(thread, 2):
            fitting[pair(one, other)] |= {one["who"], other["who"]}

    def is_found(*known):
        facts = [row["event"] for row in known]
        facts += [pair(*known)] if known[1:] and known[0]["thread"] == known[1]["thread"] else []
        return any(fitting[fact] == {known[0]["who"]} for fact in facts)

    own = [rows for who, rows in people.items() if who]
    return {
        "traits": mean(mean(len(fitting[row["traits"]]) == 1 for row in rows) for rows in own),
        "one_row": mean(mean(map(is_found, rows)) for rows in own),
        "two_rows": mean(
            mean(is_found(*two) for two in [*combinations(rows, 2)] or [rows]) for rows in own
        ),
    }


def found_by(report):
    return {attack["knows"]: attack["found"] for attack in report["attacks"]}
