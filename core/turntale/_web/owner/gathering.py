"""The host's page of an invitation."""

from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted
from turntale._web.links import invitation_link
from turntale._web.owner.request import OwnerRequest
from turntale.sessions import Refused


def show(owner: OwnerRequest, error: Refused | None = None) -> Response:
    invitation = owner.store.invitation(owner.query.text("id"))
    if invitation.session:
        return owner.to_links(invitation.session)
    link = invitation.token and invitation_link(owner.base, invitation.token)
    return owner.page("invitation.html", error, invitation=invitation, link=link)


def change(owner: OwnerRequest, form: Posted) -> Response:
    invitation = owner.store.invitation(owner.query.text("id"))
    try:
        if "cancel" in form:
            invitation.cancel()
            return RedirectResponse(owner.here, 303)
        if "start" in form:
            return owner.to_links(invitation.start().name, gathered="1")
        if "remove" in form:
            invitation.remove(form.text("remove"))
        else:
            invitation.revoke(renew="renew" in form)
    except Refused as refusal:
        return show(owner, refusal)
    return RedirectResponse(f"{owner.here}/invitation?id={invitation.id}", 303)
