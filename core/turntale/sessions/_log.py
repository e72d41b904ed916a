"""The log, as one viewer may see it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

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

_CHANCE = ("rolled", "drew")
_decode_entry = msgspec.json.Decoder(LogEntry).decode


def log_of(
    history: History, head: int, since: int, seat: Seat | None, owner: bool
) -> Iterator[LogEntry]:
    """Stream the moves after `since`. It uses only what is stored, never the game."""
    line = history.line(head)
    before = history.move(max(since, 1))
    company = Company.of(history, since)
    gate = history.gate(line, seat, owner, company.players)
    foreseen = _Foreseen(history, head, since)
    for links in history.pages(since + 1, head):
        moves = [history.decode(link.body) for link in links]
        gate.prepare(b"".join(link.body for link in links), moves)
        for link, move in zip(links, moves, strict=True):
            company.note(move)
            entry = _entry(history.name, link, move, before, gate, line)
            if foreseen.repeats(entry, company.seeded):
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

    def __init__(self, history: History, head: int, since: int) -> None:
        self._history, self._head, self._since = history, head, since

    def repeats(self, entry: LogEntry, seeded: int) -> bool:
        """`seeded` is the move that drew the entry's seed. What was seen before it is no guide."""
        uses = [
            event.data["chance"]
            for event in entry.events
            if event.name in _CHANCE and not event.data.get("manual")
        ]
        if not uses:
            return False
        undone = any(seeded < undo < entry.move for use in uses for undo in self._undos[use])
        restarted = any(self._this_turn.get(use, 0) >= seeded for use in uses)
        turn = uses[-1].partition("/")[0] + "/"
        seen = self._this_turn | dict.fromkeys(uses, entry.move)
        self._this_turn = {use: move for use, move in seen.items() if use.startswith(turn)}
        return undone or restarted

    @cached_property
    def _undos(self) -> dict[str, list[int]]:
        undos = defaultdict(list)
        for move in self._history.marked("jump", self._head):
            for use in move.jump.foreseen if move.jump else ():
                undos[use].append(move.move)
        return undos

    @cached_property
    def _this_turn(self) -> dict[str, int]:
        """The move that last made each use. The turn may have begun before the first entry."""
        seen: dict[str, int] = {}
        for move in self._history.play_backwards(self._history.line(self._since)):
            for event in move.events:
                if event.name in _CHANCE:
                    seen.setdefault(msgspec.json.decode(event.data)["chance"], move.move)
            if move.kind == "answer" and any(e.name == "turn_started" for e in move.events):
                break
        return seen
