"""Running the application under uvicorn."""

import asyncio
import secrets
import socket
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from turntale._client.basics import stderr_logger
from turntale._web.jobs import WorkerSettings
from turntale._web.limits import Limits
from turntale._web.links import base_of, lan_address, owner_link
from turntale._web.server.app import create_app
from turntale._web.server.host import Host
from turntale.sessions import Refused, Store

_OTHER_CONNECTIONS = 2000
_HEAD_BYTES = 64 * 1024
_STOPPING_SECONDS = 3


class _Http(HttpToolsProtocol):
    """The quick parser, with a limit on a request's address and headers, which it lacks."""

    _outside_bodies = 0
    """What has come since a head was whole or a body last grew, give or take one read."""

    def data_received(self, data: bytes) -> None:
        self._outside_bodies += len(data)
        super().data_received(data)
        if self._outside_bodies > _HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's address or headers are too long.")

    def on_headers_complete(self) -> None:
        self._outside_bodies = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._outside_bodies = 0
        super().on_body(body)


class Server(uvicorn.Server):
    """It listens from the moment it is made, so its links work as soon as they are printed.

    Its `store` has no games, and is on the database that the `workers` are given.
    """

    def __init__(
        self,
        store: Store,
        workers: WorkerSettings,
        address: str,
        port: int,
        *,
        url: str | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._socket = _listen(address, port)
        self.port: int = self._socket.getsockname()[1]
        workers, logger = workers._replace(port=self.port), stderr_logger(json=workers.log_json)
        self.host = Host(store, workers, limits or Limits(), url, logger)
        everywhere = address in ("0.0.0.0", "::")
        self.base = url or base_of(lan_address() if everywhere else address, self.port)
        self.host.lan_base = self.base if everywhere else None
        self.owner_link = owner_link(self.base, store.owner_token())
        connections = self.host.limits.streams + _OTHER_CONNECTIONS
        _allow_open_files(connections + 100)
        config = uvicorn.Config(
            create_app(self.host),
            access_log=False,  # Every path holds a token, and would say who paused.
            log_config=None,
            log_level="error",
            server_header=False,
            http=_Http,
            ws="none",
            limit_concurrency=connections,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=2 * _STOPPING_SECONDS,
        )
        super().__init__(config)

    def opening_link(self) -> str:
        """Return a link for starting a browser, whose command line other users can read."""
        self.host.opening_key = secrets.token_urlsafe(18)
        return f"{self.base}/open/{self.host.opening_key}"

    def serve_until_stopped(self) -> None:
        with self._socket:
            self.run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """End the streams, and soon the slow jobs, so that uvicorn need cut no request short."""
        asyncio.get_running_loop().call_later(_STOPPING_SECONDS, self.host.pool.stop)
        self.host.is_stopping = True
        for room in self.host.rooms.all():
            room.end_screens()
        await super().shutdown(sockets)


def _listen(address: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, where = socket.getaddrinfo(
            address, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
        )[0]
        listener = socket.create_server(where[:2], family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        advice = "If Turntale is running already, stop it first. Or try another --port or --host."
        message = f"Cannot listen on {address}, port {port}: {cause}. {advice}"
        raise Refused(message, "cannot_listen") from None
    # asyncio turns Nagle's algorithm off only on sockets that say they are TCP.
    return socket.socket(family, kind, protocol, listener.detach())


def _allow_open_files(wanted: int) -> None:
    """Each stream is an open file, and many systems allow a process only 256 unless it asks."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < wanted:
            most = min(wanted, hard) if hard > 0 else wanted
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
