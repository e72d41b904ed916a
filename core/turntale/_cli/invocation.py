"""What one run of the program was told, and the store that it opens."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import typer

from turntale._cli.output import print_note
from turntale._client.basics import brief, expanded, lazy, stderr_logger
from turntale._client.http import is_link
from turntale._client.linked import AnySession, LinkedSession
from turntale.sessions import Catalog, Fault, Refused, Session, Store, TurntaleError

LINK, _LINK_VARIABLE = "LINK", "TURNTALE_LINK"
"""The word stands for the link in that variable, so a suggested command need show no link."""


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
        self.plugins: list[str] = []
        """The paths of those that are not installed, as they were typed."""
        self.session: Session | None = None
        """The session that the command is about, once it is open."""

    @lazy
    def catalog(self) -> Catalog:
        if not self.plugins:
            return self._catalog or Catalog()
        catalog, names = Catalog(self.plugin_paths), [each.name for each in self.plugin_paths]
        for failure in catalog.failures:
            if failure.source in names:
                raise Fault(f"{failure.source} failed to load: {failure.message}", "plugin_failed")
        return catalog

    @property
    def plugin_paths(self) -> list[Path]:
        return list(dict.fromkeys(expanded(each).resolve() for each in self.plugins))

    def game_named(self, word: str) -> str:
        """Return a GAME as it is, unless it is a Python file. Then load that, and name its game."""
        if not names_python_file(word):
            return word
        self.plugins.append(word)
        for game in self.catalog.games():
            if game.source == expanded(word).resolve().name:
                return game.id
        raise Refused(
            f"{word} is a plugin, but has no game. Give it with --plugin.", "unknown_game"
        )

    @property
    def plugin_options(self) -> list[str]:
        return [word for path in dict.fromkeys(self.plugins) for word in ("--plugin", path)]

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
    def options_to_show(self) -> list[str]:
        """Those of a command to copy. An address may hold a password, so it is left out."""
        db = self.db and (self.db if self.store.path or self.store.in_memory else "URL")
        return [*(["--db", db] if db else []), *self.plugin_options]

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


def names_python_file(word: str) -> bool:
    return word.lower().endswith(".py") and not is_link(word)


def link_in(word: str) -> str | None:
    """Return the link that a command's SESSION stands for, if it stands for one."""
    if word == LINK:
        return os.environ.get(_LINK_VARIABLE) or None
    return word if is_link(word) else None


def table_of(ctx: typer.Context, word: str) -> AnySession:
    """Reach a session by its link, or else open it in the store."""
    return LinkedSession(link) if (link := link_in(word)) else session_of(ctx, word)


def session_of(ctx: typer.Context, name: str) -> Session:
    """Open a session of the store, and name it in the diagnostics of any failure."""
    if link_in(name):
        message = "A link stands for one seat. That command is for whoever has the database."
        raise Refused(message, "not_allowed")
    try:
        session = invocation(ctx).session = store_of(ctx).open(name)
    except Refused as refusal:
        if name == LINK:
            message = f"Put a seat's link in place of {LINK}, or in the variable {_LINK_VARIABLE}."
            raise Refused(message, "unknown_session") from None
        if refusal.code != "no_store":
            raise
        raise Refused(f"There is no session {brief(name)}. {refusal}", "unknown_session") from None
    return session


def store_of(ctx: typer.Context, *, create: bool = False) -> Store:
    """Return the store that `--db` or the environment names. It is closed when the run ends."""
    invocation(ctx).may_create |= create
    return invocation(ctx).store
