"""What the server and a worker send each other.

The server sends the `WorkerSettings`, and then one `Call` at a time. The worker answers the first
with its process id. It answers a call with any `Submitting` or `WaitingForStore`,
and then a `Result`.
"""

import pickle
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from turntale.sessions import Catalog, TurntaleError, requests

MARK, LENGTH = b"\0", struct.Struct(">Q")
"""These go before each pickle. The stack that a dying worker writes has no such mark."""


class WorkerSettings(NamedTuple):
    db: str | None
    patience: float = 5
    """How many seconds one call into a game's code may take."""
    verbose: bool = False
    log_json: bool = False
    catalog: Callable[[], Catalog] = Catalog
    watched: Callable[[], set[str]] | None = None
    """With `--reload`, it lists the files whose change is to replace the workers."""
    reloads: int = 0
    """How often that has happened."""
    port: int = 0
    """The one that the server listens on."""


class Call(NamedTuple):
    """The function is given the `Worker`, and then the arguments."""

    function: Callable[..., Any]
    args: tuple[Any, ...]


class Submitting(NamedTuple):
    """The worker is about to submit these. If it dies, the server looks up their ids."""

    requests: list[requests.Request]
    is_repeat: bool = False
    """One of those ids has made a move already, so finding it would prove nothing."""


class WaitingForStore(NamedTuple):
    """The worker's write is being kept waiting. It says so several times a second."""


class Result(NamedTuple):
    value: Any
    error: TurntaleError | None = None


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return MARK + LENGTH.pack(len(data)) + data
