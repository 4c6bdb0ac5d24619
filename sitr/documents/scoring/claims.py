"""A summary as single claims, each tested against the passages nearest to it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sitr.documents.document import Document, Passage
from sitr.documents.scoring.parties import MODAL, Parties
from sitr.documents.scoring.quantities import figures, figures_agree
from sitr.documents.statements import Statement, searchable
from sitr.language import Text, language_of
from sitr.models.nli import Inference, load_nli
from sitr.models.progress import announce
from sitr.progress import stop_if_cancelled
from sitr.regulations.checking import Verdict
from sitr.regulations.search.terms import terms
from sitr.text.number_words import numbers_in
from sitr.text.sentences import clauses, sentences, unnumbered
from sitr.text.words import words

OTHER_FIGURE = Text("a figure is not the passage's", "فيها رقم لا يطابق النص")
OTHER_PARTY = Text("a party is not the passage's", "فيها طرف لا يطابق النص")
OTHER_POLARITY = Text("a negation was added or lost", "أضيف إليها نفي أو سقط منها")

_NEAREST = 3
_ENTAILED, _DENIED = 0.5, 0.8
# The share of a claim's words that a passage must hold to be about the same thing.
_ON_SUBJECT, _SAME_WORDS = 0.3, 0.85
_SECOND_DUTY = re.compile(rf",? (?:and|but) (?=(?:(?:[Tt]he )(?:[A-Z]\w+ ){{1,3}}|it )?{MODAL}\b)")
_SUBJECT = re.compile(rf"((?:\S+ ){{1,5}}?){MODAL}\b")
_CONDITION = re.compile(r"\b(?:if|unless|where|when|provided|except)\b", re.IGNORECASE)
_NEGATION = re.compile(
    r"\b(?:not|no|never|neither|cannot|prohibit\w*|forbid\w*|barred|banned|refrain|nothing|none|"
    r"[وف]?(?:لا|لن|لم|ليس|الا|يحظر|يمنع|يمتنع)|ب?عدم|بالا)\b|n t\b"
)
_NO_NEGATION = re.compile(
    r"\b(?:not?|لا) (?:later|more|less|fewer|longer|exceed\w*|[يت](?:تجاوز|قل|زيد))\b"
)


class Claim(NamedTuple):
    text: str
    verdict: Verdict
    # The passage that decided the verdict, or else the nearest.
    passage: Passage
    # What code found wrong.
    fault: Text | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "verdict": self.verdict,
            "source": self.passage.text,
            "page": self.passage.page,
            "paragraph": self.passage.paragraph,
            "fault": self.fault and self.fault.en,
        }


class Checker:
    def __init__(self, document: Document) -> None:
        self._source = searchable(document)
        self._parties = Parties(document.text)
        self._checked: dict[str, Claim] = {}

    def split(self, paragraphs: Sequence[str]) -> list[str]:
        """A sentence that was copied whole stays whole."""
        whole = [unnumbered(each) for paragraph in paragraphs for each in sentences(paragraph)]
        return [
            claim
            for sentence in filter(words, whole)
            for claim in ([sentence] if self._copied(sentence) else single_claims(sentence))
        ]

    def check(self, claim: str) -> Claim:
        stop_if_cancelled()
        if claim not in self._checked:
            self._checked[claim] = self._check(claim)
        return self._checked[claim]

    def _check(self, claim: str) -> Claim:
        if copied := self._copied(claim):
            return Claim(claim, "supported", copied)
        said = self._parties.by_term(claim)
        nearest = [statement for statement, _ in self._source.nearest(said, _NEAREST)]
        best = max(nearest, key=lambda statement: _shared(said, statement.text))
        fault = self._fault(said, best.text, best)
        if {language_of(claim), language_of(best.text)} != {"en"}:
            alike = language_of(claim) == language_of(best.text)
            return Claim(claim, "unchecked", best.passage, fault if alike else None)
        # The model will find a short claim in a passage on another subject.
        floor = max(_ON_SUBJECT, _shared(said, best.text) - _ON_SUBJECT / 2)
        denied = doubted = False
        for premise, statement in _premises(said, nearest):
            # Given two sentences, the model lends the subject of one to the other.
            if (doubted and len(sentences(premise)) > 1) or _shared(said, premise) < floor:
                continue
            if wrong := self._fault(said, premise, statement):
                doubted |= wrong is OTHER_PARTY
                continue
            inference = self._infer(premise, said)
            if inference.entailment >= _ENTAILED:
                return Claim(claim, "supported", statement.passage)
            doubted |= inference.contradiction >= _DENIED
            denied |= statement is best and inference.contradiction >= _DENIED
        on_subject = _shared(said, best.text) >= 2 * _ON_SUBJECT
        verdict: Verdict = "contradicted" if on_subject and (fault or denied) else "unsupported"
        return Claim(claim, verdict, best.passage, fault if on_subject else None)

    def _infer(self, premise: str, claim: str) -> Inference:
        return load_nli(announce)([(self._parties.by_term(premise), claim)])[0]

    def _fault(self, claim: str, premise: str, statement: Statement) -> Text | None:
        if not figures_agree(claim, premise):
            return OTHER_FIGURE
        if not self._parties.agree(claim, premise, statement.passage.text):
            return OTHER_PARTY
        if language_of(claim) == "ar":
            return OTHER_POLARITY if _turned_round(claim, premise) else None
        same_words = min(_shared(claim, premise), _shared(premise, claim)) >= _SAME_WORDS
        return OTHER_POLARITY if same_words and _negations(claim) != _negations(premise) else None

    def _copied(self, claim: str) -> Passage | None:
        return self._extracts.get(_spelling(claim))

    @cached_property
    def _extracts(self) -> dict[str, Passage]:
        """Only whole sentences and clauses: a part of one may have lost its "not" or its "if"."""
        extracts = {}
        for statement in reversed(self._source.statements):
            parts = [
                statement.text,
                *([] if _CONDITION.search(statement.text) else clauses(statement.text)[:1]),
            ]
            extracts.update(dict.fromkeys(map(_spelling, parts), statement.passage))
        for passage in self._source.document.passages:
            for sentence in sentences(passage.text):
                if not sentence[0].islower() and sentence.endswith((".", "؟", "?", "!")):
                    extracts.setdefault(_spelling(unnumbered(sentence)), passage)
        return extracts


def single_claims(sentence: str) -> list[str]:
    """One for each duty. A second duty is given the subject of the first."""
    # A condition or a list's lead-in governs all that follows it.
    if _CONDITION.match(sentence) or ":" in sentence or language_of(sentence) != "en":
        return [sentence]
    claims = []
    for clause in clauses(sentence):
        clause_subject = _SUBJECT.match(clause)
        first, *others = _SECOND_DUTY.split(clause) if clause_subject else [clause]
        subject = clause_subject[1] if clause_subject else ""
        claims.append(first)
        claims += [re.sub(rf"^(?:it )?(?={MODAL}\b)", lambda _, s=subject: s, o) for o in others]
    if len(claims) == 1 or any(len(claim.split()) < 4 for claim in claims):
        return [sentence]
    return [f"{claim[0].upper()}{claim[1:].rstrip(' ,;.')}." for claim in claims]


def _premises(claim: str, nearest: Sequence[Statement]) -> list[tuple[str, Statement]]:
    """The shortest first, since the model rejects true claims when it is given too much."""
    premises = [(each.text, each) for each in nearest]
    best = nearest[0]
    premises += [(part, best) for part in single_claims(best.text)]
    premises.append((unnumbered(best.passage.text), best))
    if len(nearest) > 1 and not figures(claim):
        premises.append((f"{best.text} {nearest[1].text}", best))
    return list(dict.fromkeys(premises))


def _spelling(text: str) -> str:
    return " ".join(re.findall(r"[%<>=]", text) + words(text))


def _negations(text: str) -> int:
    return len(_NEGATION.findall(_NO_NEGATION.sub("", " ".join(words(text)))))


def _turned_round(claim: str, premise: str) -> bool:
    """With no model to ask, by the part of the sentence that is nearest to the claim."""
    part = max(premise.split("،"), key=lambda each: _shared(claim, each))
    return _shared(claim, part) >= _ON_SUBJECT and bool(_negations(claim)) != bool(_negations(part))


def _shared(claim: str, text: str) -> float:
    """The share of the claim's words, figures aside, that the text holds too."""
    asked = {stem for word in words(claim) if not numbers_in(word) for stem in terms(word).stems}
    held = set(terms(text).stems)
    return len(asked & held) / max(len(asked), 1)
