"""Reading one session's log."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from typing import TypeAlias, TypeVar

import msgspec

from turntale._basics.errors import Fault, Refused, TurntaleError, brief
from turntale._basics.matching import bounded, normalised
from turntale._engine.chain import chain_hash, file_digest
from turntale._engine.gate import Public
from turntale._engine.records import (
    PLAY,
    WORDS_ID,
    ChainEntry,
    Move,
    Record,
    StoredText,
    decode_move,
)
from turntale._engine.replay import StoredPlay
from turntale._engine.timeline import MoveTimeline
from turntale._game.blame import note_progress
from turntale._history.settings import TableSettings
from turntale._store.storage import Listed, Mark, Storage, Tip

T = TypeVar("T")

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the moves done, and the moves in all."""

PAGE = 500


class History:
    """One session's log. It is streamed a page at a time, so memory does not grow with it."""

    def __init__(self, storage: Storage, listed: Listed) -> None:
        self.storage = storage
        self.id = listed.id
        self.name = listed.name
        self.family, self.salt, self.identity = listed.family, listed.salt, listed.identity
        self.seen: Tip | None = None
        """The newest move that this log is known to have."""
        self.restores = 0
        """How often the log was found to have been restored, or to have lost the `seen` move."""

    def relatives(self) -> Iterator["History"]:
        """Yield each session with the same first move, even one that is forked meanwhile."""
        seen: set[Listed] = set()
        while fresh := set(self.storage.family(self.family)) - seen:
            seen |= fresh
            yield from (History(self.storage, listed) for listed in fresh)

    def head(self) -> int:
        return self.tip().move

    def tip(self) -> Tip:
        tip, seen = self.storage.tips([self.id]).get(self.id), self.seen
        if tip is None or tip.identity != self.identity:
            raise Refused(f"The session {self.name} has been deleted.", "unknown_session")
        if not tip.move:
            raise self.damaged("it has no moves")
        if seen and tip != seen:
            now = self.storage.entries(self.id, seen.move, seen.move)
            if not now or (now[0].hash, tip.restores) != (seen.hash, seen.restores):
                self.restores += 1
                self._forget()
        self.seen = tip
        return tip

    def note(self, record: Record) -> None:
        """Take in a move that was just stored through this log."""
        if seen := self.seen:
            self.seen = Tip(record.entry.move, record.entry.hash, seen.identity, seen.restores)

    def _forget(self) -> None:
        """Drop whatever is cached."""

    def entry(self, move: int) -> ChainEntry:
        return next(self.pages(move, move))[0]

    def move(self, number: int) -> Move:
        return self.decode(self.entry(number).body)

    def move_in(self, entry: ChainEntry) -> Move:
        return self.decode(entry.body)

    def decode(self, body: bytes) -> Move:
        try:
            return decode_move(body)
        except (ValueError, msgspec.DecodeError) as error:
            raise self.damaged("a move cannot be read") from error

    def pages(self, first: int, last: int) -> Iterator[list[ChainEntry]]:
        for start, stop in _steps(first, last):
            yield self._whole(self.storage.entries(self.id, start, stop - 1), start, stop)

    @contextmanager
    def suspecting_damage(self, last: int) -> Iterator[None]:
        """If this fails, see whether a damaged move is to blame, and not the game or a bug."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, TurntaleError) or error.code == "rules_failed":
                before = ""
                for entry in (entry for page in self.pages(1, last) for entry in page):
                    if chain_hash(before, entry.nonce, entry.body) != entry.hash:
                        raise self.damaged(f"move {entry.move} does not match its hash") from error
                    before = entry.hash
            raise

    def with_texts(self, entries: list[ChainEntry], moves: list[Move]) -> Iterator[Record]:
        """A move's files and pictures are read only as its turn comes."""
        ids = {written.id for move in moves for written in move.words}
        kept = {text.id: text for text in self.texts(ids)}
        for entry, move in zip(entries, moves, strict=True):
            record = Record(entry, move, [kept[each.id] for each in move.words if each.id in kept])
            for digest in sorted(move.file_digests):
                if (data := self.storage.file(digest)) is not None:
                    record.files[digest] = data
            if described := [each.id for each in move.words if each.picture]:
                record.pictures = self.storage.pictures(self.id, described)
            yield record

    def file(self, digest: str) -> bytes:
        if (data := self.storage.file(digest)) is None or file_digest(data) != digest:
            raise self.damaged("one of its files is missing or altered")
        return data

    def records(self, last: int, first: int = 1) -> Iterator[Record]:
        for entries in self.pages(first, last):
            yield from self.with_texts(entries, [self.decode(entry.body) for entry in entries])

    def texts(self, ids: Collection[str], every_version: bool = False) -> list[StoredText]:
        return self.storage.texts(self.id, ids, every_version)

    def marked(self, mark: Mark, upto: int, limit: int | None = None) -> list[Move]:
        """List marked moves, newest first."""
        return [self.decode(body) for body in self.storage.marked(self.id, mark, upto, limit)]

    def undamaged(self, mark: Mark, upto: int) -> list[Move]:
        """Like `marked`, but passes over the moves that cannot be read."""
        moves = []
        for body in self.storage.marked(self.id, mark, upto, None):
            with suppress(Fault):
                moves.append(self.decode(body))
        return moves

    def settings(self, upto: int) -> TableSettings:
        return TableSettings(self.move(1), reversed(self.marked("care", upto)))

    def consent_request(self) -> str | None:
        """Return the stored request for consent, as JSON."""
        return self.storage.consent_requests([self.id]).get(self.id)

    def public(self, move: int) -> Public | None:
        """Return a cache for what everyone may see at a move, if this log keeps one."""
        return None

    def last_jump(self, upto: int, mark: Mark = "jump") -> Move | None:
        move = next(iter(self.marked(mark, upto, 1)), None)
        if move and not move.jump:
            raise self.damaged(f"move {move.move} is filed as an undo or a redo")
        return move

    def struck_after(self, move: int) -> list[str]:
        care = self.undamaged("care", self.head())
        return [id_ for each in care if each.move > move for id_ in each.struck]

    def timeline(self, head: int) -> MoveTimeline:
        return MoveTimeline(head, self.last_jump, partial(self.last_jump, mark="removal"))

    def play(self, timeline: MoveTimeline) -> StoredPlay:
        def removed(first: int) -> Iterator[Move]:
            return map(self.move, timeline.removed_from(first))

        return StoredPlay(partial(self.bodies, timeline), removed)

    def bodies(
        self, timeline: MoveTimeline, first: int, last: int | None = None
    ) -> Iterator[bytes]:
        """Stream the moves of a timeline, from move `first` on. `last` has to be one of them."""
        line = self._line(timeline if last is None else self.timeline(last), first)
        return (body for number, body in line if not timeline.has_removed(number))

    def line(self, timeline: MoveTimeline, first: int) -> Iterator[Move]:
        """Stream the moves of a timeline from move `first` on, with those that are removed."""
        return (self.decode(body) for _, body in self._line(timeline, first))

    def _line(self, timeline: MoveTimeline, first: int) -> Iterator[tuple[int, bytes]]:
        for span in timeline.onwards(first):
            for start, stop in _steps(span.start, span.stop - 1):
                note_progress()
                page = self._whole(self.storage.bodies(self.id, start, stop - 1), start, stop)
                yield from enumerate(page, start)

    def play_backwards(self, timeline: MoveTimeline, with_removed: bool = False) -> Iterator[Move]:
        """Stream the moves of play on a timeline, newest first. Most callers want only a few."""
        for span in timeline.backwards():
            for move in self.backwards(span):
                if move.kind in PLAY and (with_removed or not timeline.has_removed(move.move)):
                    yield move

    def backwards(self, span: range) -> Iterator[Move]:
        last, size = span.stop - 1, 4
        while last >= span.start:
            first = max(span.start, last - size + 1)
            yield from map(self.decode, reversed(self.storage.bodies(self.id, first, last)))
            last, size = first - 1, min(size * 2, PAGE)

    def _whole(self, page: list[T], start: int, stop: int) -> list[T]:
        if len(page) < stop - start:
            self.head()
            raise self.damaged(f"a move from {start} to {stop - 1} is missing")
        return page

    def damaged(self, what: str) -> Fault:
        message = f"The log of {self.name} is damaged: {what}. Run doctor, which says what to do."
        return Fault(message, "store_damaged")


def existing_move(move: int | None, head: int) -> int:
    """Return a move that the log has, or for None, its newest, which is `head`."""
    if move is not None and not 1 <= move <= head:
        raise Refused(f"There is no move {move}. They run from 1 to {head}.", "unknown_move")
    return move or head


def no_such_text(words: str) -> Refused:
    message = f"There is no text {brief(words)} to be seen. The log gives each an id, like w14.1."
    return Refused(message, "unknown_words")


def text_id(typed: str) -> str:
    """Read the id of a text, with or without its `w`."""
    id_ = "w" + normalised(bounded(typed)).strip().lower().removeprefix("w")
    if not WORDS_ID.fullmatch(id_):
        raise no_such_text(typed)
    return id_


def reported(moves: Iterable[T], total: int, progress: Progress | None) -> Iterator[T]:
    """Pass `moves` on, telling `progress` now and then how far they have got."""
    for done, move in enumerate(moves, 1):
        yield move
        if progress and done % PAGE == 0:
            progress(done, total)


def _steps(first: int, last: int) -> Iterator[tuple[int, int]]:
    return pairwise([*range(first, last + 1, PAGE), last + 1])
