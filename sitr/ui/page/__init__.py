"""The page: one Gradio component, which the server draws from the latest turn."""

import hashlib
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import gradio as gr

from sitr.desk import Desk
from sitr.errors import explained_failure
from sitr.ui.guard import account_of
from sitr.ui.page.drawing import draw
from sitr.ui.page.sittings import Sittings
from sitr.ui.page.view import Exchange
from sitr.ui.page.visit import Visit

_FILES = files(__package__)


def build_page(desk: Desk) -> tuple[gr.Blocks, dict[str, Any]]:
    """The blocks, and the arguments of `mount_gradio_app` that give them their looks."""
    sittings = Sittings()

    def exchange(sent: dict[str, Any], request: gr.Request) -> dict[str, Any]:
        asked = Exchange.model_validate(sent)
        visit = Visit(desk.session(account_of(request)), sittings, asked.view)
        try:
            if asked.act:
                visit.carry_out(asked.act)
        except Exception as error:
            visit.view.notice = str(explained_failure(error))
        try:
            picture = draw(visit, desk.keep_days)
        except Exception as error:
            return {"broken": str(explained_failure(error))}
        stamp = hashlib.sha256(picture.html.encode(errors="replace")).hexdigest()
        return picture._asdict() | {
            "html": None if stamp == asked.stamp else picture.html,
            "stamp": stamp,
            "conversation": visit.view.conversation,
            "notice": visit.view.notice,
        }

    with gr.Blocks(title="Sitr · ستر", analytics_enabled=False) as blocks:
        gr.HTML(
            html_template='<div id="sitr">${page}</div>',
            js_on_load=_FILES.joinpath("page.js").read_text(encoding="utf-8"),
            server_functions=[exchange],
            apply_default_css=False,
            head=_head(),
            page="",
        )
    # Gradio brings this font with it. Arabic is set in the system's own.
    theme = gr.themes.Base(font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 600))])
    return blocks, {"theme": theme}


def _head() -> str:
    sheets = sorted(_FILES.joinpath("styles").iterdir(), key=lambda sheet: sheet.name)
    rules = "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    icon = quote(_FILES.joinpath("icon.svg").read_text(encoding="utf-8"))
    return (
        f"<style>#sitr {{ {rules} }} @keyframes sitr-spin {{ to {{ rotate: 1turn; }} }}</style>"
        f'<link rel="icon" href="data:image/svg+xml,{icon}">'
    )
