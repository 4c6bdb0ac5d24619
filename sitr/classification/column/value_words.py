"""Values that say what their column holds, whatever its header."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from sitr.classification.column.profile import Profile
from sitr.text.words import without_article, words
from sitr.vocabulary.kinds import KINDS, Kind


def share_of(topic: str, profile: Profile) -> float:
    """The share of the cells that hold one of the topic's words."""
    return profile.share(lambda value: _patterns()[topic].search(_spoken(value)))


def has_labels_of(kind: Kind, profile: Profile) -> bool:
    rule = kind.facts.labels
    return rule is not None and share_of(kind, profile) >= rule.share


def _spoken(value: str) -> str:
    return " ".join(map(without_article, words(value)))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    text = files(__package__).joinpath("value_words.toml").read_text(encoding="utf-8")
    of_kinds = {kind: facts.labels.patterns for kind, facts in KINDS.items() if facts.labels}
    return {
        topic: re.compile(rf"\b(?:{'|'.join(patterns)})\b")
        for topic, patterns in (tomllib.loads(text) | of_kinds).items()
    }
