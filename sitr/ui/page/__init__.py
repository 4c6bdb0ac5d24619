"""The page: one Gradio component, which the server draws from the latest turn."""

import hashlib
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import gradio as gr

from sitr.errors import explained_failure
from sitr.service import Service
from sitr.ui.page.drawing import draw
from sitr.ui.page.request import PageRequest
from sitr.ui.page.sessions import PageSessions
from sitr.ui.page.view import Exchange
from sitr.ui.web.guard import account_of

# Later sheets win. Each nests its rules in #sitr, which outranks Gradio's own.
_STYLES = (
    "base controls parts frame rail welcome chat actions panel plan trial documents narrow".split()
)


def build_page(service: Service) -> tuple[gr.Blocks, dict[str, Any]]:
    """The blocks, and the arguments of `mount_gradio_app` that give them their looks."""
    page_sessions = PageSessions()

    def exchange(sent: dict[str, Any], request: gr.Request) -> dict[str, Any]:
        asked = Exchange.model_validate(sent)
        shown = asked.view.notice
        page_request = PageRequest(service.session(account_of(request)), page_sessions, asked.view)
        try:
            if asked.act:
                page_request.carry_out(asked.act)
        except Exception as error:
            page_request.view.notice = explained_failure(error).text.say(page_request.language)
        try:
            picture = draw(page_request, service.keep_days)
        except Exception as error:
            reason = escape(explained_failure(error).text.say(page_request.language))
            return {"broken": f'<p class="alert" role="alert">{reason}</p>'}
        stamp = hashlib.sha256(picture.html.encode(errors="replace")).hexdigest()
        return picture._asdict() | {
            "html": None if stamp == asked.stamp else picture.html,
            "stamp": stamp,
            "conversation": page_request.view.conversation,
            "notice": None if page_request.view.notice == shown else page_request.view.notice,
        }

    with gr.Blocks(title="Sitr · ستر", analytics_enabled=False) as blocks:
        gr.HTML(
            html_template='<div id="sitr">${page}</div>',
            js_on_load=_text("scripts/exchange.js", "scripts/events.js"),
            server_functions=[exchange],
            apply_default_css=False,
            head=_head(),
            page="",
        )
    # Gradio brings this font, whose weight 600 lacks the Latin letters.
    # Arabic is set in the system's own.
    theme = gr.themes.Base(font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700))])
    return blocks, {"theme": theme}


def _head() -> str:
    icon = quote(_text("icon.svg"))
    styles = _text(*(f"styles/{name}.css" for name in _STYLES))
    return f'<style>{styles}</style><link rel="icon" href="data:image/svg+xml,{icon}">'


def _text(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)
