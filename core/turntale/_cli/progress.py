"""Showing how far a long command has come."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, TypeVar, cast

from turntale._client.basics import limits
from turntale._client.input import texts_of

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

Advance = Callable[[int, int | None], None]
"""Takes how much is done, and how much there is in all if that is known."""

QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


@contextmanager
def progress(label: str, *, printing: bool = False) -> Iterator[Advance]:
    """Draw a bar on stderr if that is a terminal, once the work has proved to be slow.

    A command that is `printing` to a terminal meanwhile is seen to be busy, and gets no bar.
    """
    shown = sys.stderr.isatty() and not (printing and sys.stdout.isatty())
    due = time.monotonic() + QUIET_SECONDS
    bar: Progress | None = None

    def advance(done: int, total: int | None) -> None:
        nonlocal bar, due
        if shown and (now := time.monotonic()) >= due:
            due = now + _REDRAW_SECONDS
            bar = bar or _started(label)
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()


def counted(items: Iterable[T], advance: Advance, total: int | None) -> Iterator[T]:
    """Pass `items` on, and count each as done."""
    for done, item in enumerate(items):
        advance(done, total)
        yield item


def metered(text: io.TextIOWrapper, advance: Advance) -> Iterator[str]:
    """Yield the lines of an archive or a backup, and count their bytes as done."""
    size, stream = None, cast(BinaryIO, text.buffer)
    if stream.seekable():
        start, size = stream.tell(), stream.seek(0, os.SEEK_END)
        stream.seek(start)
    for line in texts_of(text, limits.STORED_LINE_BYTES):
        advance(stream.tell() if size else 0, size)
        yield line


def _started(label: str) -> "Progress":
    from rich.progress import Progress

    from turntale._terminal.drawing.page import console

    bar = Progress(
        console=console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    )
    bar.add_task(label, total=None)
    bar.start()
    return bar
