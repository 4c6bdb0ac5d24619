"""Serving the page."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from sitr.errors import InputError, explained_failure
from sitr.store import accounts
from sitr.store.conversations import keep_days
from sitr.store.uploads import process_folder
from sitr.ui.cli.stopping import stop_server_on_signals
from sitr.ui.cli.terminal import show, tell
from sitr.ui.web.listening import Site

if TYPE_CHECKING:
    from sitr.service import Service

_SWEEP_SECONDS = 60


def serve(site: Site, model_choice: str | None, max_upload_mb: int) -> None:
    stop_server_on_signals()
    days, has_accounts = keep_days(), bool(accounts.names())
    site.check(has_accounts)
    with closing(site.listen()) as listener, process_folder() as uploads:
        _confine_gradio(uploads)

        import uvicorn

        from sitr.agent.conversation import Agent, start_model
        from sitr.models.embeddings import embeddings_folder
        from sitr.service import Service
        from sitr.ui.web.app import App
        from sitr.ui.web.guard import Guard
        from sitr.ui.web.login import Login

        model = start_model(model_choice, tell)
        # Now, where its progress can be seen. Without it the first proposal says what is missing.
        with suppress(InputError):
            embeddings_folder(tell)
        # Only now, since the models' cache may be shared with other users.
        os.umask(0o077)
        with closing(Agent(model)) as agent, _tended(Service(agent)) as service:
            token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
            app = Guard(App(service, uploads, max_upload_mb * 2**20), Login(token, port), site)
            show(f"Sitr is at {site.address(port)}/?token={token}")
            if has_accounts:
                tell(f"Keep that link to yourself. Accounts log in at {site.address(port)}/")
            tell(f"Conversations and their files are erased {days} days after their last change.")
            tell("Open the link in your browser. Press Ctrl-C to stop.")
            config = uvicorn.Config(
                app,
                log_level="error",
                # It would hold the token.
                access_log=False,
                server_header=False,
                proxy_headers=False,
                ws="none",
                timeout_graceful_shutdown=2,
                ssl_certfile=site.certificate,
                ssl_keyfile=site.tls_key,
            )
            uvicorn.Server(config).run([listener])


def _confine_gradio(uploads: Path) -> None:
    """Gradio fills in from the environment whatever it is not told, a public tunnel included."""
    for name in [name for name in os.environ if name.startswith(("GRADIO_", "SPACE_"))]:
        del os.environ[name]
    os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(uploads))


@contextmanager
def _tended(service: "Service") -> Iterator["Service"]:
    """Swept now and every minute. At the end, work in progress is cancelled."""
    stop = Event()

    def sweep() -> None:
        try:
            service.sweep()
        except Exception as error:
            tell(f"Warning: could not erase what has expired. {explained_failure(error)}")

    def keep_sweeping() -> None:
        while not stop.wait(_SWEEP_SECONDS):
            sweep()

    sweep()
    Thread(target=keep_sweeping, daemon=True).start()
    try:
        yield service
    finally:
        stop.set()
        service.cancel_all()
