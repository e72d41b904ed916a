"""Commands that only show something."""

from collections.abc import Iterable, Iterator

import msgspec

from turntale._cli.drawing.blocks import draw_view
from turntale._cli.drawing.log import write_entry
from turntale._cli.drawing.page import QUIET
from turntale._cli.drawing.status import draw_company, standing
from turntale._cli.play.sitting import Sitting
from turntale._cli.play.telling import tell, worth_telling
from turntale._rules.errors import brief, some
from turntale._rules.matching import loose
from turntale._rules.views import Block, Grid, Sheet
from turntale.sessions import Refused

_MOVES_IN_A_LOG = 10
_STORY_KINDS = ("new", "answer", "act", "say")


def sheet(sitting: Sitting, part: str) -> None:
    page, status = sitting.page, sitting.status
    blocks = list(_parts(status.view, loose(part)))
    if part and not blocks:
        titles = some(block.title for block in status.view if block.title) or "none yet"
        raise Refused(f"No sheet is called {brief(part)}. There are: {titles}.", "invalid_value")
    if not part:
        page.heading(standing(status))
        draw_company(page, status)
    draw_view(page, blocks)
    if status.problem:
        page.line(status.problem.message)


def board(sitting: Sitting, _: str) -> None:
    sheet(sitting, next((b.title for b in sitting.status.view if isinstance(b, Grid)), ""))


def _parts(blocks: Iterable[Block], wanted: str) -> Iterator[Block]:
    for block in blocks:
        if wanted in loose(block.title):
            yield block
        elif isinstance(block, Sheet) and (inner := list(_parts(block.blocks, wanted))):
            yield Sheet(block.title, inner)


def secrets(sitting: Sitting, who: str) -> None:
    def peek(seat: str) -> None:
        if seat == sitting.viewer:
            sheet(sitting, "")
        else:
            sitting.peeking = seat

    sitting.with_seat(sitting.session.seat(who) if who else None, "Whose secrets?", peek)


def rules(sitting: Sitting, _: str) -> None:
    game = sitting.store.catalog.game(sitting.status.game)
    sitting.page.heading(game.title)
    sitting.page.paragraph(game.summary)
    if game.credit:
        sitting.page.line((game.credit, QUIET))


def log(sitting: Sitting, count: str) -> None:
    head = sitting.status.move
    moves = head if loose(count) == "all" else number(count, "/log takes a count, or all")
    sitting.page.gap()
    for entry in sitting.session.log(sitting.viewer, since=head - (moves or _MOVES_IN_A_LOG)):
        write_entry(sitting.page, entry)


def story(sitting: Sitting, _: str) -> None:
    sitting.page.heading(sitting.status.game_title, "the story so far")
    for entry in sitting.session.log(sitting.viewer):
        events = [event for event in worth_telling(entry.events) if not event.mechanic]
        told = any(words.narration for words in entry.words) or any(e.text for e in events)
        if entry.live and told and entry.kind in _STORY_KINDS:
            tell(sitting.page, sitting.status, msgspec.structs.replace(entry, events=events))


def number(typed: str, usage: str) -> int | None:
    """Read a command's optional number."""
    if typed and not (typed.isdecimal() and len(typed) < 10):
        raise Refused(f"{usage}. {brief(typed)} will not do.", "invalid_value")
    return int(typed) if typed else None
