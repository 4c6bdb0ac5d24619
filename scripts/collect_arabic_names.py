"""Collect the names that people bear, in Arabic letters. Needs `pip install wordfreq`.

The arguments are `names.sqlite3` of the arabic-name-romanizer package and, for foreigners' names,
`dict_FINAL.json` of arabnamer. Many of the names are words too, so each is weighed: the more uses
a corpus has for each bearer, the less often it is a name.
"""

import json
import re
import sqlite3
import sys
import textwrap
from collections import Counter
from pathlib import Path

import wordfreq

from sitr.saudi import data
from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, is_attested_word, is_listed_name
from sitr.text.words import fold

# Too many Persian names are Arabic words: حسابي, "my account".
BEARERS = """
select arabic_key, count from units
where source = 'wikidata' and latin_lang != 'alias' and country not in ('IR', 'AF')
"""
# The most uses in a thousand million words, for each bearer.
USUAL_IF_WORD, USUAL, OCCASIONAL = 100, 1_000, 10_000
# A word with more uses than this is met in notes too often, however many people bear it.
RARE = 2_000


def main() -> None:
    bearers: Counter[str] = Counter()
    for written, count in sqlite3.connect(sys.argv[1]).execute(BEARERS):
        bearers[fold(written)] += count
    # This list has no counts, and some of its spellings are a machine's.
    foreign = set(map(fold, json.loads(Path(sys.argv[2]).read_bytes()).values()))
    uses: Counter[str] = Counter()
    for written, share in wordfreq.get_frequency_dict("ar", "large").items():
        uses[fold(written)] += round(share * 1e9)
    usual, occasional = [], []
    for name in sorted(bearers.keys() | foreign):
        if not re.fullmatch("[ء-ي]{3,}", name) or is_listed_name(name) or find_country(name):
            continue
        count = bearers[name]
        is_word = grade(name) is Grade.WORD or is_attested_word(name)
        # One bearer may be a slip in a label, and a short form is soon met as a slip in a note.
        is_borne = count > 1 or (not is_word and len(name) > 4)
        if is_borne and uses[name] < min(count * (USUAL_IF_WORD if is_word else USUAL), RARE):
            usual.append(name)
        elif uses[name] < max(count, 1) * OCCASIONAL:
            occasional.append(name)
    for kind, names in (("usual", usual), ("occasional", occasional)):
        target = Path(data.__file__).with_name(f"arabic_{kind}_names.txt")
        target.write_text(textwrap.fill(" ".join(names), 100) + "\n", encoding="utf-8")
        print(f"{len(names):,} {kind} names")


if __name__ == "__main__":
    main()
