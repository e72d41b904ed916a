"""Thread-safe forms of some helpers of the standard library."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy(Generic[T]):
    """A `cached_property` without the lock that, on 3.11, all instances of a class share."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make

    def __get__(self, instance: object, owner: object = None) -> T:
        value = vars(instance)[self._make.__name__] = self._make(instance)
        return value


class _SplitStdout:
    """Stands in for `sys.stdout`, and is stderr to the `threads` alone."""

    def __init__(self) -> None:
        self.real = sys.stdout
        self.threads: list[int] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if threading.get_ident() in self.threads else self.real, name)


_split, _splitting = _SplitStdout(), threading.Lock()


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Redirect this thread's stdout. Two overlapping `redirect_stdout`s may never restore it."""
    with _splitting:
        if not isinstance(sys.stdout, _SplitStdout):
            _split.real, sys.stdout = sys.stdout, _split
        _split.threads.append(threading.get_ident())
    try:
        yield
    finally:
        with _splitting:
            _split.threads.remove(threading.get_ident())
            if not _split.threads and isinstance(sys.stdout, _SplitStdout):
                sys.stdout = _split.real


class RecentValues:
    """The last few values that were costly to make. Two threads may each make the same one."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._values: OrderedDict[object, object] = OrderedDict()

    def get(self, key: object, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return cast("T", self._values[key])
        value = make()
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value
