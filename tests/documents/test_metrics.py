"""Each metric against a library's own result, or an example worked out here."""

import numpy as np
import pytest
import torch
from rouge_score.rouge_scorer import RougeScorer

from evals.agent.journal import Journal
from evals.summaries import content
from evals.summaries.bertscore import LAYERS, Tokens, bertscore, matched
from evals.summaries.cases import FAULTS, SETS, labels, sampled
from evals.summaries.content import Citation
from evals.summaries.judges import EntailmentJudge, keeps_sentiment, rating
from evals.summaries.measuring import Judges, Summary, measure
from evals.summaries.remembering import Remembering
from evals.summaries.rouge import rouge
from evals.summaries.tables import share, table
from sitr.documents.scoring.parties import Parties
from sitr.models.embeddings import embeddings_folder
from tests.documents.samples import AGREEMENT, ARABIC_NOTIFY, CHATTER, ERASE, NOTIFY, PAY, Scripted

PARTIES = Parties(" ".join(AGREEMENT))


@pytest.mark.parametrize("summary", [NOTIFY, "the BANK's 40,000 (re-paid) e_mail; the bank", ""])
def test_rouge_1_2_and_l_match_rouge_score_in_english(summary):
    references = [" ".join(AGREEMENT), PAY]
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"]).score_multi(references, summary)
    ours = rouge(summary, references)
    assert [ours[f"ROUGE-{n}"] for n in "12L"] == [theirs[f"rouge{n}"] for n in "12L"]


def test_rouge_keeps_arabic_whatever_its_vowels_and_digits():
    scores = rouge("يَحفظ البنك ٥ سجلات", ["يحفظ المورد 5 سجلات أخرى"])
    assert scores["ROUGE-1"] == pytest.approx((3 / 4, 3 / 5, 2 / 3))
    assert scores["ROUGE-2"][:2] == pytest.approx((1 / 3, 1 / 4))


def test_rouge_su4_counts_pairs_up_to_four_words_apart():
    # Seven words give 20 pairs (a and g are five apart) and, as in ROUGE-1.5.5, all words but the
    # last. "a f g" gives af, ag, fg, a and f, of which ag is not in the reference.
    assert rouge("a f g", ["a b c d e f g"])["ROUGE-SU4"][:2] == pytest.approx((4 / 5, 4 / 26))


def test_rouge_w_prefers_words_in_a_run():
    # A run of k words weighs k to the power 1.2.
    run, apart = (rouge(each, ["a b c d"])["ROUGE-W"] for each in ("a b x y", "a x c y"))
    assert run[:2] == pytest.approx((2 / 4, 2 / 4))
    assert apart.precision == pytest.approx(2 ** (1 / 1.2) / 4)


def test_the_best_of_several_references_counts():
    assert rouge("a b c", ["x y z", "a b c"]) == rouge("a b c", ["a b c"])


def test_bertscore_matches_each_token_with_its_nearest():
    summary = Tokens(torch.tensor([[1.0, 0.0], [3.0, 4.0], [0.0, -1.0]]), torch.ones(3))
    reference = Tokens(torch.tensor([[2.0, 0.0], [0.0, 1.0], [-0.6, 0.8]]), torch.ones(3))
    assert matched(summary, reference)[:2] == pytest.approx(
        ((1 + 0.8 + 0) / 3, (1 + 0.8 + 0.28) / 3)
    )


@pytest.mark.usefixtures("real_embeddings")
def test_bertscore_matches_the_library_and_reads_past_its_window():
    from bert_score import score

    model = {"model_type": str(embeddings_folder(print)), "num_layers": LAYERS}
    theirs = score([NOTIFY], [[PAY, ERASE]], use_fast_tokenizer=True, **model)
    assert bertscore([NOTIFY], [[PAY], [ERASE]]).f1 == pytest.approx(float(theirs[2]), abs=1e-4)
    assert bertscore([CHATTER[0]] * 40 + [PAY], [[PAY]]).recall == pytest.approx(1)


def test_hallucination_and_consistency_leave_out_what_was_not_checked():
    verdicts = ["supported", "supported", "unsupported", "contradicted", "unchecked"]
    assert (content.hallucination_rate(verdicts), content.consistency(verdicts)) == (2 / 4, 3 / 4)
    assert content.hallucination_rate(["unchecked"]) is None


def test_coverage_takes_a_paraphrase_but_not_another_figure():
    summary = ["The Vendor notifies the Bank of breaches in 36 hours.", PAY.replace("40", "90")]
    assert content.coverage(summary, [NOTIFY, PAY, ERASE]) == 1 / 3


