"""What every page behind the owner's link starts from."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from starlette.responses import HTMLResponse, RedirectResponse, Response

from turntale._web.failures import status_of
from turntale._web.forms import Posted
from turntale._web.links import is_loopback, owner_link
from turntale._web.parts import page
from turntale._web.worker import Worker
from turntale.sessions import Refused, Session


class OwnerRequest:
    """One request through the owner's link. Nothing here shows a secret of any game."""

    def __init__(self, worker: Worker, token: str, root: str, base: str, query: Posted) -> None:
        worker.store.check_owner_token(token)
        self.store, self.root, self.base, self.query = worker.store, root, base, query
        self.token, self.may_reload = token, worker.may_reload
        self._port = worker.port
        self.here = owner_link(root, token)

    def session(self, form: Posted | None = None) -> Session:
        """Open the session that the page is about.

        A form's `shown` is the session's id, or the link that the form stood under. If that is no
        longer so, the session or the seat is now someone else's, and the form is refused.
        """
        session = self.store.open(self.query.text("session"))
        if form is None or "shown" not in form:
            return session
        is_same = form.text("shown") in (session.id, *(link.token for link in session.links()))
        if is_same or ("once" in form and session.requested(form.request_id())):
            return session
        message = "That has changed since your page was drawn, so nothing was done. Look again."
        raise Refused(message, "log_moved")

    def to_links(self, session: str, **query: str) -> Response:
        return RedirectResponse(f"{self.here}/links?{urlencode({'session': session} | query)}", 303)

    def page(self, template: str, error: Refused | None = None, **values: Any) -> Response:
        code = status_of(error) if error else 200
        values["is_local"] = is_loopback(urlsplit(self.base).hostname or "")
        values |= {"may_reload": self.may_reload, "port": self._port}
        html = page(template, root=self.root, here=self.here, error=error, **values)
        return HTMLResponse(html, code)
