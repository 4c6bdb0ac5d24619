"""Each column's treatment and reason, and the provisions cited."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sitr.language import Text
from sitr.report.blocks import Block, Cell, Paragraph, TableBlock
from sitr.report.typography import isolated
from sitr.report.usefulness import shown_loss
from sitr.report.wording import RELATION_NAMES, Wording, sentence_case

_LONGEST_HEADER = 300
_STATUSES = {
    "checked against the text": Text("Checked against the text", "روجع على النص"),
    "secondary source only": Text("Secondary source only", "من مصدر ثانوي فقط"),
}


def columns(words: Wording) -> Iterator[Block]:
    fields, say = words.fields, words.say
    yield Paragraph(say("Column by column", "معالجة كل عمود"), "heading")
    yield Paragraph(
        say(
            "The last section gives each provision's subject and how it bears on this release. "
            "One marked † is known from a secondary source only.",
            "يبيّن القسم الأخير موضوع كل حكم ووجه صلته بهذا التسليم. وما عليه العلامة † مأخوذ من "
            "مصدر ثانوي فقط.",
        ),
        "note",
    )
    headers = say("Column|Treatment and reason|Provisions", "العمود|المعالجة وسببها|الأحكام")
    rows = [_column(words, column) for column in fields["columns"]]
    yield TableBlock((0.23, 0.41, 0.36), rows, headers.split("|"))
    if fields["purpose_reason"] or fields["citations"]:
        yield Paragraph(say("The release as a whole", "التسليم في مجمله"), "subheading")
        if fields["purpose_reason"]:
            yield Paragraph(words.prose(fields["purpose_reason"]))
        yield from _citations(words, fields["citations"])


def _column(words: Wording, column: Mapping[str, Any]) -> Sequence[Cell]:
    fields, name = words.fields, column["name"]
    loss, blanked = (
        shown_loss(fields)["loss_by_column"].get(name),
        fields["cells_blanked"].get(name),
    )
    figures = []
    if loss is not None:
        figures.append(words.say("Detail lost: {v}", "التفاصيل المفقودة: {v}", v=words.share(loss)))
    if blanked:
        figures.append(words.say("Cells blanked: {v:,}", "الخلايا المفرغة: {v:,}", v=blanked))
    treatment = [
        Paragraph(sentence_case(words.prose(column["treatment"])), "strong"),
        Paragraph(words.prose(column["reason"]), "small"),
        *([Paragraph(" · ".join(figures), "note")] if figures else []),
    ]
    what = [
        Paragraph(isolated(name, _LONGEST_HEADER), "strong"),
        Paragraph(words.prose(column["holds"]), "note"),
    ]
    return what, treatment, _citations(words, column["citations"])


def _citations(words: Wording, citations: Sequence[Mapping[str, str]]) -> Cell:
    lines = []
    for relation in RELATION_NAMES:
        ids = [
            isolated(c["id"] + "†" * (c["status"] == "secondary source only"))
            for c in citations
            if c["relation"] == relation
        ]
        if ids:
            # Ids hold commas of their own.
            text = f"{words.relation(relation)}: {words.say('; ', '؛ ').join(ids)}"
            lines.append(Paragraph(text, "note" if relation == "related" else "small"))
    return lines


def provisions(words: Wording) -> Iterator[Block]:
    cited, say = words.fields["provisions"], words.say
    yield Paragraph(say("Provisions cited", "الأحكام المستشهد بها"), "heading")
    yield Paragraph(
        say(
            "These are Sitr's paraphrases, not the official text, and not legal advice. Each says "
            "how far it was verified, and from which sources; these may be third parties' copies.",
            "هذه صياغات بالمعنى وليست النص الرسمي، ولا تُعد استشارة قانونية. ومع كل حكم درجة التحقق "
            "منه ومصادره، وقد تكون نسخًا نشرها الغير.",
        ),
        "note",
    )
    instruments: dict[str, list[Mapping[str, Any]]] = {}
    for provision in sorted(cited, key=lambda p: _natural(p["id"])):
        instruments.setdefault(words.prose(provision["instrument"]), []).append(provision)
    ranked = sorted(instruments.items(), key=lambda item: -len(item[1]))
    sources = list(dict.fromkeys(s for _, group in ranked for p in group for s in p["sources"]))
    for instrument, group in ranked:
        yield Paragraph(instrument, "subheading")
        yield TableBlock(
            (0.26, 0.74), [_provision(words, provision, sources) for provision in group]
        )
    yield Paragraph(say("Sources", "المصادر"), "subheading")
    # Without its scheme, no viewer makes a link of an address.
    plain = (isolated(re.sub(r"https?://", "", source)) for source in sources)
    rows = [[[Paragraph(str(n), "note")], [Paragraph(s, "note")]] for n, s in enumerate(plain, 1)]
    yield TableBlock((0.06, 0.94), rows)


def _provision(words: Wording, provision: Mapping[str, Any], sources: list[str]) -> Sequence[Cell]:
    numbers = sorted(sources.index(source) + 1 for source in provision["sources"])
    status = _STATUSES[provision["status"]].say(words.language)
    paraphrase = words.say("Paraphrase", "صياغة بالمعنى")
    return (
        [
            Paragraph(isolated(provision["id"]), "strong"),
            Paragraph(status, "note"),
            Paragraph(
                words.say("Sources: {n}", "المصادر: {n}", n=words.listed(list(map(str, numbers)))),
                "note",
            ),
        ],
        [
            Paragraph(sentence_case(words.prose(provision["subject"])), "strong"),
            Paragraph(f"{paraphrase}: {words.prose(provision['paraphrase'])}", "small"),
            *(_bearing(words, bearing) for bearing in provision["bearings"]),
        ],
    )


def _bearing(words: Wording, bearing: Mapping[str, Any]) -> Paragraph:
    relation, applies_to = words.relation(bearing["relation"]), words.prose(bearing["applies_to"])
    return Paragraph(f"{relation} ({applies_to}): {words.prose(bearing['text'])}", "note")


def _natural(text: str) -> str:
    """Art. 9 before Art. 11."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text)
