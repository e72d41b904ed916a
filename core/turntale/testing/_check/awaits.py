"""Finding a call that was never awaited. It raises nothing: the question is simply not asked."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import CoroutineType

from turntale._game.blame import place_in_code

_NEVER_AWAITED = "coroutine .* was never awaited"


class Unawaited:
    """Collects Python's warnings of such calls, while it is `watching`."""

    def __init__(self) -> None:
        self._caught: list[warnings.WarningMessage] = []

    @contextmanager
    def watching(self) -> Iterator[None]:
        depth = sys.get_coroutine_origin_tracking_depth()
        sys.set_coroutine_origin_tracking_depth(1)
        try:
            with warnings.catch_warnings(record=True) as self._caught:
                warnings.filterwarnings("always", _NEVER_AWAITED, RuntimeWarning)
                yield
        finally:
            sys.set_coroutine_origin_tracking_depth(depth)
            self.take()
            for other in self._caught:
                warnings.showwarning(other.message, other.category, other.filename, other.lineno)

    def take(self) -> list[str]:
        """Word the calls that have been dropped since the last time."""
        causes, others = [], []
        for warning in self._caught:
            call = warning.source
            # One with no origin was made before the watch began, and so not by the game.
            if isinstance(call, CoroutineType) and call.cr_origin:
                file, line, caller = call.cr_origin[0]
                causes.append(
                    f"{call.__qualname__} was called without `await`, in "
                    f"{place_in_code(caller, file, line)}, so it did nothing."
                )
            else:
                others.append(warning)
        self._caught[:] = others
        return causes
