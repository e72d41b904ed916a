"""One worker process, as the server sees it: its pipe, its limits, and why it died."""

import asyncio
import os
import pickle
import re
import signal
import sys
import sysconfig
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import psutil

from turntale._client.basics import CORE_FOLDER, call_game
from turntale._web.failures import LoggedFault
from turntale._web.jobs import HEADER, Call, Result, Submitting, WorkerSettings, framed
from turntale._web.limits import Limits
from turntale.sessions import requests

HELD_UP_SECONDS = 0.25
_PROGRAM = """
import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle.
from turntale._web.worker import main; main()
"""
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_FRAME = re.compile(r'File "(.+)", line (\d+) in (.+)')


class Job:
    """Of the jobs with one `table` and `lane`, one runs at a time, and they run in order."""

    def __init__(self, table: str, lane: str, call: Call) -> None:
        self.table, self.lane, self._call = table, lane, call
        self.done: asyncio.Future[Any] = asyncio.Future()
        self.queued_at, self.is_waiting = time.monotonic(), True
        self.submitted: list[requests.Request] = []

    def begin(self) -> Call:
        self.is_waiting = False
        return self._call

    def finish(self, value: Any, error: Exception | None = None) -> None:
        self.is_waiting = False
        if not self.done.cancelled():
            self.done.set_exception(error) if error else self.done.set_result(value)
            self.done.exception()  # It has been logged, so asyncio need not if nobody waits.


class WorkerDied(LoggedFault):
    """The job was cut short. Its message says why, and not whether anything was stored."""


class WorkerProcess:
    """One that is `apart` serves only the tables that have made trouble, at a low priority."""

    def __init__(self, settings: WorkerSettings, limits: Limits, apart: bool) -> None:
        self.apart = apart
        self.tables: set[str] = set()
        """Those whose last job was done here."""
        self.took_table_at = 0.0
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
        with suppress(asyncio.IncompleteReadError, pickle.UnpicklingError, OSError, psutil.Error):
            while (header := await pipe.readexactly(HEADER.size))[0] == 0:
                match pickle.loads(await pipe.readexactly(HEADER.unpack(header)[1])):
                    case Submitting(wanted) if self.job:
                        self.job.submitted = wanted
                        continue
                    case Result(value, error) if self.job:
                        self.job.finish(value, error)
                    case int(pid):
                        self._note_start(pid)
                self.job, self.since = None, time.monotonic()
                on_free()
            return (header + await pipe.read()).decode(errors="replace")
        return ""

    def _note_start(self, pid: int) -> None:
        """The worker says what its id is, since on Windows a launcher may have started it."""
        self._usage, self.started_at = psutil.Process(pid), time.monotonic()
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
        if not self.started_at:
            message = "The server cannot start a worker. Its owner's log may say why."
            return WorkerDied(message, "interrupted")
        if place := _place_in_game(stack):
            what = f"The game's code, in {place},"
        elif self._passed_limit:
            what = "The work"
        else:
            return WorkerDied("The server's worker was interrupted.", "interrupted")
        if self._passed_limit:
            return WorkerDied(f"{what} {self._passed_limit}.", "runaway")
        if stack.startswith("Timeout"):
            patience = f"{self._settings.patience:g} seconds, which is this server's --patience"
            return WorkerDied(f"{what} did not finish in {patience}.", "runaway")
        return WorkerDied(f"{what} crashed.", "rules_failed")


def _place_in_game(stack: str) -> str:
    """Name the game's own line that was running, from the stacks that `faulthandler` wrote."""
    frames = _FRAME.findall(stack.rpartition("most recent call first")[2])  # The main thread's.
    if call_game.__name__ not in (name for _, _, name in frames):
        return ""
    called = list(takewhile(lambda frame: frame[2] != call_game.__name__, frames))
    foreign = [frame for frame in called if not _is_ours_or_pythons(frame[0])] or frames
    # The outermost is the game's. Those within it may be of libraries that it has called.
    folder = Path(foreign[-1][0]).parent
    file, line, name = next(frame for frame in foreign if Path(frame[0]).parent == folder)
    return f"{name} ({Path(file).name}:{line})"


def _is_ours_or_pythons(file: str) -> bool:
    def is_in(folder: str) -> bool:
        return file.startswith(folder.encode("ascii", "backslashreplace").decode() + os.sep)

    is_pythons = is_in(sysconfig.get_path("stdlib")) and "site-packages" not in file
    return is_pythons or is_in(CORE_FOLDER) or Path(file).parent.name in ("pluggy", "")
