"""Models that judge summaries. Neither is the checker that filters a brief, and both can err."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from langchain_core.messages import HumanMessage

from evals.agent.journal import Journal
from evals.summaries.content import shared
from evals.summaries.rouge import Tokenizer
from sitr.language import language_of
from sitr.models.chat import ChatModel
from sitr.regulations.checking import Verdict
from sitr.text.sentences import sentences, unnumbered

ENTAILMENT_MODEL = "facebook/bart-large-mnli"
_VERDICTS: dict[str, Verdict] = {
    "entailment": "supported",
    "contradiction": "contradicted",
    "neutral": "unsupported",
}
QUALITIES = {
    "completeness": "How completely does the summary cover the source?",
    "accuracy": "How accurately does the summary agree with the source?",
    "clarity": "How clear is the summary?",
    "professionalism": "How professional is the wording of the summary?",
}
_SCALE = ("1", "2", "3", "4", "5")
_SENTIMENTS = ("positive", "neutral", "negative")


class EntailmentJudge:
    """Another model than Sitr's, with a search of its own and none of Sitr's rules."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def verdict(self, claim: str, passages: Sequence[str]) -> Verdict:
        """A copy of whole sentences needs no model. Nothing else is judged in Arabic."""
        source = [unnumbered(each) for passage in passages for each in sentences(passage)]
        copies = {tuple(Tokenizer.tokenize(each)) for each in source}
        if all(tuple(Tokenizer.tokenize(each)) in copies for each in sentences(claim)):
            return "supported"
        if language_of(claim) != "en":
            return "unchecked"
        pair = self._premise(claim, source), claim
        return _VERDICTS[self._journal.result(pair, lambda: self._label(*pair))]

    @staticmethod
    def _premise(claim: str, source: list[str]) -> str:
        """The nearest sentence by words, and a second if it supplies much that the first lacks."""
        first = max(source, key=lambda each: shared(claim, each))
        both = max((f"{first} {each}" for each in source), key=lambda each: shared(claim, each))
        return both if shared(claim, both) - shared(claim, first) > 1 / 3 else first

    def _label(self, premise: str, claim: str) -> str:
        return self._classifier({"text": premise, "text_pair": claim}, truncation=True)["label"]

    @cached_property
    def _classifier(self) -> Any:
        from transformers import pipeline

        return pipeline("text-classification", ENTAILMENT_MODEL, device="cpu")


def rating(model: ChatModel, source: str, summary: str, quality: str) -> int:
    """A chat model's opinion, from 1 to 5."""
    asked = (
        f"Source: {source}\n\nSummary: {summary}\n\n{QUALITIES[quality]} "
        "Answer from 1 (very badly) to 5 (very well)."
    )
    return int(_SCALE[model.choose([HumanMessage(asked)], _SCALE)])


def keeps_sentiment(model: ChatModel, source: str, summary: str) -> bool:
    """A chat model's opinion. It is asked of each text apart, so that it cannot just agree."""

    def sentiment(text: str) -> int:
        asked = f"Text: {text}\n\nIs the tone of this text positive, neutral or negative?"
        return model.choose([HumanMessage(asked)], _SENTIMENTS)

    return sentiment(source) == sentiment(summary)
