"""The one feed of changes, behind every way of waiting."""

import time
from collections.abc import Iterator

from turntale._store.storage import Storage

_LONGEST_SLEEP = 1.0
"""A notification can be lost, and a time limit runs out with no change at all."""


def changes(storage: Storage, timeout: float) -> Iterator[None]:
    """Yield at once, and then whenever a session may have changed, until `timeout` seconds pass."""
    deadline = time.monotonic() + timeout
    yield
    while (left := deadline - time.monotonic()) > 0:
        storage.pause(min(left, _LONGEST_SLEEP))
        yield
