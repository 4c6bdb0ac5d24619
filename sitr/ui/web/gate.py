"""What of Gradio a logged-in browser may reach.

Gradio has one login and no owners: whoever knows a session's hash gets its events, whoever knows a
path gets the file, and a URL given as a file is fetched. So it serves only its scripts and styles
and the page's calls, each of which is answered to its own request. Its queue, its streams and its
files are out of reach.
"""

import json
import re

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitr.ui.web.bodies import small_body
from sitr.ui.web.guard import account_of

_SAME_FOR_ALL = re.compile(
    r"/(config|theme\.css|favicon\.ico|manifest\.json|gradio_api/info|(assets|static|svelte)/.+)?"
)
_CALL = re.compile(r"/gradio_api/component_server/?")
_LONGEST_CALL = 2**20


class Gate:
    def __init__(self, gradio: ASGIApp) -> None:
        self._gradio = gradio

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if request.method in ("GET", "HEAD") and _SAME_FOR_ALL.fullmatch(scope["path"]):
            # A query can ask for a "deep link", which is a saved session.
            await self._gradio({**scope, "query_string": b""}, receive, send)
        elif request.method == "POST" and _CALL.fullmatch(scope["path"]):
            await self._call(request, send)
        else:
            await PlainTextResponse("Sitr does not serve that.", 403)(scope, receive, send)

    async def _call(self, request: Request, send: Send) -> None:
        try:
            fields = json.loads(await small_body(request, _LONGEST_CALL) or b"")
            # Whatever session the browser names, it gets its account's.
            body = json.dumps(fields | {"session_hash": f"of {account_of(request)}"}).encode()
        except (ValueError, TypeError, RecursionError):
            refusal = PlainTextResponse("Sitr takes only its page's own requests.", 400)
            await refusal(request.scope, request.receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        described = {b"content-length": b"%d" % len(body), b"content-type": b"application/json"}
        headers = [header for header in request.scope["headers"] if header[0] not in described]
        scope = {**request.scope, "headers": [*headers, *described.items()]}
        await self._gradio(scope, receive, send)
