"""Taking in a request's body, within the limits."""

import asyncio
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request

from turntale._web.forms import MOST_INPUTS, Posted
from turntale._web.server.host import host_of
from turntale._web.uploads import FILES_BYTES, Upload
from turntale.sessions import Refused


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/form-data")


async def read_upload(request: Request, file_bytes: int = FILES_BYTES) -> Upload:
    return Upload(request.headers["content-type"], await read_body(request, file_bytes))


async def read_form(request: Request) -> Posted:
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        raise Refused("Send a form, as application/x-www-form-urlencoded.", "malformed")
    body = await read_body(request)
    try:
        return Posted(parse_qsl(body.decode(), True, errors="strict", max_num_fields=MOST_INPUTS))
    except ValueError:
        message = f"The form is not UTF-8, or has more than {MOST_INPUTS:,} inputs."
        raise Refused(message, "malformed") from None


async def read_body(request: Request, file_bytes: int = 0) -> bytes:
    """A body that may bring files is allowed `file_bytes` more, and ten times as long."""
    limits = host_of(request).limits
    most = limits.request_bytes + file_bytes
    seconds = limits.request_seconds * (10 if file_bytes else 1)
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise Refused(f"The request is over the limit of {most:,} bytes.", "too_large")
    except (TimeoutError, ClientDisconnect):
        raise Refused("The request did not arrive whole. Send it again.", "malformed") from None
    return bytes(body)
