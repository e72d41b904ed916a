"""One worker process, as the server sees it: its job, its pipe and its limits."""

import asyncio
import os
import pickle
import signal
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from turntale._web.jobs import (
    LENGTH,
    MARK,
    Call,
    Result,
    Submitting,
    WaitingForStore,
    WorkerSettings,
    framed,
)
from turntale._web.limits import Limits
from turntale._web.server.deaths import WorkerDied, death_from

HELD_UP_SECONDS, _STUCK_SECONDS = 0.25, 1
_PROGRAM = """
import signal
for each in signal.SIGINT, signal.SIGTERM:  # They may be sent to all, but are for the server.
    signal.signal(each, signal.SIG_IGN)
from turntale._web.worker import main; main()
"""
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class Job:
    """Of the jobs with one `table` and `lane`, one runs at a time, and they run in order."""

    def __init__(self, table: str, lane: str, call: Call, *, writes: bool = False) -> None:
        self.table, self.lane, self.writes, self._call = table, lane, writes, call
        self.done: asyncio.Future[Any] = asyncio.Future()
        self.queued_at, self.is_waiting = time.monotonic(), True
        self.submitting = Submitting([])
        self.is_second_try = False

    @property
    def is_safe_to_repeat(self) -> bool:
        return not self.writes

    def begin(self) -> Call:
        self.is_waiting = False
        return self._call

    def finish(self, value: Any, error: Exception | None = None) -> None:
        self.is_waiting = False
        if not self.done.cancelled():
            self.done.set_exception(error) if error else self.done.set_result(value)
            self.done.exception()  # It has been logged, so asyncio need not if nobody waits.


class WorkerProcess:
    """One that is `apart` serves only the tables that have made trouble, at a low priority."""

    def __init__(self, settings: WorkerSettings, limits: Limits, apart: bool) -> None:
        self.apart = apart
        self.tables: set[str] = set()
        """Those whose last job was done here."""
        self.took_table_at = self.blocked_at = 0.0
        self.job: Job | None = None
        self.since = time.monotonic()
        """When it last began or finished a job."""
        self.started_at = 0.0
        """When it became ready for jobs, if it has."""
        self.is_ending = self.was_retired = False
        self._settings, self._limits = settings, limits
        self._process: Process | None = None
        self._usage: psutil.Process | None = None
        self._bytes_before_job = 0
        self._weighed_job: Job | None = None
        self._passed_limit = ""

    @property
    def is_free(self) -> bool:
        return bool(self.started_at) and not (self.job or self.is_ending)

    @property
    def is_held_up(self) -> bool:
        return self.job is not None and time.monotonic() - self.since > HELD_UP_SECONDS

    @property
    def is_stuck(self) -> bool:
        return self.job is not None and time.monotonic() - self.since > _STUCK_SECONDS

    def begin(self, job: Job) -> None:
        self.job, self.since = job, time.monotonic()
        if job.table not in self.tables:
            self.tables.add(job.table)
            self.took_table_at = self.since
        self._send(job.begin())

    def retire(self) -> None:
        """Have it end once its listeners have caught up, or at once if it has a job in hand."""
        if self.job or not self.started_at:
            self._kill()
        elif self._process and self._process.stdin:
            self._process.stdin.close()
        self.is_ending = self.was_retired = True

    async def run(self, on_free: Callable[[], None]) -> WorkerDied:
        """Start the process, and take in its messages until it ends. Return why it did."""
        try:
            self._process = await asyncio.create_subprocess_exec(
                sys.executable,
                *("-P", "-c", _PROGRAM),
                stdin=PIPE,
                stdout=PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        except OSError:
            return self._death("")
        try:
            if self.was_retired:
                self._kill()
            self._send(self._settings)
            assert self._process.stdout
            stack = await self._read(self._process.stdout, on_free)
        finally:
            self._kill()
        await self._process.wait()
        return self._death(stack)

    async def _read(self, pipe: asyncio.StreamReader, on_free: Callable[[], None]) -> str:
        """Return the stack that the worker wrote as it died, if it wrote one."""
        try:
            while True:
                await pipe.readuntil(MARK)  # Python may print something of its own as it starts.
                (length,) = LENGTH.unpack(await pipe.readexactly(LENGTH.size))
                self._take(pickle.loads(await pipe.readexactly(length)))
                if not self.job:
                    on_free()
        except asyncio.IncompleteReadError as end:
            return end.partial.decode(errors="replace")
        except Exception:  # The stack was written into the middle of a message.
            return ""

    def _take(self, message: object) -> None:
        match message:
            case WaitingForStore():
                self.blocked_at = time.monotonic()
            case Submitting() if self.job:
                self.job.submitting = message
            case Result(value, error) if self.job:
                self.job.finish(value, error)
                self.job, self.since = None, time.monotonic()
            case int(pid):
                self._note_start(pid)

    def _note_start(self, pid: int) -> None:
        """The worker says what its id is, since on Windows a launcher may have started it."""
        self._usage, self.started_at = psutil.Process(pid), time.monotonic()
        self.since = self.started_at
        self.check_limits()
        if self.apart:
            with suppress(psutil.AccessDenied):  # It is lower already.
                self._usage.nice(_LOW_PRIORITY)

    def check_limits(self) -> None:
        """End a job that has gone on or grown too much. The worker times a game's code itself."""
        with suppress(psutil.Error):
            if self._passed_limit:
                self._kill()  # It was asked for its stack at the last check.
            elif self._usage:
                used, limits = self._usage.memory_info().rss, self._limits
                if self.job is None or self._weighed_job not in (None, self.job):
                    self._bytes_before_job = used
                self._weighed_job, seconds = self.job, time.monotonic() - self.since
                if used - self._bytes_before_job > limits.job_megabytes * 1e6:
                    self._stop_job(f"took more than {limits.job_megabytes} MB of memory")
                elif self.job and seconds > limits.job_seconds + self._settings.patience:
                    self._stop_job(f"did not finish in {limits.job_seconds:g} seconds")

    def _stop_job(self, passed_limit: str) -> None:
        self._passed_limit, self.is_ending = passed_limit, True
        if sys.platform != "win32" and self._usage:
            self._usage.send_signal(signal.SIGUSR1)

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(framed(message))

    def _kill(self) -> None:
        self.is_ending = True
        with suppress(ProcessLookupError):
            if self._process:
                self._process.kill()

    def _death(self, stack: str) -> WorkerDied:
        death = death_from(stack, self._passed_limit, self._settings.patience)
        if death.was_interrupted and not self.started_at:
            message = "The server cannot start a worker. Its owner's log may say why."
            return WorkerDied(message, "interrupted")
        return death
