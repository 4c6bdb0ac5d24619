"""Reading a request without letting it fill the memory or the disk."""

from starlette.requests import ClientDisconnect, Request
from starlette.types import Message


class TooLargeError(Exception):
    """The body is longer than its route allows."""


def limited(request: Request, most: int) -> Request:
    """The same request, whose body raises TooLargeError past `most` bytes."""
    declared = request.headers.get("content-length", "")
    received = 0

    async def receive() -> Message:
        nonlocal received
        if declared.isdecimal() and int(declared) > most:
            raise TooLargeError
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most:
            raise TooLargeError
        return message

    return Request(request.scope, receive)


async def small_body(request: Request, most: int) -> bytes | None:
    """None if it is longer than `most`, or never arrives."""
    try:
        return await limited(request, most).body()
    except (TooLargeError, ClientDisconnect):
        return None
