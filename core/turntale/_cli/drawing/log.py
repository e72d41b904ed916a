"""Drawing the log, a move at a time."""

from rich.console import Console

from turntale._cli.drawing.events import draw_events
from turntale._cli.drawing.page import ACCENT, QUIET, WARNING, Page, glimpse
from turntale.sessions import LogEntry

_MARGIN = 6


def draw_entry(console: Console, entry: LogEntry) -> None:
    """Draw a move: its number, time, seat and marks; what was done; its events; and its texts."""
    write_entry(Page(console), entry)


def write_entry(page: Page, entry: LogEntry) -> None:
    # The marks stand before any player's text, so that no text can add one.
    when = entry.at.replace("T", " ").partition(".")[0].removesuffix("Z")
    marks = "".join(f" [{mark}]" for mark in _marks(entry))
    page.line(
        (f"{when} UTC {entry.seat or ''}".rstrip(), QUIET),
        (marks, WARNING),
        lead=(f"{entry.move:<{_MARGIN - 1}} ", ACCENT),
    )
    page.line((entry.text, "" if entry.live else QUIET), lead=page.sign("› "), indent=_MARGIN)
    draw_events(page, entry.events, _MARGIN)
    for words in entry.words:
        page.line((glimpse(words.text), QUIET), lead=(f"{words.id} ", ACCENT), indent=_MARGIN)
        for earlier in words.earlier:
            page.line((earlier, QUIET), lead=("was: ", QUIET), indent=_MARGIN + 2)


def _marks(entry: LogEntry) -> list[str]:
    rolls = (event for event in entry.events if event.name == "rolled")
    marks = {
        "undone": not entry.live,
        "forced": entry.forced is True,
        "ruling": entry.ruling is True,
        "manual dice": any(roll.data.get("manual") for roll in rolls),
        "foreseen": entry.foreseen is True,
        "stand-in": entry.via == "stand_in",
        "setup": entry.via == "setup",
        "sealed": entry.secret == "sealed",
        "private": entry.secret == "private",
    }
    return [mark for mark, applies in marks.items() if applies]
