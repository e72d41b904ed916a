"""The story's own page, where it is read and edited, and the copies that can be kept."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Literal
from urllib.parse import quote
from zipfile import ZipFile

from starlette.responses import Response

from turntale._web.forms import Posted
from turntale._web.parts import macro, picture_address
from turntale.sessions import Book, Passage, Session

_FOLDER = "pictures"
_BOOK_GOES_HERE = "<!-- the book -->"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_PAGE_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def book_for(session: Session, seat: str | None, query: Posted, owner: bool) -> Book:
    """It is the public copy, unless a seat asks for its `own`, or the owner for the `secrets`."""
    detail: Literal["prose", "story", "mechanics"] = (
        "mechanics" if "mechanics" in query else "prose" if "prose" in query else "story"
    )
    return session.book(seat if "own" in query else None, owner=owner, detail=detail)


def kept(book: Book, name: str, format: str) -> Response:
    format = format if format in ("md", "epub") else "html"
    markdown = "".join(book.markdown(_FOLDER)) if format == "md" else ""
    format = "zip" if next(book.pictures(), None) else format
    file = quote(f"{name}.{format}", safe="")
    headers = {
        "content-security-policy": _POLICY,
        "content-disposition": f"attachment; filename*=UTF-8''{file}",
    }
    if format == "epub":
        return Response(book.epub(), 200, headers, "application/epub+zip")
    if format == "zip":
        with ZipFile(data := BytesIO(), "w") as zipped:
            zipped.writestr("story.md", markdown)
            for each, picture in book.pictures():
                zipped.writestr(f"{_FOLDER}/{each}", picture)
        return Response(data.getvalue(), 200, headers, "application/zip")
    if format == "md":
        return Response(markdown, 200, headers, "text/markdown")
    return Response("".join(book.html()), 200, headers, "text/html")


def shown(
    book: Book, frame: str, margin: Callable[[Passage], str] | None, secrets: bool
) -> Response:
    """Set the book in `frame`, which is `story.html` rendered."""
    top, bottom = frame.split(_BOOK_GOES_HERE)
    pieces = top, *book.html_body(margin, partial(picture_address, secrets=secrets)), bottom
    headers = {"content-security-policy": _PAGE_POLICY}
    return Response("".join(pieces), 200, headers, "text/html")


def editing(address: str, opened: str, move: int) -> Callable[[Passage], str]:
    """Put a link after each passage, or after the one that is `opened`, its forms."""

    def margin(passage: Passage) -> str:
        if passage.id == opened:
            return macro("editing.html", "forms", passage, address, move)
        return macro("editing.html", "link", passage, address)

    return margin
