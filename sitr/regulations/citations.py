"""Which provisions go with a technique and a kind of data, and how strongly."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from sitr.language import Text
from sitr.regulations.package_data import read_table
from sitr.regulations.provisions import Provision, provision

Relation = Literal["basis", "supporting", "limit", "related"]

RELATIONS: tuple[Relation, ...] = ("basis", "supporting", "limit", "related")  # strongest first
TECHNIQUES = (
    "SUPPRESS",
    "GENERALIZE",
    "PSEUDONYMIZE",
    "DATE_SHIFT",
    "KEEP",
    "MASK",
    "STAND_IN",
    "ROUND",
    "COARSEN",
    "SCRUB",
)


@dataclass(frozen=True)
class Citation:
    provision: Provision
    relation: Relation
    bearing: Text


@dataclass(frozen=True)
class _Rule:
    techniques: frozenset[str]
    kinds: frozenset[str]  # empty when the citation holds for any column
    citation: Citation


def citations_for(technique: str, kind: str | None = None) -> tuple[Citation, ...]:
    """The citations for a column treated so, strongest first. An unknown kind adds none."""
    if technique not in TECHNIQUES:
        raise ValueError(f"Unknown technique {technique!r}; choose from {', '.join(TECHNIQUES)}.")
    return strongest_first(
        rule.citation
        for rule in _rules()
        if technique in rule.techniques and (not rule.kinds or kind in rule.kinds)
    )


def citations_for_kind(kind: str) -> tuple[Citation, ...]:
    """What bears on a kind of data under any technique."""
    return strongest_first(rule.citation for rule in _rules() if kind in rule.kinds)


def strongest_first(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    """Ordered by relation, with only the first citation of each provision."""
    unique: dict[str, Citation] = {}
    for citation in citations:
        unique.setdefault(citation.provision.id, citation)
    return tuple(sorted(unique.values(), key=lambda c: RELATIONS.index(c.relation)))


@cache
def _rules() -> tuple[_Rule, ...]:
    return tuple(
        _Rule(
            frozenset(entry["techniques"]),
            frozenset(entry.get("kinds", ())),
            Citation(provision(entry["provision"]), entry["relation"], Text(**entry["bearing"])),
        )
        for entry in read_table("citations")["citations"]
    )
