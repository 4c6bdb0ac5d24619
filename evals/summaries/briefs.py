"""How many key obligations the CPU's default brief recovers, beside truncation."""

from collections.abc import Iterator

from evals.summaries.cases import count_tokens, document, labels, obligations
from evals.summaries.tables import heading, row, share
from sitr.documents.briefing.brief import make_brief
from sitr.documents.briefing.budget import LengthLimit
from sitr.documents.document import Document
from sitr.documents.statements import statements_of

# What the default model on a CPU can read at once.
WINDOW = 4096


def recovery(cases: str) -> Iterator[str]:
    """An obligation counts only if the brief holds its whole sentence."""
    yield from heading("Document", "Tokens", "Words", "Brief", "Default", "Opening", "Window")
    totals: list[list[bool]] = [[], [], []]
    for name in labels(cases, "obligations"):
        source = document(cases, name)
        summary, tokens = make_brief(source).summary, count_tokens(source.text)
        found = [
            [each.text in text for each in obligations(cases, name)]
            for text in (summary, opening(source), window(source))
        ]
        totals = [total + more for total, more in zip(totals, found, strict=True)]
        size = f"{count_tokens(summary) / tokens:.1%}"
        counts = (f"{sum(each)}/{len(each)}" for each in found)
        yield row(name, f"{tokens:,}", f"{len(source.text.split()):,}", size, *counts)
    yield row("All", "", "", "", *map(share, totals))


def opening(source: Document) -> str:
    """Truncation to the length of a brief."""
    budget, kept = LengthLimit(source.text), []
    for statement in statements_of(source):
        if not budget.spend(statement.text):
            break
        kept.append(statement.text)
    return "\n".join(kept)


def window(source: Document) -> str:
    """Truncation to the window: the most that a model could recover from it."""
    room, kept = WINDOW, []
    for statement in statements_of(source):
        room -= count_tokens(statement.text)
        if room < 0:
            break
        kept.append(statement.text)
    return "\n".join(kept)
