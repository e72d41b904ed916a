"""Starting `play` from its arguments, and saying how to resume when it ends."""

import os
import sys
from contextlib import ExitStack

import typer

from turntale._cli.invocation import invocation, store_of
from turntale._cli.options import names_a_file
from turntale._cli.output import command_line, print_text
from turntale._client.basics import unknown
from turntale._terminal.bots import is_bot_name
from turntale._terminal.drawing.page import Page, console
from turntale._terminal.game import Leaving, TerminalGame
from turntale._terminal.keyboard import Keyboard, unechoed
from turntale._terminal.lobby import Lobby, NewSessionFlags
from turntale._terminal.loop import play
from turntale._terminal.pipe import PipeKeyboard
from turntale.sessions import GameFile, GameInfo, Refused, Session, Store


def start(
    ctx: typer.Context,
    target: str | None,
    new_flags: NewSessionFlags,
    *,
    people: list[str],
    bots: list[str],
    plain: bool,
) -> None:
    """Play the session, the game or the file that `target` names, or with none, ask which."""
    store = store_of(ctx, create=True)
    found = _find(store, target, new=new_flags != NewSessionFlags()) if target else None
    if isinstance(found, GameFile):
        new_flags.files = {**new_flags.files, found.key: str(target)}
        found = found.game
    plain = plain or os.environ.get("TERM") == "dumb"
    page = Page(console(plain=plain), plain=plain)
    with ExitStack() as stack:
        keyboard = _keyboard(page, stack)
        try:
            lobby = Lobby(store, page, keyboard, bots, together=not people)
            session = found if isinstance(found, Session) else lobby.enter(found, new_flags)
        except (Leaving, EOFError, KeyboardInterrupt):
            page.line("No game was started.")
            return
        terminal = TerminalGame(store, session, page, keyboard, people=people, bots=bots)
        play(terminal)
    _farewell(terminal, people, invocation(ctx).db_to_show)


def _keyboard(page: Page, stack: ExitStack) -> Keyboard:
    if not sys.stdin.isatty():
        return PipeKeyboard(page)
    from turntale._terminal.editor import Editor
    from turntale._terminal.plain_keyboard import PlainKeyboard

    # Between two prompts the terminal would show keys itself, and the next may be a sealed one.
    stack.enter_context(unechoed())
    return PlainKeyboard(page) if page.plain or not sys.stdout.isatty() else Editor(page)


def _find(store: Store, target: str, *, new: bool) -> Session | GameInfo | GameFile:
    """A session's name comes before a game's, unless the flags are those of a `new` session."""
    try:
        if not new:
            return store.open(target)
    except Refused as refusal:
        if refusal.code != "unknown_session" and not names_a_file(target):
            raise
    try:
        return store.catalog.game(target)
    except Refused as refusal:
        if names_a_file(target):
            return store.catalog.game_in(target)
        if new or refusal.code != "unknown_game":
            raise
    names = [*(game.id for game in store.catalog.games()), *(s.session for s in store.sessions())]
    raise Refused(unknown("session or game", target, names).message, "unknown_session")


def _farewell(terminal: TerminalGame, people: list[str], db: str | None) -> None:
    status, page = terminal.status, terminal.page
    page.gap()
    if status.over:
        page.line("Thank you for playing. To read the story again:")
        command = command_line(db, "story", status.session)
    else:
        flags = []
        for seat in terminal.here if people else ():
            flags += ["--as", seat]
        for each in status.seats:
            if each.id in terminal.bots.local and not is_bot_name(each.player):
                flags += ["--bot", each.id]
        page.line("Every move is saved. To go on:")
        command = command_line(db, "play", status.session, flags=flags)
    print_text("  " + command)  # Unwrapped, to be copied.
