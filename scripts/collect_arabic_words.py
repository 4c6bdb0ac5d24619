"""Collect the Arabic words that inflect, from word frequencies. Needs `pip install wordfreq`.

A frequency list holds names too. But a name has one form, where a word is also met with the
article, a plural, a pronoun or a tense. Only those words are kept.
"""

import re
import textwrap
from collections import Counter
from pathlib import Path

import wordfreq
from faker.providers.person import ar_AA, ar_SA

from sitr.saudi import data
from sitr.saudi.lexicon import Grade, grade, is_listed_name
from sitr.text.clitics import without_clitics
from sitr.text.words import fold

TARGET = Path(data.__file__).with_name("arabic_inflecting_words.txt")
# Uses in a thousand million words.
RAREST = 40
COMMON = 4_000
# Of the uses of a stem, the share that must be inflected.
INFLECTED_SHARE = 0.15

ENDINGS = "ات ين ون ها هم كم نا ك ه ت وا ته تها تي تك تهم".split()
VERB_STARTS = ("ي", "ت", "ن", "ا", "بي", "بت")
VERB_ENDS = "ون وا و ين ي ني ه ها هم ك كم نا وه".split()


def inflections(stem: str) -> set[str]:
    nouns = {f"ال{stem}{end}" for end in ("", "ه", "ات", "ين")}
    body = f"{stem[:-1]}ت" if stem.endswith("ه") else stem
    verbs = {f"{start}{stem}" for start in "يتن"} | {f"ي{stem}ون"}
    if stem[0] in "ايتن":
        verbs |= {f"{start}{stem[1:]}" for start in "ايتن"} if len(stem) > 3 else set()
    return (nouns | verbs | {body + end for end in ENDINGS}) - {stem}


def inflects(stem: str, uses: Counter[str]) -> bool:
    forms = [uses[form] for form in inflections(stem) if uses[form] >= RAREST / 2]
    bare, definite = uses[stem], uses[f"ال{stem}"]
    is_noun = min(bare, definite) >= RAREST / 2 and definite >= min(INFLECTED_SHARE * bare, COMMON)
    if stem.endswith("ي"):
        # A family such as الزرعوني seldom drops its article, and has no feminine and no tenses.
        feminine = uses[f"{stem}ه"] + uses[f"ال{stem}ه"]
        return (
            (is_noun and bare >= max(5 * RAREST, definite / 2))
            or feminine >= max(3 * RAREST, INFLECTED_SHARE * (bare + definite))
            or sum(uses[start + stem[1:]] >= RAREST for start in "ايتن") > 2
        )
    return is_noun or (len(forms) > 1 and sum(forms) >= INFLECTED_SHARE * bare) or len(forms) > 4


def forms_of(stem: str, uses: Counter[str]) -> set[str]:
    """A form counts only if its like are met too, or بابو would be one of باب, "door"."""

    def are_met(*forms: str) -> bool:
        return sum(uses[form] >= RAREST / 2 for form in forms) > 1

    forms = {stem, f"ب{stem}", f"ل{stem}"} if len(stem) > 3 or uses[stem] >= COMMON else {stem}
    forms |= {f"ال{stem}{end}" for end in ("", "ه", "ات", "ين", "ون", "يه")}
    forms |= {stem + end for end in ("ه", "ات", "ين", "ون") if uses[f"ال{stem}{end}"]}
    forms |= {f"{stem}ا"} if len(stem) > 3 and uses[f"ال{stem}"] else set()
    body = f"{stem[:-1]}ت" if stem.endswith("ه") else stem
    if are_met(*(body + end for end in ("ها", "هم", "ك", "نا", "كم"))):
        forms |= {body + end for end in ("ا", "ي", "ني", "ين", *ENDINGS)}
    if are_met(*(start + stem for start in VERB_STARTS[:3])):
        forms |= {start + stem + end for start in VERB_STARTS for end in ("", *VERB_ENDS)}
        forms |= {stem + end for end in ("ت", "تي", "وا", "نا", "ته", "تها", "ني", "وه")}
    return forms


def main() -> None:
    uses: Counter[str] = Counter()
    for written, share in wordfreq.get_frequency_dict("ar", "large").items():
        if re.fullmatch("[ء-ي]{2,}", word := fold(written)):
            uses[word] += round(share * 1e9)
    met = {word for word, count in uses.items() if count >= RAREST}
    stems = {word for word in met if len(word) > 1 and inflects(word, uses)}
    stems = {stem for stem in stems if grade(stem) is not Grade.NAME}
    words = {form for stem in stems for form in forms_of(stem, uses)} & met
    words = {word for word in words if len(word) > 2}
    words |= {word for word in met if uses[word] >= COMMON and word.startswith("ال")}
    # بخالد is common too, and لعلي may pass for a word.
    words = {w for w in words if not is_listed_name(w) and not is_name_with_prefix(w, uses)}
    # Faker's names are too often words to be listed as names, but they must stay in doubt.
    people = (*ar_AA.Provider.first_names, *ar_SA.Provider.last_names)
    words -= {name for name in map(fold, people) if uses[name] < 3 * COMMON}
    needed = words & stems
    for word in sorted(words, key=lambda word: (len(word), word)):
        if needed.isdisjoint(without_clitics(word)):
            needed.add(word)
    TARGET.write_text(textwrap.fill(" ".join(sorted(needed)), 100) + "\n", encoding="utf-8")
    print(f"{len(needed):,} words")


def is_name_with_prefix(word: str, uses: Counter[str]) -> bool:
    name = re.sub("^(?:و?[بل]|و)", "", word)
    return is_listed_name(name) and uses[word] < uses[name] / 5


if __name__ == "__main__":
    main()
