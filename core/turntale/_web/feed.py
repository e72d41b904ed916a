"""The story so far, as it runs down a table's page."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from turntale._rules.models import Seat
from turntale._rules.words import SAID_ALOUD
from turntale._web.parts import Part, part
from turntale.sessions import EventInfo, LogEntry
from turntale.sessions._following import Follower

WINDOW = 100
"""How many moves a page shows. The story and the log have the rest."""

_REWRITING = frozenset({"undo", "redo", "amend", "strike", "handover"})
_NOTED = _REWRITING | {"restart", "pause", "resume", "line", "veil", "fork"}


class Line(Struct):
    kind: Literal["chapter", "prose", "mechanic", "roll", "talk", "note", "ruling"]
    text: str
    private: bool = False
    faces: list[int] = []
    sides: int = 6
    roller: int = 0


class Passage(Struct):
    """What one move added to one chapter. `colour` is the teller's place at the table."""

    move: int
    teller: str
    colour: int
    lines: list[Line]
    editable: bool


class _Shown(Struct):
    move: int
    chapter: str
    part: Part


class Feed:
    """One viewer's last moves. Usually a move only adds to them, and nothing is read again."""

    def __init__(self, follower: Follower, seat: Seat | None, takes_part: bool) -> None:
        self._follower, self._seat, self._takes_part = follower, seat, takes_part
        self._shown: list[_Shown] = []
        self._head = 0
        self.own_move = 0
        """The viewer's newest move. Whatever came after it may be new to them."""

    def parts(self, head: int) -> list[Part]:
        start = max(head - WINDOW, 0)
        since = max(self._head, start)
        entries = list(self._follower.entries(self._seat, since))
        unchanged = max(min((_unchanged_upto(entry) for entry in entries), default=since), start)
        if unchanged < since:
            since, entries = unchanged, list(self._follower.entries(self._seat, unchanged))
        colours = {seat: place for place, seat in enumerate(self._follower.company().players)}
        added = [each for entry in entries for each in self._show(entry, colours)]
        self._shown = [each for each in self._shown if start < each.move <= since] + added
        own = (entry.move for entry in entries if entry.seat == self._seat and not entry.via)
        self._head, self.own_move = head, max(own, default=self.own_move) if self._seat else 0
        return list(_without_idle_chapters(self._shown))

    def _show(self, entry: LogEntry, colours: dict[Seat, int]) -> Iterator[_Shown]:
        editable = self._takes_part and any(not words.struck for words in entry.words)
        for is_chapter, run in groupby(_lines(entry, colours), lambda line: line.kind == "chapter"):
            lines = list(run)
            if is_chapter:
                title = lines[-1].text
                yield _Shown(entry.move, title, part("chapter", entry.move, title))
            else:
                colour = colours.get(entry.seat or "", 0)
                passage = Passage(entry.move, entry.player or "", colour, lines, editable)
                yield _Shown(entry.move, "", part("passage", passage))
                editable = False


def _unchanged_upto(entry: LogEntry) -> int:
    """Return the last move that still reads as it did before this one."""
    names = {event.name: event for event in entry.events}
    if entry.kind in _REWRITING or "words_revealed" in names:
        return 0
    sealed = names["answers_revealed"].data["moves"] if "answers_revealed" in names else []
    return int(min([entry.move, *sealed])) - 1


def _without_idle_chapters(shown: list[_Shown]) -> Iterator[Part]:
    """Drop a heading with nothing under it, unless it is the last, and one that only repeats."""
    opened, waiting = "", None
    for each in shown:
        if each.chapter:
            waiting = each if each.chapter != opened else None
            continue
        if waiting:
            yield waiting.part
            opened, waiting = waiting.chapter, None
        yield each.part
    if waiting:
        yield waiting.part


def _lines(entry: LogEntry, colours: dict[Seat, int]) -> Iterator[Line]:
    if not entry.live:
        return
    quoted = "\n".join(event.text for event in entry.events)
    narrated = [words.text for words in entry.words if words.narration]
    if entry.kind == "talk":
        yield Line("talk", str(entry.value))
    elif entry.ruling and isinstance(entry.value, dict):
        yield Line("ruling", f"{entry.player} makes a ruling: “{entry.value['reason']}”")
    elif entry.kind == "amend":
        yield Line("note", f"{entry.player} corrects a text.")
    elif entry.kind == "strike":
        yield Line("note", "A text is struck from the record.")
    elif entry.kind in _NOTED:
        yield Line("note", entry.text)
    elif entry.secret and not narrated:
        yield Line("mechanic", entry.text, private=entry.secret == "private" and bool(entry.words))
    elif entry.value == SAID_ALOUD and SAID_ALOUD not in quoted:
        yield Line("mechanic", f"{entry.player} tells it aloud.")
    private = entry.secret == "private"
    yield from (Line("prose", text, private) for text in narrated if text not in quoted)
    yield from (_line_of(event, entry, colours) for event in entry.events if event.text)


def _line_of(event: EventInfo, entry: LogEntry, colours: dict[Seat, int]) -> Line:
    private = event.to is not None
    if event.name == "turn_started":
        return Line("chapter", event.text)
    if event.name == "rolled" and event.data["faces"]:
        faces = event.data["faces"]
        before, _, after = event.text.rpartition(" " + " ".join(map(str, faces)))
        text = before + after.rstrip(".") + (", as foreseen" if entry.foreseen else "")
        return Line("roll", text, private, faces, event.data["sides"], colours[event.data["seat"]])
    return Line("mechanic" if event.mechanic else "prose", event.text, private)
