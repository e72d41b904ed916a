"""A collection of sessions."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache, partial
from hashlib import sha256
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from unicodedata import normalize

from turntale._basics.errors import Fault, Refused, brief
from turntale._basics.matching import bounded, is_blank, loose
from turntale._basics.threads import lazy
from turntale._engine.records import Record
from turntale._files.document import Document
from turntale._game.validation import checked_name
from turntale._history.links import Link, SharedLink, is_same, owner_token, session_of
from turntale._history.log import History, Progress, reported
from turntale._history.tombstones import store_tombstones
from turntale._present.replies import Checkup, Nudge, Summary
from turntale._present.summary import keywords_of, summary_of
from turntale._store import address, archive
from turntale._store.changes import changes
from turntale._store.key_value import KeyValueStore
from turntale._store.storage import MOST_SESSIONS, Conflict, Listed
from turntale._verbs.boundaries import carry_boundaries
from turntale._verbs.carrying_strikes import carry_strikes, carry_to_relatives
from turntale._verbs.creation import NewSession, forked_moves, opening_moves
from turntale._verbs.follow_up import FollowUp
from turntale._verbs.gathering import Gathering, gathering_for
from turntale._verbs.invitations import Invitations
from turntale._verbs.writer import MoveWriter, StoreContext, checked_request
from turntale.sessions._catalog import Catalog
from turntale.sessions._invitation import Invitation
from turntale.sessions._session import Session, find_session, listed_as, stamp

if TYPE_CHECKING:
    from turntale._notify.courier import Courier
    from turntale._store.database import Database

T = TypeVar("T")

_NAMES_REMEMBERED = 10_000


class Store:
    """Opens `db`: a SQLite file, made on first use; PostgreSQL's address; or `":memory:"`.

    With no `db` it is `TURNTALE_DB`, or else a file in the user's data folder. `logger` is a
    structlog logger for diagnostics; without one, only warnings are written, to stderr. State is
    cached about every `snapshots_every` moves, or with None, never. Threads can share a store.
    Without `create`, a SQLite file that does not exist is refused. `clock` tells the time in
    seconds since 1970.
    """

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        catalog: Catalog | None = None,
        logger: Any = None,
        snapshots_every: int | None = 50,
        create: bool = True,
        clock: Callable[[], float] | None = None,
        _strict: bool = False,
    ) -> None:
        self.catalog = catalog or Catalog()
        db = os.fspath(db or os.environ.get("TURNTALE_DB") or _default_file())
        self.path = address.file_of(db)
        """The SQLite file, if the store is one."""
        self.in_memory = address.is_in_memory(db)
        if self.path and not create and _is_missing(self.path):
            raise Refused(f"There is no store at {self.path}.", "no_store")
        self._storage = address.connect(db)
        self._invitations = Invitations(self._storage)
        self._registry = registry = self.catalog._registry
        follow_up = FollowUp(self._storage, registry.listeners, logger)
        self._context = StoreContext(
            self._storage, registry, follow_up, logger, snapshots_every, clock or time.time, _strict
        )

    def close(self) -> None:
        self._context.follow_up.finish()
        self._storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def new(
        self,
        game: str,
        players: Sequence[str],
        *,
        name: str | None = None,
        options: Mapping[str, object] | None = None,
        house_rules: Sequence[str] = (),
        seed: int | None = None,
        manual_dice: bool = False,
        setup: str | None = None,
        files: "Mapping[str, str | os.PathLike[str] | Document] | None" = None,
        pace: str | int | None = None,
        request: str | None = None,
    ) -> Session:
        """Start a session. Players fill the seats in order. A `seed` makes it predictable.

        `files` are read now, and stored with it. `pace` is how long the table waits for a player
        before it reminds them: seconds, or words such as `2 days`.
        """
        wanted = NewSession(game, players, options or {}, house_rules, seed, manual_dice, setup)
        given = wanted.add(self._context.registry, files or {}, pace)
        if request is not None:
            checked_request(wanted)
            request = checked_name(request, "request id")
        records = opening_moves(self._context, wanted, given, request)
        id_ = self._registry.game_id(game)
        if name is None and request is None:
            return self._announced(self._create_numbered(id_, records))
        if name is None:  # A repeat has to find the same session, so the id names it.
            name = f"{id_}-{sha256(str(request).encode()).hexdigest()[:8]}"
        return self._once(lambda: self._create(name, records), name, request, wanted)

    def new_invitation(
        self,
        game: str,
        *,
        name: str | None = None,
        options: Mapping[str, object] | None = None,
        house_rules: Sequence[str] = (),
        seed: int | None = None,
        manual_dice: bool = False,
        setup: str | None = None,
        files: "Mapping[str, str | os.PathLike[str] | Document] | None" = None,
        pace: str | int | None = None,
        request: str | None = None,
    ) -> Invitation:
        """Like `new`, but the players come by one link, and the session starts once they have."""
        wanted = NewSession(game, [], options or {}, house_rules, seed, manual_dice, setup)
        given = wanted.add(self._context.registry, files or {}, pace)
        request = checked_name(os.urandom(16).hex() if request is None else request, "request id")
        rival = None if name is None else find_session(self._storage, name := _session_name(name))
        if rival and not self._storage.requested(rival.id, request):
            raise _name_taken(rival.name)
        gathering = gathering_for(self._context, wanted, given, name, request)
        return self._invitation(*self._invitations.add(gathering, given))

    def invitation(self, id_or_token: str) -> Invitation:
        """Find an invitation. Only its own `guest` checks a token."""
        return self._invitation(*self._invitations.find(id_or_token))

    def invitations(self) -> list[Invitation]:
        """List the invitations whose sessions have yet to start, newest first."""
        stored = sorted(self._invitations.all().items(), key=lambda pair: -pair[1].at)
        return [self._invitation(id_, each) for id_, each in stored if not each.session]

    def open(self, name: str) -> Session:
        """Return the session of that name, in any letter case."""
        return self._session(listed_as(self._storage, name))

    def admit(self, token: str) -> tuple[Session, Link]:
        """Return the session that a link's token opens, and the link; or refuse the token."""
        session = self._session(session_of(token, self._storage))
        return session, session.check_link(token)

    def owner_token(self) -> str:
        """Return the token of the link that opens the whole store."""
        return owner_token(self._storage)

    def check_owner_token(self, token: str) -> None:
        """Refuse a token that is not the one that opens the whole store."""
        if not is_same(token, self.owner_token()):
            raise Refused("This is not the owner's link. The server prints it.", "unknown_link")

    def replace_owner_token(self) -> str:
        """End the owner's links, to the store and to each table, and return the new token."""
        SharedLink(self._storage).replace()
        return self.owner_token()

    def address(self) -> str | None:
        """Return where the last server on this store was to be reached, if there has been one."""
        return KeyValueStore(self._storage, "server", str).get("address")

    def note_address(self, address: str) -> None:
        KeyValueStore(self._storage, "server", str).change("address", lambda _: address)

    def sessions(self, *, limit: int = 50, offset: int = 0, search: str = "") -> list[Summary]:
        """List a page of sessions, newest first. This needs no game to be installed.

        With `search`, each of its words has to be in the name, the title, the game, or the name of
        a player or a character. Only sessions in which those have changed are read for that.
        """
        limit, offset = (min(max(number, 0), MOST_SESSIONS) for number in (limit, offset))
        if not (words := loose(bounded(search)).split()):
            page = self._storage.listing(limit, offset)
        else:
            page = list(islice(self._found(words), offset, offset + limit))
        return [summary for listed in page if (summary := self._summary(listed))]

    def _found(self, words: list[str]) -> list[Listed]:
        """Search, and store the keywords of each session that had none, for the next search."""
        found, noted = [], []
        for listed, keywords in self._storage.search(words):
            if keywords is None:
                tip = self._storage.tips([listed.id]).get(listed.id)
                keywords = keywords_of(summary) if (summary := self._summary(listed)) else ""
                if tip and summary and not summary.problem:
                    noted.append((listed.id, tip, keywords))
            if all(word in keywords for word in words):
                found.append(listed)
        with suppress(Fault):  # They are only a cache.
            self._storage.keep_keywords(noted)
        return found

    def _summary(self, listed: Listed) -> Summary | None:
        with suppress(Refused):  # It was deleted meanwhile.
            return summary_of(History(self._storage, listed), self._registry)
        return None

    def due(self) -> list[Session]:
        """List the sessions in which `Session.tick` has something to do."""
        sessions = []
        for listed in map(self._storage.listed, self._storage.due(int(self._context.clock()))):
            if listed is None:
                continue
            history = History(self._storage, listed)
            with suppress(Refused, Fault):  # It was deleted meanwhile, or is damaged.
                if history.move(head := history.head()).next_due:
                    sessions.append(self._session(listed))
                else:
                    self._storage.forget_due(listed.id, head)
        return sessions

    def nudge(
        self, watched: Iterable[tuple[Session, str]] = (), *, wait: bool = True
    ) -> list[Nudge]:
        """Tell each seat that has an address of what it is newly wanted for.

        The `watched` seats have their pages open here, so they need no telling. Without `wait`,
        sending goes on in threads, and calls every second or so return what has come of it.
        """
        return self._courier.round(((each._history.id, seat) for each, seat in watched), wait)

    @lazy
    def _courier(self) -> "Courier":
        from turntale._notify.courier import Courier

        return Courier(self._context)

    def delete(self, name: str) -> None:
        """Remove a session for good. Its forks stay. `scrub_owed` says if its words may remain."""
        history = self.open(name)._history
        store_tombstones(history)
        self._invitations.note_handovers(history.name)
        self._storage.delete(history.id)
        self._context.follow_up.scrub()

    def fork(
        self,
        name: str,
        new_name: str,
        *,
        at: int | None = None,
        request: str | None = None,
        progress: Progress | None = None,
    ) -> Session:
        """Make a session that shares the past up to move `at`, and has its own dice from there.

        Lines and veils that were drawn after that move follow.
        """
        writer = self.open(name)._writer
        content = ("fork", writer.history.name, at)
        if request is not None:
            # The fork inherits its source's request ids, so this refuses one that is among them.
            writer.repeat_of(request := checked_name(request, "request id"), content)
        state = writer.state(at)
        moves = forked_moves(state, request, content, self._context.clock())
        records = reported(moves, state.last.move, progress)
        finish = partial(carry_boundaries, writer.history, state.last.move)
        create = partial(self._create_copy, new_name, records, finish)
        return self._once(create, new_name, request, content)

    def import_archive(self, lines: Iterable[str], *, name: str | None = None) -> Session:
        """Store an exported session, whole or not at all. It never replaces another.

        Any of its texts that has been struck in this store is struck in it too.
        """
        header, top, records = archive.read(lines)
        if name is None:
            try:
                name = checked_name(header.session, "session's name")
            except Refused as refusal:
                why = f"{refusal.message} Or import it under another name"
                raise archive.bad_line(top, why) from None
        return self._create_copy(name, records)

    def backup(self, *, progress: Progress | None = None) -> Iterator[str]:
        """Stream the lines of a backup of the whole store as it is now. It holds every secret."""
        from turntale._store import backup

        return backup.write(self._database(), progress)

    def restore(
        self,
        lines: Iterable[str],
        *,
        replace: bool = False,
        progress: Progress | None = None,
        tell: Callable[[str], object] = lambda note: None,
    ) -> int:
        """Make the store what a backup was, whole or not at all, and return its count of sessions.

        A store that has sessions is refused, unless they are to be replaced. What it knows to have
        been struck or revoked stays so. `tell` is given each sentence that says what that meant.
        """
        from turntale._verbs.restore import restore

        count, notes = restore(self._context, self._database(), lines, replace, progress)
        for note in notes:
            tell(note)
        return count

    def doctor(self, *, progress: Progress | None = None) -> Checkup:
        """Check the database and verify every session. It also tries a scrub that is owed."""
        from turntale._verify.store import checkup_of

        return checkup_of(self._storage, self._registry, progress)

    def check_writable(self, session: Session | None = None) -> None:
        """Raise a `Fault` if a move could not be stored now, as on a full disk.

        With a `session`, first wait for any move of it that a process was storing as it died.
        """
        self._storage.try_writing(session._history.id if session else None)

    def seconds_writing(self) -> float:
        """Say how long the write that another thread has in hand has taken, if there is one."""
        since = None if self.in_memory else self._database().writing_since
        return 0 if since is None else time.monotonic() - since

    def scrub_owed(self) -> bool:
        """Say whether struck or deleted words may still be in the store's files."""
        return self.path is not None and self._storage.scrub_owed()

    def in_background(self, *, scrubs: bool = True) -> AbstractContextManager[None]:
        """Within this, no move waits for a listener or a scrub. Threads do those soon after.

        Without `scrubs`, those are left to another process.
        """
        return self._context.follow_up.in_background(scrubs)

    def wait(self, seen: Mapping[Session, int], timeout: float) -> dict[Session, int]:
        """Wait until some sessions have passed the moves in `seen`, whichever process made them.

        Returns those sessions' newest moves, with 0 for a deleted one, or after `timeout`, nothing.
        """

        def heads(ids: set[int]) -> dict[int, int]:
            return {id_: tip.move for id_, tip in self._storage.tips(ids).items()}

        return self._until_changed(seen, timeout, heads, 0)

    def watch(self, seen: Mapping[Session, str], timeout: float) -> dict[Session, str]:
        """Like `wait`, but for sessions' stamps, so that a request for consent is news too."""

        def stamps(ids: set[int]) -> dict[int, str]:
            asked = self._storage.consent_requests(ids)
            return {id_: stamp(asked.get(id_), t) for id_, t in self._storage.tips(ids).items()}

        return self._until_changed(seen, timeout, stamps, "")

    def news(self) -> Iterator[dict[str, int]]:
        """Yield at least 20 times a second the newest move of each session that has moved, by name.

        Unlike `watch`, it costs no more with many sessions. But it tells only of moves, and can
        miss some, so `watch` now and then as well.
        """
        listed = lru_cache(_NAMES_REMEMBERED)(self._storage.listed)
        for moved in self._storage.news():
            yield {each.name: move for id_, move in moved.items() if (each := listed(id_))}

    def _until_changed(
        self,
        seen: Mapping[Session, T],
        timeout: float,
        read: Callable[[set[int]], dict[int, T]],
        gone: T,
    ) -> dict[Session, T]:
        for _ in changes(self._storage, timeout):
            by_id = read({session._history.id for session in seen})
            now = {session: by_id.get(session._history.id, gone) for session in seen}
            if changed := {session: mark for session, mark in now.items() if mark != seen[session]}:
                return changed
        return {}

    def _database(self) -> "Database":
        from turntale._store.sql import SqlStorage

        if not isinstance(self._storage, SqlStorage):
            raise Refused("A store in memory has no backups. Export its sessions.", "no_store")
        return self._storage.database

    def _session(self, listed: Listed) -> Session:
        return Session(self._context, listed)

    def _invitation(self, id_: str, gathering: Gathering) -> Invitation:
        return Invitation(self._invitations, id_, gathering, self.new, self.open)

    def _announced(self, session: Session) -> Session:
        state = session._writer.state()
        session._writer.announce(state.settings, state.last)
        return session

    def _create(self, name: str, records: Iterable[Record]) -> Session:
        if find_session(self._storage, name := _session_name(name)):
            raise _name_taken(name)
        try:
            return self._session(self._storage.create(name, records))
        except Conflict:
            raise _name_taken(name) from None

    def _create_copy(
        self,
        name: str,
        records: Iterable[Record],
        finish: Callable[[MoveWriter], None] = lambda writer: None,
    ) -> Session:
        """Store a fork or an import, with what `finish` adds, and without what has been struck."""
        session = self._create(name, records)
        writer = self._context.quiet_writer(session._history)
        try:
            finish(writer)
            for relative in session._history.relatives():
                store_tombstones(relative)
            struck = carry_strikes(writer)
        except BaseException:
            self._storage.delete(session._history.id)
            raise
        elsewhere, _ = carry_to_relatives(session._writer)  # An archive may tell of a strike.
        if struck or elsewhere:
            self._context.follow_up.scrub()
        session._writer.keep_first_snapshots()
        return session

    def _once(
        self, create: Callable[[], Session], name: str, request: str | None, content: object
    ) -> Session:
        """Create a session, or return the one that this same request has already created."""
        try:
            return self._announced(create())
        except Refused as refusal:
            if request and refusal.code == "name_taken":
                session = self.open(name)
                if session._writer.repeat_of(request, content):
                    return session
            raise

    def _create_numbered(self, game: str, records: list[Record]) -> Session:
        newest = self._storage.listing(1, 0)
        numbers = count(newest[0].id + 1 if newest else 1)
        while True:
            try:
                return self._session(self._storage.create(f"{game}-{next(numbers)}", records))
            except Conflict:
                continue


def _session_name(name: str) -> str:
    if is_blank(name := checked_name(name, "session's name")):
        raise Refused("The session's name would show as nothing. Type one.", "invalid_value")
    return normalize("NFC", name)


def _name_taken(name: str) -> Refused:
    return Refused(f"There is already a session {brief(name)}. Choose another name.", "name_taken")


def _default_file() -> Path:
    import platformdirs

    return platformdirs.user_data_path("turntale", appauthor=False) / "turntale.db"


def _is_missing(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:  # Opening it will report any other trouble.
        return isinstance(error, FileNotFoundError)
    return False
