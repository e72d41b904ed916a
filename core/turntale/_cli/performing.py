"""Carrying out one command's request, and replying to it."""

import sys
from typing import TYPE_CHECKING

import typer

from turntale._cli.invocation import invocation, session_of
from turntale._cli.output import print_ok, print_text
from turntale._cli.requests import Move
from turntale.sessions import Refused, Session, Status
from turntale.sessions._printable import printable

if TYPE_CHECKING:
    from turntale._cli.replies import Narrator


def perform(ctx: typer.Context, name: str, move: Move) -> None:
    """Make a move in the session of that name, and reply with the status."""
    session = session_of(ctx, name)
    status = move.status(session)
    if invocation(ctx).json:
        print_ok(status)
        return
    teller = narrator(ctx, session)
    teller.move(status.move, move.viewer, move.all)
    teller.table(status, view=False)
    teller.what_next(status, move.viewer)


def present(
    ctx: typer.Context, session: Session, status: Status, *, seat: str | None = None, news: str = ""
) -> None:
    """Reply with a whole table. A person is first told the `news`."""
    if invocation(ctx).json:
        print_ok(status)
        return
    if news:
        print_text(news + "\n")
    teller = narrator(ctx, session)
    teller.table(status, view=True)
    teller.what_next(status, seat)


def narrator(ctx: typer.Context, session: Session) -> "Narrator":
    from turntale._cli.replies import Narrator

    return Narrator(session, invocation(ctx).db)


def confirm(question: str) -> None:
    """Return once a person at a terminal has agreed to something that cannot be undone."""
    if not sys.stdin.isatty():
        raise Refused("This cannot be undone. To confirm it, add --yes.", "not_confirmed")
    print(printable(question), "This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused("That was not a yes, so nothing has changed.", "not_confirmed")
