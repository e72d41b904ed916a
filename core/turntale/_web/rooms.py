"""The sessions that a server has open, and the screens that follow them."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from turntale._web.lanes import Lane, Watchdog
from turntale._web.scene import Scene, Scenes
from turntale.sessions import Link, Refused, Session, Store

T = TypeVar("T")

_IDLE_ROOMS = 100
_TICK_SECONDS, _RETRY_SECONDS = 0.5, 30
_SWEEP_SECONDS = 0.05
"""The least time between looks for other processes' moves, each of which reads every head."""


class Screen(Protocol):
    link: Link

    def show(self, scene: Scene | None) -> None:
        """Take the newest scene, or learn that there will be no more. It must not block."""


class Room:
    """One session. All work on it is done in its lane, and each change redraws every screen."""

    def __init__(self, session: Session, rooms: "Rooms") -> None:
        self.scenes = Scenes(session)
        self.lane, self._spare = Lane(rooms.watchdog, session.id), Lane(rooms.watchdog, session.id)
        self.screens: set[Screen] = set()
        self.links: dict[str, Link] = {}
        """Those that were admitted, by token. Each job still checks that its link works."""
        self.drawn = "not yet"
        """The session's stamp, as the screens show it."""
        self._rooms = rooms
        self._moves_waiting = 0
        self._is_redraw_due = False

    @property
    def has_failed(self) -> bool:
        return bool(self.lane.fault or self._spare.fault)

    async def read(self, link: Link, work: Callable[[Scenes], T]) -> T:
        """A move may be waiting for the store, so beside one the session is opened afresh."""

        def afresh() -> T:
            store = self._rooms.store
            scenes = Scenes(store.admit(link.token)[0])
            scenes.scrub_owed = self.scenes.scrub_owed
            return work(scenes)

        if self._moves_waiting:
            return await self._spare.run(afresh)
        return await self.lane.run(lambda: work(self.scenes))

    async def change(self, work: Callable[[Scenes], T]) -> T:
        def then_redraw() -> T:
            try:
                return work(self.scenes)
            finally:
                self.redraw()

        self._moves_waiting += 1
        try:
            return await self.lane.run(then_redraw)
        finally:
            self._moves_waiting -= 1

    def tick(self) -> "Future[list[int]]":
        def then_redraw() -> list[int]:
            moves = self.scenes.session.tick()
            self.redraw()
            return moves

        return self.lane.submit(then_redraw)

    def redraw(self) -> None:
        """Have every screen brought up to date, before any other move is made."""
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.lane.submit(self._redraw, next_=True).add_done_callback(self._redrawn)

    def end_screens(self) -> None:
        """Each page then asks again, and is told why or carries on."""
        for screen in list(self.screens):
            screen.show(None)

    def _redraw(self) -> None:
        self._is_redraw_due = False
        session, screens = self.scenes.session, list(self.screens)
        with session.hold():
            for link in {screen.link for screen in screens}:
                try:
                    scene = self.scenes.scene(link)
                except Refused:
                    scene = None
                for screen in screens:
                    if screen.link == link:
                        screen.show(scene)
            self.drawn = session.stamp

    def _redrawn(self, future: "Future[None]") -> None:
        if isinstance(error := future.exception(), Exception):
            self._is_redraw_due = False
            self.end_screens()
            if not isinstance(error, Refused):
                self._rooms.report(error)


class Rooms:
    """A room stays open while a screen or a request holds it, and then for a while."""

    def __init__(
        self, store: Store, watchdog: Watchdog, report: Callable[[Exception], None]
    ) -> None:
        self.store, self.watchdog, self.report = store, watchdog, report
        self._open: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._by_token: WeakValueDictionary[str, Room] = WeakValueDictionary()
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
                room = self._open[session.id] = Room(session, self)
        return room

    def all(self) -> list[Room]:
        with self._lock:
            return list(self._open.values())

    def watched_seats(self) -> list[tuple[Session, str]]:
        screens = ((room, each.link) for room in self.all() for each in list(room.screens))
        return [(room.scenes.session, link.seat) for room, link in screens if link.seat]

    def watch(self, done: threading.Event) -> None:
        """Look out for the moves that other processes make. It never waits for a table."""
        while not done.wait(_SWEEP_SECONDS):
            try:
                self._sweep(self.all())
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
        watched = {room.scenes.session: room for room in rooms if room.screens}
        seen = {session: room.drawn for session, room in watched.items()}
        for session, stamp in self.store.watch(seen, 0.25).items():
            # A lane that is busy is most likely making this very move, and will draw it.
            if stamp != watched[session].drawn and not watched[session].lane.is_busy:
                watched[session].redraw()
