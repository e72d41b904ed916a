"""The routes behind the owner's link: starting sessions, and handing out their links."""

from collections.abc import Callable
from secrets import compare_digest
from typing import Any
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted, read_form
from turntale._web.host import host_of, status_of
from turntale._web.lanes import Lane
from turntale._web.links import is_loopback, owner_link, table_link
from turntale.sessions import GameInfo, Refused

routes = APIRouter(prefix="/owner/{token}")

_PAGE = 30


class OwnerRequest:
    """One request through the owner's link. Nothing here shows a secret of any game."""

    def __init__(self, request: Request) -> None:
        token = request.path_params["token"]
        self.host = host_of(request)
        self.store = self.host.store
        if not compare_digest(token.encode(errors="replace"), self.store.owner_token().encode()):
            raise Refused("This is not the owner's link. The server prints it.", "unknown_link")
        self.here = owner_link(self.host.root, token)
        self.base = self.host.url or str(request.base_url).rstrip("/")
        self.query = Posted(request.query_params.multi_items())

    def index(self) -> Response:
        offset = self.query.number("from") or 0
        sessions = self.store.sessions(limit=_PAGE + 1, offset=offset)
        return self._page(
            "owner.html",
            games={game.id: game for game in self.store.catalog.games()},
            scrub_owed=self.store.scrub_owed(),
            failures=self.store.catalog.failures,
            sessions=sessions[:_PAGE],
            older=offset + _PAGE if len(sessions) > _PAGE else None,
        )

    def new(self, given: Posted | None = None, error: Refused | None = None) -> Response:
        game = self.store.catalog.game(self.query.text("game"))
        return self._page("new.html", error, game=game, given=given or _defaults(game))

    def start(self, form: Posted) -> Response:
        try:
            session = self.store.new(
                self.query.text("game"),
                [name for name in form.all("player") if name.strip()],
                name=form.text("name").strip() or None,
                options={key: value for key, value in form.fields().items() if value != ""},
                house_rules=form.all("house_rule"),
                manual_dice="manual_dice" in form,
                setup=form.text("setup") or None,
                request=form.request_id(),
            )
        except Refused as refusal:
            return self.new(form, refusal)
        return self._to_links(session.name)

    def links(self, error: Refused | None = None) -> Response:
        session = self.store.open(self.query.text("session"))
        *links, owners = session.links(owner=True)
        return self._page(
            "links.html",
            error,
            status=session.status(),
            is_local=is_loopback(urlsplit(self.base).hostname or ""),
            links=[(each, table_link(self.base, each.token)) for each in links],
            watch=table_link(self.host.root, owners.token),
        )

    def hand_over(self, form: Posted) -> Response:
        session = self.store.open(self.query.text("session"))
        try:
            session.handover(form.text("seat"), form.text("player"), request=form.request_id())
        except Refused as refusal:
            return self.links(refusal)
        return self._to_links(session.name)

    def replace_link(self, form: Posted) -> Response:
        """Replace a session's link for spectators, or with no session named, the owner's own."""
        if name := self.query.text("session"):
            self.store.open(name).replace_spectators_link()
            return self._to_links(name)
        return RedirectResponse(owner_link(self.host.root, self.store.replace_owner_token()), 303)

    def _to_links(self, session: str) -> Response:
        return RedirectResponse(f"{self.here}/links?{urlencode({'session': session})}", 303)

    def _page(self, template: str, error: Refused | None = None, **values: Any) -> Response:
        code = status_of(error) if error else 200
        return self.host.page(template, code, here=self.here, error=error, **values)


def _defaults(game: GameInfo) -> Posted:
    """Return the options' defaults as the form would post them."""
    pairs = []
    for option in game.options:
        name, default = f"field.{option.prompt.key}", option.default
        if isinstance(default, list):
            pairs += [(f"{name}[]", str(each)) for each in default]
        elif isinstance(default, bool):
            pairs.append((name, "yes" if default else "no"))
        elif default is not None:
            pairs.append((name, str(default)))
    return Posted(pairs)


def _route(path: str, page: Callable[..., Response], method: str = "GET") -> None:
    async def respond(request: Request) -> Response:
        host = host_of(request)
        form = [await read_form(request, host.limits)] if method == "POST" else []
        lane = Lane(host.watchdog, request.url.query)  # It names the game or the session.
        with host.attending(request):
            return await lane.run(lambda: page(OwnerRequest(request), *form))

    routes.add_api_route(path, respond, methods=[method])


_route("", OwnerRequest.index)
_route("/new", OwnerRequest.new)
_route("/new", OwnerRequest.start, "POST")
_route("/links", OwnerRequest.links)
_route("/links", OwnerRequest.hand_over, "POST")
_route("/replace", OwnerRequest.replace_link, "POST")
