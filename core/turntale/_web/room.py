"""One session that a server has open, and the screens that follow it."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

from turntale._web.lanes import Lane
from turntale._web.scene import Scene, Scenes
from turntale._web.watchdog import Watchdog
from turntale.sessions import Link, Refused, Session, Store

T = TypeVar("T")


class Screen(Protocol):
    link: Link

    def show(self, scene: Scene | None) -> None:
        """Take the newest scene, or learn that there will be no more. It must not block."""


class Room:
    """All work on the session is done in its lane, and each change redraws every screen."""

    def __init__(
        self,
        session: Session,
        store: Store,
        watchdog: Watchdog,
        report: Callable[[Exception], None],
    ) -> None:
        self.scenes = Scenes(session)
        self.lane, self._spare = Lane(watchdog, session.id), Lane(watchdog, session.id)
        self.screens: set[Screen] = set()
        self.waiters: set[Callable[[], None]] = set()
        """Each is called after a redraw, and must not block."""
        self.links: dict[str, Link] = {}
        """Those that were admitted, by token. Each job still checks that its link works."""
        self.drawn_stamp, self.drawn_move = "not yet", 0
        """Where the session stood when the screens were last drawn."""
        self._store, self._report = store, report
        self._moves_waiting = 0
        self._is_redraw_due = False

    @property
    def has_failed(self) -> bool:
        return bool(self.lane.fault or self._spare.fault)

    @property
    def is_followed(self) -> bool:
        return bool(self.screens or self.waiters)

    async def read(self, link: Link, work: Callable[[Scenes], T]) -> T:
        """A move may be waiting for the store, so beside one the session is opened afresh."""

        def afresh() -> T:
            scenes = Scenes(self._store.admit(link.token)[0])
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
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        for wake in list(self.waiters):
            wake()

    def _redraw(self) -> None:
        self._is_redraw_due = False
        session, screens = self.scenes.session, list(self.screens)
        with session.hold():
            scenes = {link: self._scene(link) for link in {screen.link for screen in screens}}
            self.drawn_stamp, self.drawn_move = session.stamp, session.move
        for screen in screens:
            screen.show(scenes[screen.link])
        self._wake_waiters()

    def _scene(self, link: Link) -> Scene | None:
        try:
            return self.scenes.scene(link)
        except Refused:
            return None

    def _redrawn(self, future: "Future[None]") -> None:
        if isinstance(error := future.exception(), Exception):
            self._is_redraw_due = False
            self.end_screens()
            if not isinstance(error, Refused):
                self._report(error)
