"""The pages behind a link to a table."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from turntale import Rights
from turntale._client.basics import media_type, move_of, what_it_said
from turntale._web import author, history, story
from turntale._web.failures import fit_to_show, status_of
from turntale._web.feed import WINDOW
from turntale._web.forms import Posted
from turntale._web.links import author_link, table_link
from turntale._web.moves import make_move, plain_verbs, receipt, requests_in
from turntale._web.panels import panel
from turntale._web.parts import page
from turntale._web.scene import Scene
from turntale._web.uploads import Upload, parsed
from turntale._web.worker import OpenTable
from turntale.sessions import Link, Refused, Session, Status, TurntaleError

_LOG_PAGE = 100


class Visit(NamedTuple):
    """What the server tells a worker of a request. `home` is the owner's link, if it came by it."""

    link: Link
    root: str
    home: str | None
    query: Posted
    wants_page: bool
    scrub_owed: bool
    author: str = ""
    """The owner's token, which has been checked, if they are playing every seat."""

    @property
    def here(self) -> str:
        return self.address(self.link.token)

    def address(self, token: str) -> str:
        if self.author:
            return author_link(self.root, self.author, token)
        return table_link(self.home or self.root, token)

    def accepted(self, form: Posted, move: int) -> Response:
        """Return the reply to a form that has been carried out."""
        if not self.wants_page:
            return JSONResponse({"ok": True, "move": move})
        is_edit = self.query.text("open") == "story"
        place = "#sheets" if form.text("do") == "set" else "#now"
        back = "?open=story&edit" + "&own" * ("own" in self.query) if is_edit else place
        return RedirectResponse(self.here + back, 303)


def read(table: OpenTable, visit: Visit, how: Callable[..., Response], *form: Posted) -> Response:
    """Answer with a method of `TableRequest` that only reads. It sees the table at one move."""
    with table.session.hold():
        table.session.check_link(visit.link.token)
        return how(TableRequest(table, visit), *form)


def move(table: OpenTable, visit: Visit, form: Posted | Upload) -> Response:
    return TableRequest(table, visit).move(parsed(form))


def keep_bookmark(table: OpenTable, visit: Visit, form: Posted) -> Response:
    if seat := table.session.check_link(visit.link.token).seat:
        table.session.bookmark(seat, form.number("read"))
    return JSONResponse({"ok": True})


