"""Citations as plain lines for a chat bubble."""

from collections.abc import Sequence

from sitr.language import Text
from sitr.regulations.citations import Citation
from sitr.regulations.provisions import Provision

CLOSING = Text(
    "These are paraphrases, not the official text, and not legal advice.",
    "هذه صياغات بالمعنى وليست النص الرسمي، ولا تُعد استشارة قانونية.",
)
DECLINED = Text(
    "I hold no text on that, so I will not guess. You can ask about the Saudi PDPL and its"
    " regulations, SAMA's rules or PCI DSS: a technique such as pseudonymization, a kind of data"
    " such as IBAN or health data, a topic such as sharing or consent, or an article by number.",
    "ليس لدي نص في هذا الشأن، ولن أخمّن. يمكنك السؤال عن نظام حماية البيانات الشخصية ولوائحه أو"
    " قواعد البنك المركزي السعودي أو معيار PCI DSS: عن أسلوب كالترميز، أو نوع من البيانات كالآيبان"
    " والبيانات الصحية، أو موضوع كالمشاركة والموافقة، أو مادة برقمها.",
)
SOME_MISSING = Text(
    "I hold no text for the other provisions you named.",
    "ليس لدي نص لبقية الأحكام التي ذكرتها.",
)

_HEADINGS = {
    "basis": Text("Basis:", "السند:"),
    "supporting": Text("Supporting:", "أحكام مساندة:"),
    "limit": Text("Limits:", "القيود:"),
    "related": Text("Often cited, but not a basis:", "يكثر الاستشهاد به وليس سندًا:"),
}
_LINE = Text("- {id} ({subject}): {statement}{status}", "- {id} ({subject}): {statement}{status}")
_SECONDARY = Text(" [secondary source only]", " [من مصدر ثانوي فقط]")
_INSTRUMENT = Text("  From: {instrument}", "  المرجع: {instrument}")


def citation_lines(citations: Sequence[Citation]) -> list[Text]:
    """A line for each citation, under the heading of its relation."""
    lines = []
    for relation, heading in _HEADINGS.items():
        if group := [c for c in citations if c.relation == relation]:
            lines += [heading, *(_line(c.provision, c.bearing) for c in group)]
    return lines


def provision_lines(provision: Provision) -> list[Text]:
    return [
        _line(provision, provision.paraphrase),
        _INSTRUMENT.fill(instrument=provision.instrument),
    ]


def _line(provision: Provision, statement: Text) -> Text:
    status = _SECONDARY if provision.status == "secondary source only" else ""
    return _LINE.fill(
        id=provision.id, subject=provision.subject, statement=statement, status=status
    )