def test_entities_are_parties_placeholders_and_figures():
    # Named: vendor, [NAME_1], 36. Expected: vendor, bank, 36, 45.
    summary = "The Vendor tells [NAME_1] in thirty-six hours."
    scores = content.entity_scores(summary, f"{NOTIFY} {ERASE}", PARTIES)
    assert scores == pytest.approx((2 / 3, 2 / 4, 4 / 7))


def test_keywords_are_judged_by_spelling_and_by_meaning():
    vectors = {"invoice": [1, 0], "penalty": [0, 1], "fine": [0.6, 0.8]}

    def embed(words):
        return np.array([vectors[word] for word in words])

    relevance = content.keyword_relevance("the invoice, the fine", "invoice penalty", embed)
    assert relevance == pytest.approx((1 / 2, (1 + 0.8) / 2))


@pytest.mark.parametrize(
    ("claim", "cited", "right"),
    [
        (NOTIFY, NOTIFY, True),
        ("The Vendor must tell the Bank of a breach within 36 hours.", NOTIFY, True),
        (NOTIFY, ERASE, False),
        (
            "The Vendor shall notify the Bank of a breach.",
            "The Vendor shall notify the Bank.",
            False,
        ),
        ("The Bank shall notify the Vendor of a breach within 36 hours.", NOTIFY, False),
        (NOTIFY.replace("36", "12"), NOTIFY, False),
    ],
)
def test_a_citation_may_paraphrase_but_not_misattribute(claim, cited, right):
    assert content.is_rightly_cited(Citation(claim, cited), [NOTIFY, ERASE], PARTIES) is right


@pytest.fixture
def judge(tmp_path, monkeypatch):
    """Its model finds a contradiction only if it is given the sentence on payment."""
    judge = EntailmentJudge(Journal(tmp_path))
    monkeypatch.setattr(judge, "_label", lambda p, _: "contradiction" if p == PAY else "neutral")
    return judge


def test_the_judge_finds_its_own_premise_and_reads_no_arabic(judge):
    claims = [NOTIFY, "The Bank pays nothing each month.", "Files are free.", ARABIC_NOTIFY]
    verdicts = [judge.verdict(claim, AGREEMENT) for claim in claims]
    assert verdicts == ["supported", "contradicted", "unsupported", "unchecked"]


def test_a_chat_judge_rates_and_is_asked_the_tone_of_each_text_apart():
    assert rating(Scripted("4"), NOTIFY, PAY, "accuracy") == 4
    model = Scripted("neutral", "negative")
    assert not keeps_sentiment(model, NOTIFY, PAY)
    assert [PAY in prompt for prompt in model.prompts] == [False, True]


@pytest.mark.usefixtures("real_embeddings")
def test_a_summary_with_one_fault_in_two_claims_gets_half_marks(judge):
    false = PAY.replace("40", "90")
    cited = [Citation(NOTIFY, NOTIFY), Citation(false, PAY)]
    summary = Summary([NOTIFY, false], AGREEMENT, [[NOTIFY, PAY]], cited, [(false, [PAY])])
    measures = measure(summary, Judges(judge))
    halves = ("Coverage", "Hallucination rate", "Citation accuracy")
    assert [measures[name] for name in halves] == [0.5] * 3
    assert measures["Consistency with details"] == 0


def test_tables_give_intervals_and_skip_what_does_not_apply():
    columns = {"A": [{"m": 0.0}, {"m": 1.0}, {"m": None}], "B": [{}]}
    assert list(table(columns))[2] == "| m | 0.50 (0.00 to 1.00) | n/a |"
    assert share([True, False]) == "1/2, 50% (0% to 100%)"


def test_an_interrupted_evaluation_asks_nothing_twice(tmp_path):
    def resumed(model):
        return Remembering.of(model, Journal(tmp_path), len)

    assert resumed(Scripted("first")).invoke("a", max_tokens=5).text == "first"
    again = resumed(Scripted("second"))
    assert [again.invoke(each, max_tokens=5).text for each in "ab"] == ["first", "second"]


def test_the_sets_share_no_document_and_hold_enough_faults():
    development, reported = (labels(each, "claims") for each in SETS)
    assert not development.keys() & reported.keys()
    english = [claim for claims in reported.values() for claim in claims if claim["true"].isascii()]
    planted = [(c["true"], *c[kind]) for c in english for kind in FAULTS if kind in c]
    assert min(len(english), len(planted)) >= 100
    assert all(right in true and right != wrong for true, right, wrong in planted)
    assert sampled(planted, 3) == sampled(planted, 9)[:3]
