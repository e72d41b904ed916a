"""The routes behind the owner's link: starting sessions, and handing out their links."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from turntale._rules.matching import is_blank
from turntale._web.forms import Posted, as_posted, read_form
from turntale._web.host import host_of, status_of
from turntale._web.lanes import Lane
from turntale._web.links import invitation_link, is_loopback, owner_link, table_link
from turntale._web.uploads import is_upload, kept, read_upload
from turntale.sessions import GameInfo, Invitation, Refused, requests

routes = APIRouter(prefix="/owner/{token}")

_PAGE = 30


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

    def index(self, error: Refused | None = None) -> Response:
        offset = self.query.number("from") or 0
        search = self.query.text("search").strip()
        sessions = self.store.sessions(limit=_PAGE + 1, offset=offset, search=search)
        return self._page(
            "owner.html",
            error,
            games=(games := {game.id: game for game in self.store.catalog.games()}),
            suffixes=[s for game in games.values() for file in game.files for s in file.suffixes],
            scrub_owed=self.store.scrub_owed(),
            failures=self.store.catalog.failures,
            sessions=sessions[:_PAGE],
            invitations=self.store.invitations(),
            search=search,
            older=offset + _PAGE if len(sessions) > _PAGE else None,
        )

    def new(self, given: Posted | None = None, error: Refused | None = None) -> Response:
        game = self.store.catalog.game(self.query.text("game"))
        given = given or _defaults(game)
        if error and error.field:
            given.files.pop(error.field, None)
        for file in given.files.values():
            with suppress(Refused):
                opened = self.store.catalog.game_in(file).game
                game = opened if opened.id == game.id else game
        return self._form(game, given, error)

    def open_file(self, form: Posted) -> Response:
        """Go from a file to the form that starts its game."""
        try:
            if (file := form.files.get("file")) is None:
                raise Refused("Choose a file first.", "bad_file")
            opened = self.store.catalog.game_in(file)
        except Refused as refusal:
            return self.index(refusal)
        given = _defaults(opened.game)
        given.files[opened.key] = file
        return self._form(opened.game, given, notes=opened.notes)

    def _form(
        self, game: GameInfo, given: Posted, error: Refused | None = None, notes: Sequence[str] = ()
    ) -> Response:
        asked, carried = error and game.option_to_settle(error), kept(given.files)
        shown = {"game": game, "given": given, "asked": asked, "kept": carried, "notes": notes}
        return self._page("new.html", error, **shown)

    def start(self, form: Posted) -> Response:
        """Start with the players named, or with one and the stand-in; or invite them first."""
        game = self.query.text("game")
        settings: dict[str, Any] = {
            "name": form.text("name").strip() or None,
            "options": {key: value for key, value in form.fields().items() if value != ""},
            "house_rules": form.all("house_rule"),
            "manual_dice": "manual_dice" in form,
            "setup": form.text("setup") or None,
            "files": form.files,
            "pace": form.text("pace").strip() or None,
        }
        try:
            settings["request"] = form.request_id([each.data for each in form.files.values()])
            if "invite" in form:
                id_ = self.store.invite(game, **settings).id
                return RedirectResponse(f"{self.here}/invitation?id={id_}", 303)
            if "alone" in form:
                return self._alone(self.store.invite(game, **settings), form)
            players = _players(self.store.catalog.game(game), form.all("player"))
            return self._to_links(self.store.new(game, players, **settings).name)
        except Refused as refusal:
            return self.new(form, refusal)

    def _alone(self, invitation: Invitation, form: Posted) -> Response:
        """Go straight to the table, in the first seat that has a name, or else the first."""
        named = zip(form.all("player"), invitation.seats, strict=False)
        name, seat = next(((n, s.id) for n, s in named if not is_blank(n)), ("Guest", None))
        try:
            token = invitation.join(name, seat, request=form.request_id())
            invitation.start()
        except Refused:
            invitation.cancel()
            raise
        return RedirectResponse(table_link(self.here, invitation.seat_token(token) or ""), 303)

    def invitation(self, error: Refused | None = None) -> Response:
        invitation = self.store.invitation(self.query.text("id"))
        if invitation.session:
            return self._to_links(invitation.session)
        link = invitation.token and invitation_link(self.base, invitation.token)
        return self._page("invitation.html", error, invitation=invitation, link=link)

    def change_invitation(self, form: Posted) -> Response:
        invitation = self.store.invitation(self.query.text("id"))
        try:
            if "cancel" in form:
                invitation.cancel()
                return RedirectResponse(self.here, 303)
            if "start" in form:
                return self._to_links(invitation.start().name, gathered="1")
            if "remove" in form:
                invitation.remove(form.text("remove"))
            else:
                invitation.revoke(renew="renew" in form)
        except Refused as refusal:
            return self.invitation(refusal)
        return RedirectResponse(f"{self.here}/invitation?id={invitation.id}", 303)

    def links(self, error: Refused | None = None) -> Response:
        session = self.store.open(self.query.text("session"))
        *links, owners = session.links(owner=True)
        status = session.status()
        game = session.about()
        return self._page(
            "links.html",
            error,
            status=status,
            may_join=bool(game and game.drop_in and not status.over),
            joined="joined" in self.query,
            session_id=session.id,
            notified=session.notified(),
            gathered="gathered" in self.query,
            links=[(each, table_link(self.base, each.token)) for each in links],
            watch=table_link(self.here, owners.token),
            renewed=self.query.text("renewed"),
        )

    def change_seat(self, form: Posted) -> Response:
        """Seat a newcomer; or hand a seat over, give it to the stand-in, or give it an address."""
        session = self.store.open(self.query.text("session"))
        try:
            if seat := form.text("notify"):
                session.notify(seat, None if "off" in form else form.text("url"))
                return self._to_links(session.name)
            if seat := form.text("bot"):
                session.make(requests.Bot(seat=seat, on="on" in form, request=form.request_id()))
                return self._to_links(session.name)
            if name := form.text("newcomer"):
                session.make(requests.Join(player=name, request=form.request_id()))
                return self._to_links(session.name, renewed=session.seat(name), joined="1")
            session.handover(form.text("seat"), form.text("player"), request=form.request_id())
        except Refused as refusal:
            return self.links(refusal)
        return self._to_links(session.name, renewed=session.seat(form.text("seat")))

    def delete(self, form: Posted) -> Response:
        """The form has the session's id, so that a stale page deletes no later one of its name."""
        with suppress(Refused):  # It is gone already.
            session = self.store.open(self.query.text("session"))
            if session.id == form.text("id"):
                self.store.delete(session.name)
        return RedirectResponse(self.here, 303)

    def replace_link(self, form: Posted) -> Response:
        """Replace a session's link for spectators, or with no session named, the owner's own."""
        if name := self.query.text("session"):
            self.store.open(name).replace_spectators_link()
            return self._to_links(name, renewed="*")
        return RedirectResponse(owner_link(self.host.root, self.store.replace_owner_token()), 303)

    def _to_links(self, session: str, **query: str) -> Response:
        return RedirectResponse(f"{self.here}/links?{urlencode({'session': session} | query)}", 303)

    def _page(self, template: str, error: Refused | None = None, **values: Any) -> Response:
        code = status_of(error) if error else 200
        values["is_local"] = is_loopback(urlsplit(self.base).hostname or "")
        return self.host.page(template, code, here=self.here, error=error, **values)


