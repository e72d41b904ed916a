"""Drawing the log, a move at a time."""

from collections.abc import Iterable

from msgspec import UNSET

from turntale._client.basics import local_time
from turntale._terminal.drawing.page import ACCENT, QUIET, SECRET, WARNING, Page, glimpse
from turntale.sessions import EventInfo, LogEntry

_MARGIN = 6


def draw_entry(page: Page, entry: LogEntry) -> None:
    """Draw a move: its number, time, seat and marks; what was done; its events; and its texts."""
    # The marks stand before any player's text, so that no text can add one.
    when = local_time(entry.at, "%Y-%m-%d %H:%M:%S %Z")
    marks = "".join(f" [{mark}]" for mark in _marks(entry))
    page.line(
        (f"{when} {entry.seat or ''}".rstrip(), QUIET),
        (marks, WARNING),
        lead=(f"{entry.move:<{_MARGIN - 1}} ", ACCENT),
    )
    page.line((entry.text, "" if entry.live else QUIET), lead=page.sign("› "), indent=_MARGIN)
    draw_events(page, entry.events, _MARGIN)
    for words in entry.words:
        page.line((glimpse(words.text), QUIET), lead=(f"{words.id} ", ACCENT), indent=_MARGIN)
        for earlier in words.earlier:
            page.line((earlier, QUIET), lead=("was: ", QUIET), indent=_MARGIN + 2)


def draw_events(page: Page, events: Iterable[EventInfo], indent: int = 0) -> None:
    for event in events:
        if event.text:
            only = "" if event.to is None else f" (only for {', '.join(event.to) or 'the owner'})"
            page.line(event.text, (only, SECRET), lead=page.bullet, indent=indent)


def _marks(entry: LogEntry) -> list[str]:
    rolls = (event for event in entry.events if event.name == "rolled")
    is_a_players = entry.via in (UNSET, "program")
    marks = {
        "undone": not entry.live,
        "forced": entry.forced is True,
        "ruling": entry.ruling is True,
        "manual dice": is_a_players and any(roll.data.get("manual") for roll in rolls),
        "foreseen": entry.foreseen is True,
        "stand-in": entry.via in ("stand_in", "bot"),
        "program": entry.via == "program",
        "setup": entry.via == "setup",
        "sealed": entry.secret == "sealed",
        "private": entry.secret == "private" and not entry.unseen,
        "unseen": entry.unseen is True,
    }
    return [mark for mark, applies in marks.items() if applies]
