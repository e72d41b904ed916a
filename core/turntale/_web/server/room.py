"""One table that a server has open: its jobs, and the screens that follow it."""

import asyncio
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar

from turntale._web.failures import LoggedFault, fit_to_show
from turntale._web.jobs import Call
from turntale._web.moves import has_arrived
from turntale._web.server.pool import Pool
from turntale._web.server.process import Job, WorkerDied
from turntale._web.updates import Drawn, OnScreen, draw_screens
from turntale._web.worker import OpenTable, Worker
from turntale.sessions import Link, Session, Store, TurntaleError, requests

T = TypeVar("T")
Args = ParamSpec("Args")


class Screen(Protocol):
    link: Link
    has: OnScreen

    def show(self, drawn: Drawn | None) -> None:
        """Take an update, or learn that there will be no more."""


class StoredUnanswered(Exception):
    """A move was stored, but its worker died before it had made the reply."""

    def __init__(self, session: Session, move: int, why: str) -> None:
        self.session, self.move, self.why = session, move, why


class Room:
    """Moves, reads and long reads have a lane each, so that none waits long for another kind."""

    def __init__(self, session: Session, store: Store, pool: Pool, logger: Any) -> None:
        self.session = session
        self.screens: set[Screen] = set()
        self.waiters: set[asyncio.Event] = set()
        """Each is set after a redraw."""
        self.links: dict[str, Link] = {}
        """Those that were admitted, by token. Each job still checks that its link works."""
        self.drawn_stamp, self.drawn_move = "not yet", 0
        """Where the session stood when the screens were last drawn."""
        self.scrub_owed = False
        """A text was struck here, and the store's files may still hold it."""
        self._store, self._pool, self._logger = store, pool, logger
        self._is_redraw_due = False
        self._drawing: asyncio.Task[None] | None = None

    @property
    def is_followed(self) -> bool:
        return bool(self.screens or self.waiters)

    async def read(self, job: Callable[..., T], *args: Any, lane: str = "reads") -> T:
        """Do a job that can safely be done twice. It is given an `OpenTable`, and then `args`."""
        try:
            result: T = await self._pool.add(self._job(lane, job, args))
        except WorkerDied as death:
            if death.code != "interrupted":
                raise
            result = await self._pool.add(self._job(lane, job, args))
        return result

    async def move(self, link: Link, make: Callable[..., T], *args: Any) -> T:
        """Do a job that submits requests. If its worker dies, find out what was stored."""
        job = self._job("moves", make, args)
        try:
            result: T = await self._pool.add(job)
            return result
        except WorkerDied as death:
            raise await asyncio.to_thread(self._outcome, job.submitted, link, death) from None
        finally:
            if any(isinstance(each, requests.Strike) for each in job.submitted):
                self.scrub_owed = self._store.path is not None
            self.redraw()

    def tick(self) -> None:
        """Have the moves that are due made. The news will tell of them, and the log of a fault."""
        job = self._job("moves", OpenTable.tick, ())
        self._pool.add(job).add_done_callback(lambda done: done.exception())

    def _job(self, lane: str, job: Callable[..., Any], args: tuple[Any, ...]) -> Job:
        name, id_ = self.session.name, self.session.id
        return Job(f"session {name}", lane, Call(Worker.at_table, (name, id_, job, *args)))

    def _outcome(self, wanted: list[requests.Request], link: Link, death: WorkerDied) -> Exception:
        def fault(outcome: str) -> LoggedFault:
            return LoggedFault(f"{death.message} {outcome}", death.code)

        if not wanted:
            return fault("This request was not carried out.")
        try:
            session = self._store.open(self.session.name)  # A session is for one thread at a time.
            self._store.check_writable(session)
            arrived = [has_arrived(each, session, link) for each in wanted]
            move = session.requested(wanted[-1].request or "") or session.move
        except TurntaleError as error:
            fit_to_show(error, self._logger)
            return fault("It is not known whether your move was stored. Look before you repeat it.")
        if not any(arrived):
            return fault("Your move was not stored.")
        # A strike goes on to the session's forks after its move is stored.
        if not all(arrived) or isinstance(wanted[-1], requests.Strike):
            return fault("It may have been done only in part. Send it again to finish it.")
        return StoredUnanswered(session, move, death.message)

    def redraw(self) -> None:
        """Have every screen brought up to date."""
        self._is_redraw_due = self.is_followed
        if self._is_redraw_due and not self._drawing:
            self._drawing = asyncio.create_task(self._keep_drawing())

    def end_screens(self) -> None:
        """Each page then asks again, and is told why or carries on."""
        for screen in self.screens:
            screen.show(None)
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        for waiter in self.waiters:
            waiter.set()

    async def _keep_drawing(self) -> None:
        try:
            while self._is_redraw_due:
                self._is_redraw_due = False
                views = {screen: (screen.link, screen.has) for screen in self.screens}
                self.drawn_stamp, self.drawn_move, updates = await self.read(
                    draw_screens, set(views.values()), self.scrub_owed
                )
                for screen, view in views.items():
                    screen.show(updates[view])
                self._wake_waiters()
        except TurntaleError:
            self.end_screens()
        finally:
            self._drawing = None
