"""How often the proposed role is an accepted one, by evidence alone, the model alone and both."""

import argparse
import json
from collections import Counter
from pathlib import Path

from sitr.anonymization.vocabulary import Role
from sitr.classification.advisers import Advisers
from sitr.classification.profile import Profile
from sitr.classification.propose import propose
from sitr.classification.second_opinion import model_chooser
from sitr.language import language_of
from sitr.models.progress import announce
from sitr.models.start import start_model
from sitr.tables.read import ReadOptions, read_table

HELD_OUT = Path(__file__).parent / "data" / "columns" / "held_out"
RELEASING = (Role.KEPT, Role.QUASI, Role.DATE)


def proposing(advisers):
    def roles(table):
        plan = propose(table, advisers).plan
        return {name: column.role for name, column in plan.columns.items()}, [plan.subject]

    return roles


def asking(model):
    choose = model_chooser(model, hinted=False)
    return lambda table: ({c.name: choose(Profile(c), list(Role)) for c in table}, None)


def tally(folder, method, show_misses):
    counts = Counter()
    for name, labels in json.loads((folder / "labels.json").read_text("utf-8")).items():
        roles, subject = method(read_table(folder / name, ReadOptions(skip_bad_rows=True)))
        if subject and "subject" in labels:
            counts.update(tables=1, subjects=int(subject[0] in labels["subject"]))
        for header, accepted in labels.get("columns", labels).items():
            role = roles[header.strip()]
            arabic = any(language_of(word) == "ar" for word in header.split())
            for group in ("all", "ar" if arabic else "en"):
                counts.update({group: 1, f"{group} right": int(role in accepted)})
            counts["leaks"] += accepted == [Role.DIRECT] and role in RELEASING
            if show_misses and role not in accepted:
                announce(f"{name}: {header} is {role}, not {' or '.join(accepted)}")
    return counts


def fraction(right, total):
    return f"{right / total:.1%} ({right}/{total})" if total else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=HELD_OUT, help="holds labels.json")
    parser.add_argument("--model", help="as for sitr; none leaves out the rows that need one")
    parser.add_argument("--misses", action="store_true", help="list them; not for held-out data")
    arguments = parser.parse_args()
    methods = {"Rules alone": proposing(None), "Evidence alone": proposing(Advisers())}
    if model := start_model(arguments.model, announce):
        methods |= {"Both": proposing(Advisers(lambda: model)), "Model alone": asking(model)}
    print("| Method | All | English | Arabic | Identifiers released | Right subject |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, method in methods.items():
        counts = tally(arguments.folder, method, arguments.misses)
        shares = [
            fraction(counts[f"{group} right"], counts[group]) for group in ("all", "en", "ar")
        ]
        subjects = fraction(counts["subjects"], counts["tables"])
        print(f"| {name} | {' | '.join(shares)} | {counts['leaks']} | {subjects} |", flush=True)


if __name__ == "__main__":
    main()
