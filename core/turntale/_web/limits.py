"""How much one server takes on."""

import os
import time
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from turntale._client.basics import limits
from turntale.sessions import Link, Refused

SCREENS = 10_000
WORKERS = min(os.cpu_count() or 1, 8)
_CALLERS_REMEMBERED = 20_000


class Limits(Struct, frozen=True):
    request_bytes: int = limits.REQUEST_BYTES
    request_seconds: float = 30
    """How long a request's body may take to arrive."""
    workers: int = WORKERS
    job_megabytes: int = 500
    """How much a worker may grow during one job."""
    job_seconds: float = 300
    """How long a job may take in all, beyond the patience for one call into a game."""
    health_seconds: float = 5
    burst: int = 60
    per_second: float = 10
    streams: int = SCREENS
    streams_per_seat: int = 8
    spectators: int = 100


class Rates:
    """A token bucket for each caller. For use on the event loop only."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, caller: Hashable, cost: float = 1) -> None:
        burst, rate, now = self._limits.burst, self._limits.per_second, time.monotonic()
        left, then = self._buckets.pop(caller, (burst, now))
        left = min(burst, left + (now - then) * rate)
        self._buckets[caller] = (left - cost if left >= cost else left), now
        if len(self._buckets) > _CALLERS_REMEMBERED:
            self._buckets.popitem(last=False)
        if left < cost:
            message = f"That is more than {rate:g} requests a second. Wait a moment, and try again."
            raise Refused(message, "too_fast")


class Streams:
    """Counts the open streams. For use on the event loop only."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._open: Counter[Link] = Counter()
        self._total = 0

    @contextmanager
    def one_more(self, link: Link) -> Iterator[None]:
        most = self._limits.streams_per_seat if link.takes_part else self._limits.spectators
        if self._open[link] >= most:
            message = f"This link is live on {most} screens, which is the limit. Close one."
            raise Refused(message, "too_many_streams")
        if self._total >= self._limits.streams:
            message = f"This server is live on {self._limits.streams:,} screens, its limit."
            raise Refused(message, "too_many_streams")
        self._open[link] += 1
        self._total += 1
        try:
            yield
        finally:
            self._open[link] -= 1
            self._total -= 1
            if not self._open[link]:
                del self._open[link]
