"""From what `--model` says to a folder of weights on this machine."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from sitr.errors import InputError
from sitr.models import hardware
from sitr.models.bundle import VARIABLE, bundle_in_use, bundled_chat_model, place_of

NO_MODEL = "none"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMALLER_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GPU_MODEL = "Qwen/Qwen2.5-7B-Instruct"
# The default model and the embeddings, with room for a table.
_NEEDED_GIBIBYTES = 6
_NEEDED_GPU_GIBIBYTES = 7
# Never pickled weights or code: a model must not be able to run anything.
_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_CURE = (
    "Run `sitr models download FOLDER` on a machine with a network, or use --model none: the "
    "proposal, the buttons and plain commands work without a model."
)

Tell = Callable[[str], None]
Check = Callable[[Path], bool]


def is_server(choice: str) -> bool:
    return "://" in choice


def is_gguf(choice: str) -> bool:
    return choice.lower().endswith(".gguf")


def model_folder(choice: str | None, tell: Tell) -> Path | None:
    """None for no model. A hub model is downloaded once, and not looked up again."""
    name = choice or default_model(tell)
    if name.lower() == NO_MODEL:
        return None
    if is_server(name) or is_gguf(name):
        raise InputError("Here --model takes a Hugging Face name, a folder of weights, or none.")
    if re.match(r"[\w.-]+:\d+(/|$)", name):
        raise InputError("A model server's address begins with http:// or https://.")
    folder = Path(name).expanduser()
    if not folder.exists() and not name.startswith((".", "/", "~")):
        return hub_folder(name, tell, _CURE)
    if not _is_complete(folder):
        raise InputError(
            f"{folder} is not a model folder: it needs config.json, the tokenizer's files and "
            f"safetensors weights. {_CURE}"
        )
    return folder


def default_model(tell: Tell) -> str:
    if bundle := bundle_in_use():
        return bundled_chat_model(bundle)
    if hardware.has_gpu() and not hardware.has_gpu_extra():
        tell(f"Sitr could use this machine's GPU, and a larger model. {hardware.GPU_EXTRA}")
    elif hardware.has_gpu() and hardware.precision() == "nf4":
        if hardware.free_gpu_gibibytes() >= _NEEDED_GPU_GIBIBYTES:
            return GPU_MODEL
        tell(f"{GPU_MODEL} needs {_NEEDED_GPU_GIBIBYTES} GiB free on the GPU, so it is not used.")
    needed, free = _NEEDED_GIBIBYTES, hardware.free_gibibytes()
    if free >= needed:
        return DEFAULT_MODEL
    tell(
        f"{DEFAULT_MODEL} needs {needed:.0f} GiB of memory and {free:.1f} GiB is free, so Sitr is "
        f"using the smaller {SMALLER_MODEL}. It understands less; the guarantees are the same."
    )
    return SMALLER_MODEL


def hub_folder(name: str, tell: Tell, cure: str, is_complete: Check | None = None) -> Path:
    """`is_complete` is for a model that needs other files than a chat model does."""
    is_complete = is_complete or _is_complete
    bundle = bundle_in_use()
    if bundle and is_complete(place_of(bundle, name)):
        return place_of(bundle, name)
    if cached := _cached(name, is_complete):
        return cached
    if bundle:
        raise InputError(
            f"The model {name} is not in {bundle}, and with {VARIABLE} set nothing is downloaded. "
            "Add it with `sitr models download` on a machine with a network."
        )
    return _download(name, tell, cure, is_complete)


def _cached(name: str, is_complete: Check) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        return None
    folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and is_complete(folder) else None


def _download(name: str, tell: Tell, cure: str, is_complete: Check) -> Path:
    from huggingface_hub import snapshot_download

    tell(f"Downloading {name} from Hugging Face, once. None of your data is sent.")
    missing = f"The model {name} is not on this machine and could not be downloaded"
    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    # The client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise InputError(
            f"{missing} ({type(error).__name__}). Check its name and the network. {cure}"
        ) from error
    if not is_complete(folder):
        raise InputError(f"{missing} whole, with safetensors weights. {cure}")
    return folder


def _is_complete(folder: Path) -> bool:
    """A download that was cut short leaves the small files and not the weights."""
    needed = {"config.json", "tokenizer_config.json", "tokenizer.json"}
    try:
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        needed.update(index["weight_map"].values())
    except (OSError, ValueError, KeyError):
        needed.add("model.safetensors")
    return all((folder / name).is_file() for name in needed)
