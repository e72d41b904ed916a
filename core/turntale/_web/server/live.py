"""The stream of server-sent events that keeps one screen up to date."""

import asyncio

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from turntale._web.limits import Streams
from turntale._web.server.room import Room
from turntale._web.updates import Drawn
from turntale.sessions import Link

_HEARTBEAT_SECONDS, _HEARTBEAT = 15, b"event: heartbeat\ndata: {}\n\n"
_UNSENT_BYTES = 1 << 19
_HEADERS = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]


class Stream(Response):
    """When anything goes wrong, or its screen falls far behind, it simply ends.

    The page then asks again, and is told why or carries on.
    """

    def __init__(self, room: Room, link: Link, first: Drawn, streams: Streams) -> None:
        super().__init__()
        self.link, self.has = link, first.on_screen
        self._room, self._streams = room, streams
        self._news = asyncio.Event()
        self._unsent = b""
        self._ended = False
        self.show(first)

    def show(self, drawn: Drawn | None) -> None:
        if drawn is None or len(self._unsent) > _UNSENT_BYTES:
            self._ended, self._unsent = True, b""
        elif not self._ended:
            self.has = drawn.on_screen
            if not drawn.update:
                return
            self._unsent += b"data: %b\n\n" % drawn.update
        self._news.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._streams.one_more(self.link, shared=not self.link.takes_part):
            hang_up = asyncio.create_task(self._await_hang_up(receive))
            try:
                self._room.screens.add(self)
                self._room.redraw()  # A move may have come since the first update.
                await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
                await self._follow(send)
                await send({"type": "http.response.body"})
            finally:
                hang_up.cancel()
                self._room.screens.discard(self)

    async def _follow(self, send: Send) -> None:
        while not self._ended:
            self._news.clear()
            events, self._unsent = self._unsent or _HEARTBEAT, b""
            await send({"type": "http.response.body", "body": events, "more_body": True})
            timer = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._news.set)
            await self._news.wait()
            timer.cancel()

    async def _await_hang_up(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self.show(None)
