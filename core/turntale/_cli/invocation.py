"""What one run of the program was told, and the store that it opens."""

from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any

import typer

from turntale._diagnostics import stderr_logger
from turntale.sessions import Catalog, Session, Store, TurntaleError


class Invocation(ExitStack):
    """Holds the global options. The catalog, the logger and the store are made on first use."""

    db: str | None = None
    json = False
    verbose = False
    log_json = False
    traceback = False

    def __init__(self, catalog: Catalog | None = None) -> None:
        super().__init__()
        self._catalog = catalog
        self.session: Session | None = None
        """The session that the command is about, once it is open."""

    @cached_property
    def catalog(self) -> Catalog:
        return self._catalog or Catalog()

    @cached_property
    def store(self) -> Store:
        return self.enter_context(Store(self.db, catalog=self.catalog, logger=self.logger))

    def log(self, level: str, event: str, **fields: object) -> None:
        """Write a diagnostic, if they were asked for. No field may hold what a player typed."""
        if self.logger is None:
            return
        if self.session is not None:
            fields["session"] = self.session.name
            with suppress(TurntaleError):
                fields["move"] = self.session.move
        getattr(self.logger, level)(event, **fields)

    @cached_property
    def logger(self) -> Any:
        """A structlog logger on stderr, or None if nobody asked for diagnostics."""
        return stderr_logger(json=self.log_json) if self.verbose or self.log_json else None


def invocation(ctx: typer.Context) -> Invocation:
    return ctx.ensure_object(Invocation)


def session_of(ctx: typer.Context, name: str) -> Session:
    """Open a session of the store, and name it in the diagnostics of any failure."""
    session = invocation(ctx).session = store_of(ctx).open(name)
    return session


def store_of(ctx: typer.Context) -> Store:
    """Return the store that `--db` or the environment names. It is closed when the run ends."""
    return invocation(ctx).store
