"""The checks in code. A credulous NLI model stands in, so that they alone must catch the fault.

The real one is measured by `python -m evals.law claims`.
"""

import pytest
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from sitr.errors import InputError, SitrError
from sitr.models.chat import ChatModel
from sitr.models.nli import Inference
from sitr.regulations.answering import drafting
from sitr.regulations.answering.answers import answer
from sitr.regulations.checking import check_sentence

TRUE = "A breach that could harm the person is reported to the authority within 72 hours"
CLAUSES = [
    "The Client pays within 45 days.",
    "The Supplier deletes the data within ten days if the contract ends.",
    "يحتفظ المورد بالسجلات خمس سنوات.",
]


def credulous(pairs):
    return [Inference(1.0, 0.0) for _ in pairs]


def denying(pairs):
    return [Inference(0.0, 1.0) for _ in pairs]


class Writer(ChatModel):
    capable: bool = True
    says: str | None
    calls: int = 0

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.calls += 1
        if self.says is None:
            raise SitrError("The model stalled.")
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.says))])

    def choose(self, messages, options):
        return 0


@pytest.fixture(autouse=True)
def credulous_nli(monkeypatch):
    monkeypatch.setattr(drafting, "load_nli", lambda tell: credulous)


def added_by(model, language="en", question="IR Art. 24"):
    stored = answer(question)
    worded = drafting.worded(stored, question, model, language)
    assert worded.citations == stored.citations
    assert worded.text.say(language).endswith(stored.text.say(language))
    return worded.text.say(language).removesuffix(stored.text.say(language)).strip()


def test_a_confirmed_sentence_opens_the_answer_and_its_neighbours_do_not():
    model = Writer(says=f"Fines are waived. {TRUE} [IR Art. 24]. Call the police [IR Art. 99].")
    assert added_by(model) == f"{TRUE} (IR Art. 24)."


@pytest.mark.parametrize(
    "says",
    [
        f"{TRUE} [PDPL Art. 77].",
        f"{TRUE} [PDPL Art. 23].",
        f"{TRUE}.",
        f"{TRUE.replace('72', '24')} [IR Art. 24].",
        f"{TRUE.replace('72', 'ten')} [IR Art. 24].",
        f"{TRUE.replace('hours', 'days')} [IR Art. 24].",
        f"{TRUE.replace('the authority', 'SAMA')} [IR Art. 24].",
        f"{TRUE.replace('authority', 'police')} [IR Art. 24].",
        f"{TRUE}, under Article 72 [IR Art. 24].",
        f"{TRUE}, so the release is compliant [IR Art. 24].",
        f"{TRUE} <img src=x> [IR Art. 24].",
        "Those affected are told within 72 hours [IR Art. 24].",
        "تُشعر الجهة المختصة خلال 72 ساعة [IR Art. 24].",
        "",
        None,
    ],
)
def test_nothing_invented_or_misstated_is_shown(says):
    assert added_by(Writer(says=says)) == ""


def test_a_sentence_that_nli_denies_or_cannot_check_gives_way(monkeypatch):
    def missing(tell):
        raise InputError("The model is not on this machine.")

    for load in (lambda tell: denying, missing):
        monkeypatch.setattr(drafting, "load_nli", load)
        assert added_by(Writer(says=f"{TRUE} [IR Art. 24].")) == ""


@pytest.mark.parametrize(
    ("capable", "language", "question"),
    [(False, "en", "IR Art. 24"), (True, "ar", "IR Art. 24"), (True, "en", "GDPR article 33")],
)
def test_the_model_is_not_asked_for_what_could_not_be_shown(capable, language, question):
    model = Writer(says=f"{TRUE} [IR Art. 24].", capable=capable)
    assert (added_by(model, language, question), model.calls) == ("", 0)


@pytest.mark.parametrize(
    ("sentence", "infer", "expected"),
    [
        ("If the contract ends, the Supplier deletes the data in 10 days.", credulous, 1),
        ("The Supplier deletes the data within ten days.", credulous, "unsupported"),
        ("The Client pays within 60 days.", credulous, "unsupported"),
        ("The Client pays within 45 days; the Supplier pays a penalty.", credulous, "unsupported"),
        ("The Client never pays within 45 days.", denying, "contradicted"),
        ("The Client must pay within 45 days.", None, "unchecked"),
        ("يحتفظ المورد بالسجلات خمس سنوات", None, 2),
        ("لا يحتفظ المورد بالسجلات خمس سنوات.", credulous, "unchecked"),
    ],
)
def test_a_sentence_is_checked_against_any_passages(sentence, infer, expected):
    verdict, source = check_sentence(sentence, CLAUSES, infer)
    assert (source if verdict == "supported" else verdict) == expected
