"""Keeping one screen up to date: by server-sent events, or where those are held back, by polls."""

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


class Screen(Response):
    """When anything goes wrong, or it falls far behind, its reply simply ends.

    The page then asks again, and is told why or carries on.
    """

    def __init__(self, room: Room, link: Link, first: Drawn, streams: Streams) -> None:
        super().__init__()
        self.link, self.has = link, first.on_screen
        self._room, self._streams, self._first = room, streams, first.update
        self._news = asyncio.Event()
        self._unsent: list[bytes] = []
        self._ended = False

    def show(self, drawn: Drawn | None) -> None:
        if drawn is None or sum(map(len, self._unsent)) > _UNSENT_BYTES:
            self._ended, self._unsent = True, []
        elif not self._ended:
            self.has = drawn.on_screen
            if not drawn.update:
                return
            self._unsent.append(drawn.update)
        self._news.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._streams.one_more(self.link):
            hang_up = asyncio.create_task(self._await_hang_up(receive))
            try:
                self._room.screens.add(self)
                self._room.redraw()  # A move may have come since the first update.
                await self._reply(scope, receive, send)
            finally:
                hang_up.cancel()
                self._room.screens.discard(self)

    async def _reply(self, scope: Scope, receive: Receive, send: Send) -> None:
        raise NotImplementedError

    async def _await_news(self) -> None:
        """It gives up before a proxy would take the connection for idle."""
        timer = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._news.set)
        await self._news.wait()
        timer.cancel()

    async def _await_hang_up(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self.show(None)


class Stream(Screen):
    async def _reply(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        self._unsent.insert(0, self._first)
        self._first = b""  # It is a whole page, too much to keep for each of thousands of screens.
        while not self._ended:
            self._news.clear()
            events, self._unsent = b"".join(b"data: %b\n\n" % each for each in self._unsent), []
            body = events or _HEARTBEAT
            await send({"type": "http.response.body", "body": body, "more_body": True})
            await self._await_news()
        await send({"type": "http.response.body"})


class LongPoll(Screen):
    """It replies with the next update, or if there is none, with one that changes nothing."""

    async def _reply(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._await_news()
        update = next(iter(self._unsent), self._first)
        await Response(update, media_type="application/json")(scope, receive, send)
