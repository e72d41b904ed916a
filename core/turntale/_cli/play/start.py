"""From a command line to a sitting, and back to the shell."""

import os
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
from turntale._cli.suggesting import command_line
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
    _farewell(sitting, people, invocation(ctx).db)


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


def _farewell(sitting: Sitting, people: list[str], db: str | None) -> None:
    status, page = sitting.status, sitting.page
    page.gap()
    if status.over:
        page.line("Thank you for playing. To read the story again:")
        command = command_line(db, "story", status.session)
    else:
        flags = []
        for seat in sitting.here if people else ():
            flags += ["--as", seat]
        for each in status.seats:
            if each.id in sitting.bots.seats and not is_bot_name(each.player):
                flags += ["--bot", each.id]
        page.line("Every move is saved. To go on:")
        command = command_line(db, "play", status.session, flags=flags)
    print_text("  " + command)  # Unwrapped, to be copied.
