"""The page: upload, chat, plan, Approve, download."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import FastAPI

from sitr.agent.approval import is_plain_approval
from sitr.agent.conversation import Agent, Turn
from sitr.agent.state import Phase
from sitr.errors import explained_failure
from sitr.saudi.samples import SAMPLES, write_sample
from sitr.tables.limits import MOST_BYTES
from sitr.ui.markup import message_html, phase_html, plan_html

_TITLE = "<h1>Sitr · ستر</h1><p>Anonymize a table by chat. Nothing leaves this machine.</p>"
_WELCOME = "Upload a CSV, Excel or Parquet file, or try a sample."
_DOWNLOADS = {"output": "Download the data", "report": "Report", "plan": "Plan"}

Updates = dict[Any, Any]
History = list[dict[str, Any]]


def build_app(agent: Agent, uploads: Path) -> FastAPI:
    with gr.Blocks(title="Sitr", analytics_enabled=False, fill_width=True) as blocks:
        _Page(agent, uploads)
    app: FastAPI = gr.mount_gradio_app(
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
        max_file_size=MOST_BYTES,
        theme=_theme(),
        css=files(__package__).joinpath("page.css").read_text(encoding="utf-8"),
    )
    return app


def _theme() -> gr.Theme:
    """Darker than Gradio's greys and teal, which are hard to read."""
    return gr.themes.Default(primary_hue="teal").set(
        body_text_color_subdued="*neutral_500",
        button_primary_background_fill="*primary_700",
        button_primary_background_fill_hover="*primary_800",
    )


class _Page:
    def __init__(self, agent: Agent, uploads: Path) -> None:
        self._agent, self._uploads = agent, uploads
        self._turn = gr.State(None)
        # Held by the browser, so that an approval names the plan that was on the screen.
        self._seen = gr.Textbox(visible=False)

        with gr.Row(equal_height=True):
            gr.HTML(_TITLE, elem_id="title")
            self._phase = gr.HTML(phase_html(None), elem_id="phase")
        with gr.Row():
            with gr.Column(min_width=340):
                self._chat = gr.Chatbot(
                    elem_id="chat",
                    height="68vh",
                    show_label=False,
                    placeholder=_WELCOME,
                    buttons=[],
                    render_markdown=False,
                    latex_delimiters=[],
                    group_consecutive_messages=False,
                )
                self._message = gr.Textbox(
                    elem_id="message",
                    label="Message",
                    show_label=False,
                    placeholder="Ask why, change something, or say “yes, proceed”",
                    submit_btn=True,
                    max_lines=1,
                    interactive=False,
                )
            with gr.Column(min_width=340):
                with gr.Row(equal_height=True):
                    upload = gr.UploadButton("Upload a file", elem_id="upload")
                    sample = gr.Dropdown(
                        [("Or try a sample…", ""), *((name, name) for name in SAMPLES)],
                        value="",
                        label="Sample",
                        container=False,
                        filterable=False,
                        elem_id="sample",
                    )
                self._plan = gr.HTML(plan_html(None), elem_id="plan")
                self._approve = gr.Button("Approve", variant="primary", interactive=False)
                with gr.Row():
                    self._downloads = {
                        part: gr.DownloadButton(
                            label,
                            variant="primary" if part == "output" else "secondary",
                            visible=False,
                            min_width=100,
                        )
                        for part, label in _DOWNLOADS.items()
                    }

        wiring: dict[str, Any] = {
            "outputs": [
                *(self._turn, self._seen, self._phase, self._chat, self._message),
                *(self._plan, self._approve, *self._downloads.values()),
            ],
            "show_progress": "minimal",
            "show_progress_on": self._chat,
            "api_visibility": "private",
            "concurrency_limit": 4,
        }
        upload.upload(self._open, [self._turn, upload], **wiring)
        sample.input(self._open_sample, [self._turn, sample], **wiring)
        self._message.submit(self._send, [self._turn, self._seen, self._message], **wiring)
        self._approve.click(self._press_approve, [self._turn, self._seen], **wiring)

    def _open(self, turn: Turn | None, path: str) -> Iterator[Updates]:
        said = Path(path).name
        yield from self._act(turn, said, Phase.ANALYZING, lambda: self._agent.start(Path(path)))

    def _open_sample(self, turn: Turn | None, name: str) -> Iterator[Updates]:
        if name in SAMPLES:
            yield from self._open(turn, str(write_sample(name, self._new_folder())))
        else:
            yield self._showing(turn)

    def _send(self, turn: Turn | None, seen: str, message: str) -> Iterator[Updates]:
        if turn is None or not message.strip():
            yield self._showing(turn)
            return
        phase = Phase.EXECUTING if is_plain_approval(message) else Phase.DISCUSSING
        yield from self._act(
            turn, message, phase, lambda: self._agent.send(turn.conversation, message, seen)
        )

    def _press_approve(self, turn: Turn | None, seen: str) -> Iterator[Updates]:
        if turn is None:
            yield self._showing(turn)
            return
        yield from self._act(
            turn, "Approve", Phase.EXECUTING, lambda: self._agent.approve(turn.conversation, seen)
        )

    def _act(
        self, before: Turn | None, said: str, phase: Phase, step: Callable[[], Turn]
    ) -> Iterator[Updates]:
        asked = [*_history(before), _bubble("user", said)]
        yield {
            self._chat: asked,
            self._phase: phase_html(phase),
            self._message: gr.update(value=""),
            self._approve: gr.update(interactive=False),
        }
        try:
            updates = self._showing(step())
        except Exception as error:
            failure = _bubble("assistant", str(explained_failure(error)))
            updates = self._showing(before) | {self._chat: [*asked, failure]}
        yield updates

    def _showing(self, turn: Turn | None) -> Updates:
        plan = turn.plan if turn else None
        released = dict(turn.released or {}) if turn else {}
        return {
            self._turn: turn,
            self._seen: plan.digest if plan else "",
            self._phase: phase_html(turn.phase if turn else None),
            self._chat: _history(turn),
            self._message: gr.update(interactive=turn is not None),
            self._plan: plan_html(turn),
            self._approve: gr.update(interactive=plan is not None, visible=not released),
        } | {
            button: gr.update(visible=bool(released), value=self._served(released.get(part)))
            for part, button in self._downloads.items()
        }

    def _served(self, path: object) -> str | None:
        """A copy among the uploads: Gradio is allowed nowhere else under SITR_HOME."""
        if not isinstance(path, str):
            return None
        copy = self._uploads.joinpath(*Path(path).parts[-2:])
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(path, copy)
        return str(copy)

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._uploads))


def _bubble(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": message_html(text)}


def _history(turn: Turn | None) -> History:
    return [_bubble(said["role"], said["content"]) for said in turn.transcript] if turn else []
