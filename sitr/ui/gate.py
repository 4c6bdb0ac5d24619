"""What of Gradio a logged-in browser may reach.

Gradio has one login and no owners: whoever knows a session's hash gets its events, whoever knows a
path gets the file, and a URL given as a file is fetched. So only the routes that the page needs are
let through, and each account has sessions and uploads of its own.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitr.ui.bodies import small_body
from sitr.ui.guard import account_of

_SHARED = re.compile(
    r"/(config|theme\.css|favicon\.ico|manifest\.json|gradio_api/info|(assets|static|svelte)/.+)?"
)
_EVENTS = "/gradio_api/queue/data"
_HEARTBEAT = "/gradio_api/heartbeat/"
_CALLS = re.compile(r"/gradio_api/(queue/join|run/\w+/?|component_server/?)")
# Not event_id, with which a caller could continue the stream of another's event.
_CALL_FIELDS = {"data", "event_data", "fn_index", "trigger_id", "component_id", "fn_name"}
_LONGEST_CALL = 16 * 2**20


def uploads_of(account: str, folder: Path) -> Path:
    return folder / _own(account, "uploads")


class Gate:
    def __init__(self, gradio: ASGIApp, uploads: Path) -> None:
        self._gradio, self._uploads = gradio, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._gradio(scope, receive, send)
            return
        request = Request(scope, receive)
        account, path, reads = account_of(request), scope["path"], request.method in ("GET", "HEAD")
        query: dict[str, str] = {}
        if reads and path == _EVENTS:
            query["session_hash"] = _own(account, request.query_params.get("session_hash"))
        elif reads and path.startswith(_HEARTBEAT):
            path = _HEARTBEAT + _own(account, path.removeprefix(_HEARTBEAT))
        elif request.method == "POST" and _CALLS.fullmatch(path):
            await self._call(request, account, send)
            return
        elif not (reads and _SHARED.fullmatch(path)):
            await PlainTextResponse("Sitr does not serve that.", 403)(scope, receive, send)
            return
        changed = {"path": path, "query_string": urlencode(query).encode()}
        await self._gradio({**scope, **changed}, receive, send)

    async def _call(self, request: Request, account: str, send: Send) -> None:
        try:
            body = self._checked(await small_body(request, _LONGEST_CALL), account)
        except (ValueError, OSError, RecursionError):
            refusal = JSONResponse({"error": "Sitr takes only the page's own requests."}, 403)
            await refusal(request.scope, request.receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        described = {b"content-length": b"%d" % len(body), b"content-type": b"application/json"}
        headers = [header for header in request.scope["headers"] if header[0] not in described]
        await self._gradio(
            {**request.scope, "headers": headers + list(described.items())}, receive, send
        )

    def _checked(self, body: bytes | None, account: str) -> bytes:
        fields = json.loads(body or b"")
        if not isinstance(fields, dict):
            raise ValueError("not a call")
        own = uploads_of(account, self._uploads)
        for path in _files(fields):
            if not (path.is_absolute() and path.resolve().is_relative_to(own)):
                raise ValueError("not this account's upload")
        kept = {name: value for name, value in fields.items() if name in _CALL_FIELDS}
        session = _own(account, fields.get("session_hash"))
        return json.dumps(kept | {"session_hash": session}).encode()


def _own(account: str, name: object) -> str:
    """What the account calls `name`. No other account has a way to say it."""
    return hashlib.sha256(json.dumps([account, name]).encode()).hexdigest()[:32]


def _files(value: Any) -> Iterator[Path]:
    """All that Gradio would take for a file."""
    if isinstance(value, dict):
        if isinstance(value.get("path"), str):
            yield Path(value["path"])
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _files(item)
