import pytest

from sitr.documents.scoring import claims
from sitr.documents.scoring.claims import (
    OTHER_FIGURE,
    OTHER_PARTY,
    OTHER_POLARITY,
    Checker,
    single_claims,
)
from sitr.documents.scoring.quantities import figures_agree
from sitr.models.nli import Inference
from tests.documents.samples import ARABIC_AGREEMENT, ARABIC_NOTIFY, NOTIFY, as_document


@pytest.mark.parametrize(
    ("claim", "passage", "agree"),
    [
        ("within 30 days", "within thirty (30) days", True),
        ("within three days", "within 72 hours", True),
        ("SAR 1.5 million", "SAR 1,500,000", True),
        ("two hundred and fifty files", "250 files", True),
        ("annually", "every 12 months", True),
        ("under clause 4.2, in 5 days", "in five days", True),
        ("within 30 months", "within 30 days", False),
        ("monthly", "every quarter", False),
        ("within twenty hours", "within twenty-four hours", False),
        ("خلال 24 ساعة", "خلال أربع وعشرين ساعة", True),
        ("خلال ١٥ يوماً", "خلال خمسة عشر يوماً", True),
        ("خلال 48 ساعة", "خلال يومين", True),
        ("غرامة 200,000 ريال", "غرامة مئتا ألف ريال", True),
        ("مبلغ 350 ألف ريال", "مبلغ ثلاثمائة وخمسين ألف ريال", True),
        ("خلال عشرة أيام", "خلال خمسة عشر يوماً", False),
        ("خلال ستة أيام", "خلال ست ساعات", False),
    ],
)
def test_figures_are_compared_by_value_and_unit(claim, passage, agree):
    assert figures_agree(claim, passage) is agree


def test_a_sentence_is_broken_into_duties_unless_a_condition_governs_them():
    both = "the Vendor shall erase the files and shall confirm it in writing."
    assert single_claims(both) == [
        "The Vendor shall erase the files.",
        "The Vendor shall confirm it in writing.",
    ]
    assert single_claims(f"If asked, {both}") == [f"If asked, {both}"]


@pytest.mark.usefixtures("real_checkers")
@pytest.mark.parametrize(
    ("claim", "verdict", "paragraph"),
    [
        ("The Vendor must tell the Bank about a breach within 36 hours.", "supported", 3),
        ("[ORGANIZATION_2] has to erase the files within 45 days.", "supported", 6),
        ("The Vendor need not notify the Bank of a breach.", "contradicted", 3),
        ("The Vendor may subcontract the work without consent.", "contradicted", 5),
        ("The Vendor shall hold insurance against fire and flood.", "unsupported", None),
    ],
)
def test_the_real_model_gives_each_claim_its_verdict_and_passage(
    agreement, claim, verdict, paragraph
):
    checked = Checker(agreement).check(claim)
    assert checked.verdict == verdict
    assert paragraph in (None, checked.passage.paragraph)


@pytest.fixture
def credulous(real_embeddings, monkeypatch):
    monkeypatch.setattr(claims, "load_nli", lambda _: lambda pairs: [Inference(1, 0)] * len(pairs))


@pytest.mark.usefixtures("credulous")
@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("The Vendor shall notify the Bank of a breach within 45 hours.", OTHER_FIGURE),
        ("The Vendor shall notify the Bank of a breach within 36 days.", OTHER_FIGURE),
        ("The Bank shall notify the Vendor of a breach within 36 hours.", OTHER_PARTY),
        ("[ORGANIZATION_1] shall erase the files within 45 days.", OTHER_PARTY),
        ("The Finance Department approves new printers.", OTHER_PARTY),
        ("The Bank shall not pay the Vendor SAR 40,000 each month.", OTHER_POLARITY),
    ],
)
def test_code_finds_what_the_model_would_let_by(agreement, claim, fault):
    checked = Checker(agreement).check(claim)
    assert (checked.verdict, checked.fault) == ("contradicted", fault)


@pytest.mark.usefixtures("real_embeddings")
@pytest.mark.parametrize(
    ("claim", "verdict", "fault"),
    [
        (ARABIC_NOTIFY, "supported", None),
        ("يبلغ المورد البنك بالتسرب خلال 24 ساعة.", "unchecked", None),
        ("يبلغ المورد البنك بالتسرب خلال 72 ساعة.", "unchecked", OTHER_FIGURE),
        ("يبلغ البنك المورد بالتسرب خلال 24 ساعة.", "unchecked", OTHER_PARTY),
        # A part of a sentence is no extract.
        ("يجوز للمورد نقل الملفات إلى خارج المملكة.", "unchecked", OTHER_POLARITY),
        (NOTIFY, "unchecked", None),
    ],
)
def test_in_arabic_only_an_extract_is_supported(monkeypatch, claim, verdict, fault):
    monkeypatch.delattr(claims, "load_nli")
    checked = Checker(as_document(ARABIC_AGREEMENT)).check(claim)
    assert (checked.verdict, checked.fault) == (verdict, fault)
