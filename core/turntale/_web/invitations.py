"""The page behind an invitation, and behind each guest's own link.

Only a form takes a seat, so a chat program that fetches the link for its preview takes none. A
cookie then lets the shared link know that browser again, so that going back takes no second seat.
"""

from contextlib import suppress
from itertools import groupby
from typing import Any

from starlette.responses import HTMLResponse, RedirectResponse, Response

from turntale._client.basics import role_of
from turntale._web.failures import status_of
from turntale._web.forms import Posted
from turntale._web.links import invitation_link, table_link
from turntale._web.parts import page
from turntale._web.worker import Worker
from turntale.sessions import Invitation, Refused, SeatInfo

OWN = "turntale_guest"
_REMEMBERED_SECONDS = 30 * 24 * 3600
_MOST_ALIKE = 3


def answer(
    worker: Worker, token: str, root: str, base: str, own: str, form: Posted | None
) -> Response:
    """`own` is the token that this browser got by this invitation, if it has come before."""
    invitation, error = worker.store.invitation(token), None
    guest = invitation.guest(token)
    if form is not None:
        try:
            if guest is None:
                return _join(invitation, form, token, root, base)
            if "leave" in form:
                invitation.leave(token)
                return HTMLResponse(page("left.html", root=root, title=invitation.title))
            if "correct" not in form:
                message = "You have a seat already. Others need the invitation itself."
                raise Refused(message, "not_allowed")
            invitation.correct(token, form.text("player"), form.text("seat"))
            return RedirectResponse(invitation_link(root, token), 303)
        except Refused as refusal:
            invitation, error = worker.store.invitation(token), refusal
            if (guest := invitation.guest(token)) and invitation.session:
                raise
    is_shared = guest is None
    if is_shared and form is None:
        with suppress(Refused):  # It has not come before, or has given its seat up.
            guest, token = invitation.guest(own), own
    if seat_token := invitation.seat_token(token):
        return RedirectResponse(table_link(root, seat_token), 303)
    html = page(
        "join.html",
        root=root,
        error=error,
        given=form or Posted(),
        guest=guest,
        own_link=invitation_link(root, token),
        own_roles=_roles(invitation, guest),
        is_shared=is_shared,
        free_roles=_roles(invitation, None),
        **seating(invitation),
    )
    return HTMLResponse(html, status_of(error) if error else 200)


def _join(invitation: Invitation, form: Posted, token: str, root: str, base: str) -> Response:
    """One form takes one seat. If it is sent again with another name, that is a correction."""
    name, seat = form.text("player"), form.text("seat")
    request = Posted([("once", form.text("once"))]).request_id()
    own = invitation.join(name, seat, request=request)
    invitation.correct(own, name, seat)
    response = RedirectResponse(invitation_link(root, own), 303)
    path, is_secure = invitation_link(root, token), base.startswith("https:")
    response.set_cookie(OWN, own, _REMEMBERED_SECONDS, path=path, secure=is_secure, httponly=True)
    return response


def _roles(invitation: Invitation, guest: SeatInfo | None) -> list[tuple[str, str, bool]]:
    """List the roles on offer: the first seat of each, its name, and whether it is the guest's.

    Seats that are alike are given out as guests arrive, so no number is promised.
    """
    first = {role_of(seat.title): seat.id for seat in reversed(invitation.seats)}
    own = guest and role_of(guest.title)
    free = {role_of(seat.title) for seat in invitation.free_seats}
    roles = dict.fromkeys(role_of(seat.title) for seat in invitation.seats)
    return [(first[r], r.strip(), r == own) for r in roles if r in free or r == own]


def seating(invitation: Invitation) -> dict[str, Any]:
    """Return what `gathered.html` shows: a row for each seat, or for a long run of spare ones."""
    rows: list[list[SeatInfo]] = []
    for (is_spare, _), seats in groupby(
        invitation.seats, lambda seat: (not (seat.player or seat.bot), role_of(seat.title))
    ):
        run = list(seats)
        rows += [run] if is_spare and len(run) > _MOST_ALIKE else [[seat] for seat in run]
    return {"invitation": invitation, "rows": rows}
