"""The tables that a server has open, and the timers that keep them up with the store."""

import asyncio
import time
from asyncio import to_thread
from collections import OrderedDict
from itertools import islice
from weakref import WeakValueDictionary

from turntale._web.server.pool import Pool
from turntale._web.server.room import Room
from turntale.sessions import Link, Session, Store

_IDLE_ROOMS = 100
_LOOKS_IN_A_WAIT = 10
_TICK_SECONDS, _RETRY_SECONDS = 0.5, 30
_SWEEP_SECONDS, _ROOMS_IN_A_SWEEP = 0.25, 100
_NUDGE_SECONDS, _LONGEST_NUDGE_SECONDS, _NUDGE_SHARE = 0.5, 3, 0.02


class Rooms:
    """A room stays open while a screen or a request holds it, and then for a while."""

    def __init__(self, store: Store, pool: Pool) -> None:
        self._store, self._pool = store, pool
        self._by_name: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._by_token: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: OrderedDict[Room, None] = OrderedDict()

    async def enter(self, token: str) -> tuple[Room, Link]:
        if (room := self._by_token.get(token)) is None:
            session, link = await to_thread(self._store.admit, token)
            room = self._by_token[token] = self._room_of(session)
            room.links[token] = link
        self._recent[room] = None
        self._recent.move_to_end(room)
        if len(self._recent) > _IDLE_ROOMS:
            self._recent.popitem(last=False)
        return room, room.links[token]

    def _room_of(self, session: Session) -> Room:
        room = self._by_name.get(session.name)
        if room and room.session.id == session.id:
            return room
        if room:  # Its session is gone, and another has the name.
            room.end_screens()
            for token in room.links:
                self._by_token.pop(token, None)
        room = self._by_name[session.name] = Room(session, self._store, self._pool)
        return room

    def all(self) -> list[Room]:
        return list(self._by_name.values())

    async def follow_news(self) -> None:
        """Draw the moves that other processes make."""
        news = self._store.news()

        def next_news() -> dict[str, int]:
            return next(filter(None, islice(news, _LOOKS_IN_A_WAIT)), {})

        while True:
            for name, move in (await to_thread(next_news)).items():
                if room := self._by_name.get(name):
                    room.hear_of(move)

    async def sweep(self) -> None:
        """Look at each room, a few at a time, for what the news can miss, such as a restore."""
        rooms = self.all()
        for start in range(0, len(rooms) or 1, _ROOMS_IN_A_SWEEP):
            await asyncio.sleep(_SWEEP_SECONDS)
            some = rooms[start : start + _ROOMS_IN_A_SWEEP]
            struck = [room for room in some if room.scrub_owed]
            if struck and not await to_thread(self._store.scrub_owed):
                for room in struck:
                    room.scrub_owed = False
                    room.redraw()
            followed = {room.session: room for room in some if room.is_followed}
            seen = {session: room.drawn_stamp for session, room in followed.items()}
            for session in await to_thread(self._store.watch, seen, 0):
                followed[session].redraw()

    async def keep_time(self) -> None:
        """Have the moves that fall due made."""
        tried: dict[str, tuple[str, float]] = {}
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            due = await to_thread(lambda: [(each, each.stamp) for each in self._store.due()])
            now, earlier, tried = time.monotonic(), tried, {}
            for session, stamp in due:
                # One that stays due and unchanged has failed, or is held up.
                was, at = tried[session.id] = earlier.get(session.id, ("", 0.0))
                if stamp != was or at + _RETRY_SECONDS <= now:
                    tried[session.id] = stamp, now
                    self._room_of(session).tick()

    async def nudge(self) -> None:
        """Send the notices that are owed. Where addresses are many, rounds are further apart."""

        def one_round() -> float:
            before = time.thread_time()
            self._store.nudge(watched, wait=False)
            return time.thread_time() - before

        links = ((room, screen.link) for room in self.all() for screen in list(room.screens))
        watched = ((room.session, link.seat) for room, link in links if link.seat)
        rest = await to_thread(one_round) / _NUDGE_SHARE
        await asyncio.sleep(min(max(rest, _NUDGE_SECONDS), _LONGEST_NUDGE_SECONDS))
