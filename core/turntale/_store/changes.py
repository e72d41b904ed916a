"""Waiting for a change, by the store's one feed of news."""

import time
from collections.abc import Iterator
from contextlib import closing

from turntale._store.storage import Storage

_LOOK_SECONDS = 0.25
"""The news tells only of moves, and can miss some. A time limit runs out with no news at all."""


def changes(storage: Storage, timeout: float) -> Iterator[None]:
    """Yield at once, and then whenever a session may have changed, until `timeout` seconds pass."""
    looked = time.monotonic()
    deadline = looked + timeout
    yield
    if timeout <= 0:
        return
    with closing(storage.news()) as news:
        for moved in news:
            now = time.monotonic()
            if moved or now >= min(looked + _LOOK_SECONDS, deadline):
                looked = now
                yield
            if now >= deadline:
                return
