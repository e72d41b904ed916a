"""The routes behind the owner's link."""

from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from turntale._web.forms import read_form
from turntale._web.host import host_of
from turntale._web.lanes import Lane
from turntale._web.owner import front, gathering, seats, starting
from turntale._web.owner.request import OwnerRequest
from turntale._web.uploads import is_upload, read_upload


def _route(path: str, page: Callable[..., Response], method: str = "GET") -> Route:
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

    return Route("/owner/{token}" + path, respond, methods=[method])


routes = [
    _route("", front.index),
    _route("/open", starting.open_file, "POST"),
    _route("/new", starting.new),
    _route("/new", starting.start, "POST"),
    _route("/invitation", gathering.show),
    _route("/invitation", gathering.change, "POST"),
    _route("/links", seats.show),
    _route("/links", seats.change, "POST"),
    _route("/delete", front.delete, "POST"),
    _route("/replace", front.replace_link, "POST"),
]
