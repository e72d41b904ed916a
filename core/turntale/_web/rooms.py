"""The sessions that a server has open, and the screens that follow them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol
from weakref import WeakValueDictionary

from turntale._rules.errors import Refused
from turntale._web.scene import Scene, Stage, Viewer
from turntale.sessions import LogEntry, Store, TurntaleError
from turntale.sessions._access import Keys, Ticket, handovers
from turntale.sessions._consent import Petition, Petitions
from turntale.sessions._following import Follower, await_news, news

_IDLE_ROOMS = 100
_SWEEP_SECONDS = 0.05
"""The least time between looks for other processes' moves, each of which reads every head."""


class Screen(Protocol):
    ticket: Ticket

    def show(self, scene: Scene | TurntaleError) -> None:
        """Take the newest scene, or the reason why there will be no more. It must not block."""


class Room:
    """One session. Threads take turns at it, and whoever changes it redraws every screen."""

    def __init__(self, follower: Follower) -> None:
        self.follower = follower
        self.session = follower.session
        self.petitions = Petitions(self.session)
        self.screens: set[Screen] = set()
        self.head = 0
        self.drawn: tuple[int, str | None] | None = None
        """The move and the stored petition that the screens show."""
        self._lock = threading.RLock()
        self._stages: dict[int, Stage] = {}

    @contextmanager
    def reading(self, ticket: Ticket) -> Iterator[Viewer]:
        with self._lock, self.follower.reading() as self.head:
            yield self._viewer(ticket)

    @contextmanager
    def changing(self, ticket: Ticket) -> Iterator[Viewer]:
        with self._lock:
            with self.reading(ticket) as viewer:
                pass
            try:
                yield viewer
            finally:
                self.redraw()

    def scene(self, ticket: Ticket) -> Scene:
        with self.reading(ticket) as viewer:
            return self._scene(viewer, self.petitions.waiting()[1])

    def entry(self, viewer: Viewer, move: int) -> LogEntry | None:
        return next(self.session.log(viewer.seat, since=move - 1), None) if move > 0 else None

    def paused(self) -> bool:
        return self.follower.company().paused

    def join(self, screen: Screen) -> None:
        with self._lock:
            screen.show(self.scene(screen.ticket))
            self.screens.add(screen)

    def redraw(self) -> None:
        """Bring every screen up to date. A failure is theirs to report: the move is stored."""
        with self._lock:
            screens = list(self.screens)
            try:
                with self.follower.reading() as self.head:
                    stored, petition = self.petitions.waiting()
                    for screen in screens:
                        screen.show(self._scene_or_refusal(screen.ticket, petition))
                    self.drawn = self.head, stored
            except TurntaleError as error:
                for screen in screens:
                    screen.show(error)

    def _scene_or_refusal(self, ticket: Ticket, petition: Petition | None) -> Scene | Refused:
        try:
            return self._scene(self._viewer(ticket), petition)
        except Refused as refusal:
            return refusal

    def _scene(self, viewer: Viewer, petition: Petition | None) -> Scene:
        if viewer.place not in self._stages:
            self._stages[viewer.place] = Stage(self.follower, viewer)
        return self._stages[viewer.place].scene(self.head, petition)

    def _viewer(self, ticket: Ticket) -> Viewer:
        seat = dict(enumerate(self.follower.company().players)).get(ticket.place)
        if seat and handovers(self.session, self.head).get(seat, 0) != ticket.since:
            message = "This seat has been handed over, and its old link no longer works."
            raise Refused(message, "link_revoked")
        return Viewer(ticket.place, seat)


class Rooms:
    """A room stays open while a screen or a request holds it, and then for a while."""

    def __init__(self, store: Store, keys: Keys, report: Callable[[Exception], None]) -> None:
        self._store, self._keys, self._report = store, keys, report
        self._open: WeakValueDictionary[int, Room] = WeakValueDictionary()
        self._recent: OrderedDict[int, Room] = OrderedDict()
        self._lock = threading.Lock()

    def enter(self, token: str) -> tuple[Room, Ticket]:
        ticket, listed = self._keys.admit(token)
        with self._lock:
            room = self._open.get(listed.id) or Room(Follower(self._store, listed))
            self._open[listed.id] = self._recent[listed.id] = room
            self._recent.move_to_end(listed.id)
            if len(self._recent) > _IDLE_ROOMS:
                self._recent.popitem(last=False)
        return room, ticket

    def watched(self) -> dict[int, Room]:
        with self._lock:
            return {id_: room for id_, room in self._open.items() if room.screens}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Keep a thread looking out for the moves that other processes make."""
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=[done], name="watcher", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(_SWEEP_SECONDS):
            try:
                await_news(self._store, 0.5)
                self._sweep()
            except Exception as error:
                self._report(error)
                done.wait(1)

    def _sweep(self) -> None:
        rooms = self.watched()
        for id_, state in news(self._store, rooms).items():
            if state != rooms[id_].drawn:
                try:
                    rooms[id_].redraw()
                except Exception as error:  # One table's trouble must not hold up the others.
                    rooms[id_].drawn = state
                    self._report(error)
