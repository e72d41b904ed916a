"""A session's page: its links, and who has each seat."""

from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted
from turntale._web.links import author_link, table_link
from turntale._web.owner.request import OwnerRequest
from turntale.sessions import Refused, requests


def show(owner: OwnerRequest, error: Refused | None = None) -> Response:
    session = owner.session()
    *links, owners = session.links(owner=True)
    status = session.status()
    game = session.about()
    return owner.page(
        "links.html",
        error,
        status=status,
        may_join=bool(game and game.drop_in and not status.over),
        may_load=bool(game and any(each.takes_more for each in game.files) and not status.over),
        loaded="loaded" in owner.query,
        joined="joined" in owner.query,
        session_id=session.id,
        notified=session.notified(),
        gathered="gathered" in owner.query,
        links=[(each, table_link(owner.base, each.token)) for each in links],
        watch=table_link(owner.here, owners.token),
        every_seat=author_link(owner.root, owner.token, links[0].token),
        renewed=owner.query.text("renewed"),
    )


def change(owner: OwnerRequest, form: Posted) -> Response:
    """Carry out any form of the page."""
    try:
        session = owner.session(form)
        if "delete" in form:
            owner.store.delete(session.name)
            return RedirectResponse(owner.here, 303)
        if "replace" in form and not form.files:
            session.replace_spectators_link()
            return owner.to_links(session.name, renewed="*")
        if seat := form.text("notify"):
            session.notify(seat, None if "off" in form else form.text("url"))
            return owner.to_links(session.name)
        if file := form.files.get("load"):
            flags = {name: name in form for name in ("replace", "yes")}
            once = form.request_id(file.data)
            session.make(requests.Load(file=file.name, content=file.data, request=once, **flags))
            return owner.to_links(session.name, loaded="1")
        if seat := form.text("bot"):
            session.make(requests.Bot(seat=seat, on="on" in form, request=form.request_id()))
            return owner.to_links(session.name)
        if name := form.text("newcomer"):
            session.make(requests.Join(player=name, request=form.request_id()))
            return owner.to_links(session.name, renewed=session.seat(name), joined="1")
        session.handover(form.text("seat"), form.text("player"), request=form.request_id())
    except Refused as refusal:
        if refusal.code == "unknown_session" and "delete" in form:  # It was a second tap.
            return RedirectResponse(owner.here, 303)
        return show(owner, refusal)
    return owner.to_links(session.name, renewed=session.seat(form.text("seat")))
