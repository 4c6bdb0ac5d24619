"""Opening a folder of weights, with llama.cpp or with transformers."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import safe_open

from sitr.errors import InputError, SitrError
from sitr.language import Text
from sitr.models.architectures import convertible
from sitr.models.backends.backend import Abilities, Backend, Chat
from sitr.models.cache import converted
from sitr.models.hardware import precision, uses_gpu, wants_transformers
from sitr.models.loading import loading
from sitr.models.progress import Pulse, Tell

_UNLOADABLE = Text(
    "The model in {folder} could not be loaded ({cause}). Download it again, choose another with "
    "--model, or use --model none.",
    "تعذّر تحميل النموذج من {folder} ({cause}). أعد تنزيله، أو اختر غيره عبر ‎--model، أو استخدم "
    "‎--model none.",
)


def folder_abilities(folder: Path) -> Abilities:
    """From the files' headers, so that they are known while the model loads."""
    with _explained(folder):
        config = json.loads((folder / "config.json").read_bytes())
        parameters = 0
        for file in folder.glob("model*.safetensors"):
            with safe_open(file, "numpy") as weights:
                names = weights.keys()
                parameters += sum(math.prod(weights.get_slice(n).get_shape()) for n in names)
        name = f"{config.get('model_type')} {folder.parts[-3:]}"
        abilities = Abilities.of(name, parameters, config.get("max_position_embeddings"))
    return abilities._replace(capable=abilities.capable and uses_gpu())


def gguf_of(folder: Path, tell: Tell, pulse: Pulse = lambda: None) -> Path | None:
    """None where transformers is to run it."""
    if wants_transformers() or not convertible(folder):
        return None
    with _explained(folder):
        return converted(folder, tell, pulse)


def open_folder(
    folder: Path, abilities: Abilities, opening: Chat, tell: Tell, pulse: Pulse
) -> Backend:
    if file := gguf_of(folder, tell, pulse):
        from sitr.models.backends.llama_cpp import LlamaCpp

        return LlamaCpp(file, opening).read_opening(tell, pulse)
    with loading(), _explained(folder):
        # Each step takes seconds, which a process that is ending should not wait for.
        pulse()
        from sitr.models.backends.weights import load_weights

        pulse()
        from sitr.models.backends.transformers import Transformers

        pulse()
        weights = load_weights(folder, precision())
        backend = Transformers(folder, weights, abilities.context_tokens, opening)
    if opening:
        backend.read_ahead(opening, pulse)
    return backend


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except SitrError:
        raise
    # Damaged files fail in the tokenizer's and safetensors' own ways.
    except Exception as error:
        raise InputError(_UNLOADABLE.fill(folder=folder, cause=type(error).__name__)) from error
