"""llama.cpp's server in a child process, on a Unix socket that only this user can reach."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Generator
from pathlib import Path
from typing import Any

import httpx
from loky import cpu_count

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.backends.backend import MOST_CONTEXT_TOKENS

_CHILD = Path(__file__).with_name("llama_child.py")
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
        address, key = f"{folder}/llama.sock", secrets.token_hex(16)
        self._child = subprocess.Popen(
            [sys.executable, "-P", _CHILD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Its log may quote a prompt or a grammar.
            stderr=subprocess.DEVNULL,
            text=True,
            # Ctrl-C is Sitr's to answer.
            start_new_session=True,
        )
        stop = weakref.finalize(self, _stop, self._child, folder)
        asked = {"file": str(file), "states": str(states), "address": address, "key": key}
        sizes = {"context": MOST_CONTEXT_TOKENS, "threads": _threads()}
        print(json.dumps(asked | sizes), file=self._child.stdin, flush=True)
        device = next(iter(self._child.stdout or ()), "").strip()
        if not device:
            stop()
            raise InputError(_UNLOADABLE.fill(file=file))
        # With the wheel for Apple silicon, or one built for a graphics card.
        self.on_gpu = device == "gpu"
        self._http = httpx.Client(
            transport=httpx.HTTPTransport(
                uds=address, limits=httpx.Limits(max_keepalive_connections=0)
            ),
            base_url="http://localhost",
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            trust_env=False,
        )

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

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


def _stop(child: "subprocess.Popen[str]", folder: str) -> None:
    with child:
        child.kill()
    shutil.rmtree(folder, ignore_errors=True)


def _threads() -> int:
    """llama.cpp ignores the usual limit, and its threads spin when they outnumber the cores."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(min(cpu_count(), int(limit)) if limit.isdecimal() and int(limit) else cpu_count())
