"""The routes behind an invitation, and behind each guest's own link.

Only a form takes a seat, so a chat program that fetches the link for its preview takes none.
"""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from turntale._web.forms import Posted, read_form
from turntale._web.host import Host, host_of, status_of
from turntale._web.links import invitation_link, table_link
from turntale.sessions import Refused


async def look(request: Request) -> Response:
    host = host_of(request)
    with host.attending(request):
        return await run_in_threadpool(_page, host, request.path_params["token"], Posted())


async def take_a_seat(request: Request) -> Response:
    host = host_of(request)
    with host.attending(request):
        form = await read_form(request, host.limits)
        return await run_in_threadpool(_join, host, request.path_params["token"], form)


def _page(host: Host, token: str, given: Posted, error: Refused | None = None) -> Response:
    invitation = host.store.invitation(token)
    if seat_token := invitation.seat_token(token):
        return RedirectResponse(table_link(host.root, seat_token), 303)
    shown = {"invitation": invitation, "guest": invitation.guest(token), "given": given}
    return host.page("join.html", status_of(error) if error else 200, error=error, **shown)


def _join(host: Host, token: str, form: Posted) -> Response:
    invitation = host.store.invitation(token)
    if invitation.guest(token):
        raise Refused("You have a seat already. Others need the invitation itself.", "not_allowed")
    try:
        own = invitation.join(form.text("player"), form.text("seat"), request=form.request_id())
    except Refused as refusal:
        return _page(host, token, form, refusal)
    return RedirectResponse(invitation_link(host.root, own), 303)


routes = [Route("/join/{token}", look), Route("/join/{token}", take_a_seat, methods=["POST"])]
