"""What every back end provides.

Moves are only ever appended, under consecutive numbers. That number is the lock: of two writers
who both saw move 14, one stores move 15 and the other gets a `Conflict` and thinks again. It also
means that a reader who fixes on a move needs no transaction to see a consistent past.

Only a restore can make a log go back. So a move is stored only after the very move that it follows,
by hash, and a reader knows a log by its `Tip`, never by a number alone.
"""

from collections.abc import Collection, Generator, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from turntale._engine.gate import Reveal, reveals_in
from turntale._engine.records import CARE, ChainEntry, Move, Record, Snapshot, StoredText

Mark: TypeAlias = Literal["jump", "removal", "care"]

SNAPSHOTS_KEPT = 8
MOST_SESSIONS = 2**31 - 1


class Conflict(Exception):
    """Someone else stored that move number or that name first, or changed the session's past."""


class Listed(Struct, frozen=True):
    id: int
    name: str
    family: str
    """The hash of move 1, which a session shares with its forks and imported copies."""
    salt: str = ""

    @property
    def identity(self) -> str:
        """Together with the id, this identifies the session, even if a restore reuses the id."""
        return self.family + self.salt


class Tip(Struct, frozen=True):
    """A session's newest move."""

    move: int
    hash: str
    identity: str
    restores: int = 0
    """How often the store has been restored, by Turntale itself."""


class Tombstone(NamedTuple):
    """A struck text, as its id and digest; or a revoked link, as its holder and serial number."""

    subject: str
    version: str


def mark_of(move: Move) -> Mark | None:
    """Marked moves are indexed, so that they are found at once in a log of any length."""
    if move.jump:
        return "removal" if move.jump.only else "jump"
    return "care" if move.kind in CARE else None


def changes_keywords(move: Move) -> bool:
    """Say whether a move may change the story's title, a player's name or a character's."""
    return bool(mark_of(move) or move.kind == "amend" or move.cast is not None or reveals_in(move))


News: TypeAlias = Generator[dict[int, int], None, None]
NEWS_SECONDS = 0.05


class Storage(Protocol):
    def close(self) -> None: ...

    def secret(self) -> bytes:
        """Return the store's own random key."""

    def link_serial(self, session: int | None) -> int:
        """Return the serial number of a session's spectators' link; with None, the owner's."""

    def replace_link(self, session: int | None, serial: int) -> None: ...

    def check(self) -> None:
        """Run the database's own integrity check, and raise what it finds."""

    def try_writing(self, session: int | None) -> None:
        """Write as much as a long move does, and leave no trace. Raise whatever prevents that.

        First wait for any move of `session` that is being committed, even by a dead process.
        """

    # Sessions

    def create(self, name: str, records: Iterable[Record]) -> Listed:
        """Store a whole session, or none of it if `records` raises."""

    def find(self, name: str) -> Listed | None:
        """Look a session up, in any letter case."""

    def listed(self, session: int) -> Listed | None:
        """Look a session up by its id."""

    def listing(self, limit: int, offset: int) -> list[Listed]:
        """List sessions, newest first."""

    def search(self, words: Sequence[str]) -> list[tuple[Listed, str | None]]:
        """List with their keywords, newest first, the sessions that may have all of some words.

        Keywords are a cache. They are None until kept, and after a move that `changes_keywords`.
        """

    def keep_keywords(self, noted: Sequence[tuple[int, Tip, str]]) -> None:
        """Store the keywords of each session that is still at that tip."""

    def family(self, family: str) -> list[Listed]: ...

    def delete(self, session: int) -> None:
        """Remove a session, and those of its files that no other has. A scrub is then owed."""

    # Writing

    def append(
        self,
        session: int,
        after: str,
        records: Sequence[Record],
        snapshot: tuple[str, Snapshot] | None,
    ) -> None:
        """Durably store moves after the one with that hash, and `destroy` what they strike."""

    def keep_snapshot(
        self, session: int, tip: tuple[int, str], rules: str, snapshot: Snapshot
    ) -> None:
        """Store a snapshot by itself, if the log still has the move with that number and hash."""

    def destroy(self, session: int, words: str) -> None:
        """Destroy a text, its amendments and its picture. From then on a scrub is owed."""

    def scrub_owed(self) -> bool: ...

    def scrub(self, seconds: float) -> None:
        """Remove destroyed texts from the store's files, waiting `seconds` for readers."""

    # Reading

    def tips(self, sessions: Collection[int]) -> dict[int, Tip]:
        """Return each session's newest move, or move 0, leaving out those that are gone."""

    def entries(self, session: int, first: int, last: int) -> list[ChainEntry]: ...

    def bodies(self, session: int, first: int, last: int) -> list[bytes]: ...

    def marked(self, session: int, mark: Mark, upto: int, limit: int | None) -> list[bytes]:
        """Return the bodies of marked moves, newest first."""

    def requested(self, session: int, request: str) -> int | None:
        """Return the move that was stored under a request id."""

    def texts(self, session: int, ids: Collection[str], every_version: bool) -> list[StoredText]:
        """Return those texts, and of each its newest amendment or all of them, in any order."""

    def pictures(self, session: int, texts: Collection[str]) -> dict[str, bytes]:
        """Return the pictures that any of those texts describe."""

    def file(self, digest: str) -> bytes | None:
        """Return a file that some session began with."""

    def newest_row(self, session: int) -> int:
        """Return the newest move that a text or a reveal claims to be part of."""

    def amendments(self, session: int) -> list[str]:
        """Return the id of every text that is filed as an amendment."""

    def reveals(self, session: int, subjects: Collection[str]) -> list[Reveal]: ...

    def snapshots(self, session: int, rules: str, upto: int) -> list[Snapshot]:
        """Return the snapshots made by these rules, newest first."""

    # Waiting

    def due(self, now: int) -> list[int]:
        """List the sessions whose deadline has passed. A later move may have dealt with it."""

    def forget_due(self, session: int, upto: int) -> None:
        """Take a session off that list, unless a move after `upto` has put it there."""

    def consent_requests(self, sessions: Collection[int]) -> dict[int, str]:
        """Return each session's request for consent, leaving out those that have none."""

    def swap_consent_request(self, session: int, old: str | None, new: str | None) -> None:
        """Replace a session's request for consent, or raise `Conflict` if it is not `old`."""

    def news(self) -> News:
        """Yield every `NEWS_SECONDS` the newest move of each session that has moved meanwhile.

        It is cheap however many sessions there are, but it may miss some.
        """

    # Tombstones

    def tombstones(self, scope: str) -> set[Tombstone]: ...

    def add_tombstones(self, scope: str, tombstones: Collection[Tombstone]) -> None:
        """Store tombstones. No deletion or restore removes them."""

    # Keys and values

    def values(self, kind: str, key: str | None = None) -> dict[str, str]:
        """Return by their keys all that are of one kind, or only the one with `key`."""

    def swap_value(
        self, kind: str, key: str, old: str | None, new: str | None, session: int | None = None
    ) -> None:
        """Replace one, or raise `Conflict` if it is not `old`. It is deleted with its `session`."""


def every_session(storage: Storage) -> list[Listed]:
    return storage.listing(MOST_SESSIONS, 0)
