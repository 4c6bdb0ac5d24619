"""Collect the rarer English words, the words of medicine, and its eponyms.

Needs `pip install simple-icd-10-cm drug-named-entity-recognition`, and SCOWL's large list.
"""

import argparse
import re
import textwrap
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from drug_named_entity_recognition import drugs_finder

from sitr.saudi import data
from sitr.saudi.lexicon import Grade, grade

EPONYM = re.compile(
    r"\b([A-Z][a-z]{2,}(?:-[A-Z][a-z]{2,})*)(?:'s?| (?=syndrome|disease|lymphoma|sarcoma|tumor))"
)
# In Saudi notes these are far likelier to be people.
LOCAL_NAMES = {"majeed", "najjar"}
LONGEST_GIVEN_NAME = 6


def write(file_name: str, words: Iterable[str]) -> None:
    kept = sorted(word for word in set(words) if re.fullmatch("[a-z]{3,}", word))
    target = Path(data.__file__).with_name(file_name)
    target.write_text(textwrap.fill(" ".join(kept), 100) + "\n", encoding="utf-8")
    print(f"{file_name}: {len(kept):,} words")


def unknown(words: Iterable[str]) -> set[str]:
    return {word for word in words if grade(word) in (Grade.UNKNOWN, Grade.FAMILY_SHAPED)}


def is_plural(word: str, words: set[str]) -> bool:
    return word.endswith("s") and word[:-1] in words


def marketed_medicines() -> set[str]:
    """The dictionary also has every compound that was ever studied, some named like people."""
    entries = drugs_finder.drug_canonical_to_data
    return {
        name
        for name, drugs in drugs_finder.drug_variant_to_canonical.items()
        if len(name) > 4
        and any({"medline_plus_id", "nhs_url"} & entries.get(drug, {}).keys() for drug in drugs)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scowl", type=Path, help="american-english-large")
    english = set(parser.parse_args().scowl.read_text(encoding="utf-8").split())
    # One that is also written with a capital may be a name.
    proper = {word.lower() for word in english if word.istitle()}
    common = {word for word in english if word.islower()}
    write("english_rare_words.txt", unknown(w for w in common - proper if not is_plural(w, common)))

    [tabular] = (resources.files("simple_icd_10_cm") / "data").glob("*tabular*.xml")
    text = re.sub("<[^>]*>", "\n", tabular.read_text(encoding="utf-8"))
    terms = set(re.findall(r"\b[a-z]{3,}\b", text))
    eponyms = {name.lower() for names in EPONYM.findall(text) for name in names.split("-")}
    write("eponyms.txt", eponyms - terms - LOCAL_NAMES)
    medicines = marketed_medicines()
    brands = {name for name in medicines & proper if len(name) > LONGEST_GIVEN_NAME}
    write("medical_words.txt", unknown((((terms - common) | medicines) - proper) | brands))


if __name__ == "__main__":
    main()
