"""The application."""

import asyncio
import time

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from turntale._web.jobs import Call
from turntale._web.parts import page
from turntale._web.server import api, routes
from turntale._web.server.guard import Guard
from turntale._web.server.host import Host
from turntale._web.server.process import Job
from turntale._web.worker import Worker
from turntale.sessions import Fault, Refused


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"  # Kept, but checked after an upgrade.
        return response


def create_app(host: Host) -> Starlette:
    trial: Job | None = None

    def front_page(request: Request) -> Response:
        return HTMLResponse(page("front.html", root=host.root))

    async def health(request: Request) -> Response:
        """Have a worker try a write. Anyone may ask, so callers within a second share one try."""
        nonlocal trial
        if trial is None or (trial.done.done() and time.monotonic() - trial.queued_at > 1):
            trial = Job("the health check", "", Call(Worker.check_store, ()), writes=True)
            host.pool.add(trial)
        try:
            await asyncio.wait_for(asyncio.shield(trial.done), host.limits.health_seconds)
        except TimeoutError:
            raise Fault("No move could be stored in time.", "store_failed") from None
        return JSONResponse({"ok": True})

    def no_such_page(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        message = "There is no such page. Check that the link is whole."
        response = host.explain(request, Refused(message, "unknown_page"))
        if error.status_code == 405 and request.url.path.startswith("/api/"):
            response.status_code = 405
            response.headers.update(error.headers or {})
        return response

    app = Starlette(
        routes=[
            *routes.routes,
            *api.routes,
            Mount("/static", _Assets(packages=[("turntale._web", "static")])),
            Route("/", front_page),
            Route("/health", health),
        ],
        middleware=[Middleware(Guard, explain=host.explain)],
        exception_handlers={HTTPException: no_such_page},
        lifespan=lambda app: host.serving(),
    )
    app.router.redirect_slashes, app.state.host = False, host
    return app
