"""Reading a form that brings files. A table's page may bring a picture."""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import AsyncGenerator, Mapping
from typing import NamedTuple

from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from turntale import Document
from turntale._client.basics import limits
from turntale._web.forms import MOST_INPUTS, Posted
from turntale.sessions import Refused

_KEPT, _KEPT_BYTES = "kept.", limits.PICTURES_BYTES * 3 // 2
FILES_BYTES = limits.FILES * (limits.FILE_BYTES * 4 // 3 + 2000) + _KEPT_BYTES


def kept(files: Mapping[str, Document]) -> dict[str, str]:
    """Spell files as hidden inputs, since a browser forgets a chosen file when its page changes."""
    return {_KEPT + key: f"{b64encode(f.data).decode()} {f.name}" for key, f in files.items()}


class Upload(NamedTuple):
    """A request's body, as it came."""

    content_type: str
    body: bytes


def parsed(form: Posted | Upload) -> Posted:
    return asyncio.run(_parse_upload(form)) if isinstance(form, Upload) else form


async def _parse_upload(upload: Upload) -> Posted:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield upload.body

    parser = MultiPartParser(
        Headers({"content-type": upload.content_type}),
        stream(),
        max_files=limits.FILES + 1,
        max_fields=MOST_INPUTS,
        max_part_size=_KEPT_BYTES,
    )
    try:
        form = await parser.parse()
        inputs = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
        posted = Posted(each for each in inputs if not each[0].startswith(_KEPT))
        for name, value in inputs:
            if name.startswith(_KEPT):
                data, _, file_name = value.partition(" ")
                posted.files[name.removeprefix(_KEPT)] = Document(file_name, b64decode(data))
    except (MultiPartException, ValueError):
        raise Refused("The upload cannot be read. Send it again.", "malformed") from None
    for name, file in form.multi_items():
        if isinstance(file, UploadFile) and file.filename:
            posted.files[name] = Document(file.filename, await file.read())
    await form.close()
    return posted
