"""The log, as one viewer may see it."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import TypeVar

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from turntale._basics.matching import loose
from turntale._basics.threads import lazy
from turntale._engine.gate import Gate
from turntale._engine.records import PLAY, UNSEEN, Move, encode, move_of
from turntale._game.models import Seat
from turntale._history.log import History, no_such_text, text_id
from turntale._history.settings import TableSettings
from turntale._history.state import SessionState
from turntale._history.viewer import LogViewer
from turntale._present.chance import Foreseen, crossed
from turntale._present.replies import LogEntry, WordsInfo
from turntale._present.sentences import MoveAsSeen, channel_of, whispered_to
from turntale._present.status import events_of, timestamp

T = TypeVar("T")

_decode_entry = msgspec.json.Decoder(LogEntry).decode


class LogReader:
    """Streams the moves after `since`, up to `head`. It uses only what is stored, never the game.

    While a move is in hand, `settings` are those after it and `gate` has the texts that it quotes.
    """

    def __init__(
        self, history: History, head: int, since: int, seat: Seat | None, owner: bool
    ) -> None:
        self.history, self._since = history, since
        self.timeline = history.timeline(head)
        self.settings = history.settings(since)
        self._viewer = LogViewer(history, self.timeline, self.settings, seat, owner)
        self.gate = self._viewer.gate()

    def let_out(self, value: T, shape: type[T]) -> T:
        """Fill in what is of an earlier move, whose texts `gate` may no longer have at hand."""
        return self._viewer.gate().let_out(value, shape)

    @lazy
    def last_settings(self) -> TableSettings:
        return self.history.settings(self.timeline.head)

    def __iter__(self) -> Iterator[tuple[Move, LogEntry]]:
        """Yield each move as it is stored, and as the viewer may see it."""
        with self.history.suspecting_damage(self.timeline.head):
            yield from self._moves()

    def among(self, moves: Collection[int]) -> Iterator[LogEntry]:
        """Yield only some of the moves, and read no further than the last of them."""
        wanted = set(moves)
        return islice((entry for _, entry in self if entry.move in wanted), len(wanted))

    def _moves(self) -> Iterator[tuple[Move, LogEntry]]:
        history, gate, since = self.history, self.gate, self._since
        before = history.move(max(since, 1))
        foreseen = Foreseen(history, gate, self.timeline.head, since)
        for page in history.pages(since + 1, self.timeline.head):
            moves = list(map(history.move_in, page))
            gate.prepare(b"".join(stored.body for stored in page), moves)
            for stored, move in zip(page, moves, strict=True):
                self.settings.note(move)
                entry = self._entry(move, stored.hash, before)
                entry.live = move.kind not in PLAY or move.move in self.timeline
                if foreseen.repeats(move, before, self.settings.seeded):
                    entry.foreseen = True
                entry = _decode_entry(gate.fill(encode(entry)))
                entry.words = _texts_of(move, gate)
                yield move, entry
                before = move

    def _entry(self, move: Move, hash_: str, before: Move) -> LogEntry:
        gate = self.gate
        shown = gate.shows_answer(move)
        if not gate.admits(move.seen_by, move.move):
            move = _as_others_see(move, shown)
            shown = shown and move.kind != UNSEEN
        forced = crossed(move.jump, self.history, gate) if move.jump else []
        entry = LogEntry(
            session=self.history.name,
            move=move.move,
            hash=hash_,
            at=timestamp(move),
            seat=move.seat,
            player=gate.players.get(move.seat or ""),
            kind=move.kind,
            key=move.key or None,
            text=MoveAsSeen(move, self.settings, shown, forced).sentence(),
            live=True,
            phase=before.phase or None,
            turn=before.turn or None,
            secret=move.secret or UNSET,
            unseen=move.seen_by is not None or UNSET,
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
            del entry.value["private_dice"], entry.value["pictures"]
            if not move.opening.pace:
                del entry.value["pace"]
        elif shown:
            entry.to = whispered_to(move, self.settings) or UNSET
            entry.channel = channel_of(move) or UNSET
            entry.value = move.value
        elif move.kind in ("act", "edit"):  # Which action, or which passage, is itself a secret.
            entry.key = None
        if move.jump and move.kind != "redo":
            entry.undoes, entry.crossed, entry.forced = move.jump.moves, forced, bool(forced)
        elif move.jump:
            entry.redoes = move.jump.moves
        return entry


def _as_others_see(unseen: Move, may_read_it: bool) -> Move:
    """Keep only its events, which have audiences of their own.

    All are told of an undo, and those who may read a text of its amendment, but not who made it.
    """
    if unseen.jump or (unseen.kind == "amend" and may_read_it):
        return replace(unseen, seat=None, program=False)
    return Move(unseen.move, UNSEEN, unseen.at, events=unseen.events, seen_by=())


def sentences_of(entry: LogEntry) -> str:
    """Say what a move did and what came of it, a line to each, without saying anything twice."""
    told = (each.text for each in entry.events if each.name != "turn_started")
    return "\n".join([entry.text, *(each for each in told if each not in entry.text)])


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
    wanted = loose(part)
    for move, entry in LogReader(state.history, state.last.move, 0, seat, False):
        readable = (each for each in entry.words if move.kind != "amend" and not each.struck)
        found[entry.live] += [each for each in readable if wanted in loose(each.text)]
    return (found[True] or found[False])[::-1]


def _texts_of(move: Move, gate: Gate) -> list[WordsInfo]:
    return [
        WordsInfo(ref.id, read.text, ref.narration, not read.versions, read.versions[:-1])
        for ref in move.words
        if (read := gate.reading(ref.id))
    ]
