"""What of Gradio a logged-in browser may reach.

Gradio has one login and no owners: whoever knows a session's hash gets its events, whoever knows a
path gets the file, and a URL given as a file is fetched. So it serves only the empty page, with its
scripts and styles. Its calls, its queue, its streams and its files are out of reach.
"""

import re

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_SAME_FOR_ALL = re.compile(
    r"/(config|theme\.css|favicon\.ico|manifest\.json|gradio_api/info|(assets|static|svelte)/.+)?"
)


class Gate:
    def __init__(self, gradio: ASGIApp) -> None:
        self._gradio = gradio

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] in ("GET", "HEAD") and _SAME_FOR_ALL.fullmatch(scope["path"]):
            # A query can ask for a "deep link", which is a saved session.
            await self._gradio({**scope, "query_string": b""}, receive, send)
        else:
            await PlainTextResponse("Sitr does not serve that.", 403)(scope, receive, send)
