"""The log, as one viewer may see it."""

from collections.abc import Iterator

import msgspec
from msgspec import UNSET

from turntale._engine.gate import Gate
from turntale._engine.line import Line
from turntale._engine.records import PLAY, Link, Move, encode
from turntale._rules.models import Seat
from turntale.sessions._history import History
from turntale.sessions._moment import Company
from turntale.sessions._replies import LogEntry, WordsInfo
from turntale.sessions._sentences import sentence
from turntale.sessions._status import events_of, timestamp

_decode_entry = msgspec.json.Decoder(LogEntry).decode


def log_of(
    history: History, head: int, since: int, seat: Seat | None, owner: bool
) -> Iterator[LogEntry]:
    """Stream the moves after `since`. It uses only what is stored, never the game."""
    line = history.line(head)
    before = history.move(max(since, 1))
    company = Company.of(history, since)
    gate = history.gate(line, seat, owner, company.players)
    foreseen = _Foreseen(history, head)
    for links in history.pages(since + 1, head):
        moves = [history.decode(link.body) for link in links]
        gate.prepare(b"".join(link.body for link in links), moves)
        for link, move in zip(links, moves, strict=True):
            company.note(move)
            entry = _entry(history.name, link, move, before, gate, line)
            if foreseen.repeats(entry):
                entry.foreseen = True
            entry = _decode_entry(gate.fill(encode(entry)))
            entry.words = _words(move, gate)
            entry.text = sentence(entry)
            yield entry
            before = move


def _entry(session: str, link: Link, move: Move, before: Move, gate: Gate, line: Line) -> LogEntry:
    entry = LogEntry(
        session=session,
        move=move.move,
        hash=link.hash,
        at=timestamp(move),
        seat=move.seat,
        player=gate.players.get(move.seat or ""),
        kind=move.kind,
        key=move.key or None,
        live=move.kind not in PLAY or move.move in line,
        phase=before.phase or None,
        turn=before.turn or None,
        secret=move.secret or UNSET,
        ruling=move.ruling or UNSET,
        via=move.via or UNSET,
        words=[],
        events=events_of(move, gate),
    )
    if move.opening:
        entry.value = msgspec.structs.asdict(move.opening)
    elif gate.shows_answer(move) and (move.kind != "amend" or gate.reading(move.key)):
        entry.value = move.value
    elif move.kind == "act":  # Which private action was taken is itself a secret.
        entry.key = None
    if move.jump and move.kind == "undo":
        entry.undoes, entry.crossed = move.jump.moves, move.jump.crossed
        entry.forced = bool(move.jump.crossed)
    elif move.jump:
        entry.redoes = move.jump.moves
    return entry


def _words(move: Move, gate: Gate) -> list[WordsInfo]:
    return [
        WordsInfo(written.id, read.text, written.narration, not read.versions, read.versions[:-1])
        for written in move.words
        if (read := gate.reading(written.id))
    ]


class _Foreseen:
    """Spots a use of chance that has been seen before: in an undone move, or before a restart."""

    def __init__(self, history: History, head: int) -> None:
        self._history, self._head = history, head
        self._undone: dict[str, int] | None = None
        self._this_turn: set[str] = set()

    def repeats(self, entry: LogEntry) -> bool:
        uses = [
            event.data["chance"]
            for event in entry.events
            if event.name in ("rolled", "drew") and not event.data.get("manual")
        ]
        if uses and self._undone is None:
            jumps = self._history.marked("jump", self._head)
            self._undone = {use: m.move for m in jumps if m.jump for use in m.jump.foreseen}
        undone = any((self._undone or {}).get(use, entry.move) < entry.move for use in uses)
        restarted = not self._this_turn.isdisjoint(uses)
        if uses:
            turn = uses[-1].partition("/")[0] + "/"
            self._this_turn = {use for use in (*self._this_turn, *uses) if use.startswith(turn)}
        return undone or restarted
