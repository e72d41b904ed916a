"""The page behind an invitation, and behind each guest's own link.

Only a form takes a seat, so a chat program that fetches the link for its preview takes none.
"""

from starlette.responses import HTMLResponse, RedirectResponse, Response

from turntale._web.failures import status_of
from turntale._web.forms import Posted
from turntale._web.links import invitation_link, table_link
from turntale._web.parts import page
from turntale._web.worker import Worker
from turntale.sessions import Refused


def answer(worker: Worker, token: str, root: str, form: Posted | None) -> Response:
    invitation, error = worker.store.invitation(token), None
    if form is not None:
        if invitation.guest(token):
            message = "You have a seat already. Others need the invitation itself."
            raise Refused(message, "not_allowed")
        try:
            own = invitation.join(form.text("player"), form.text("seat"), request=form.request_id())
            return RedirectResponse(invitation_link(root, own), 303)
        except Refused as refusal:
            invitation, error = worker.store.invitation(token), refusal
    if seat_token := invitation.seat_token(token):
        return RedirectResponse(table_link(root, seat_token), 303)
    shown = {"invitation": invitation, "guest": invitation.guest(token), "given": form or Posted()}
    html = page("join.html", root=root, error=error, **shown)
    return HTMLResponse(html, status_of(error) if error else 200)
