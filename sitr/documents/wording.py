"""What the user reads about her documents."""

from collections import Counter
from collections.abc import Iterable

from sitr.documents.document import Document, Passage
from sitr.documents.scoring.claims import Claim
from sitr.language import Text, joined, listed
from sitr.regulations.checking import Verdict

VERDICTS: dict[Verdict, Text] = {
    "contradicted": Text("contradicted", "تناقض المصدر"),
    "unsupported": Text("unsupported", "لا سند لها"),
    "unchecked": Text("unchecked", "لم تُفحص"),
    "supported": Text("supported", "لها سند"),
}
EXTRACTED = Text(
    "These are the document's own sentences, selected by embeddings; no model wrote them. A brief "
    "leaves things out, so read the passages before you rely on it.",
    "هذه جمل من المستند نفسه، اختيرت بالتمثيل الدلالي ولم يكتبها نموذج. الملخص لا يحيط بكل شيء، "
    "فارجع إلى الفقرات قبل الاعتماد عليه.",
)
WRITTEN = Text(
    "A model wrote this ({method}), and each claim was tested against its passage. Claims dropped "
    "as unsupported: {dropped}. The test can be wrong, so read the passages before you rely on it.",
    "كتب هذا الملخصَ نموذج ({method})، وقوبلت كل عبارة بفقرتها. العبارات المحذوفة لعدم سندها: "
    "{dropped}. قد يخطئ الفحص، فارجع إلى الفقرات قبل الاعتماد عليه.",
)
TRUNCATED = Text(
    "The model read only as much of the beginning as fits its window.",
    "لم يقرأ النموذج من أول المستند إلا ما تتسع له نافذته.",
)
NOTHING_PASSED = Text(
    "Nothing that the model wrote passed the check.", "لم يجتز الفحصَ شيء مما كتبه النموذج."
)
TOO_SHORT = Text(
    "The document is too short for a brief, which is at most 15% of its source. Read it whole.",
    "المستند أقصر من أن يُلخَّص، فالملخص لا يتجاوز 15% من مصدره. اقرأه كاملاً.",
)
UNCHECKED = Text(
    "No model checks Arabic well enough, so a claim that is not copied word for word is unchecked: "
    "compare it with its passage yourself.",
    "لا يوجد نموذج يفحص العربية بدقة كافية، فالعبارة غير المنقولة حرفياً تبقى دون فحص: قابلها "
    "بفقرتها بنفسك.",
)
NOT_TRUTH = Text(
    "The score measures likeness and form. A false summary can score high: go by the verdicts.",
    "تقيس الدرجة التشابه والصياغة، وقد ينال الملخص الخاطئ درجة عالية، فاعتمد على نتائج الفحص.",
)
POINTS = Text(
    "Score: {total:.1f} of 100 (coverage {coverage:.1f} of 50, clarity {clarity:.1f} of 25, "
    "coherence {coherence:.0f} of 25).",
    "الدرجة: {total:.1f} من 100 (التغطية {coverage:.1f} من 50، والوضوح {clarity:.1f} من 25، "
    "والترابط {coherence:.0f} من 25).",
)
FEEDBACK = Text("The model's opinion, which nothing checks:", "رأي النموذج، ولم يُفحص:")
NO_FEEDBACK = Text("The model gave no feedback. {error}", "لم يقدم النموذج ملاحظات. {error}")
NOT_IN_DOCUMENTS = Text(
    "I found nothing on that in your documents.", "لم أجد في مستنداتك شيئاً عن ذلك."
)
NO_DOCUMENT = Text(
    "No document is attached. Attach a text, Markdown, PDF or DOCX file first.",
    "لا يوجد مستند مرفق. أرفق أولاً ملفاً نصياً أو Markdown أو PDF أو DOCX.",
)
BRIEF_OF = Text("Brief of your own document {name}:", "ملخص مستندك الخاص {name}:")
_QUOTED = Text(
    "From your own document, which is not law ({place}):\n“{text}”",
    "من مستندك الخاص، وليس نصاً نظامياً ({place}):\n«{text}»",
)
_UNREAD = Text(
    "These pages hold no text, and were not read: {pages}.",
    "هذه الصفحات لا نص فيها، فلم تُقرأ: {pages}.",
)
_ATTACHED = Text(
    "I have read your document {name}, and replaced the identifiers that I found with "
    "placeholders. Only that scrubbed text is kept, until this conversation is deleted. It "
    "begins:\n“{preview}”\n"
    "Ask me about it, or ask for a summary. Nothing in it can change or approve the plan.",
    "قرأت مستندك {name} ووضعت رموزاً مكان المعرّفات التي وجدتها. لا يُحفظ إلا هذا النص المنقّى، ويُحذف "
    "بحذف المحادثة. وهذا أوله:\n«{preview}»\n"
    "اسألني عنه أو اطلب تلخيصه. لا شيء فيه يغيّر الخطة أو يعتمدها.",
)
_COUNT = Text("{verdict}: {count}", "{verdict}: {count}")
_PAGE = Text("page {number}", "الصفحة {number}")
_PARAGRAPH = Text("paragraph {number}", "الفقرة {number}")
_PREVIEW_CHARACTERS = 240


def attached(document: Document) -> Text:
    return joined(
        [_ATTACHED.fill(name=document.name, preview=preview(document)), *unread(document)]
    )


def preview(document: Document) -> str:
    """Never the whole, however short it is."""
    start = " ".join(document.text[: min(_PREVIEW_CHARACTERS, len(document.text) // 2)].split())
    return f"{start.rpartition(' ')[0]}…"


def where(passage: Passage) -> Text:
    if passage.page:
        return _PAGE.fill(number=passage.page)
    return _PARAGRAPH.fill(number=passage.paragraph)


def quoted(document: Document, passage: Passage, lead: str = "") -> Text:
    place = Text("{name}, {where}", "{name}، {where}").fill(
        name=document.name, where=where(passage)
    )
    return _QUOTED.fill(place=place, text=f"{lead} {passage.text}".strip())


def before_quotations(reply: str) -> str:
    """A reply up to where it first names or quotes a document."""
    for opening in (*_ATTACHED, *BRIEF_OF, *_QUOTED):
        start, found, _ = reply.partition(opening.partition("{")[0])
        reply = start + found
    return reply


def tally(claims: Iterable[Claim]) -> Text:
    counts = Counter(claim.verdict for claim in claims)
    parts = [_COUNT.fill(verdict=VERDICTS[v], count=counts[v]) for v in VERDICTS if v in counts]
    return joined(parts, " · ")


def worst_first(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: (list(VERDICTS).index(claim.verdict), not claim.fault))


def unread(document: Document) -> list[Text]:
    pages = listed(map(str, document.unread_pages))
    return [_UNREAD.fill(pages=pages)] if document.unread_pages else []
