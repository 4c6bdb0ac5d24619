"""Every metric on one summary, whatever wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from evals.summaries import content
from evals.summaries.bertscore import bertscore
from evals.summaries.content import Citation
from evals.summaries.judges import QUALITIES, EntailmentJudge, keeps_sentiment, rating
from evals.summaries.rouge import rouge
from evals.summaries.tables import Measures
from sitr.documents.scoring.parties import Parties
from sitr.documents.statements import embed
from sitr.language import language_of
from sitr.models.chat import ChatModel


@dataclass(frozen=True)
class Summary:
    sentences: Sequence[str]
    source: Sequence[str]
    # Each as its sentences. Those of the first are the key points.
    references: Sequence[Sequence[str]]
    citations: Sequence[Citation] = ()
    # Sentences that head the summary, each with the details given for it.
    detailed: Sequence[tuple[str, Sequence[str]]] = ()


class Judges(NamedTuple):
    entailment: EntailmentJudge
    chat: ChatModel | None = None


def measure(summary: Summary, judges: Judges) -> Measures:
    text, source = " ".join(summary.sentences), " ".join(summary.source)
    references, parties = list(map(" ".join, summary.references)), Parties(source)
    measures: Measures = {f"{name} F1": s.f1 for name, s in rouge(text, references).items()}
    measures["BERTScore F1"] = bertscore(summary.sentences, summary.references).f1
    measures["Coverage"] = content.coverage(summary.sentences, summary.references[0])
    measures["Hallucination rate"] = content.hallucination_rate(
        [judges.entailment.verdict(claim, summary.source) for claim in summary.sentences]
    )
    if entities := content.entity_scores(text, references[0], parties):
        measures |= {f"Entities, {name}": value for name, value in entities._asdict().items()}
    if keywords := content.keyword_relevance(text, source, embed):
        measures["Keywords in the source"], measures["Keywords, by meaning"] = keywords
    if summary.citations:
        measures["Citation accuracy"] = mean(
            content.is_rightly_cited(each, summary.source, parties) for each in summary.citations
        )
    measures["Consistency with details"] = content.consistency(
        [judges.entailment.verdict(claim, details) for claim, details in summary.detailed]
    )
    return measures | (_opinions(summary, judges.chat) if judges.chat else {})


def _opinions(summary: Summary, model: ChatModel) -> Measures:
    """On the middle citation, or the whole if there is none: a long source would not fit."""
    whole = Citation(" ".join(summary.sentences), " ".join(summary.source))
    claim, source = summary.citations[len(summary.citations) // 2] if summary.citations else whole
    if language_of(claim) == "ar" and not model.writes_arabic:
        return {}
    return {
        "Model judge: quality, 1 to 5": mean(rating(model, source, claim, q) for q in QUALITIES),
        "Model judge: same sentiment": keeps_sentiment(model, source, claim),
    }
