"""Choosing what of a log belongs in its story."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from turntale._engine.gate import HIDDEN, STRUCK
from turntale._rules.words import SAID_ALOUD
from turntale.sessions._replies import LogEntry, Status

_BLANKS = {"", HIDDEN, STRUCK, SAID_ALOUD}


class Passage(Struct, frozen=True):
    kind: Literal["chapter", "prose", "mechanic"]
    text: str
    teller: str = ""


def passages_of(log: Iterable[LogEntry], mechanics: bool) -> Iterator[Passage]:
    """Yield the story. An empty chapter is dropped, and turns of one title share a chapter."""
    opened = waiting = ""
    for passage in _everything(log, mechanics):
        if passage.kind == "chapter":
            waiting = passage.text
        elif passage.text.strip() not in _BLANKS:
            if waiting != opened:
                yield Passage("chapter", opened := waiting)
            yield passage


def _everything(log: Iterable[LogEntry], mechanics: bool) -> Iterator[Passage]:
    # Secret narration waits, since the sentence that reveals it is likely to quote it.
    held: list[Passage] = []
    for entry in log:
        if not entry.live:
            continue
        told = [event for event in entry.events if mechanics or not event.mechanic]
        narrated = [
            Passage("prose", w.text, entry.player or "") for w in entry.words if w.narration
        ]
        names = {event.name for event in entry.events}
        held = [each for each in held + narrated if not any(each.text in e.text for e in told)]
        if mechanics and (entry.ruling or entry.kind in ("restart", "handover")):
            yield Passage("mechanic", entry.text)
        if names & {"answers_revealed", "turn_started"} or (narrated and not entry.secret):
            yield from held
            held = []
        for event in told:
            if event.name == "turn_started":
                yield Passage("chapter", event.text)
            elif event.mechanic:
                yield Passage("mechanic", event.text)
            elif any(event.text == words.text for words in entry.words):
                yield Passage("prose", event.text, entry.player or "")
            else:
                yield Passage("prose", _finished(event.text))
    yield from held


def _finished(sentence: str) -> str:
    """Rules cannot tell whether the words that end their sentence have a full stop of their own."""
    return sentence + "." if sentence[-1:].isalnum() else sentence


def title_of(status: Status) -> str:
    """Make a heading of the session's name: `the-salt-road` becomes `The salt road`."""
    if status.session.startswith(f"{status.game}-"):
        return status.game_title
    words = status.session if " " in status.session else status.session.replace("-", " ")
    return words[0].upper() + words[1:]


def subtitle_of(status: Status) -> str:
    named = title_of(status) != status.game_title
    return f"A game of {status.game_title}" if named else "As its players told it"


def ending_of(status: Status) -> str:
    return "The end" if status.over else "To be continued"
