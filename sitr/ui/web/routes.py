"""Files in and out. They never pass through Gradio's cache, which has no owners."""

import shutil
from collections.abc import Callable
from pathlib import Path

from gradio.route_utils import upload_fn
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from sitr.errors import InputError, no_room
from sitr.language import Language
from sitr.service import Service, Session
from sitr.store.home import NotFoundError
from sitr.store.uploads import new_parcel
from sitr.ui.web.bodies import TooLargeError, limited
from sitr.ui.web.guard import account_of

# Room for the multipart headers around a file of the largest size.
_ENVELOPE_BYTES = 2**14
_LANGUAGES: dict[str | None, Language] = {"en": "en", "ar": "ar"}


def file_routes(service: Service, uploads: Path, most_bytes: int) -> list[Route]:
    def serving(path: str, find: Callable[..., Path]) -> Route:
        def endpoint(request: Request) -> Response:
            language = _LANGUAGES.get(request.query_params.get("language"))
            chosen = {"language": language} if language else {}
            try:
                file = find(service.session(account_of(request)), **request.path_params, **chosen)
            except InputError as error:
                status = 404 if isinstance(error, NotFoundError) else 409
                return PlainTextResponse(error.text.say(language or "en"), status)
            return FileResponse(file, filename=file.name)

        return Route(path, endpoint)

    async def upload(request: Request) -> Response:
        return await _receive(request, uploads, most_bytes)

    return [
        serving("/sitr/conversations/{conversation}/{what}", Session.download),
        serving("/sitr/releases/{release:int}/{what}", Session.release_paper),
        serving("/sitr/register.xlsx", Session.export_register),
        serving("/sitr/audit.xlsx", Session.export_audit),
        Route("/gradio_api/upload", upload, methods=["POST"]),
    ]


async def _receive(request: Request, uploads: Path, most_bytes: int) -> Response:
    """As Gradio's own route, but into a folder of the account's, and whole or not at all."""
    parcel, kept = None, False
    try:
        parcel = new_parcel(uploads, account_of(request))
        body = limited(request, most_bytes + _ENVELOPE_BYTES)
        paths, _, _ = await upload_fn(body, parcel, most_bytes + _ENVELOPE_BYTES, None)
        if len(paths) != 1:
            return PlainTextResponse("Upload one file at a time.", 400)
        if Path(paths[0]).stat().st_size > most_bytes:
            raise TooLargeError
        kept = True
        return JSONResponse([str(paths[0])])
    except TooLargeError:
        return PlainTextResponse(
            f"This server takes files of up to {most_bytes // 2**20:,} MB. Use `sitr anonymize` "
            "for a larger one, or start the server with a higher --max-upload-mb.",
            413,
        )
    except (MultiPartException, HTTPException, ClientDisconnect, TypeError, ValueError):
        return PlainTextResponse("The upload did not arrive whole. Try again.", 400)
    except (OSError, InputError):
        return PlainTextResponse("\n".join(no_room().text), 507)
    finally:
        if parcel and not kept:
            shutil.rmtree(parcel, ignore_errors=True)
