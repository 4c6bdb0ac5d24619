"""A checked summary of a document, in which every claim points to its passage."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sitr.documents import wording
from sitr.documents.briefing.budget import LengthLimit
from sitr.documents.briefing.writing import Method, Writer
from sitr.documents.document import Document
from sitr.documents.scoring.claims import Checker, Claim
from sitr.documents.selection import selected
from sitr.documents.statements import Statement, searchable
from sitr.errors import InputError
from sitr.language import Text

if TYPE_CHECKING:
    from sitr.models.chat import ChatModel

_NOT_DENSE = Text(
    "A chain of density rewrites a brief, so it cannot go with extract.",
    "تكثيف الملخص يعيد كتابته، فلا يجتمع مع طريقة الاقتباس (extract).",
)
_NO_MODEL = Text(
    "{method} needs a model. Name one with --model, or use extract.",
    "تحتاج الطريقة {method} إلى نموذج. حدّده بالخيار --model، أو استخدم طريقة الاقتباس (extract).",
)
_NO_ARABIC = Text(
    "This model cannot write Arabic. Use extract, or a larger model.",
    "هذا النموذج لا يكتب العربية. استخدم طريقة الاقتباس (extract) أو نموذجًا أكبر.",
)


@dataclass(frozen=True)
class Brief:
    claims: tuple[Claim, ...]
    method: Method
    # How it was made, and what the reader should know of that.
    notices: tuple[Text, ...]
    dropped: tuple[Claim, ...] = ()

    @property
    def summary(self) -> str:
        return "\n".join(claim.text for claim in self.claims)


def make_brief(
    document: Document,
    model: "ChatModel | None" = None,
    method: Method | None = None,
    *,
    window: int | None = None,
    dense: bool = False,
) -> Brief:
    """By default a model writes it only if it is large enough, and its words can be checked."""
    if method is None:
        writes = model and model.capable and document.language == "en"
        method = Method.MAP_REFINE if writes or dense else Method.EXTRACT
    if method is Method.EXTRACT:
        if dense:
            raise InputError(_NOT_DENSE)
        return _extracted(document)
    if model is None:
        raise InputError(_NO_MODEL.fill(method=method))
    if document.language == "ar" and not model.writes_arabic:
        raise InputError(_NO_ARABIC)
    return _written(document, model, method, window, dense)


def _worthiest(document: Document) -> list[Statement]:
    return selected(searchable(document), LengthLimit(document.text))


def _extracted(document: Document, *notices: Text) -> Brief:
    chosen = sorted(_worthiest(document), key=searchable(document).statements.index)
    claims = tuple(Claim(each.text, "supported", each.passage) for each in chosen)
    how = wording.EXTRACTED if claims else wording.TOO_SHORT
    return Brief(claims, Method.EXTRACT, (*notices, how, *wording.unread(document)))


def _written(
    document: Document, model: "ChatModel", method: Method, window: int | None, dense: bool
) -> Brief:
    budget, checker = LengthLimit(document.text), Checker(document)
    if budget.is_spent:
        return _extracted(document)
    writer = Writer(document, model, window, checker)
    facts = [each.text for each in _worthiest(document)] if dense else []
    claims = tuple(
        checker.check(text) for text in writer.write(method, facts) if budget.spend(text)
    )
    if not claims:
        return _extracted(document, wording.NOTHING_PASSED)
    notices = [wording.WRITTEN.fill(method=method.value, dropped=len(writer.dropped))]
    notices += [wording.TRUNCATED] * (method is Method.TRUNCATE)
    notices += [wording.UNCHECKED] * any(claim.verdict == "unchecked" for claim in claims)
    return Brief(claims, method, (*notices, *wording.unread(document)), tuple(writer.dropped))
