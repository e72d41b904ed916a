"""The pages behind the owner's link."""

from collections.abc import Callable

from starlette.responses import Response

from turntale._web.forms import Posted
from turntale._web.owner import first_page, gathering, seats, starting
from turntale._web.owner.request import OwnerRequest
from turntale._web.uploads import Upload, parsed
from turntale._web.worker import Worker

PAGES: list[tuple[str, str, Callable[..., Response]]] = [
    ("GET", "", first_page.index),
    ("POST", "/open", starting.open_file),
    ("GET", "/new", starting.new),
    ("POST", "/new", starting.start),
    ("GET", "/invitation", gathering.show),
    ("POST", "/invitation", gathering.change),
    ("GET", "/links", seats.show),
    ("POST", "/links", seats.change),
    ("POST", "/renew", first_page.replace_link),
]


def answer(
    worker: Worker,
    page: Callable[..., Response],
    token: str,
    root: str,
    base: str,
    query: Posted,
    form: Posted | Upload | None,
) -> Response:
    owner = OwnerRequest(worker, token, root, base, query)
    return page(owner) if form is None else page(owner, parsed(form))
