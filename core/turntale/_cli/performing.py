"""What several commands do alike: showing a table, asking for a yes, and reading files."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import typer
from msgspec.structs import asdict

from turntale import Document
from turntale._cli.invocation import LINK, invocation, link_in, store_of
from turntale._cli.output import commands_on, print_note, print_ok, print_text
from turntale._client.basics import loose, pairs, printable
from turntale._client.linked import AnySession, LinkedSession
from turntale.sessions import Refused, Status

if TYPE_CHECKING:
    from turntale._cli.replies import ReplyPrinter


def present(
    ctx: typer.Context,
    session: AnySession,
    status: Status,
    *,
    seat: str | None = None,
    news: str = "",
) -> None:
    """Reply with a whole table. A person is first told the `news`."""
    if invocation(ctx).json:
        print_ok(status)
        return
    if news:
        print_text(news + "\n")
    printer = printer_for(ctx, session)
    printer.table(status, view=True)
    printer.what_next(status, seat)


def printer_for(ctx: typer.Context, session: AnySession) -> "ReplyPrinter":
    from turntale._cli.replies import ReplyPrinter

    return ReplyPrinter(session, commands_for(ctx, session))


def commands_for(ctx: typer.Context, session: AnySession) -> Callable[..., str]:
    """Return a `command_line` for one session. A link is a secret, so no command shows it."""
    if isinstance(session, LinkedSession):
        is_anothers = link_in(LINK) not in (None, session.link)
        return commands_on((), "THIS_LINK" if is_anothers else LINK)
    return commands_on(invocation(ctx).options_to_show, session.name)


def status_after(session: AnySession, move: int, seat: str | None, owner: bool) -> Status:
    """Describe the table after a request. If that waits for consent, its move is 0."""
    return session.reply(move, seat, owner=owner) if move else session.status(seat, owner=owner)


def status_json(session: AnySession, status: Status) -> dict[str, Any]:
    return asdict(status) | (session.extras() if isinstance(session, LinkedSession) else {})


def confirm(question: str, warning: str = "") -> None:
    """Return once a person at a terminal has agreed to something that cannot be undone."""
    if not sys.stdin.isatty():
        message = f"{warning}This cannot be undone. To confirm it, add --yes."
        raise Refused(message, "not_confirmed")
    print(printable(question), "This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if loose(sys.stdin.readline()) not in ("y", "yes"):
        raise Refused("That was not a yes, so nothing has changed.", "not_confirmed")


def read_files(
    ctx: typer.Context, game: str, given: list[str] | None
) -> tuple[dict[str, Document], list[str]]:
    """Read the files of `--file`, and say on stderr what is left out of them."""
    files = store_of(ctx, create=True).catalog.read_files(game, pairs("--file", given))
    notes = [f"{file.name}: {note}" for file in files.values() for note in file.notes]
    if notes and not invocation(ctx).json:
        print_note("\n".join([*notes, ""]))
    return files, notes
