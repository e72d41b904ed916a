"""A session's page: its links, and who has each seat."""

from starlette.responses import Response

from turntale._web.forms import Posted
from turntale._web.links import table_link
from turntale._web.owner.request import OwnerRequest
from turntale.sessions import Refused, requests


def show(owner: OwnerRequest, error: Refused | None = None) -> Response:
    session = owner.store.open(owner.query.text("session"))
    *links, owners = session.links(owner=True)
    status = session.status()
    game = session.about()
    return owner.page(
        "links.html",
        error,
        status=status,
        may_join=bool(game and game.drop_in and not status.over),
        joined="joined" in owner.query,
        session_id=session.id,
        notified=session.notified(),
        gathered="gathered" in owner.query,
        links=[(each, table_link(owner.base, each.token)) for each in links],
        watch=table_link(owner.here, owners.token),
        renewed=owner.query.text("renewed"),
    )


def change(owner: OwnerRequest, form: Posted) -> Response:
    """Seat a newcomer; or hand a seat over, give it to the stand-in, or give it an address."""
    session = owner.store.open(owner.query.text("session"))
    try:
        if seat := form.text("notify"):
            session.notify(seat, None if "off" in form else form.text("url"))
            return owner.to_links(session.name)
        if seat := form.text("bot"):
            session.make(requests.Bot(seat=seat, on="on" in form, request=form.request_id()))
            return owner.to_links(session.name)
        if name := form.text("newcomer"):
            session.make(requests.Join(player=name, request=form.request_id()))
            return owner.to_links(session.name, renewed=session.seat(name), joined="1")
        session.handover(form.text("seat"), form.text("player"), request=form.request_id())
    except Refused as refusal:
        return show(owner, refusal)
    return owner.to_links(session.name, renewed=session.seat(form.text("seat")))
