"""The sessions that a server has open, and the screens that follow them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol
from weakref import WeakValueDictionary

from turntale._web.scene import Scene, SceneBuilder
from turntale.sessions import Catalog, Link, Refused, Session, Store, TurntaleError

_IDLE_ROOMS = 100
_SWEEP_SECONDS = 0.05
"""The least time between looks for other processes' moves, each of which reads every head."""


class Screen(Protocol):
    link: Link

    def show(self, scene: Scene | TurntaleError) -> None:
        """Take the newest scene, or the reason why there will be no more. It must not block."""


class Room:
    """One session. Threads take turns at it, and whoever changes it redraws every screen."""

    def __init__(self, session: Session, catalog: Catalog) -> None:
        self.session, self._catalog = session, catalog
        self.screens: set[Screen] = set()
        self.drawn = "not yet"
        """The session's stamp, as the screens show it."""
        self.lock = threading.RLock()
        self._builders: dict[tuple[str, str | None], SceneBuilder] = {}

    @contextmanager
    def reading(self, link: Link) -> Iterator[None]:
        """Hold the session at its newest move, or refuse if the link no longer works."""
        with self.lock, self.session.hold():
            self.session.check(link.token)
            yield

    def scene(self, link: Link) -> Scene:
        with self.reading(link):
            if (viewer := (link.role, link.seat)) not in self._builders:
                self._builders[viewer] = SceneBuilder(self.session, link, self._catalog)
            return self._builders[viewer].scene()

    def join(self, screen: Screen) -> None:
        with self.lock:
            screen.show(self.scene(screen.link))
            self.screens.add(screen)

    def redraw(self) -> None:
        """Bring every screen up to date. A failure is theirs to report: the move is stored."""
        with self.lock:
            screens = list(self.screens)
            try:
                with self.session.hold():
                    for screen in screens:
                        try:
                            screen.show(self.scene(screen.link))
                        except Refused as refusal:
                            screen.show(refusal)
                    self.drawn = self.session.stamp
            except TurntaleError as error:
                for screen in screens:
                    screen.show(error)


class Rooms:
    """A room stays open while a screen or a request holds it, and then for a while."""

    def __init__(self, store: Store, report: Callable[[Exception], None]) -> None:
        self._store, self._report = store, report
        self._open: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: OrderedDict[str, Room] = OrderedDict()
        self._lock = threading.Lock()

    def enter(self, token: str) -> tuple[Room, Link]:
        session, link = self._store.admit(token)
        with self._lock:
            room = self._open.get(session.id) or Room(session, self._store.catalog)
            self._open[session.id] = self._recent[session.id] = room
            self._recent.move_to_end(session.id)
            if len(self._recent) > _IDLE_ROOMS:
                self._recent.popitem(last=False)
        return room, link

    def watched(self) -> list[Room]:
        with self._lock:
            return [room for room in self._open.values() if room.screens]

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
                self._sweep()
            except Exception as error:
                self._report(error)
                done.wait(1)

    def _sweep(self) -> None:
        rooms = {room.session: room for room in self.watched()}
        seen = {session: room.drawn for session, room in rooms.items()}
        for session, stamp in self._store.watch(seen, 0.25).items():
            if stamp != rooms[session].drawn:
                try:
                    rooms[session].redraw()
                except Exception as error:  # One table's trouble must not hold up the others.
                    rooms[session].drawn = stamp
                    self._report(error)
