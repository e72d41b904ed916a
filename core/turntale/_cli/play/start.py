"""From a command line to a sitting, and back to the shell."""

import os
import shlex
import sys
from contextlib import ExitStack
from functools import partial

import typer

from turntale._cli.drawing.page import Page, console
from turntale._cli.files import written
from turntale._cli.invocation import invocation, store_of
from turntale._cli.output import print_text
from turntale._cli.play.bots import is_bot_name
from turntale._cli.play.keyboard import Keyboard, unechoed
from turntale._cli.play.lobby import Lobby, Wishes
from turntale._cli.play.loop import play
from turntale._cli.play.sitting import Leaving, Sitting
from turntale._cli.play.stream import Stream
from turntale._rules.errors import unknown
from turntale.sessions import GameInfo, Refused, Session, Store


def start(
    ctx: typer.Context,
    target: str | None,
    wishes: Wishes,
    *,
    people: list[str],
    bots: list[str],
    plain: bool,
) -> None:
    """Play the session or the game that `target` names, or with none, ask which."""
    store = store_of(ctx)
    found = _find(store, target, new=wishes != Wishes()) if target else None
    plain = plain or os.environ.get("TERM") == "dumb"
    page = Page(console(plain=plain), plain=plain)
    with ExitStack() as stack:
        keyboard = _keyboard(page, stack)
        try:
            lobby = Lobby(store, page, keyboard, bots)
            session = found if isinstance(found, Session) else lobby.enter(found, wishes)
        except (Leaving, EOFError, KeyboardInterrupt):
            page.line("No game was started.")
            return
        sitting = Sitting(
            store, session, page, keyboard, written=partial(written, ctx), people=people, bots=bots
        )
        play(sitting)
    _farewell(sitting, people, _program(invocation(ctx).db))


def _keyboard(page: Page, stack: ExitStack) -> Keyboard:
    if page.plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return Stream(page)
    from turntale._cli.play.editor import Editor

    # Between two prompts the terminal would show keys itself, and the next may be a sealed one.
    stack.enter_context(unechoed(by_key=True))
    return Editor(page)


def _find(store: Store, target: str, *, new: bool) -> Session | GameInfo:
    """A session's name comes before a game's, unless the flags are those of a `new` session."""
    if new:
        return store.catalog.game(target)
    try:
        return store.open(target)
    except Refused as refusal:
        if refusal.code != "unknown_session":
            raise
    try:
        return store.catalog.game(target)
    except Refused as refusal:
        if refusal.code != "unknown_game":
            raise
    names = [*(game.id for game in store.catalog.games()), *(s.session for s in store.sessions())]
    raise Refused(unknown("session or game", target, names).message, "unknown_session")


def _farewell(sitting: Sitting, people: list[str], program: str) -> None:
    status, page = sitting.status, sitting.page
    name = shlex.quote(status.session)
    page.gap()
    if status.over:
        page.line("Thank you for playing. To read the story again:")
        print_text(f"  {program} story {name}")
        return
    bots = [s.id for s in status.seats if s.id in sitting.bots.seats and not is_bot_name(s.player)]
    flags = [*(f"--as {seat}" for seat in sitting.here if people), *(f"--bot {s}" for s in bots)]
    page.line("Every move is saved. To go on:")
    print_text("  " + " ".join([program, "play", name, *flags]))  # Unwrapped, to be copied.


def _program(db: str | None) -> str:
    """Say how to reach the same store again. An address is left out, as it may hold a password."""
    if db is None:
        return "turntale"
    return f"turntale --db {'URL' if '://' in db else shlex.quote(db)}"
