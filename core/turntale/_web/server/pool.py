"""Choosing a worker for each job, and starting and stopping workers.

A table's jobs go to the worker that did its last one, which still has the session open. If that
worker is held up by a long job or falls behind, another takes the table over.

A table is *troubled* while its own job holds a worker up, and for a while after its job has died.
Its jobs then go to workers that are kept apart, so that its next death costs no other table.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from turntale._web.failures import LoggedFault
from turntale._web.jobs import WorkerSettings
from turntale._web.limits import Limits
from turntale._web.server.deaths import WorkerDied
from turntale._web.server.process import HELD_UP_SECONDS, Job, WorkerProcess

_CHECK_SECONDS = 0.05
_TABLES_BEFORE_ANOTHER_WORKER = 50
_HELD_UP_AT_MOST = 8
"""So many workers that are held up can be replaced meanwhile, and as many again of those apart."""
_TROUBLED_SECONDS, _IDLE_SECONDS = 600, 60
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 8
_STOP_SECONDS, _STORE_SECONDS = 6, 30


class Pool:
    def __init__(self, settings: WorkerSettings, limits: Limits, logger: Any) -> None:
        self._settings, self._limits, self._logger = settings, limits, logger
        self._workers: dict[WorkerProcess, asyncio.Task[None]] = {}
        self._waiting: list[Job] = []
        self._is_stopped = False
        self._died_at: dict[str, float] = {}
        """When a job of each table last died."""
        self._deaths_in_a_row: Counter[bool] = Counter()
        self._no_start_before = {False: 0.0, True: 0.0}
        """Both of these are kept separately for the workers that are apart."""

    def add(self, job: Job) -> asyncio.Future[Any]:
        """The future gets what the job's function returns or raises, or else `WorkerDied`."""
        if self._is_stopped:
            job.finish(None, WorkerDied("The server is stopping.", "interrupted"))
        else:
            self._waiting.append(job)
            self._hand_out()
        return job.done

    def stop(self) -> None:
        """Cut short the jobs in hand, and refuse the rest."""
        self._is_stopped, waiting, self._waiting = True, self._waiting, []
        for job in waiting:
            self.add(job)
        for worker in self._workers:
            worker.retire()

    def replace_workers(self) -> None:
        """Start afresh, as if no table had made trouble. A job that is cut short is tried again."""
        if self._is_stopped:
            return
        for worker in self._workers:
            worker.retire()
        self._settings = self._settings._replace(reloads=self._settings.reloads + 1)
        self._died_at, self._no_start_before = {}, {False: 0.0, True: 0.0}
        self._start(apart=False)

    async def keep_running(self) -> None:
        """Look after the workers until they have stopped."""
        self._start(apart=False)
        while not self._is_stopped:
            for worker in self._workers:
                worker.check_limits()
            if self._is_store_busy():
                then = time.monotonic() - _STORE_SECONDS
                busy = LoggedFault("The store has been busy too long. Try again.", "store_failed")
                self._fail([e for e in self._waiting if e.writes and e.queued_at < then], busy)
            self._hand_out()
            self._resize(apart=False)
            self._resize(apart=True)
            await asyncio.sleep(_CHECK_SECONDS)
        if self._workers:
            await asyncio.wait(self._workers.values(), timeout=_STOP_SECONDS)

    def _hand_out(self) -> None:
        """New tables go to the worker that has fewest."""
        free = [worker for worker in self._workers if worker.is_free]
        for worker in sorted(free, key=lambda each: len(each.tables)):
            if job := self._job_for(worker):
                self._waiting.remove(job)
                for other in self._workers.keys() - {worker}:
                    other.tables.discard(job.table)
                worker.begin(job)

    def _job_for(self, worker: WorkerProcess) -> Job | None:
        """Take the oldest job that is no other worker's, or else one that has waited too long."""
        others = [each for each in self._able(worker.apart) if each is not worker]
        oldest = None
        for job in self._ready_jobs(worker.apart):
            if not any(job.table in other.tables for other in others):
                return job
            oldest = oldest or job
        return oldest if oldest and _has_waited(oldest.queued_at) else None

    def _ready_jobs(self, apart: bool) -> Iterator[Job]:
        """Yield the waiting jobs of troubled tables, or of the rest, whose lanes are clear."""
        lanes = {(each.job.table, each.job.lane) for each in self._workers if each.job}
        holding_up = {each.job.table for each in self._workers if each.job and each.is_held_up}
        lately = time.monotonic() - _TROUBLED_SECONDS
        is_store_busy = self._is_store_busy()
        for job in self._waiting:
            if job.writes and is_store_busy:  # It would only hold up one more worker.
                continue
            is_troubled = job.table in holding_up or self._died_at.get(job.table, lately) > lately
            if is_troubled == apart and (job.table, job.lane) not in lanes:
                yield job

    def _is_store_busy(self) -> bool:
        return not all(_has_waited(each.blocked_at) for each in self._workers)

    def _able(self, apart: bool) -> list[WorkerProcess]:
        workers = (each for each in self._workers if each.apart == apart)
        return [each for each in workers if not (each.is_held_up or each.is_ending)]

    def _resize(self, apart: bool) -> None:
        able, most = self._able(apart), 1 if apart else self._limits.workers
        if not all(worker.started_at for worker in able):
            return
        if self._needs_another(able, most, apart):
            has_room = sum(each.apart == apart for each in self._workers) < most + _HELD_UP_AT_MOST
            if has_room and time.monotonic() >= self._no_start_before[apart]:
                self._start(apart)
        elif able and (least_used := min(able, key=lambda each: len(each.tables))).is_free:
            is_idle = time.monotonic() - least_used.since > _IDLE_SECONDS
            if len(able) > most or (is_idle and (apart or len(able) > 1)):
                least_used.retire()

    def _needs_another(self, able: list[WorkerProcess], most: int, apart: bool) -> bool:
        if not able:
            return any(self._ready_jobs(apart))
        # A short hold-up, such as a garbage collection, is over before another could start.
        if sum(each.apart == apart and not each.is_stuck for each in self._workers) >= most:
            return False
        is_growing = not all(_has_waited(each.took_table_at) for each in able)
        if is_growing and all(len(each.tables) >= _TABLES_BEFORE_ANOTHER_WORKER for each in able):
            return True
        started_at = max(each.started_at for each in able)
        return any(_has_waited(max(job.queued_at, started_at)) for job in self._ready_jobs(apart))

    def _start(self, apart: bool) -> None:
        worker = WorkerProcess(self._settings, self._limits, apart)
        self._workers[worker] = asyncio.create_task(self._run_worker(worker))

    async def _run_worker(self, worker: WorkerProcess) -> None:
        def on_free() -> None:
            if worker.tables:  # It has done a job.
                self._deaths_in_a_row[worker.apart] = 0
            self._hand_out()

        death = await worker.run(on_free)
        del self._workers[worker]
        if worker.job or not worker.was_retired:
            self._after_death(worker, death)

    def _after_death(self, worker: WorkerProcess, death: WorkerDied) -> None:
        """Put off the next start. Try the job once more, or fail it and those behind it."""
        job, apart, now = worker.job, worker.apart, time.monotonic()
        at = {"table": job.table} if job else {}
        self._logger.error("worker_died", code=death.code, message=death.message, **at)
        pause = _FIRST_PAUSE_SECONDS * 2 ** min(self._deaths_in_a_row[apart], 10)
        self._no_start_before[apart] = now + min(pause, _LONGEST_PAUSE_SECONDS)
        self._deaths_in_a_row[apart] += 1
        if job is None:
            if not (worker.started_at or self._able(apart)):
                self._fail(list(self._ready_jobs(apart)), death)
            return
        if not worker.was_retired:
            self._died_at[job.table] = now
        if not death.was_interrupted:
            behind = [e for e in self._waiting if (e.table, e.lane) == (job.table, job.lane)]
            self._fail(behind, death)
        elif job.is_safe_to_repeat and not (job.is_second_try or self._is_stopped):
            job.is_second_try = True
            self._waiting.insert(0, job)
            return
        job.finish(None, death)

    def _fail(self, jobs: list[Job], error: Exception) -> None:
        for job in jobs:
            self._waiting.remove(job)
            job.finish(None, error)


def _has_waited(since: float) -> bool:
    return time.monotonic() - since > HELD_UP_SECONDS
