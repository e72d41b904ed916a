"""Commands that only show something."""

from turntale import Grid
from turntale._client.basics import brief, loose, some
from turntale._client.blocks import entries_of, only_wanted
from turntale._client.briefings import Lookup, Recap, briefing_in
from turntale._client.prompts import whole
from turntale._client.queries import reply_of
from turntale._terminal.drawing.blocks import draw_view
from turntale._terminal.drawing.briefings import draw_briefing
from turntale._terminal.drawing.log import draw_entry
from turntale._terminal.drawing.page import QUIET
from turntale._terminal.drawing.passages import draw_passage
from turntale._terminal.drawing.status import draw_players, standing
from turntale._terminal.game import TerminalGame
from turntale.sessions import Refused

_MOVES_IN_A_LOG = 10


def sheet(terminal: TerminalGame, part: str) -> None:
    page, status = terminal.page, terminal.status
    blocks = list(only_wanted(status.view, lambda block: loose(part) in loose(block.title)))
    if part and not blocks:
        titles = some(block.title for block in status.view if block.title) or "none yet"
        raise Refused(f"No sheet is called {brief(part)}. There are: {titles}.", "invalid_value")
    if not part:
        page.heading(standing(status))
        draw_players(page, status)
    draw_view(page, blocks)
    if any(entries_of(blocks)):
        page.gap()
        page.line(("/set changes a field, a track or a list.", QUIET))
    if status.problem:
        page.line(status.problem.message)


def board(terminal: TerminalGame, _: str) -> None:
    sheet(terminal, next((b.title for b in terminal.status.view if isinstance(b, Grid)), ""))


def secrets(terminal: TerminalGame, who: str) -> None:
    def peek(seat: str) -> None:
        if seat == terminal.viewer:
            sheet(terminal, "")
            terminal.page.heading("Told to you alone")
            terminal.private_screen.draw_secrets(seat)
        else:
            terminal.peeking = seat

    if terminal.is_watched:
        terminal.pass_round()
    else:
        terminal.with_seat(terminal.session.seat(who) if who else None, "Whose secrets?", peek)


def rules(terminal: TerminalGame, _: str) -> None:
    if (game := terminal.session.about()) is None:
        raise Refused("This session's game is not installed here.", "read_only")
    terminal.page.heading(game.title)
    terminal.page.paragraph(game.summary)
    if game.credit:
        terminal.page.line((game.credit, QUIET))


def log(terminal: TerminalGame, count: str) -> None:
    head = terminal.status.move
    moves = head if loose(count) == "all" else whole(count or _MOVES_IN_A_LOG)
    if not isinstance(moves, int) or moves < 0:
        raise Refused(f"/log takes a count, or all. {brief(count)} will not do.", "invalid_value")
    terminal.page.gap()
    for entry in terminal.session.log(terminal.viewer, since=head - (moves or _MOVES_IN_A_LOG)):
        draw_entry(terminal.page, entry)


def recap(terminal: TerminalGame, _: str) -> None:
    _brief(terminal, Recap(as_=terminal.viewer))


def lookup(terminal: TerminalGame, name: str) -> None:
    _brief(terminal, Lookup(as_=terminal.viewer, name=name))


def _brief(terminal: TerminalGame, query: Recap | Lookup) -> None:
    briefing = briefing_in(reply_of(query, terminal.session, False))
    draw_briefing(terminal.page, terminal.status, briefing)


def story(terminal: TerminalGame, _: str) -> None:
    book = terminal.session.book(terminal.viewer)
    terminal.page.heading(book.title, "the story so far")
    for passage in book.passages():
        draw_passage(terminal.page, terminal.status, passage)
