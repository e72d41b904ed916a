"""Starting `play` from its arguments, and saying how to resume when it ends."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import typer

from turntale._cli.invocation import (
    LINK,
    invocation,
    link_in,
    names_python_file,
    store_of,
    table_of,
)
from turntale._cli.options import names_a_file
from turntale._cli.output import print_text
from turntale._cli.performing import commands_for
from turntale._client.basics import expanded, unknown
from turntale._client.linked import AnySession, LinkedSession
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
    """Play the session, the link, the game or the file that `target` names, or else ask which."""
    plain, is_new = plain or os.environ.get("TERM") == "dumb", new_flags != NewSessionFlags()
    page = Page(console(plain=plain), plain=plain)
    found: AnySession | GameInfo | GameFile | None = None
    if target and (link_in(target) or target == LINK):
        found = table_of(ctx, target)
    elif target and names_python_file(target) and (is_new or expanded(target).exists()):
        game = invocation(ctx).game_named(target)
        found = invocation(ctx).catalog.game(game)
    elif target:
        found = _find(store_of(ctx, create=True), target, new=is_new)
    if isinstance(found, GameFile):
        new_flags.files = {**new_flags.files, found.key: str(target)}
        found = found.game
    if isinstance(found, LinkedSession):
        if is_new or bots or any(found.seat(each) != found.you for each in people):
            message = "A link plays its own seat, in a session that has begun. Give it alone."
            raise Refused(message, "wrong_usage")
        found.follow(partial(page.warn, "The server does not answer. Trying again; Ctrl-C leaves."))
    path = None if isinstance(found, LinkedSession) else store_of(ctx, create=True).path
    with ExitStack() as stack:
        keyboard = _keyboard(page, stack)
        try:
            if not isinstance(found, AnySession):
                lobby = Lobby(store_of(ctx), page, keyboard, bots, together=not people)
                found = lobby.enter(found, new_flags)
        except (Leaving, EOFError, KeyboardInterrupt):
            page.line("No game was started.")
            return
        terminal = TerminalGame(path, found, page, keyboard, people=people, bots=bots)
        play(terminal)
    _farewell(terminal, people, commands_for(ctx, found))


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


def _farewell(terminal: TerminalGame, people: list[str], command_line: Callable[..., str]) -> None:
    status, page = terminal.status, terminal.page
    page.gap()
    if status.over:
        page.line("Thank you for playing. To read the story again:")
        command = command_line("story")
    else:
        flags = []
        for seat in terminal.here if people else ():
            flags += ["--as", seat]
        for each in status.seats:
            if each.id in terminal.bots.local and not is_bot_name(each.player):
                flags += ["--bot", each.id]
        page.line("Every move is saved. To go on:")
        command = command_line("play", flags=flags)
    print_text("  " + command)  # Unwrapped, to be copied.
