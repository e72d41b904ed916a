"""The routes behind the owner's link."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from turntale._web.forms import read_form
from turntale._web.host import host_of
from turntale._web.lanes import Lane
from turntale._web.owner import front, gathering, seats, starting
from turntale._web.owner.request import OwnerRequest
from turntale._web.uploads import is_upload, read_upload

routes = APIRouter(prefix="/owner/{token}")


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


_route("", front.index)
_route("/open", starting.open_file, "POST")
_route("/new", starting.new)
_route("/new", starting.start, "POST")
_route("/invitation", gathering.show)
_route("/invitation", gathering.change, "POST")
_route("/links", seats.show)
_route("/links", seats.change, "POST")
_route("/delete", front.delete, "POST")
_route("/replace", front.replace_link, "POST")
