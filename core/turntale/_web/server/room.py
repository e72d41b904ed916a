"""One table that a server has open: its jobs, and the screens that follow it."""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from turntale._web.jobs import Call
from turntale._web.server.outcome import outcome_of
from turntale._web.server.pool import Pool
from turntale._web.server.process import Job, WorkerDied
from turntale._web.updates import Drawing, Drawn, OnScreen, do_and_draw
from turntale._web.worker import OpenTable, Worker
from turntale.sessions import Link, Session, Store, requests

T = TypeVar("T")


class Screen(Protocol):
    link: Link
    has: OnScreen

    def show(self, drawn: Drawn | None) -> None:
        """Take an update, or learn that there will be no more."""


class Room:
    """Changes, reads and long reads have a lane each, so that none waits long for another kind."""

    def __init__(self, session: Session, store: Store, pool: Pool) -> None:
        self.session = session
        self.screens: set[Screen] = set()
        self.waiters: set[asyncio.Event] = set()
        """Each is set after the screens are drawn."""
        self.links: dict[str, Link] = {}
        """Those that were admitted, by token. Each job still checks that its link works."""
        self.drawn_stamp, self.drawn_move = "not yet", 0
        """Where the session stood when the screens were last drawn."""
        self.scrub_owed = False
        """A text was struck here, and the store's files may still hold it."""
        self._store, self._pool = store, pool
        self._redraw: Job | None = None

    @property
    def is_followed(self) -> bool:
        return bool(self.screens or self.waiters)

    def call(self, work: Callable[..., Any], *args: Any) -> Call:
        """Return the call that gives `work` this session's `OpenTable`, and then `args`."""
        return Call(Worker.at_table, (self.session.name, self.session.id, work, *args))

    async def read(self, work: Callable[..., T], *args: Any, lane: str = "reads") -> T:
        """Have a worker do what can safely be done twice."""
        job = self.session.name, lane, self.call(work, *args)
        try:
            result: T = await self._pool.add(Job(*job))
        except WorkerDied as death:
            if not _was_interrupted(death):
                raise
            result = await self._pool.add(Job(*job))
        return result

    async def move(self, link: Link, work: Callable[..., T], *args: Any) -> T:
        """Have a worker submit requests. If it dies, find out what was stored."""
        job = _Change(self, Call(work, args))
        try:
            result: T = await self._pool.add(job)
            return result
        except WorkerDied as death:
            facts = self._store, self.session.name, link, job.submitted, death
            raise await asyncio.to_thread(outcome_of, *facts) from None
        finally:
            if self._store.path and any(isinstance(e, requests.Strike) for e in job.submitted):
                self.scrub_owed = True
                self.redraw()

    def tick(self) -> None:
        """Have the moves that are due made. Nobody waits for them, and a failure is logged."""
        self._pool.add(_Change(self, Call(OpenTable.tick, ())))

    def redraw(self, *, is_second_try: bool = False) -> None:
        """Have every screen brought up to date."""

        def afterwards(done: asyncio.Future[None]) -> None:
            if _was_interrupted(done.exception()) and not is_second_try:
                self.redraw(is_second_try=True)
            elif done.exception():
                self.end_screens()

        if self.is_followed and not (self._redraw and self._redraw.is_waiting):
            self._redraw = _Change(self, Call(OpenTable.do_nothing, ()))
            self._pool.add(self._redraw).add_done_callback(afterwards)

    def show(self, drawing: Drawing, screens: list[Screen]) -> None:
        self.drawn_stamp, self.drawn_move = drawing.stamp, drawing.move
        for screen in screens:
            screen.show(drawing.updates.get((screen.link, screen.has)))
        for waiter in self.waiters:
            waiter.set()

    def end_screens(self) -> None:
        """Each page then asks again, and is told why or carries on."""
        self.show(Drawing(self.drawn_stamp, self.drawn_move, {}), list(self.screens))


def _was_interrupted(error: BaseException | None) -> bool:
    """Say whether a job's worker died through no known fault of the job's."""
    return isinstance(error, WorkerDied) and error.code == "interrupted"


class _Change(Job):
    """A job that ends by drawing the screens. Being of one lane, no two of them overlap."""

    def __init__(self, room: Room, work: Call) -> None:
        super().__init__(room.session.name, "changes", work)
        self._room = room
        self._screens: list[Screen] = []

    def begin(self) -> Call:
        room, work, self._screens = self._room, super().begin(), list(self._room.screens)
        views = {(screen.link, screen.has) for screen in self._screens}
        return room.call(do_and_draw, work, views, room.scrub_owed)

    def finish(self, value: Any, error: Exception | None = None) -> None:
        if not error:
            value, drawing = value
            self._room.show(drawing, self._screens)
        super().finish(value, error)
