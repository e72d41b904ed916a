"""What every page behind the owner's link starts from."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted
from turntale._web.host import host_of, status_of
from turntale._web.links import is_loopback, owner_link
from turntale.sessions import Refused


class OwnerRequest:
    """One request through the owner's link. Nothing here shows a secret of any game."""

    def __init__(self, request: Request) -> None:
        token = request.path_params["token"]
        self.host = host_of(request)
        self.store = self.host.store
        self.store.check_owner_token(token)
        self.here = owner_link(self.host.root, token)
        self.base = self.host.base_for(request)
        self.query = Posted(request.query_params.multi_items())

    def to_links(self, session: str, **query: str) -> Response:
        return RedirectResponse(f"{self.here}/links?{urlencode({'session': session} | query)}", 303)

    def page(self, template: str, error: Refused | None = None, **values: Any) -> Response:
        code = status_of(error) if error else 200
        values["is_local"] = is_loopback(urlsplit(self.base).hostname or "")
        return self.host.page(template, code, here=self.here, error=error, **values)
