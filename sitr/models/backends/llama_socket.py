"""llama.cpp's server inside this process, on a Unix socket that only this user can reach."""

import json
import os
import secrets
import shutil
import socket
import tempfile
import weakref
from collections.abc import Generator
from pathlib import Path
from typing import Any

import httpx
import xllamacpp
from loky import cpu_count

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.backends.backend import MOST_CONTEXT_TOKENS

_SLOTS = 2
# Progress is reported, and a Cancel heard, after each batch.
_BATCH_TOKENS = 64
# A socket's whole path has room for about 100 bytes.
_LONGEST_FOLDER = 70
_UNLOADABLE = Text(
    "llama.cpp could not load {file}. It may be cut short, or too large for the memory. Delete "
    "it and get it again, or choose another with --model.",
    "تعذّر على llama.cpp تحميل {file}، فقد يكون ناقصًا أو أكبر من الذاكرة. احذفه وأعد الحصول "
    "عليه، أو اختر نموذجًا آخر عبر ‎--model.",
)
_NO_SOCKETS = Text(
    "Here llama.cpp would have to open a network port. Use WSL, a model server or --model none.",
    "سيضطر llama.cpp هنا إلى فتح منفذ شبكة. استخدم WSL أو خادم نماذج أو ‎--model none.",
)


class LlamaSocket:
    def __init__(self, file: Path, states: Path) -> None:
        """What a slot has read can be saved in the folder `states`."""
        if not hasattr(socket, "AF_UNIX"):
            raise InputError(_NO_SOCKETS)
        short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
        folder = tempfile.mkdtemp(prefix="sitr-", dir=None if short else "/tmp")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        address, key = f"{folder}/llama.sock", secrets.token_hex(16)
        settings = _settings(file, states)
        # The suffix .sock is what keeps it from opening a TCP port.
        settings.hostnames, settings.api_keys = [address], [key]
        try:
            self._server = xllamacpp.Server(settings)
        except RuntimeError as error:
            raise InputError(_UNLOADABLE.fill(file=file)) from error
        self._http = httpx.Client(
            transport=httpx.HTTPTransport(
                uds=address, limits=httpx.Limits(max_keepalive_connections=0)
            ),
            base_url="http://localhost",
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            trust_env=False,
        )

    def ask(self, path: str, body: dict[str, Any] | None = None) -> Any:
        return (
            self._http.request("POST" if body else "GET", path, json=body).raise_for_status().json()
        )

    def stream(self, path: str, body: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
        """Closing it stops the work."""
        with self._http.stream("POST", path, json=body | {"stream": True}) as answer:
            # httpx's own lines also end at Unicode's separators, which a token may hold.
            pending = b""
            for chunk in answer.raise_for_status().iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                yield from (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))


def on_gpu() -> bool:
    """True with the wheel for Apple silicon, or one built for a graphics card."""
    return any("GPU" in device["type"].name for device in xllamacpp.get_device_info())


def _settings(file: Path, states: Path) -> Any:
    settings = xllamacpp.CommonParams()
    settings.model.path, settings.slot_save_path = str(file), f"{states}/"
    settings.n_parallel, settings.n_ctx = _SLOTS, _SLOTS * MOST_CONTEXT_TOKENS
    settings.n_batch = settings.n_ubatch = _BATCH_TOKENS
    settings.kv_unified = settings.cache_idle_slots = settings.warmup = False
    settings.cache_ram_mib = 0
    # The weights are repacked for the processor, so a mapped file would be a second copy.
    settings.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    settings.ui = settings.endpoint_slots = settings.prefill_assistant = False
    settings.offline, settings.verbosity = True, 0
    # llama.cpp ignores the usual limit, and its threads spin when they outnumber the free cores.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(cpu_count(), int(limit)) if limit.isdecimal() and int(limit) else cpu_count()
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads
    return settings
