"""The web app, from the outside in: the guard, Sitr's own routes, the gate, and Gradio's page."""

import sys
from pathlib import Path
from types import SimpleNamespace

import gradio as gr
import gradio.queueing
import gradio.routes
from fastapi import FastAPI
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from sitr.desk import Desk
from sitr.errors import explained_failure
from sitr.ui.gate import Gate
from sitr.ui.page import build_page
from sitr.ui.routes import file_routes
from sitr.ui.terminal import tell


class App:
    """All that lies behind the guard."""

    def __init__(self, desk: Desk, uploads: Path, most_bytes: int) -> None:
        _log_failures_by_name()
        blocks, looks = build_page(desk)
        self.gradio: FastAPI = gr.mount_gradio_app(
            FastAPI(openapi_url=None),
            blocks,
            "",
            server_name="127.0.0.1",
            footer_links=[],
            run_history=False,
            show_error=False,
            enable_monitoring=False,
            mcp_server=False,
            ssr_mode=False,
            pwa=False,
            max_file_size=most_bytes,
            **looks,
        )
        gate = Mount("", Gate(self.gradio, uploads))
        self.router = Router([*file_routes(desk, uploads, most_bytes), gate])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Gradio starts its queue when the server starts.
        app: ASGIApp = self.gradio if scope["type"] == "lifespan" else self.router
        await app(scope, receive, send)


def _log_failures_by_name() -> None:
    """Gradio prints the traceback of a failed event, which may quote a cell, and has no switch."""

    def print_exc() -> None:
        if isinstance(error := sys.exception(), Exception):
            tell(f"Error: {explained_failure(error)}")

    for module in (gradio.queueing, gradio.routes):
        module.traceback = SimpleNamespace(print_exc=print_exc)  # type: ignore[attr-defined]
