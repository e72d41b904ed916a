"""Diagnostics, through structlog. They name sessions, moves and seats, and never quote a value."""

import sys
from collections.abc import Callable
from typing import Any


def stderr_logger(*processors: Callable[..., object], json: bool = False) -> Any:
    """Return a structlog logger that writes a line to stderr for each event: logfmt, or `json`."""
    # Importing structlog takes a fifth of a one-shot command, so it waits until it is needed.
    import structlog
    from structlog.processors import JSONRenderer, LogfmtRenderer, TimeStamper, add_log_level

    first = ["timestamp", "level", "event"]
    renderer = JSONRenderer() if json else LogfmtRenderer(key_order=first)
    steps: list[Any] = [*processors, add_log_level, TimeStamper(fmt="iso"), renderer]
    return structlog.wrap_logger(structlog.PrintLogger(sys.stderr), processors=steps).bind()


def warn(logger: Any, event: str, **fields: object) -> None:
    """Log a warning. If nobody asked for diagnostics, so that `logger` is None, use stderr."""
    (logger or stderr_logger()).warning(event, **fields)
