"""Statistical recognition of people, places and organizations, to add to the scrubber's rules."""

import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.fetch import Tell, hub_folder
from sitr.models.loading import loading
from sitr.scrubbing.found import EntityFinder, Span

DEFAULT_NER = "dslim/bert-base-NER"

# Measured with the default model on one core; docs/scrubbing.md has the command.
_CHARACTERS_A_SECOND = 1_400
_KINDS = {
    **dict.fromkeys(("PER", "PERS", "PERSON"), "NAME"),
    **dict.fromkeys(("LOC", "LOCATION", "GPE", "FAC"), "PLACE"),
    **dict.fromkeys(("ORG", "ORGANIZATION"), "ORGANIZATION"),
}
_WINDOW_CHARACTERS = 1_000
# Longer than any name, so that one cut by a window's edge is whole in the next.
_OVERLAP_CHARACTERS = 150
_MAX_TOKENS = 512
_OVERLAP_TOKENS = 32
_BATCH = 8
_CURE = Text(
    'Set "ner" in the plan to a Hugging Face name, an installed spaCy pipeline or a folder '
    "that holds either, or leave it out: the rules work without a model.",
    'ضع في "ner" في الخطة اسمًا في Hugging Face أو حزمة spaCy مثبّتة أو مجلدًا فيه أحدهما، أو '
    "احذفه، فالقواعد تعمل دون نموذج.",
)
_UNLOADABLE = Text(
    "The NER model {name} could not be loaded ({cause}). {cure}",
    "تعذّر تحميل نموذج التعرّف على الأسماء {name} ({cause}). {cure}",
)
_NO_ENTITIES = Text(
    "The model {name} labels no people, places or organizations. {cure}",
    "النموذج {name} لا يتعرّف على أشخاص ولا أماكن ولا جهات. {cure}",
)
_NEITHER = Text(
    "{name} is neither an installed spaCy pipeline nor a folder with config.json and safetensors "
    "weights. {cure}",
    "ليس {name} حزمة spaCy مثبّتة ولا مجلدًا فيه config.json وأوزان safetensors. {cure}",
)

_SCRIPTS = {"latin": "A-Za-zÀ-ž", "arabic": "\u0621-\u064a"}
_ARABIC_SCRIPT_LANGUAGES = ("ar", "fa", "ur")
# English vocabularies hold the Arabic letters, but no words. So a script is tried by a word.
_COMMON_WORDS = {"latin": "in", "arabic": "من"}


def load_ner(name: str, tell: Tell) -> EntityFinder:
    """A transformers model by hub name or folder, or a spaCy pipeline by package name or folder."""
    folder = Path(name).expanduser()
    is_spacy = (folder / "config.cfg").is_file() or _is_spacy_package(name)
    try:
        if is_spacy:
            return _Spacy(folder if folder.is_dir() else name)
        return _Transformer(weights_folder(name, tell))
    except InputError:
        raise
    # Each library has its own errors for files that are damaged or of another kind of model.
    except Exception as error:
        raise InputError(
            _UNLOADABLE.fill(name=name, cause=type(error).__name__, cure=_CURE)
        ) from error


def estimated_seconds(characters: int) -> float:
    """How long the default model takes over this much English, on one core."""
    return characters / _CHARACTERS_A_SECOND


class _WindowedFinder:
    """Shows a model only the scripts that it reads, a window at a time."""

    def __init__(self, scripts: Sequence[str]) -> None:
        readable = "".join(_SCRIPTS[script] for script in scripts)
        foreign = "".join(letters for script, letters in _SCRIPTS.items() if script not in scripts)
        self._word = re.compile(f"[{readable}]{{2}}" if readable else r"\w")
        self._passage = re.compile(f"[^{foreign}]+" if foreign else r"(?s).+")

    def __call__(self, texts: Sequence[str]) -> list[list[Span]]:
        windows = [
            (text[start:end], number, start)
            for number, text in enumerate(texts)
            for passage in self._passage.finditer(text)
            for start, end in _windows(text, *passage.span())
            if self._word.search(text, start, end)
        ]
        # Windows of like length waste little on padding.
        distinct = sorted({window for window, _, _ in windows}, key=lambda w: (len(w), w))
        entities = dict(zip(distinct, self._read(distinct), strict=True))
        found: list[set[Span]] = [set() for _ in texts]
        for window, number, offset in windows:
            for start, end, kind in entities[window]:
                found[number].add(Span(offset + start, offset + end, kind))
        return [sorted(in_text) for in_text in found]

    def _read(self, windows: list[str]) -> Iterator[list[Span]]:
        raise NotImplementedError


