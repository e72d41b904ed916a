"""Diagnostics, through structlog. They name sessions, moves and seats, and never quote a value."""

import sys
from typing import Any


class Diagnostics:
    """Writes everything to `logger`, a structlog logger; with none, only warnings, to stderr."""

    def __init__(self, logger: Any = None) -> None:
        self._logger = logger

    def move_stored(self, session: str, move: int, kind: str, seat: str | None) -> None:
        if self._logger is not None:
            self._logger.bind(session=session, move=move).info("move_stored", kind=kind, seat=seat)

    def warn(self, event: str, **fields: object) -> None:
        logger = self._logger if self._logger is not None else stderr_logger()
        logger.warning(event, **fields)


def stderr_logger(*, json: bool = False) -> Any:
    """Return a structlog logger that writes a line to stderr for each event: logfmt, or `json`."""
    # Importing structlog takes a fifth of a one-shot command, so it waits until it is needed.
    import structlog
    from structlog import processors

    first = ["timestamp", "level", "event"]
    steps: list[Any] = [
        processors.add_log_level,
        processors.TimeStamper(fmt="iso"),
        processors.JSONRenderer() if json else processors.LogfmtRenderer(key_order=first),
    ]
    return structlog.wrap_logger(structlog.PrintLogger(sys.stderr), processors=steps)
