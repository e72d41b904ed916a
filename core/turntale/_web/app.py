"""The application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from turntale._web import api, invitations, owner, table
from turntale._web.guard import Guard
from turntale._web.host import Host
from turntale._web.lanes import Lane
from turntale.sessions import Fault, Refused


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"  # Kept, but checked after an upgrade.
        return response


def create_app(host: Host) -> Starlette:
    probes = Lane(host.watchdog, "health")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with host.serving():
            yield

    def front_page(request: Request) -> Response:
        return host.page("front.html")

    async def health(request: Request) -> Response:
        try:
            async with asyncio.timeout(host.limits.health_seconds):
                await probes.run(lambda: host.store.sessions(limit=0))
        except TimeoutError:
            raise Fault("The store does not answer.", "store_failed") from None
        return JSONResponse({"ok": True})

    def no_such_page(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = "There is no such page. Check that the link is whole."
        response = host.explain(request, Refused(message, "unknown_page"))
        if error.status_code == 405 and request.url.path.startswith("/api/"):
            response.status_code = 405
            response.headers.update(error.headers or {})
        return response

    routes = [
        *table.routes(),
        *owner.routes,
        *invitations.routes,
        *api.routes,
        # Under the owner's link, a table's pages can lead back to it, though its own link cannot.
        *table.routes("/owner/{home}"),
        Mount("/static", _Assets(packages=[("turntale._web", "static")])),
        Route("/", front_page),
        Route("/health", health),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guard, explain=host.explain)],
        exception_handlers={HTTPException: no_such_page},
        lifespan=lifespan,
    )
    app.router.redirect_slashes, app.state.host = False, host
    return app
