"""Reading a form that brings files. Only the owner's pages take one."""

from collections.abc import AsyncGenerator

from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from turntale._rules import limits
from turntale._rules.files.document import Document
from turntale._web.forms import MOST_INPUTS, Posted, read_body
from turntale._web.limits import Limits
from turntale.sessions import Refused


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/form-data")


async def read_upload(request: Request, own: Limits) -> Posted:
    most = own.request_bytes + limits.FILES * limits.FILE_BYTES
    body = await read_body(request, most, 10 * own.request_seconds)

    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    parser = MultiPartParser(
        request.headers, stream(), max_files=limits.FILES, max_fields=MOST_INPUTS
    )
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError):
        raise Refused("The upload cannot be read. Send it again.", "malformed") from None
    posted = Posted((name, value) for name, value in form.multi_items() if isinstance(value, str))
    for name, value in form.multi_items():
        if isinstance(value, UploadFile) and value.filename:
            posted.files[name] = Document(value.filename, await value.read())
    await form.close()
    return posted
