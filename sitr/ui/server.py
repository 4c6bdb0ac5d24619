"""Serving the page on this machine alone."""

import os
import secrets
import shutil
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from sitr.errors import InputError
from sitr.store.home import home, private_folder
from sitr.ui.terminal import show, tell

_USUAL_PORT = 7860
_LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1"}


def serve(host: str, port: int | None, model_choice: str | None) -> None:
    # So that being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(_listen(host, port)) as listener, _upload_folder() as uploads:
        # Gradio fills in from these whatever it is not told, a public tunnel included.
        for name in [name for name in os.environ if name.startswith("GRADIO_")]:
            del os.environ[name]
        os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(uploads))

        import uvicorn

        from sitr.agent.conversation import Agent, start_model
        from sitr.models.embeddings import embeddings_folder
        from sitr.ui.guard import Guard
        from sitr.ui.page import build_app

        model = start_model(model_choice, tell)
        # Now, where its progress can be seen. Without it the first proposal says what is missing.
        with suppress(InputError):
            embeddings_folder(tell)
        with closing(Agent(model)) as agent:
            token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
            app = Guard(build_app(agent, uploads), token, port)
            address = "[::1]" if host == "::1" else host
            show(f"Sitr is at http://{address}:{port}/?token={token}")
            tell("Open that address in your browser. Press Ctrl-C to stop.")
            config = uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=2)
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    if host not in _LOOPBACK:
        raise InputError(
            f"Sitr serves only this machine, and {host} could be reached from others. Use "
            "--host 127.0.0.1, with an SSH tunnel if you are elsewhere."
        )
    family = socket.AF_INET6 if host == "::1" else socket.AF_INET
    try:
        wanted = _USUAL_PORT if port is None else port
        return socket.create_server((_LOOPBACK[host], wanted), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port."
        ) from error


@contextmanager
def _upload_folder() -> Iterator[Path]:
    """Private, and gone when the server stops, or at the next start if it was killed."""
    root = private_folder(home() / "uploads")
    for folder in root.iterdir():
        if folder.name.isdigit() and not psutil.pid_exists(int(folder.name)):
            shutil.rmtree(folder, ignore_errors=True)
    own = private_folder(root / str(os.getpid()))
    try:
        yield own
    finally:
        shutil.rmtree(own, ignore_errors=True)
