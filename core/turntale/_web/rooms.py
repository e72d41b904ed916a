"""The sessions that a server has open, and keeping them up with the store."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from turntale._web.room import Room
from turntale._web.watchdog import Watchdog
from turntale.sessions import Link, Session, Store

_IDLE_ROOMS = 100
_TICK_SECONDS, _RETRY_SECONDS = 0.5, 30
_SWEEP_SECONDS, _ROOMS_IN_A_SWEEP = 0.25, 100


class Rooms:
    """A room stays open while a screen or a request holds it, and then for a while."""

    def __init__(
        self, store: Store, watchdog: Watchdog, report: Callable[[Exception], None]
    ) -> None:
        self.store, self.watchdog, self.report = store, watchdog, report
        self._open: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._by_token: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._by_name: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: OrderedDict[str, Room] = OrderedDict()
        self._lock = threading.Lock()

    async def enter(self, token: str) -> tuple[Room, Link]:
        room = self._by_token.get(token)
        if room is None or room.has_failed:
            session, link = await run_in_threadpool(self.store.admit, token)
            room = self._by_token[token] = self._room_of(session)
            room.links[token] = link
        self._recent[room.scenes.session.id] = room
        self._recent.move_to_end(room.scenes.session.id)
        if len(self._recent) > _IDLE_ROOMS:
            self._recent.popitem(last=False)
        return room, room.links[token]

    def _room_of(self, session: Session) -> Room:
        with self._lock:
            room = self._open.get(session.id)
            if room and room.has_failed:  # A thread that was given up may still use its session.
                room.end_screens()
            if room is None or room.has_failed:
                room = Room(session, self.store, self.watchdog, self.report)
                self._open[session.id] = self._by_name[session.name] = room
        return room

    def all(self) -> list[Room]:
        with self._lock:
            return list(self._open.values())

    def watched_seats(self) -> Iterator[tuple[Session, str]]:
        for room in self.all():
            links = (screen.link for screen in list(room.screens))
            yield from ((room.scenes.session, link.seat) for link in links if link.seat)

    def follow(self, done: threading.Event) -> None:
        """Draw the moves that other processes make. It never waits for a table."""
        while not done.is_set():
            try:
                for moved in self.store.news():
                    for name, move in moved.items():
                        room = self._by_name.get(name)
                        if room and room.is_followed and move > room.drawn_move:
                            room.redraw()
                    room = None  # It would stay in memory.
                    if done.is_set():
                        return
            except Exception as error:
                self.report(error)
                done.wait(1)

    def sweep(self, done: threading.Event) -> None:
        """Look at a few rooms at a time for all that `follow` can miss, such as a restore."""
        start = 0
        while not done.wait(_SWEEP_SECONDS):
            start = start if start < len(self._open) else 0
            try:
                self._sweep(self.all()[start : (start := start + _ROOMS_IN_A_SWEEP)])
            except Exception as error:
                self.report(error)
                done.wait(1)

    def keep_time(self, done: threading.Event) -> None:
        """Make the moves that fall due, each in its table's own lane."""
        tried: dict[str, tuple[str, float]] = {}

        def ticked(future: "Future[list[int]]") -> None:
            if isinstance(error := future.exception(), Exception):
                self.report(error)

        while not done.wait(_TICK_SECONDS):
            try:
                now, earlier, tried = time.monotonic(), tried, {}
                for session in self.store.due():
                    # One that stays due and unchanged has failed, or is held up.
                    stamp, at = tried[session.id] = earlier.get(session.id, ("", 0.0))
                    if stamp != session.stamp or at + _RETRY_SECONDS <= now:
                        tried[session.id] = session.stamp, now
                        self._room_of(session).tick().add_done_callback(ticked)
            except Exception as error:
                self.report(error)
                done.wait(_RETRY_SECONDS / 10)

    def _sweep(self, rooms: list[Room]) -> None:
        for room in rooms:
            if room.has_failed:
                room.end_screens()
        struck = [room for room in rooms if room.scenes.scrub_owed]
        if struck and not self.store.scrub_owed():
            for room in struck:
                room.scenes.scrub_owed = False
                room.redraw()
        followed = {room.scenes.session: room for room in rooms if room.is_followed}
        seen = {session: room.drawn_stamp for session, room in followed.items()}
        for session in self.store.watch(seen, 0):
            followed[session].redraw()
