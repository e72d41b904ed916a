"""Telling moves as they are made."""

from collections.abc import Iterable, Iterator

from msgspec import UNSET
from msgspec.structs import replace

from turntale._cli.drawing.blocks import draw_track, titles_width
from turntale._cli.drawing.events import draw_events
from turntale._cli.drawing.page import QUIET, WARNING, Page
from turntale._cli.drawing.status import named, turn_count
from turntale._cli.play.typed import spelt
from turntale._rules.views import Block, Grid, Track
from turntale._rules.words import SAID_ALOUD
from turntale.sessions import EventInfo, LogEntry, Status
from turntale.sessions._blocks import leaves


def tell(page: Page, status: Status, entry: LogEntry, *, typed_here: bool = False) -> None:
    """Tell one move. What was `typed_here` is on the screen already, and is not said again.

    A `status` from just before the move lets an answer be told in its question's own words.
    """
    entry = replace(entry, events=worth_telling(entry.events))
    # Each line opens with a mark of play's own, so that no name or text can pass for another's.
    bullet = (page.sign("• "), QUIET)
    who = named(status, entry.seat or "")
    if entry.ruling is True:
        page.line((entry.text, WARNING), lead=bullet)
    elif entry.secret == "sealed":
        page.line(f"{who[0]}'s answer is sealed.", lead=bullet)
    elif entry.kind in ("say", "talk") and typed_here:
        where = "in the story" if entry.kind == "say" else "outside the story"
        page.line((f"{who[0]}'s words are {where}.", QUIET), lead=bullet)
    elif entry.kind == "talk":
        page.line(who, (" (out of character): ", QUIET), str(entry.value), lead=page.sign("› "))
    elif entry.kind not in ("answer", "act", "say", "new"):
        page.line((entry.text, WARNING), lead=bullet)
    elif passages := _passages(entry):
        for passage in () if typed_here else passages:
            page.line(who, ": ", passage, lead=page.sign("› "))
    elif not (typed_here or entry.kind == "new" or entry.via == "setup" or _is_told(entry)):
        page.line((_answer(status, entry), QUIET), lead=bullet)
    for event in entry.events:
        if event.name == "turn_started":
            page.heading(event.text, turn_count(event.text, event.data["turn"], event.data["of"]))
        elif not (typed_here and any(event.text == words.text for words in entry.words)):
            draw_events(page, [event])


def worth_telling(events: Iterable[EventInfo]) -> list[EventInfo]:
    """Leave out an event that only repeats a passage which was spoken, and so has no words."""
    return [event for event in events if event.text != SAID_ALOUD]


def _is_told(entry: LogEntry) -> bool:
    return any(event.text and event.name != "turn_started" for event in entry.events)


def _answer(status: Status, entry: LogEntry) -> str:
    """Word a move that no event tells."""
    for prompt in status.prompts if status.move == entry.move - 1 else ():
        answered = (entry.kind, entry.seat, entry.key) == ("answer", prompt.seat, prompt.key)
        if (
            answered
            and prompt.title
            and entry.value is not UNSET
            and not (prompt.fields and entry.value)
        ):
            answer = "skips it" if entry.value is None else spelt(prompt, entry.value)
            return f"{prompt.title.removesuffix('.')} ({entry.player}: {answer})"
    return entry.text


def _passages(entry: LogEntry) -> list[str]:
    """List the move's narration, but for any that its events quote."""
    told = (words.text for words in entry.words if words.narration)
    return [text for text in told if not any(text in event.text for event in entry.events)]


class Glance:
    """Draws the scores and the board when they have changed, and leaves the rest to /sheet."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._counts: dict[str, int] = {}
        self._boards: list[Grid] = []

    def note(self, view: list[Block]) -> None:
        """Take it that the whole view has just been seen."""
        self._counts = {track.title: track.value for track in _tracks(view)}

    def draw_tracks(self, view: list[Block]) -> None:
        changed = [t for t in _tracks(view) if t.value != self._counts.get(t.title, 0)]
        self.note(view)
        for track in changed:
            draw_track(self._page, track, 2, titles_width(changed))

    def new_boards(self, view: list[Block], *, always: bool) -> list[Grid]:
        before, self._boards = self._boards, [b for _, b in leaves(view) if isinstance(b, Grid)]
        return [board for board in self._boards if always or board not in before]


def _tracks(view: list[Block]) -> Iterator[Track]:
    """Yield the view's tracks. Those that share a title are known by their sheets."""
    found = [(sheet, block) for sheet, block in leaves(view) if isinstance(block, Track)]
    titles = [track.title for _, track in found]
    for sheet, track in found:
        title = f"{sheet}: {track.title}" if titles.count(track.title) > 1 else track.title
        yield replace(track, title=title)
