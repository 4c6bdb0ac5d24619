"""The web app, from the outside in: the guard, Sitr's own routes, the gate, and Gradio's page."""

from pathlib import Path

import gradio as gr
from fastapi import FastAPI
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from sitr.service import Service
from sitr.ui.page import build_page
from sitr.ui.web.gate import Gate
from sitr.ui.web.routes import file_routes, page_route


class App:
    """All that lies behind the guard."""

    def __init__(self, service: Service, uploads: Path, most_bytes: int) -> None:
        blocks, looks = build_page(most_bytes)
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
            **looks,
        )
        gate = Mount("", Gate(self.gradio))
        self.router = Router(
            [page_route(service), *file_routes(service, uploads, most_bytes), gate]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self.gradio if scope["type"] == "lifespan" else self.router
        await app(scope, receive, send)