def _defaults(game: GameInfo) -> Posted:
    return as_posted(
        {
            f"field.{it.prompt.key}": it.default if it.recommended is None else it.recommended
            for it in game.options
        }
    )


def _players(game: GameInfo, names: list[str]) -> list[str]:
    """Close up the gaps in a list of players, unless that would give one of them another role."""
    titles = list(game.seats.values())
    filled = [(place, name) for place, name in enumerate(names) if not is_blank(name)]
    roles = [title.rstrip("0123456789") for title in titles]
    for seat, (place, _) in enumerate(filled):
        if roles[place : place + 1] not in ([], roles[seat : seat + 1]):
            raise Refused(f"Nobody is named for {titles[seat]}. Fill that seat.", "invalid_value")
    return [name for _, name in filled]


def _route(path: str, page: Callable[..., Response], method: str = "GET") -> None:
    async def respond(request: Request) -> Response:
        host = host_of(request)
        lane = Lane(host.watchdog, request.url.query)  # It names the game or the session.
        with host.attending(request):
            form = []
            if method == "POST" and is_upload(request):  # No stranger gets to send so much.
                await run_in_threadpool(host.store.check_owner_token, request.path_params["token"])
                form = [await read_upload(request, host.limits)]
            elif method == "POST":
                form = [await read_form(request, host.limits)]
            return await lane.run(lambda: page(OwnerRequest(request), *form))

    routes.add_api_route(path, respond, methods=[method])


_route("", OwnerRequest.index)
_route("/open", OwnerRequest.open_file, "POST")
_route("/new", OwnerRequest.new)
_route("/new", OwnerRequest.start, "POST")
_route("/invitation", OwnerRequest.invitation)
_route("/invitation", OwnerRequest.change_invitation, "POST")
_route("/links", OwnerRequest.links)
_route("/links", OwnerRequest.change_seat, "POST")
_route("/delete", OwnerRequest.delete, "POST")
_route("/replace", OwnerRequest.replace_link, "POST")
