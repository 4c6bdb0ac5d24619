"""From what `--model` says to a folder of weights on this machine."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sitr.errors import InputError, SitrError
from sitr.language import Text
from sitr.models import hardware
from sitr.models.bundle import VARIABLE, bundle_in_use, bundled_chat_model, bundled_gguf, place_of
from sitr.models.progress import Pulse, reporter
from sitr.models.progress import Tell as Tell

NO_MODEL = "none"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
GPU_MODEL = "Qwen/Qwen2.5-7B-Instruct"
# The default model and the embeddings, with room for a table.
_NEEDED_GIBIBYTES = 5
_NEEDED_GPU_GIBIBYTES = 7
# Never pickled weights or code: a model must not be able to run anything.
_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
_WEIGHTS_INDEX = "model.safetensors.index.json"
_CURE = Text(
    "Run `sitr models download FOLDER` on a machine with a network, or use --model none: the "
    "proposal, the buttons and plain commands work without a model.",
    "نفّذ `sitr models download FOLDER` على جهاز متصل بالشبكة، أو استخدم ‎--model none، فالمقترح "
    "والأزرار والأوامر المباشرة تعمل دون نموذج.",
)
COPY_IT = Text(
    "Copy it into the Hugging Face cache from a machine with a network.",
    "انسخه إلى ذاكرة Hugging Face المؤقتة من جهاز متصل بالشبكة.",
)
_DAMAGED = Text("The model {name} is damaged. {cure}", "النموذج {name} تالف. {cure}")
_NOT_WEIGHTS = Text(
    "Here --model takes a Hugging Face name, a folder of weights, or none.",
    "يقبل ‎--model هنا اسمًا في Hugging Face، أو مجلد أوزان، أو none.",
)
_NO_SCHEME = Text(
    "A model server's address begins with http:// or https://.",
    "يبدأ عنوان خادم النموذج بـ ‎http://‎ أو ‎https://‎.",
)
_NOT_A_MODEL = Text(
    "{folder} is not a model folder: it needs config.json, the tokenizer's files and safetensors "
    "weights. {cure}",
    "ليس {folder} مجلد نموذج، إذ يلزمه config.json وملفات المجزّئ وأوزان safetensors. {cure}",
)
_NOT_BUNDLED = Text(
    "The model {name} is not in {bundle}, and with {variable} set nothing is downloaded. Add it "
    "with `sitr models download` on a machine with a network.",
    "النموذج {name} غير موجود في {bundle}، ولا يُنزَّل شيء ما دام {variable} معيَّنًا. أضفه بالأمر "
    "`sitr models download` على جهاز متصل بالشبكة.",
)
_NOT_DOWNLOADED = Text(
    "The model {name} is not on this machine and could not be downloaded ({cause}). Check its "
    "name, the network and the free disk space. {cure}",
    "النموذج {name} غير موجود على هذا الجهاز وتعذّر تنزيله ({cause}). راجع اسمه والشبكة والمساحة "
    "المتاحة على القرص. {cure}",
)
_NO_WEIGHTS = Text(
    "it lacks safetensors weights or a tokenizer", "تنقصه أوزان safetensors أو المجزّئ"
)

Check = Callable[[Path], bool]


def is_server(choice: str) -> bool:
    return "://" in choice


def is_gguf(choice: str) -> bool:
    return choice.lower().endswith(".gguf")


def gguf_file(choice: str) -> Path | None:
    return Path(choice).expanduser() if is_gguf(choice) else bundled_gguf(choice)


def model_folder(choice: str | None, tell: Tell) -> Path | None:
    """None for no model. A hub model is downloaded once, and not looked up again."""
    name = choice or default_model(tell)
    if name.lower() == NO_MODEL:
        return None
    if is_server(name) or is_gguf(name):
        raise InputError(_NOT_WEIGHTS)
    if re.match(r"[\w.-]+:\d+(/|$)", name):
        raise InputError(_NO_SCHEME)
    folder = Path(name).expanduser()
    if not folder.exists() and not name.startswith((".", "/", "~")):
        return hub_folder(name, tell, _CURE)
    if not _is_complete(folder):
        raise InputError(_NOT_A_MODEL.fill(folder=folder, cure=_CURE))
    return folder


def default_model(tell: Tell) -> str:
    bundle = bundle_in_use()
    name = bundled_chat_model(bundle) if bundle else _suited_model(tell)
    if name == DEFAULT_MODEL and (free := hardware.free_gibibytes()) < _NEEDED_GIBIBYTES:
        tell(
            f"{name} needs {_NEEDED_GIBIBYTES} GiB of memory and {free:.1f} GiB is free, so Sitr "
            "goes on with no model. The proposal, the buttons and plain commands still work."
        )
        return NO_MODEL
    return name


def _suited_model(tell: Tell) -> str:
    if hardware.uses_gpu():
        if hardware.free_gpu_gibibytes() >= _NEEDED_GPU_GIBIBYTES:
            return GPU_MODEL
        tell(f"{GPU_MODEL} needs {_NEEDED_GPU_GIBIBYTES} GiB free on the GPU, so it is not used.")
    elif not hardware.has_gpu_extra() and hardware.has_gpu():
        tell(
            "Sitr could use this machine's GPU, and a larger model. "
            f"In Sitr's folder, run: {hardware.GPU_EXTRA}"
        )
    return DEFAULT_MODEL


def hub_folder(name: str, tell: Tell, cure: Text, is_complete: Check | None = None) -> Path:
    """`is_complete` is for a model that needs other files than a chat model does."""
    is_complete = is_complete or _is_complete
    return _at_hand(name, is_complete) or _download(
        name, [*_SMALL_FILES, "*.safetensors"], tell, cure, is_complete
    )


def folder_but_for_weights(name: str, tell: Tell) -> Path:
    """It takes seconds, and shows at once whether `download_weights` can work."""
    return _at_hand(name, _is_complete) or _download(
        name, _SMALL_FILES, tell, _CURE, lambda folder: (folder / "tokenizer.json").is_file()
    )


def download_weights(name: str, folder: Path, tell: Tell, pulse: Pulse) -> None:
    """In this thread alone: Python would not end before a pool of them had finished."""
    from huggingface_hub import hf_hub_download

    files = sorted(_weight_files(folder))
    for number, file in enumerate(files, 1):
        if not (folder / file).is_file():
            report = reporter(f"Downloading part {number} of {len(files)}", tell, pulse)
            with _downloading(name, _CURE):
                hf_hub_download(name, file, revision=folder.name, tqdm_class=_bar(report))


def _bar(report: Callable[[float], None]) -> Any:
    """A progress bar that draws nothing, since the user may be typing."""
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options["total"], initial=options.get("initial", 0), disable=True
            )

        def update(self, n: float = 1) -> None:
            self.n += n
            report(self.n / self.total if self.total else 0)

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """With these two, the client makes no second bar for the bytes on the wire."""

        set_transfer_postfix_str = update_transfer

    return Reporting


def _at_hand(name: str, is_complete: Check) -> Path | None:
    bundle = bundle_in_use()
    if bundle and is_complete(place_of(bundle, name)):
        return place_of(bundle, name)
    cached = _cached(name, is_complete)
    if bundle and not cached:
        raise InputError(_NOT_BUNDLED.fill(name=name, bundle=bundle, variable=VARIABLE))
    return cached


def _cached(name: str, is_complete: Check) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        return None
    folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and is_complete(folder) else None


def damaged(name: str) -> InputError:
    return InputError(_DAMAGED.fill(name=name, cure=COPY_IT))


def _download(name: str, files: list[str], tell: Tell, cure: Text, is_complete: Check) -> Path:
    from huggingface_hub import snapshot_download

    tell(f"Downloading {name} from Hugging Face, once. None of your data is sent.")
    with _downloading(name, cure):
        folder = Path(snapshot_download(name, allow_patterns=files, ignore_patterns=["*/*"]))
    if not is_complete(folder):
        raise InputError(_NOT_DOWNLOADED.fill(name=name, cause=_NO_WEIGHTS, cure=cure))
    return folder


@contextmanager
def _downloading(name: str, cure: Text) -> Iterator[None]:
    try:
        yield
    except SitrError:
        raise
    # The client raises its HTTP library's errors as well as its own.
    except Exception as error:
        cause = type(error).__name__
        raise InputError(_NOT_DOWNLOADED.fill(name=name, cause=cause, cure=cure)) from error


def _is_complete(folder: Path) -> bool:
    """A download that was cut short leaves the small files and not the weights."""
    needed = {"config.json", "tokenizer_config.json", "tokenizer.json", *_weight_files(folder)}
    return all((folder / name).is_file() for name in needed)


def _weight_files(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / _WEIGHTS_INDEX).read_bytes())["weight_map"].values())
    except (OSError, ValueError, KeyError):
        return {"model.safetensors"}
