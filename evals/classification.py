"""How often the proposed role of a column, and the proposed subject, are accepted ones."""

import argparse
import json
from collections import Counter
from pathlib import Path

from sitr.classification.classify import classify
from sitr.language import language_of
from sitr.models.progress import announce
from sitr.tables.read import ReadOptions, read_table
from sitr.vocabulary.roles import Role

INVENTED = [Path(__file__).parent / "data" / "columns" / name for name in ("first", "second")]
IDENTIFYING = {Role.DIRECT, Role.LINKAGE}
RELEASING = (Role.KEPT, Role.QUASI, Role.DATE)


def tally(folders, show_misses=False):
    counts = Counter()
    for folder in folders:
        for name, labels in json.loads((folder / "labels.json").read_text("utf-8")).items():
            options = ReadOptions(sheet=labels.get("sheet"), skip_bad_rows=True, hidden="include")
            plan = classify(read_table(folder / name, options)).plan
            counts.update(tables=1, subjects=int(plan.subject in labels["subject"]))
            for header, accepted in labels["columns"].items():
                column = plan.columns[header.strip() or _unheaded(plan, labels["columns"])]
                arabic = any(language_of(word) == "ar" for word in header.split())
                for group in ("all", "ar" if arabic else "en"):
                    counts.update({group: 1, f"{group} right": int(column.role in accepted)})
                counts["leaks"] += set(accepted) <= IDENTIFYING and column.role in RELEASING
                if show_misses and column.role not in accepted:
                    announce(f"{name}: {header} is {column.role}, not {' or '.join(accepted)}")
    return counts


def _unheaded(plan, labelled):
    """The name that Sitr gave to a column that has no header."""
    return next(name for name in plan.columns if name not in map(str.strip, labelled))


def fraction(right, total):
    return f"{right / total:.1%} ({right}/{total})" if total else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=INVENTED, help="with labels.json")
    parser.add_argument("--misses", action="store_true", help="list them; not for held-out data")
    arguments = parser.parse_args()
    counts = tally(arguments.folders, arguments.misses)
    shares = [fraction(counts[f"{group} right"], counts[group]) for group in ("all", "en", "ar")]
    subjects = fraction(counts["subjects"], counts["tables"])
    print("| All | English | Arabic | Identifiers released | Right subject |")
    print("|--:|--:|--:|--:|--:|")
    print(f"| {' | '.join(shares)} | {counts['leaks']} | {subjects} |")


if __name__ == "__main__":
    main()
