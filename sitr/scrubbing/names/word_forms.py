"""What the form of a word says, when no list of names holds it."""

import re
from functools import lru_cache

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, is_attested_word
from sitr.scrubbing.reading.cues import cues

# The endings of drugs, diseases and English derivations, which a small dictionary lacks.
_TECHNICAL = re.compile(
    r"(?:itis|osis|emia|ology|ectomy|scopy|pathy|gram|tion|ment|ness|ing|ized|ised|ated|able|ical"
    r"|ally|cillin|mycin|azole|statin|pril|sartan|olol|pine|mab|formin|ide|ate|ive|ous|[ltgmp]ic|oma|algia|uria)s?$"
    r"|^(?:hyper|hypo|tachy|brady|anti|intra|cardi|neur|gastr|cef)|^[^aeiouy]+$"
)
# Verbs, plurals, and words with a preposition or a pronoun attached.
_INFLECTED = re.compile(
    r"^(?:[يت]...|بي...|بال|لل|وال|و[يت]|است|مست|مت..|ا..ا.$|م...+ه$)|(?:ات|ها|هم|وا|ته|نا|اوه)$"
)
_AFFIXED = re.compile(
    r"^(?:[وبف]?ال|لل|و?ما...|لا[يت]...|[وب]?ي|[وب]?(?:ات|تن|است)...)|(?:ها|هم|كم|وا|ات)$"
)
_STATE = re.compile(r"(?:م.{2,4}[^ي]|...ان|.ا.[^ي])ه?")
# Participles, and the patterns of زعلان, غاضب, سريع, خدوم and مهني.
_ADJECTIVE = re.compile(r"(?:م.{3,5}|...ان|.ا..|..[يو].|.{3,}ي|...)(?:ه|ين)?")


@lru_cache(maxsize=100_000)
def could_be_name(key: str) -> bool:
    """For a word that no list holds: whether its form leaves room for a name."""
    other_form = _TECHNICAL if key.isascii() else _INFLECTED
    return len(key) > 2 and not other_form.search(key) and not find_country(key)


@lru_cache(maxsize=100_000)
def could_be_adjective(key: str) -> bool:
    """An Arabic word that is formed like one, and is met in both genders."""
    other = key[:-1] if key.endswith("ه") else f"{key}ه"
    is_paired = is_attested_word(other) or key.startswith(("مت", "مست", "من"))
    return bool(_ADJECTIVE.fullmatch(key)) and is_attested_word(key) and is_paired


@lru_cache(maxsize=100_000)
def is_inflected(key: str) -> bool:
    """For an attested word: أقدر, "I can"; ماقصر, "he did not fail"; بطاقتي, "my card"."""
    is_verb = key.startswith("ا") and len(key) > 3 and is_attested_word(f"ي{key[1:]}")
    is_verb |= key.startswith("ما") and len(key) > 4 and is_attested_word(f"ي{key[2:]}")
    is_verb |= is_done_to_me(key)
    return is_verb or (key.endswith("ي") and is_attested_word(f"{key[:-1]}نا") and len(key) > 4)


@lru_cache(maxsize=100_000)
def is_foreign(key: str) -> bool:
    """In Arabic letters, but no Arabic word: a name, a brand or a slip of the finger."""
    is_unknown = len(key) > 2 and grade(key) is Grade.UNKNOWN and not is_attested_word(key)
    has_affix = _AFFIXED.search(key) or cues(key)
    return is_unknown and not key.isascii() and not has_affix and not find_country(key)


def is_state(key: str) -> bool:
    """An adjective that says how someone is, in a form that few family names have."""
    return bool(_STATE.fullmatch(key)) and could_be_adjective(key)


def is_done_to_me(key: str) -> bool:
    """طنشني, "he ignored me". The dialects make more such verbs than any list holds."""
    return bool(re.fullmatch("(?!ال)..+[^اوي]ني", key))
