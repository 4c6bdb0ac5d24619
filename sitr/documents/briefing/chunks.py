"""A long text in pieces that fit a model's window."""

from collections.abc import Callable, Iterable, Iterator

from sitr.text.sentences import sentences

Count = Callable[[str], int]
_MOST_OVERLAP = 200


def chunks(paragraphs: Iterable[str], most_tokens: int, count: Count) -> list[str]:
    """Whole sentences. Each piece repeats up to a tenth of the last, for context."""
    overlap = min(_MOST_OVERLAP, most_tokens // 10)
    pieces: list[str] = []
    held: list[tuple[str, int]] = []
    for paragraph in paragraphs:
        for sentence in sentences(paragraph):
            for part, tokens in _fitting(sentence, most_tokens - overlap, count):
                if _size(held) + tokens > most_tokens:
                    pieces.append(_text(held))
                    while _size(held) > overlap:
                        held.pop(0)
                held.append((part, tokens))
    return [*pieces, _text(held)]


def _fitting(text: str, most_tokens: int, count: Count) -> Iterator[tuple[str, int]]:
    tokens = count(text) + 1
    if tokens <= most_tokens or len(text) < 2:
        yield text, tokens
        return
    middle = text.rfind(" ", 1, len(text) // 2 + 1)
    middle = middle if middle > 0 else len(text) // 2
    for half in (text[:middle], text[middle:]):
        yield from _fitting(half.strip(), most_tokens, count)


def _size(held: list[tuple[str, int]]) -> int:
    return sum(tokens for _, tokens in held)


def _text(held: list[tuple[str, int]]) -> str:
    return " ".join(part for part, _ in held)
