"""The host's page of an invitation."""

from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted
from turntale._web.invitations import seating
from turntale._web.links import invitation_link
from turntale._web.owner.request import OwnerRequest
from turntale.sessions import Invitation, Refused


def _invitation(owner: OwnerRequest) -> Invitation:
    try:
        return owner.store.invitation(owner.query.text("id"))
    except Refused:
        message = "That invitation has been called off, or its session has been deleted."
        raise Refused(message, "unknown_page") from None


def show(owner: OwnerRequest, error: Refused | None = None) -> Response:
    invitation = _invitation(owner)
    if invitation.session and error:
        raise error
    if invitation.session:
        return owner.to_links(invitation.session, gathered="1")
    link = invitation.token and invitation_link(owner.base, invitation.token)
    return owner.page("invitation.html", error, link=link, **seating(invitation))


def change(owner: OwnerRequest, form: Posted) -> Response:
    invitation = _invitation(owner)
    try:
        if "cancel" in form:
            invitation.cancel()
            return RedirectResponse(owner.here, 303)
        if "start" in form:
            invitation.start(expect=form.all("player") or None)
        elif "remove" in form:
            invitation.remove(form.text("remove"))
        elif "shown" in form and form.text("shown") != (invitation.token or ""):
            message = "The link has changed since your page was drawn, so nothing was done."
            raise Refused(message, "log_moved")
        else:
            invitation.revoke(renew="renew" in form)
    except Refused as refusal:
        return show(owner, refusal)
    return RedirectResponse(f"{owner.here}/invitation?id={invitation.id}", 303)
