"""The log, as one viewer may see it."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import UNSET

from turntale._engine.gate import Gate
from turntale._engine.records import PLAY, Move, encode, move_of
from turntale._history.log import History, no_such_text, text_id
from turntale._history.settings import TableSettings
from turntale._history.state import SessionState
from turntale._present.replies import LogEntry, WordsInfo
from turntale._present.sentences import sentence, whispered_to
from turntale._present.status import events_of, timestamp
from turntale._rules.matching import loose
from turntale._rules.models import Seat
from turntale._threads import lazy

_CHANCE = ("rolled", "drew")
_decode_entry = msgspec.json.Decoder(LogEntry).decode


class LogReader:
    """Streams the moves after `since`, up to `head`. It uses only what is stored, never the game.

    While a move is in hand, `settings` are those after it and `gate` has the texts that it quotes.
    """

    def __init__(
        self, history: History, head: int, since: int, seat: Seat | None, owner: bool
    ) -> None:
        self.history, self._since = history, since
        self.line = history.line(head)
        self.settings = history.settings(since)
        self.gate = history.gate(self.line, seat, owner, self.settings)

    @lazy
    def last_settings(self) -> TableSettings:
        return self.history.settings(self.line.head)

    def __iter__(self) -> Iterator[tuple[Move, LogEntry]]:
        """Yield each move as it is stored, and as the viewer may see it."""
        with self.history.suspecting_damage(self.line.head):
            yield from self._moves()

    def _moves(self) -> Iterator[tuple[Move, LogEntry]]:
        history, gate, since = self.history, self.gate, self._since
        before = history.move(max(since, 1))
        foreseen = _Foreseen(history, self.line.head, since)
        for page in history.pages(since + 1, self.line.head):
            moves = list(map(history.move_in, page))
            gate.prepare(b"".join(stored.body for stored in page), moves)
            for stored, move in zip(page, moves, strict=True):
                self.settings.note(move)
                entry = self._entry(move, stored.hash, before)
                if foreseen.repeats(entry, self.settings.seeded):
                    entry.foreseen = True
                entry = _decode_entry(gate.fill(encode(entry)))
                entry.words = _texts_of(move, gate)
                yield move, entry
                before = move

    def _entry(self, move: Move, hash_: str, before: Move) -> LogEntry:
        gate = self.gate
        shown = gate.shows_answer(move) and (move.kind != "amend" or bool(gate.reading(move.key)))
        entry = LogEntry(
            session=self.history.name,
            move=move.move,
            hash=hash_,
            at=timestamp(move),
            seat=move.seat,
            player=gate.players.get(move.seat or ""),
            kind=move.kind,
            key=move.key or None,
            text=sentence(move, self.settings, shown),
            live=move.kind not in PLAY or move.move in self.line,
            phase=before.phase or None,
            turn=before.turn or None,
            secret=move.secret or UNSET,
            ruling=move.ruling or UNSET,
            via="program" if move.program else move.via or UNSET,
            voice=move.voice or UNSET,
            words=[],
            events=events_of(move, gate),
        )
        if move.opening:
            entry.value = msgspec.structs.asdict(move.opening)
            if not (move.opening.files and gate.owner):  # Even a file's name may give much away.
                del entry.value["files"]
            if not move.opening.pace:
                del entry.value["pace"]
        elif shown:
            entry.to = whispered_to(move, self.settings) or UNSET
            entry.value = move.value
        elif move.kind in ("act", "edit"):  # Which action, or which passage, is itself a secret.
            entry.key = None
        if move.jump and move.kind == "undo":
            entry.undoes, entry.crossed = move.jump.moves, move.jump.crossed
            entry.forced = bool(move.jump.crossed)
        elif move.jump:
            entry.redoes = move.jump.moves
        return entry


def text_of(state: SessionState, gate: Gate, words: str) -> WordsInfo:
    """Return the text with this id. One that the viewer may not read is refused as unknown."""
    if move_of(id_ := text_id(words)) <= state.last.move:
        move = state.history.move(move_of(id_))
        gate.prepare(b"", [move])
        for text in _texts_of(move, gate):
            if text.id == id_:
                return text
    raise no_such_text(words)


def texts_holding(state: SessionState, seat: Seat, part: str) -> list[WordsInfo]:
    """List the texts that the seat can read and that hold `part`, newest first. Undone ones count
    only if no other does."""
    found: dict[bool, list[WordsInfo]] = {True: [], False: []}
    for move, entry in LogReader(state.history, state.last.move, 0, seat, False):
        readable = (each for each in entry.words if move.kind != "amend" and not each.struck)
        found[entry.live] += [each for each in readable if loose(part) in loose(each.text)]
    return (found[True] or found[False])[::-1]


def _texts_of(move: Move, gate: Gate) -> list[WordsInfo]:
    return [
        WordsInfo(ref.id, read.text, ref.narration, not read.versions, read.versions[:-1])
        for ref in move.words
        if (read := gate.reading(ref.id))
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

    @lazy
    def _undos(self) -> dict[str, list[int]]:
        undos = defaultdict(list)
        for move in self._history.marked("jump", self._head):
            for use in move.jump.foreseen if move.jump else ():
                undos[use].append(move.move)
        return undos

    @lazy
    def _this_turn(self) -> dict[str, int]:
        """The move that last made each use. The turn may have begun before the first entry."""
        seen: dict[str, int] = {}
        for move in self._history.play_backwards(self._history.line(self._since)):
            for event in move.events:
                if event.name in _CHANCE:
                    seen.setdefault(msgspec.json.decode(event.data)["chance"], move.move)
            if move.kind == "answer" and move.starts_turn:
                break
        return seen
