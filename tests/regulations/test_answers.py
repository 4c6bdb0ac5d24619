import re

import pytest

from sitr.language import language_of
from sitr.regulations.answers import answer, is_legal_question
from sitr.regulations.package_data import read_table
from sitr.regulations.provisions import all_provisions


def cited(question: str) -> dict[str, str]:
    return {c.provision.id: c.relation for c in answer(question).citations}


def pdpl(*numbers: int) -> set[str]:
    return {f"PDPL Art. {number}" for number in numbers}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which PDPL articles justify SUPPRESS?", pdpl(11, 15, 18)),
        ("ما سند حذف الأعمدة؟", pdpl(11, 15, 18)),
        ("Why generalise ages into bands?", pdpl(11, 17, 19)),
        ("ما المواد المتعلقة بالتعميم؟", pdpl(11, 17, 19)),
        ("What supports hashing?", pdpl(15, 19, 31)),
        ("هل البيانات المرمّزة بيانات شخصية؟", pdpl(15, 19, 31) | {"Guideline, Third"}),
        ("DATE_SHIFT", pdpl(11, 19)),
        ("لماذا إزاحة التواريخ؟", pdpl(11, 19)),
        ("Which articles apply to KEEP?", pdpl(5, 23, 24)),
        ("Can we keep sensitive data?", pdpl(5, 23, 24)),
        ("What does SAMA require for card data?", {"BCT/15631", "PCI DSS 3.5.1"}),
        ("What SAMA rule covers IBANs?", {"BCT/15631 s. 2.6.2", "PDPL Art. 1(4)"}),
        ("Rules for third-party sharing?", {"BCT/15631 s. 2.6.3", "PDPL Art. 15"}),
        ("هل يجوز مشاركتها مع مورد؟", {"BCT/15631 s. 2.6.3", "PDPL Art. 15"}),
        ("What about open banking?", {"Open Banking Framework"}),
        ("Can I send it to a vendor in the UK, outside the Kingdom?", pdpl(15, 29)),
        ("What is the PDPL?", pdpl(2)),
        ("Which PDPL articles apply?", pdpl(11)),
        ("كم الغرامة؟", pdpl(35, 36)),
    ],
)
def test_a_question_gets_the_expected_provisions(question: str, expected: set[str]) -> None:
    assert expected <= set(cited(question))
    assert is_legal_question(question)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is article 23?", ["PDPL Art. 23"]),
        ("Art. 11(3) of the Law", ["PDPL Art. 11"]),
        ("article 4 of the Saudi Personal Data Protection Law", ["PDPL Art. 4"]),
        ("articles 11, 15 and 18", ["PDPL Art. 11", "PDPL Art. 15", "PDPL Art. 18"]),
        ("PDPL Art. 23 or IR Art. 23?", ["PDPL Art. 23", "IR Art. 23"]),
        ("article 24 of the Implementing Regulation of the PDPL", ["IR Art. 24"]),
        ("المادة ٢٣ من اللائحة", ["IR Art. 23"]),
        ("المادة (31) من نظام حماية البيانات الشخصية", ["PDPL Art. 31"]),
        ("المادة الثالثة والعشرون", ["PDPL Art. 23"]),
        ("المادة الحادية عشرة من النظام", ["PDPL Art. 11"]),
        ("المادة التاسعة من اللائحة التنفيذية", ["IR Art. 9"]),
        ("PCI DSS v4.0.1 3.5.1", ["PCI DSS 3.5.1"]),
        ("article 11.3", ["PDPL Art. 11"]),
        ("PCI DSS 3.5.1 and section 2.6.2", ["PCI DSS 3.5.1", "BCT/15631 s. 2.6.2"]),
        ("SAMA section 2.6.2", ["BCT/15631 s. 2.6.2"]),
        ("requirement 3.4.1", ["PCI DSS 3.4.1", "CSF 3.4.1"]),
    ],
)
def test_a_numbered_provision_is_found_in_its_instrument(
    question: str, expected: list[str]
) -> None:
    assert list(cited(question)) == expected


def test_every_stored_id_can_be_asked_about() -> None:
    assert [id for id in all_provisions() if id not in cited(f"What is {id}?")] == []


def test_every_topic_word_is_answered_in_both_languages_without_overclaiming() -> None:
    for topic in read_table("topics").values():
        for word in topic["words"]:
            text = answer(word).text
            assert topic["summary"]["en"] in text.en, word
            assert language_of(text.ar) == "ar"
            assert not re.search(r"required by|is compliant|[*#`{}]", text.en)


@pytest.mark.parametrize(
    "question",
    [
        "Does the GDPR require pseudonymization?",
        "HIPAA safe harbor",
        "GDPR article 17",
        "article 77",
        "Does article 77 allow deleting?",
        "IR Art. 2",
        "PCI DSS 9.9.9",
        "article 5 of the Banking Control Law",
        "Banking Control Law article 5",
        "article 5 of the law of evidence",
        "المادة 5 من نظام مراقبة البنوك",
        "المادة السابعة والسبعون",
        "What does the PDPL say about cookies?",
    ],
)
def test_law_that_is_not_stored_is_declined(question: str) -> None:
    assert answer(question).citations == ()
    assert "You can ask about" in answer(question).text.en
    assert is_legal_question(question)


@pytest.mark.parametrize(
    "text",
    ["", "hello", "What's your name?", "That's fine, keep going", "0.2", "كيف حالك؟", "موافق"],
)
def test_small_talk_is_not_a_legal_question(text: str) -> None:
    assert not is_legal_question(text)
    assert answer(text).citations == ()


def test_keeping_is_limited_and_only_by_the_kind_asked_about() -> None:
    assert {cited("KEEP")[id] for id in pdpl(5, 23, 24)} == {"limit"}
    assert "PDPL Art. 24" not in cited("Why keep the diagnosis?")
    assert "PDPL Art. 24" not in cited("rules for credit card numbers")


def test_a_named_article_is_not_promoted_to_a_basis() -> None:
    assert cited("Does article 17 justify generalization?")["PDPL Art. 17"] == "related"


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Does the PDPL require k=5?", "No stored text sets a value of k"),
        ("Is pseudonymised data anonymous?", "pseudonymized data is still personal data"),
        ("open banking", "[secondary source only]"),
        ("section 2.6.3", "cannot be assumed"),
        ("articles 5 and 77", "no text for the other provisions"),
    ],
)
def test_an_answer_states_its_caveat(question: str, statement: str) -> None:
    assert statement in answer(question).text.en
