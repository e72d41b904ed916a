"""One table that a server has open: its jobs, and the screens that follow it."""

import asyncio
from asyncio import to_thread
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from turntale._web.jobs import Call
from turntale._web.server.deaths import WorkerDied
from turntale._web.server.outcome import outcome_of
from turntale._web.server.pool import Pool
from turntale._web.server.process import Job
from turntale._web.updates import View, do_and_draw
from turntale._web.worker import OpenTable, Worker
from turntale.sessions import Fault, Link, Session, Store, requests

if TYPE_CHECKING:
    from turntale._web.server.live import Screen

T = TypeVar("T")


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
        self._heard_of = 0
        self.is_changing = False

    @property
    def is_followed(self) -> bool:
        return bool(self.screens or self.waiters)

    def call(self, work: Callable[..., Any], *args: Any) -> Call:
        """Return the call that gives `work` this session's `OpenTable`, and then `args`."""
        return Call(Worker.at_table, (self.session.name, self.session.id, work, *args))

    async def read(self, work: Callable[..., T], *args: Any, lane: str = "reads") -> T:
        """Have a worker do what can safely be done twice."""
        result: T = await self._pool.add(Job(self.session.name, lane, self.call(work, *args)))
        return result

    async def move(self, link: Link, work: Callable[..., T], *args: Any) -> T:
        """Have a worker submit requests. If it dies, find out what was stored."""
        job = _Change(self, Call(work, args))
        try:
            result: T = await self._pool.add(job)
            return result
        except WorkerDied as death:
            raise await to_thread(outcome_of, self._store, link, job.submitting, death) from None
        finally:
            if any(isinstance(each, requests.Strike) for each in job.submitting.requests):
                with suppress(Fault):
                    self.scrub_owed = await to_thread(self._store.scrub_owed)
                self.redraw()

    def tick(self) -> None:
        """Have the moves that are due made. Nobody waits for them, and a failure is logged."""
        self._pool.add(_Change(self, Call(OpenTable.tick, ())))

    def hear_of(self, move: int) -> None:
        """Take in news of a move. One that the change in hand has made needs no second drawing."""
        self._heard_of = move
        if move > self.drawn_move and not self.is_changing:
            self.redraw()

    def redraw(self) -> None:
        """Have every screen brought up to date."""

        def end_on_failure(done: asyncio.Future[None]) -> None:
            if done.exception():
                self.end_screens()

        if self.is_followed and not (self._redraw and self._redraw.is_waiting):
            self._redraw = _Change(self, None)
            self._pool.add(self._redraw).add_done_callback(end_on_failure)

    def after_change(self) -> None:
        self.is_changing, heard_of, self._heard_of = False, self._heard_of, 0
        if heard_of > self.drawn_move:
            self.redraw()

    def wake_waiters(self) -> None:
        for waiter in self.waiters:
            waiter.set()

    def end_screens(self) -> None:
        """Each page then asks again, and is told why or carries on."""
        for screen in self.screens:
            screen.show(None)
        self.wake_waiters()


class _Change(Job):
    """A job that does any `work`, and then draws the screens. No two of a room's overlap."""

    def __init__(self, room: Room, work: Call | None) -> None:
        self._room, self._work = room, work
        self._views: dict[Screen, View] = {}
        super().__init__(room.session.name, "changes", room.call(do_and_draw), writes=bool(work))

    @property
    def is_safe_to_repeat(self) -> bool:
        return not self.submitting.requests

    def begin(self) -> Call:
        room, (function, args) = self._room, super().begin()
        room.is_changing = True
        self._views = {screen: (screen.link, screen.has) for screen in room.screens}
        views = set(self._views.values()) if room.is_followed else None
        return Call(function, (*args, self._work, views, room.scrub_owed))

    def finish(self, value: Any, error: Exception | None = None) -> None:
        room, has_begun = self._room, not self.is_waiting
        value, drawing = value or (None, None)
        if drawing:
            room.drawn_stamp, room.drawn_move = drawing.stamp, drawing.move
            for screen, view in self._views.items():
                screen.show(drawing.updates.get(view))
            room.wake_waiters()
        super().finish(value, error)
        if has_begun:
            room.after_change()
