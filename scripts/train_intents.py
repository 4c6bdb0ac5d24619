"""Train the intent classifier on the example bank: `make intents`."""

import argparse
import hashlib
import random
import re
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from sitr.agent import understanding
from sitr.agent.understanding import classifier
from sitr.agent.understanding.intents import CHANGES, QUESTIONS, Intent
from sitr.agent.understanding.spelling import normalized
from sitr.agent.understanding.vocabulary import LANGUAGES, bank
from sitr.models.embeddings import load_embeddings

WEIGHTS = Path(understanding.__file__).parent / "data" / classifier.WEIGHTS_FILE
COLUMN = "\U000f0000"
MOST_VARIANTS = 5
# Said around a request or a question without changing it.
BEFORE = {
    "en": "please|ok|also|now|actually|hi|just|pls|then|and|so|oh|first|right|hmm|ok then".split("|"),
    "ar": "طيب|لو سمحت|تمام|بس|ياليت|رجاء|الحين|كمان|و|اوكي|من فضلك|ايضا|خلاص|بالله|اول شي".split("|"),
}
AFTER = {
    "en": "please|thanks|for me|now|for this release|too|first|then|as well|for now|pls".split("|"),
    "ar": "لو سمحت|الله يعافيك|من فضلك|شكرا|الحين|بعد|اول|كمان|تكفى|رجاء|ايضا|يعطيك العافية".split("|"),
}


def variant(line: str, draw: random.Random) -> str:
    while choice := re.search(r"\(([^()]*)\)", line):
        line = line[: choice.start()] + draw.choice(choice[1].split("|")) + line[choice.end() :]
    return line


def as_read(line: str) -> str:
    return classifier.generic(normalized(line.replace("{c}", f" {COLUMN} ").replace("{n}", " 7 ")))


def examples() -> list[tuple[str, Intent, bool]]:
    """Each text, its intent, and whether it is as the bank has it rather than wrapped or cut."""
    found = {}
    for language in LANGUAGES:
        for intent, line in bank(language):
            draw = random.Random(line)
            variants = list(dict.fromkeys(variant(line, draw) for _ in range(MOST_VARIANTS)))
            for number, text in enumerate(variants):
                found[as_read(text), intent] = number < 2 or found.get((as_read(text), intent))
            text = draw.choice(variants).rstrip("?؟")
            if intent in CHANGES | QUESTIONS | {Intent.RECIPIENT}:
                found.setdefault((as_read(f"{draw.choice(BEFORE[language])} {text}"), intent), False)
                found.setdefault((as_read(f"{text} {draw.choice(AFTER[language])}"), intent), False)
            if intent in QUESTIONS:
                found.setdefault((as_read(text), intent), False)
    return [(text, intent, bool(plain)) for (text, intent), plain in found.items() if text]


def digest(texts: list[tuple[str, Intent, bool]]) -> str:
    """Of all that the weights depend on, so that a test can tell when they are stale."""
    described = [(classifier.features(text), intent.value) for text, intent, _ in texts]
    return hashlib.sha256(repr(described).encode()).hexdigest()


def by_words(texts: list[str]) -> csr_matrix:
    rows = [classifier.features(text) for text in texts]
    values = [len(row) ** -0.5 for row in rows for _ in row]
    ends = np.cumsum([0, *map(len, rows)])
    shape = (len(rows), classifier.BUCKETS)
    return csr_matrix((values, np.concatenate(rows), ends), shape=shape, dtype=np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words-only", action="store_true", help="keep the embedding's weights")
    texts = examples()
    words = LogisticRegression(C=60, max_iter=120, tol=1e-5)
    words.fit(by_words([text for text, _, _ in texts]), [intent.value for _, intent, _ in texts])
    if parser.parse_args().words_only:
        earlier = np.load(WEIGHTS)
        meaning, meaning_bias = earlier["meaning"], earlier["meaning_bias"]
    else:
        plain = [(classifier.readable(text), intent.value) for text, intent, kept in texts if kept]
        vectors = load_embeddings(print)([text for text, _ in plain])
        fitted = LogisticRegression(C=40, max_iter=400).fit(vectors, [label for _, label in plain])
        meaning, meaning_bias = fitted.coef_.T.astype(np.float16), fitted.intercept_
    # A byte for each weight keeps the file small.
    scale = np.abs(words.coef_).max() / 127
    np.savez_compressed(
        WEIGHTS,
        intents=words.classes_,
        words=np.round(words.coef_.T / scale).astype(np.int8),
        scale=scale,
        words_bias=words.intercept_,
        meaning=meaning,
        meaning_bias=meaning_bias,
        digest=digest(texts),
    )
    print(f"Trained on {len(texts):,} examples.")


if __name__ == "__main__":
    main()