class TableRequest:
    """One request through a table's link."""

    def __init__(self, table: OpenTable, visit: Visit) -> None:
        self._table, self._visit = table, visit
        self.session, self.query = table.session, visit.query
        self.link, self.seat = visit.link, visit.link.seat
        self._secrets = self.link.role == "owner" and "secrets" in self.query

    def table(self) -> Response:
        scene = Scene(self._table, self.link, self._visit.scrub_owed)
        status = scene.status
        read = self.session.bookmark(self.seat) if self.seat else 0
        if self.seat and not read:  # They have played some other way, if at all.
            recent = self.session.log(since=status.move - WINDOW)
            read = max((e.move for e in recent if e.seat == self.seat and not e.via), default=0)
        verbs = plain_verbs(self.link).values()
        desk = self._visit.author and author.desk(self.session, self.link, self._visit.address)
        return self._page("table.html", status, scene=scene, read=read, verbs=verbs, desk=desk)

    def author(self) -> Response:
        self._check_author()
        desk = author.desk(self.session, self.link, self._visit.address)
        return HTMLResponse(page("author.html", desk=desk, home=self._visit.home))

    def _check_author(self) -> None:
        if not self._visit.author:
            raise Refused("Only the owner can play every seat.", "not_allowed")

    def panel(self) -> Response:
        shown = panel(self.session, self.link, self.query)
        return self._page("panel.html", given=None, error=None, **shown)

    def picture(self) -> Response:
        """With `about`, it is who made a sketch, and its caption."""
        id_, at = self.query.text("id"), self.query.number("move") or 0
        if "about" not in self.query:
            data = self.session.picture(id_, self.seat, owner=self._secrets, at=at)
            return Response(data, media_type=media_type(data))
        caption = self.session.text(id_, self.seat)
        told = self.session.passages(self.seat, since=move_of(caption.id) - 1)
        authors = (each.author for each in islice(told, _LOG_PAGE) if caption.id in each.texts)
        return JSONResponse({"ok": True, "by": next(authors, None), "caption": caption.text})

    def log(self) -> Response:
        status = self.session.status(self.seat, detail="outline")
        last = min(self.query.number("upto") or status.move, status.move)
        since = max(last - _LOG_PAGE, 0)
        log = self.session.log(self.seat, owner=self._secrets, since=since)
        entries = list(islice(log, last - since))[::-1]
        newer = last + _LOG_PAGE if last < status.move else None
        return self._page(
            "log.html", status, entries=entries, secrets=self._secrets, older=since, newer=newer
        )

    def history(self) -> Response:
        name, status = self.query.text("open"), self.session.status(self.seat, detail="outline")
        session = self._own_session() if name in history.SCANS else self.session
        shown = history.PAGES[name](history.Looking(session, self.seat, self._secrets, self.query))
        return self._page("history.html", status, open=name, secrets=self._secrets, **shown)

    def _own_session(self) -> Session:
        """Return one to read the whole log through. One that is held would keep every text."""
        return self._table.worker.store.admit(self.link.token)[0]

    def story(self) -> Response:
        session, query = self._own_session(), self.query
        book = story.book_for(session, self.seat, query, self._secrets)
        if "keep" in query:
            return story.kept(book, session.name, query.text("keep"))
        copy = [each for each in ("own", "secrets", "prose", "mechanics") if each in query]
        # It is no later than the book, so that no form claims a move that its player did not see.
        status = self.session.status(self.seat, detail="outline")
        may_edit = bool(self.seat) and (status.rights or Rights()).narrate
        is_editing = may_edit and "edit" in query
        margin = story.editing("&".join(["?open=story", *copy]), query.text("edit"), status.move)
        struck = self.session.struck(self.seat) if is_editing else []
        shown = self._values(status) | {"struck": struck, "may_edit": may_edit}
        frame = page("story.html", **shown, book=book, copy=copy, editing=is_editing)
        return story.shown(book, frame, margin if is_editing else None, self._secrets)

    def receipt(self, form: Posted) -> Response:
        return JSONResponse({"ok": True, **receipt(self.session, self.link, form)})

    def move(self, form: Posted) -> Response:
        worker, move = self._table.worker, None
        try:
            if form.text("do") == "author":
                self._check_author()
                return self._visit.accepted(form, author.carry_out(self.session, form))
            worker.announce(self.session, wanted := requests_in(form, self.session, self.link))
            for request in wanted:
                move = make_move(self.session, self.link, request)
        except TurntaleError as error:
            if self._visit.author and error.code == "rules_failed":
                error.message += what_it_said(error)
            error.message += worker.advice_on(error.code)
            if not self._visit.wants_page or error.code in ("link_revoked", "unknown_session"):
                raise
            return self._try_again(form, fit_to_show(error, worker.logger))
        return self._visit.accepted(form, move or self.session.move)

    def _try_again(self, form: Posted, error: TurntaleError) -> Response:
        """Give a refused form back as it was filled in, or if it is gone, what was typed."""
        query, do = self.query, form.text("do")
        if do == "answer":
            query = Posted([("open", "answer"), ("prompt", form.text("prompt"))])
        elif do in ("whisper", "set"):
            query = Posted([("open", do), ("entry", form.text("name"))])
        elif do == "picture":
            query = Posted([("open", "show")])
        elif do == "undo" and form.text("only"):
            query = Posted([("open", "only"), ("move", form.text("only"))])
        elif do == "amend":
            query = Posted([("open", "words"), ("move", form.text("move"))])
        shown: dict[str, Any] = {"panel": "", "status": self.session.status(self.seat)}
        with suppress(Refused):
            shown = panel(self.session, self.link, query)
        return self._page("panel.html", code=status_of(error), given=form, error=error, **shown)

    def _page(self, template: str, status: Status, code: int = 200, **values: Any) -> Response:
        return HTMLResponse(page(template, **self._values(status), **values), code)

    def _values(self, status: Status) -> dict[str, Any]:
        """Return what every page of a table is drawn with."""
        place = next((n for n, seat in enumerate(status.seats) if seat.id == self.seat), None)
        memory = f"turntale.{self.session.id}.{self.link.role if place is None else place}"
        if place is not None and status.seats[place].earlier:  # Drafts do not go with the seat.
            memory += f".{status.seats[place].player}"
        where = {"root": self._visit.root, "here": self._visit.here, "home": self._visit.home}
        who = {"viewer": self.link, "place": place, "memory": memory}
        return {"status": status, "title": status.story_title, **where, **who}
