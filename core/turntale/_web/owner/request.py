"""What every page behind the owner's link starts from."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from starlette.responses import HTMLResponse, RedirectResponse, Response

from turntale._web.failures import status_of
from turntale._web.forms import Posted
from turntale._web.links import is_loopback, owner_link
from turntale._web.parts import page
from turntale.sessions import Refused, Store


class OwnerRequest:
    """One request through the owner's link. Nothing here shows a secret of any game."""

    def __init__(self, store: Store, token: str, root: str, base: str, query: Posted) -> None:
        store.check_owner_token(token)
        self.store, self.root, self.base, self.query = store, root, base, query
        self.here = owner_link(root, token)

    def to_links(self, session: str, **query: str) -> Response:
        return RedirectResponse(f"{self.here}/links?{urlencode({'session': session} | query)}", 303)

    def page(self, template: str, error: Refused | None = None, **values: Any) -> Response:
        code = status_of(error) if error else 200
        values["is_local"] = is_loopback(urlsplit(self.base).hostname or "")
        html = page(template, root=self.root, here=self.here, error=error, **values)
        return HTMLResponse(html, code)
