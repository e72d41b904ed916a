"""The stream of server-sent events that keeps one screen up to date."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from turntale._web.limits import Streams
from turntale._web.room import Room
from turntale._web.scene import Scene
from turntale.sessions import Link

_HEARTBEAT_SECONDS = 15
_HEADERS = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]


def waker(event: asyncio.Event) -> Callable[[], None]:
    """Return a function by which any thread can set an event of the running loop."""
    loop = asyncio.get_running_loop()

    def wake() -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(event.set)

    return wake


class Stream(Response):
    """Holds only the newest scene, so a slow screen skips ahead and costs no memory.

    When anything goes wrong it simply ends. The page then asks again, and is told why.
    """

    def __init__(
        self, room: Room, link: Link, first: Scene, edition: str, streams: Streams
    ) -> None:
        super().__init__()
        self.link = link
        self._room, self._edition, self._streams = room, edition, streams
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._wake = waker(self._news)
        self._newest = first
        self._sent: Scene | None = None
        self._ended = False

    def show(self, scene: Scene | None) -> None:
        if scene is None:
            self._ended = True
        elif scene is self._newest:
            return
        else:
            self._newest = scene
        self._wake()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._streams.one_more(self.link, shared=not self.link.takes_part):
            hang_up = asyncio.create_task(self._await_hang_up(receive))
            try:
                self._room.screens.add(self)
                self._room.redraw()  # A move may have come since the first scene.
                await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
                await self._follow(send)
                await send({"type": "http.response.body"})
            finally:
                hang_up.cancel()
                self._room.screens.discard(self)

    async def _follow(self, send: Send) -> None:
        while not self._ended:
            self._news.clear()
            await send({"type": "http.response.body", "body": self._event(), "more_body": True})
            timer = self._loop.call_later(_HEARTBEAT_SECONDS, self._news.set)
            await self._news.wait()
            timer.cancel()

    def _event(self) -> bytes:
        sent, scene = self._sent, self._newest
        self._sent = scene
        if sent and scene.edition == sent.edition and scene.move == sent.move:
            return b"event: heartbeat\ndata: {}\n\n"
        had = scene if sent is None and scene.edition == self._edition else sent
        return b"data: %b\n\n" % msgspec.json.encode(scene.update(had))

    async def _await_hang_up(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._ended = True
        self._news.set()
