"""An answer, and citations as plain lines for a chat bubble."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitr.language import Text, joined
from sitr.regulations.citations import Citation
from sitr.regulations.provisions import Provision

CLOSING = Text(
    "These are paraphrases, not the official text, and not legal advice.",
    "هذه صياغات بالمعنى وليست النص الرسمي، ولا تُعد استشارة قانونية.",
)
DECLINED = Text(
    "I hold no text on that, so I will not guess. You can ask about the Saudi PDPL and its"
    " regulations, SAMA's rules on customer data, or PCI DSS.",
    "ليس لدي نص في هذا الشأن، ولن أخمّن. يمكنك السؤال عن نظام حماية البيانات الشخصية ولوائحه، أو"
    " قواعد البنك المركزي السعودي بشأن بيانات العملاء، أو معيار PCI DSS.",
)
NO_SUCH_PROVISION = Text(
    "I hold no such provision, so I will not guess. You can ask about the 43 articles of the Saudi"
    " PDPL, the 9 of its Transfer Regulation, and those parts of its Implementing Regulation (38"
    " articles), SAMA's rules and PCI DSS that bear on releasing data.",
    "ليس لدي حكم بهذا الرقم، ولن أخمّن. يمكنك السؤال عن مواد نظام حماية البيانات الشخصية (43 مادة)"
    " ولائحة النقل (9 مواد)، وعما يتصل بمشاركة البيانات من اللائحة التنفيذية (38 مادة) وقواعد البنك"
    " المركزي ومعيار PCI DSS.",
)
SOME_MISSING = Text(
    "I hold no text for the other provisions you named.",
    "ليس لدي نص لبقية الأحكام التي ذكرتها.",
)
BY_WORDS_ALONE = Text(
    "The model that searches by meaning is not on this machine, so I matched words only.",
    "نموذج البحث بالمعنى ليس على هذا الجهاز، فاقتصرتُ على مطابقة الكلمات.",
)
ONLY_NEAREST = Text(
    "That is the nearest text I hold, and it may not settle your question.",
    "هذا أقرب نص لدي، وقد لا يحسم سؤالك.",
)

_HEADINGS = {
    "basis": Text("Basis:", "السند:"),
    "supporting": Text("Supporting:", "أحكام مساندة:"),
    "limit": Text("Limits:", "القيود:"),
    "related": Text("Often cited, but not a basis:", "يكثر الاستشهاد به وليس سندًا:"),
}
_ALSO = Text("Also", "وكذلك")
_SEE_ALSO = Text("See also:", "انظر أيضًا:")
_SECONDARY = Text(" [secondary source only]", " [من مصدر ثانوي فقط]")
_INSTRUMENT = Text("From: {instrument}", "المرجع: {instrument}")


@dataclass(frozen=True)
class Answer:
    text: Text
    # Those that answer the question come first. There are none if it is declined.
    citations: tuple[Citation, ...] = ()
    # It opens by correcting the question or a common mistake, and nothing may come before that.
    corrects: bool = False


def citation_lines(citations: Sequence[Citation], explained: int) -> list[Text]:
    """The first few of each relation are explained and the rest named. A miscited one always is."""
    lines = []
    for relation, heading in _HEADINGS.items():
        group = [each for each in citations if each.relation == relation]
        in_full = group if relation == "related" else group[:explained]
        if in_full:
            lines += [heading, *(_bullet(statement(c.provision, c.bearing)) for c in in_full)]
        if rest := [each.provision for each in group[len(in_full) :]]:
            lines.append(
                _bullet(_named_after(_ALSO, rest)) if in_full else _named_after(heading, rest)
            )
    return lines


def statement(provision: Provision, says: Text | None = None) -> Text:
    return Text("{name}: {says}", "{name}: {says}").fill(
        name=_name(provision), says=says or provision.paraphrase
    )


def instrument_line(provision: Provision) -> Text:
    return _INSTRUMENT.fill(instrument=provision.instrument)


def see_also(provisions: Sequence[Provision]) -> list[Text]:
    return [_named_after(_SEE_ALSO, provisions)] if provisions else []


def miscited(provisions: Sequence[Provision]) -> list[Text]:
    return [_named_after(_HEADINGS["related"], provisions)] if provisions else []


def _name(provision: Provision) -> Text:
    status = _SECONDARY if provision.status == "secondary source only" else ""
    return Text("{id} ({subject}){status}", "{id} ({subject}){status}").fill(
        id=provision.id, subject=provision.subject, status=status
    )


def _named_after(heading: Text, provisions: Sequence[Provision]) -> Text:
    names = [_name(each) for each in provisions]
    return joined(
        [heading, Text("; ".join(n.en for n in names), "؛ ".join(n.ar for n in names))], " "
    )


def _bullet(line: Text) -> Text:
    return Text(f"- {line.en}", f"- {line.ar}")
