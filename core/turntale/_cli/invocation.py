"""What one run of the program was told, and the store that it opens."""

import os
from contextlib import ExitStack, suppress
from typing import Any

import typer

from turntale._cli.output import print_note
from turntale._client.basics import brief, lazy, stderr_logger
from turntale.sessions import Catalog, Fault, Refused, Session, Store, TurntaleError


class Invocation(ExitStack):
    """Holds the global options. The catalog, the logger and the store are made on first use."""

    db: str | None = None
    json = False
    verbose = False
    log_json = False
    traceback = False
    may_create = False

    def __init__(self, catalog: Catalog | None = None) -> None:
        super().__init__()
        self._catalog = catalog
        self.session: Session | None = None
        """The session that the command is about, once it is open."""

    @lazy
    def catalog(self) -> Catalog:
        return self._catalog or Catalog()

    @lazy
    def store(self) -> Store:
        store = Store(self.db, catalog=self.catalog, logger=self.logger, create=self.may_create)
        self.enter_context(store)
        if store.in_memory and self.may_create:
            if (self.db or os.environ.get("TURNTALE_DB")) != ":memory:":
                message = "That address is a store in memory, so the session would be lost."
                raise Fault(f"{message} Give a path, or :memory: if you mean it.", "not_a_store")
            print_note("Nothing will be saved: this store is in memory.")
        return store

    @property
    def db_to_show(self) -> str | None:
        """The `--db` of a command to copy. An address may hold a password, so it is left out."""
        return self.db and (self.db if self.store.path or self.store.in_memory else "URL")

    @lazy
    def logger(self) -> Any:
        """A structlog logger on stderr, or None if nobody asked for diagnostics."""
        is_wanted = self.verbose or self.log_json
        return stderr_logger(self._add_session, json=self.log_json) if is_wanted else None

    def _add_session(self, logger: object, level: str, event: dict[str, object]) -> object:
        """A structlog processor that names the open session, and its newest move."""
        if self.session is not None and "session" not in event:
            event["session"] = self.session.name
            with suppress(TurntaleError):
                event["move"] = self.session.move
        return event


def invocation(ctx: typer.Context) -> Invocation:
    return ctx.ensure_object(Invocation)


def session_of(ctx: typer.Context, name: str) -> Session:
    """Open a session of the store, and name it in the diagnostics of any failure."""
    try:
        session = invocation(ctx).session = store_of(ctx).open(name)
    except Refused as refusal:
        if refusal.code != "no_store":
            raise
        raise Refused(f"There is no session {brief(name)}. {refusal}", "unknown_session") from None
    return session


def store_of(ctx: typer.Context, *, create: bool = False) -> Store:
    """Return the store that `--db` or the environment names. It is closed when the run ends."""
    invocation(ctx).may_create |= create
    return invocation(ctx).store
