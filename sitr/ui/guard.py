"""What stands between the browser and Gradio: the access token, and no way out of the machine."""

import re
import secrets
from urllib.parse import unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # Gradio's sanitiser lets remote images through; the browser now refuses to fetch them.
    "Content-Security-Policy": "default-src 'self' data: blob:; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


class Guard:
    """Anyone on this machine can reach a loopback port, so every request needs the token."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        # Cookies ignore ports, so two servers must not share a name.
        self._cookie = f"sitr-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if response := self._intercept(HTTPConnection(scope)):
            await response(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        if self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/", status_code=303)
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
            return response
        if not self._is_token(request.cookies.get(self._cookie)):
            return PlainTextResponse("Open the address that Sitr printed when it started.", 401)
        own_origin = f"http://{request.headers.get('host')}"
        if request.headers.get("origin", own_origin) != own_origin:
            return PlainTextResponse("Sitr answers only its own page.", 403)
        # Gradio would fetch file=<URL> for the caller.
        if re.search(r"https?:", unquote(request.scope["path"]), re.IGNORECASE):
            return PlainTextResponse("Sitr fetches nothing from the network.", 403)
        return None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self._token.encode())
