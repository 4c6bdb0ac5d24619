"""Opening a folder of weights for the transformers back end."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import safe_open

from sitr.errors import InputError, SitrError
from sitr.models.backends.backend import Abilities, Backend, Pulse
from sitr.models.hardware import precision
from sitr.models.loading import loading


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
        return Abilities.of(name, parameters, config.get("max_position_embeddings"))


def open_folder(folder: Path, abilities: Abilities, pulse: Pulse) -> Backend:
    with loading(), _explained(folder):
        # Each step takes seconds, which a process that is ending should not wait for.
        pulse()
        from sitr.models.backends.weights import load_weights

        pulse()
        from sitr.models.backends.decoder import Decoder

        pulse()
        return Decoder(folder, load_weights(folder, precision()), abilities)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except SitrError:
        raise
    # Damaged files fail in the tokenizer's and safetensors' own ways.
    except Exception as error:
        raise InputError(
            f"The model in {folder} could not be loaded ({type(error).__name__}). "
            "Download it again, choose another with --model, or use --model none."
        ) from error
