import pytest

from sitr.regulations.answering.answers import explain
from sitr.regulations.citations import RELATIONS, TECHNIQUES, citations_for

KINDS = (None, "national_id", "iban", "card", "card_secret", "health", "credit", "special")


def relations(technique: str, kind: str | None = None) -> dict[str, str]:
    return {c.provision.id: c.relation for c in citations_for(technique, kind)}


@pytest.mark.parametrize(
    ("technique", "kind", "id", "relation"),
    [
        ("SUPPRESS", None, "PDPL Art. 11", "basis"),
        ("SUPPRESS", None, "PDPL Art. 15", "supporting"),
        ("SUPPRESS", None, "PDPL Art. 18", "basis"),
        ("GENERALIZE", None, "PDPL Art. 11", "supporting"),
        ("GENERALIZE", None, "PDPL Art. 17", "related"),
        ("GENERALIZE", None, "PDPL Art. 19", "supporting"),
        ("PSEUDONYMIZE", None, "PDPL Art. 15", "limit"),
        ("PSEUDONYMIZE", None, "PDPL Art. 19", "supporting"),
        ("PSEUDONYMIZE", None, "PDPL Art. 31", "related"),
        ("DATE_SHIFT", None, "PDPL Art. 11", "supporting"),
        ("DATE_SHIFT", None, "PDPL Art. 19", "supporting"),
        ("KEEP", None, "PDPL Art. 5", "limit"),
        ("KEEP", "health", "PDPL Art. 23", "limit"),
        ("KEEP", "credit", "PDPL Art. 24", "limit"),
        ("KEEP", "card", "PCI DSS 3.5.1", "limit"),
        ("SUPPRESS", "card", "BCT/15631", "related"),
        ("SUPPRESS", "card_secret", "PCI DSS 3.3.1", "basis"),
        ("PSEUDONYMIZE", "card", "PCI DSS 3.5.1", "basis"),
        ("STAND_IN", "card", "PCI DSS 6.5.5", "basis"),
        ("SUPPRESS", "iban", "BCT/15631 s. 2.6.2", "related"),
    ],
)
def test_a_provision_is_cited_in_its_true_relation(
    technique: str, kind: str | None, id: str, relation: str
) -> None:
    assert relations(technique, kind)[id] == relation


def test_a_kept_amount_gets_no_health_or_credit_limits() -> None:
    assert relations("KEEP", "amount") == relations("KEEP")
    assert not {"PDPL Art. 23", "PDPL Art. 24"} & set(relations("KEEP", "amount"))


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_a_basis_for_keeping_or_shifting(kind: str | None) -> None:
    assert "basis" not in relations("KEEP", kind).values()
    assert "basis" not in relations("DATE_SHIFT", kind).values()


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_an_explanation_gives_each_citation_strongest_first(technique: str) -> None:
    explained = explain(technique)
    for citations in (explained.citations, *(citations_for(technique, kind) for kind in KINDS)):
        ranks = [RELATIONS.index(c.relation) for c in citations]
        assert ranks and ranks == sorted(ranks)
    for text in explained.text:
        assert all(f"{c.provision.id} (" in text for c in explained.citations)
    assert explained.text.en.endswith("not legal advice.")


def test_related_provisions_are_set_apart() -> None:
    reasons, apart = explain("GENERALIZE").text.en.split("Often cited, but not a basis:")
    assert "PDPL Art. 17" in apart
    assert "PDPL Art. 17" not in reasons


def test_an_unknown_technique_lists_the_known_ones() -> None:
    with pytest.raises(ValueError, match="SUPPRESS"):
        citations_for("SHRED")
