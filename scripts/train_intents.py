"""Train the intent classifier on the example bank: `make intents`."""

import argparse
import hashlib
import random
import re
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from sitr.agent import understanding
from sitr.agent.understanding import classifier
from sitr.agent.understanding.intents import CHANGES, ON_COLUMNS, QUESTIONS, Intent
from sitr.agent.understanding.spelling import normalized
from sitr.agent.understanding.vocabulary import LANGUAGES, bank, glossary
from sitr.models.embeddings import load_embeddings

WEIGHTS = Path(understanding.__file__).parent / "data" / classifier.WEIGHTS_FILE
COLUMN = "\U000f0000"
MOST_VARIANTS = 5
# Said around a request or a question without changing it.
BEFORE = {
    "en": "please|ok|also|now|actually|hi|just|pls|then|and|so|oh|first|right|on second thought",
    "ar": "طيب|لو سمحت|تمام|بس|ياليت|رجاء|الحين|كمان|اوكي|من فضلك|ايضا|خلاص|بالله|اول شي|ارجو",
}
AFTER = {
    "en": "please|thanks|for me|now|for this release|too|first|then|as well|for now|pls",
    "ar": "لو سمحت|الله يعافيك|من فضلك|شكرا|الحين|بعد|اول|كمان|تكفى|رجاء|ايضا|يعطيك العافية",
}


class Example(NamedTuple):
    text: str
    intent: Intent
    # As the bank has it, with nothing added.
    plain: bool


def variant(line: str, draw: random.Random) -> str:
    while choice := re.search(r"\(([^()]*)\)", line):
        line = line[: choice.start()] + draw.choice(choice[1].split("|")) + line[choice.end() :]
    return line


def as_read(line: str) -> str:
    return classifier.generic(normalized(line.replace("{c}", f" {COLUMN} ").replace("{n}", " 7 ")))


def examples() -> list[Example]:
    found = {}
    for language in LANGUAGES:
        for intent, line in bank(language):
            draw = random.Random(line)
            variants = list(dict.fromkeys(variant(line, draw) for _ in range(MOST_VARIANTS)))
            found |= {(as_read(text), intent): True for text in variants}
            text = draw.choice(variants).rstrip("?؟")
            wrapped = [text] * (intent in QUESTIONS)
            if intent in CHANGES | QUESTIONS | {Intent.RECIPIENT}:
                before, after = (draw.choice(s[language].split("|")) for s in (BEFORE, AFTER))
                wrapped += [f"{before} {text}", f"{text} {after}"]
            if intent in ON_COLUMNS and "{c}" in text:
                # A column that the table lacks, or a word of its name that was not recognised.
                noun = draw.choice([n for n in nouns() if n.isascii() == (language == "en")])
                wrapped.append(text.replace("{c}", draw.choice([noun, f"{{c}} {noun}"])))
            if intent in CHANGES:
                # Typed without a comma, a reason runs into its request.
                reason = variant(draw.choice(remarks(language, "{c}" not in text)), draw)
                wrapped.append(draw.choice([f"{reason} {text}", f"{text} {reason}"]))
            for text in wrapped:
                found.setdefault((as_read(text), intent), False)
    return [Example(text, intent, plain) for (text, intent), plain in found.items() if text]


@cache
def remarks(language: str, with_a_column: bool) -> list[str]:
    lines = (line for intent, line in bank(language) if intent in (Intent.REMARK, Intent.COURTESY))
    return [line for line in lines if ("{c}" in line) == with_a_column and "{n}" not in line]


@cache
def nouns() -> list[str]:
    return [synonym.strip() for synonyms in glossary() for synonym in synonyms]


def digest(texts: list[Example]) -> str:
    """Of all that the weights depend on, so that a test can tell when they are stale."""
    described = [(classifier.features(text), intent.value) for text, intent, _ in texts]
    return hashlib.sha256(repr(described).encode()).hexdigest()


def fit(hidden, first: torch.optim.Optimizer, texts: list[Example], width: int, epochs: int):
    """Train the first layer, which `hidden` applies to a batch, and return the second."""
    labels = torch.tensor([list(Intent).index(example.intent) for example in texts])
    out = nn.Linear(width, len(Intent))
    optimizers = (first, torch.optim.AdamW(out.parameters(), lr=0.005, weight_decay=0.1))
    for _ in range(epochs):
        for batch in torch.randperm(len(texts)).split(256):
            scores = out(nn.functional.dropout(torch.tanh(hidden(batch)), 0.25))
            nn.functional.cross_entropy(scores, labels[batch]).backward()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
    return out.weight.detach().numpy().T, out.bias.detach().numpy()


def by_words(texts: list[Example], width: int = 64) -> dict[str, np.ndarray]:
    features = [torch.tensor(classifier.features(example.text)) for example in texts]
    bag = nn.EmbeddingBag(classifier.BUCKETS, width, mode="sum", sparse=True)
    nn.init.zeros_(bag.weight)

    def hidden(batch):
        rows = [features[row] for row in batch.tolist()]
        starts = torch.tensor([0, *accumulate(map(len, rows))][:-1])
        buckets = torch.cat(rows)
        # Hiding most features at random makes it lean on all of them, as new wordings need.
        return bag(buckets, starts, nn.functional.dropout(torch.ones(len(buckets)), 0.55))

    first = torch.optim.Adagrad(bag.parameters(), lr=0.03, initial_accumulator_value=1e-4)
    out, bias = fit(hidden, first, texts, width, epochs=14)
    # A few bits for each weight keep the file small.
    table = bag.weight.detach().numpy()
    scale = np.abs(table).max() / 31
    words = np.round(table / scale).astype(np.int8)
    return {"words": words, "scale": scale, "words_out": out, "words_bias": bias}


def by_meaning(texts: list[Example], kept_in: Path, width: int = 192) -> dict[str, np.ndarray]:
    # Unit vectors of 384 numbers are too small to train on as they are.
    gain = 10
    vectors = gain * embedded([classifier.readable(example.text) for example in texts], kept_in)
    layer = nn.Linear(vectors.shape[1], width)

    def hidden(batch):
        return layer(nn.functional.dropout(vectors[batch], 0.15))

    first = torch.optim.AdamW(layer.parameters(), lr=0.003, weight_decay=0.1)
    out, bias = fit(hidden, first, texts, width, epochs=25)
    return {
        "meaning": (gain * layer.weight.detach().numpy().T).astype(np.float16),
        "meaning_shift": layer.bias.detach().numpy(),
        "meaning_out": out,
        "meaning_bias": bias,
    }


def embedded(texts: list[str], kept_in: Path) -> torch.Tensor:
    """Embedding takes minutes, so only new examples are embedded."""
    known = dict(zip(*np.load(kept_in).values(), strict=True)) if kept_in.exists() else {}
    if new := sorted(set(texts) - known.keys()):
        known |= zip(new, load_embeddings(print)(new), strict=True)
        np.savez(kept_in, list(known), list(known.values()))
    return torch.tensor(np.array([known[text] for text in texts]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="an .npz file in which embeddings are kept")
    kept_in = parser.parse_args().vectors
    torch.manual_seed(0)
    torch.sparse.check_sparse_tensor_invariants.disable()
    texts = examples()
    weights = by_words(texts) | by_meaning([text for text in texts if text.plain], kept_in)
    np.savez_compressed(WEIGHTS, intents=list(map(str, Intent)), digest=digest(texts), **weights)
    print(f"Trained on {len(texts):,} examples.")


if __name__ == "__main__":
    main()
