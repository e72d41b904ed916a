"""The application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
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


def create_app(host: Host) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with host.serving():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.state.host = host
    app.add_middleware(Guard, explain=host.explain)
    app.include_router(table.routes)
    app.include_router(owner.routes)
    app.include_router(invitations.routes)
    app.include_router(api.routes)
    # Under the owner's link, a table's pages can lead back to it without its own link doing so.
    app.include_router(table.routes, prefix="/owner/{home}")
    app.mount("/static", _Assets(packages=[("turntale._web", "static")]))

    @app.api_route("/", methods=["GET", "HEAD"])
    def front_door() -> Response:
        return host.page("front.html")

    probes = Lane(host.watchdog, "health")

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> Response:
        try:
            async with asyncio.timeout(host.limits.health_seconds):
                await probes.run(lambda: host.store.sessions(limit=0))
        except TimeoutError:
            raise Fault("The store does not answer.", "store_failed") from None
        return JSONResponse({"ok": True})

    @app.exception_handler(HTTPException)
    def no_such_page(request: Request, error: HTTPException) -> Response:
        message = "There is no such page. Check that the link is whole."
        response = host.explain(request, Refused(message, "unknown_page"))
        if error.status_code == 405 and request.url.path.startswith("/api/"):
            response.status_code = 405
            response.headers.update(error.headers or {})
        return response

    return app