class _Spacy(_WindowedFinder):
    def __init__(self, name: str | Path) -> None:
        import spacy

        # Entities do not depend on these, which take half of the time.
        self._nlp = spacy.load(name, exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"])
        labels = {label for labels in self._nlp.pipe_labels.values() for label in labels}
        _require_entities(str(name), labels)
        if self._nlp.lang == "xx":
            super().__init__(list(_SCRIPTS))
        else:
            super().__init__(["arabic" if self._nlp.lang in _ARABIC_SCRIPT_LANGUAGES else "latin"])

    def _read(self, windows: list[str]) -> Iterator[list[Span]]:
        for doc in self._nlp.pipe(windows):
            yield [Span(e.start_char, e.end_char, k) for e in doc.ents if (k := _kind(e.label_))]


class _Transformer(_WindowedFinder):
    def __init__(self, folder: Path) -> None:
        with loading():
            from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

            self._labels: Any = AutoConfig.from_pretrained(folder).id2label
            _require_entities(str(folder), set(self._labels.values()))
            self._tokenizer: Any = AutoTokenizer.from_pretrained(folder)
            self._model = AutoModelForTokenClassification.from_pretrained(
                folder, use_safetensors=True
            )
        super().__init__([script for script, word in _COMMON_WORDS.items() if self._knows(word)])

    def _knows(self, word: str) -> bool:
        tokens = self._tokenizer.tokenize(word)
        return len(tokens) == 1 and tokens != [self._tokenizer.unk_token]

    def _read(self, windows: list[str]) -> Iterator[list[Span]]:
        import torch

        for first in range(0, len(windows), _BATCH):
            batch = windows[first : first + _BATCH]
            # A window of digits or symbols can still be too many tokens, and then overflows.
            inputs = self._tokenizer(
                batch,
                max_length=min(_MAX_TOKENS, self._tokenizer.model_max_length),
                stride=_OVERLAP_TOKENS,
                truncation=True,
                return_overflowing_tokens=True,
                padding=True,
                return_tensors="pt",
            )
            sources = inputs.pop("overflow_to_sample_mapping").tolist()
            with torch.inference_mode():
                best = self._model(**inputs).logits.argmax(-1).tolist()
            found: list[list[Span]] = [[] for _ in batch]
            for source, encoding, labels in zip(sources, inputs.encodings, best, strict=True):
                found[source] += _entities(encoding, [self._labels[label] for label in labels])
            yield from found


def _entities(encoding: Any, labels: list[str]) -> list[Span]:
    """A word takes the label of its first piece, the only one that such models are trained on."""
    words: dict[int, tuple[int, int, str]] = {}
    for word, (start, end), label in zip(encoding.word_ids, encoding.offsets, labels, strict=True):
        if word is not None:
            word_start, _, word_label = words.get(word, (start, end, label))
            words[word] = (word_start, end, word_label)
    found: list[Span] = []
    previous = None
    for start, end, label in words.values():
        kind = _kind(label)
        if kind and kind == previous and not label.startswith("B-"):
            found[-1] = found[-1]._replace(end=end)
        elif kind:
            found.append(Span(start, end, kind))
        previous = kind
    return found


def _windows(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Overlapping stretches that begin and end at a space, where there is one."""
    while end - start > _WINDOW_CHARACTERS:
        limit = start + _WINDOW_CHARACTERS
        cut = _space_before(text, limit)
        yield start, cut
        start = _space_before(text, cut - _OVERLAP_CHARACTERS)
    yield start, end


def _space_before(text: str, position: int) -> int:
    space = text.rfind(" ", position - _OVERLAP_CHARACTERS, position)
    return position if space < 0 else space


def _kind(label: str) -> str | None:
    return _KINDS.get(label.upper().rpartition("-")[2])


def _require_entities(name: str, labels: set[str]) -> None:
    if not any(map(_kind, labels)):
        raise InputError(_NO_ENTITIES.fill(name=name, cure=_CURE))


def _is_spacy_package(name: str) -> bool:
    package = find_spec(name) if name.isidentifier() else None
    return bool(package and package.origin and Path(package.origin).with_name("meta.json").exists())


def weights_folder(name: str, tell: Tell) -> Path:
    folder = Path(name).expanduser()
    if folder.exists() or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        if not _has_weights(folder):
            raise InputError(_NEITHER.fill(name=name, cure=_CURE))
        return folder
    return hub_folder(name, tell, _CURE, _has_weights)


def _has_weights(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob("*.safetensors"))
