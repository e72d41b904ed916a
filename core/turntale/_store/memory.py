"""A back end that lasts as long as the process."""

import secrets
import threading
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import get_args

from turntale._engine.gate import Reveal, reveals_in
from turntale._engine.records import ChainEntry, Record, Snapshot, StoredText
from turntale._store.storage import (
    NEWS_SECONDS,
    SNAPSHOTS_KEPT,
    Conflict,
    Listed,
    Mark,
    News,
    Tip,
    Tombstone,
    mark_of,
)


class _Log:
    def __init__(self) -> None:
        self.entries: list[ChainEntry] = []
        self.marks: dict[Mark, list[int]] = {mark: [] for mark in get_args(Mark)}
        self.requests: dict[str, int] = {}
        self.texts: dict[str, StoredText] = {}
        self.amendments: dict[str, list[str]] = defaultdict(list)
        self.reveals: dict[str, list[Reveal]] = defaultdict(list)
        self.snapshots: list[tuple[str, Snapshot]] = []
        self.consent_request: str | None = None
        self.files: dict[str, bytes] = {}
        self.pictures: dict[str, bytes] = {}
        self.due = 0

    def add(self, record: Record) -> None:
        move = record.move
        for text in record.texts:
            self.texts[text.id] = text
            if text.amends:
                self.amendments[text.amends].append(text.id)
        for reveal in reveals_in(move):
            self.reveals[reveal.subject].append(reveal)
        if move.request:
            self.requests[move.request] = move.move
        if mark := mark_of(move):
            self.marks[mark].append(move.move)
            self.destroy(move.struck)
        self.files |= record.files
        self.pictures |= record.pictures
        self.due = move.next_due
        self.entries.append(record.entry)

    def keep(self, snapshot: tuple[str, Snapshot]) -> None:
        self.snapshots = [snapshot, *self.snapshots][:SNAPSHOTS_KEPT]

    def destroy(self, ids: Collection[str]) -> None:
        for text in self.with_amendments(ids, every_version=True):
            self.texts[text.id] = StoredText(text.id, None, None, text.to, text.amends)
            self.pictures.pop(text.id, None)
            self.consent_request = None

    def with_amendments(self, ids: Collection[str], every_version: bool) -> list[StoredText]:
        first = 0 if every_version else -1
        wanted = {*ids, *(each for id_ in ids for each in self.amendments.get(id_, ())[first:])}
        return [self.texts[id_] for id_ in wanted if id_ in self.texts]


class MemoryStorage:
    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)
        self._link_serials: Counter[int | None] = Counter()
        self._ids = count(1)
        self._names: dict[str, Listed] = {}
        self._logs: dict[int, _Log] = {}
        self._values: dict[tuple[str, str], tuple[int | None, str]] = {}
        self._tombstones: dict[str, set[Tombstone]] = {}
        self._writing = threading.Lock()

    def close(self) -> None:
        self._names, self._logs = {}, {}

    def secret(self) -> bytes:
        return self._secret

    def link_serial(self, session: int | None) -> int:
        return self._link_serials[session]

    def replace_link(self, session: int | None, serial: int) -> None:
        self._link_serials[session] = serial

    def check(self) -> None:
        """There is no database."""

    def try_writing(self, session: int | None) -> None:
        """There is no disk to fill."""

    def create(self, name: str, records: Iterable[Record]) -> Listed:
        log = _Log()
        for record in records:
            log.add(record)
        with self._writing:
            if name.casefold() in self._names:
                raise Conflict
            listed = Listed(next(self._ids), name, log.entries[0].hash)
            self._names[name.casefold()], self._logs[listed.id] = listed, log
        return listed

    def find(self, name: str) -> Listed | None:
        return self._names.get(name.casefold())

    def listed(self, session: int) -> Listed | None:
        return next((each for each in list(self._names.values()) if each.id == session), None)

    def listing(self, limit: int, offset: int) -> list[Listed]:
        return list(reversed(self._names.values()))[offset : offset + limit]

    def search(self, words: Sequence[str]) -> list[tuple[Listed, str | None]]:
        return [(listed, None) for listed in self.listing(len(self._names), 0)]

    def keep_keywords(self, noted: Sequence[tuple[int, Tip, str]]) -> None:
        """It has too few sessions to need them."""

    def family(self, family: str) -> list[Listed]:
        return [listed for listed in list(self._names.values()) if listed.family == family]

    def delete(self, session: int) -> None:
        with self._writing:
            self._names = {name: each for name, each in self._names.items() if each.id != session}
            self._logs.pop(session, None)
            self._values = {k: v for k, v in self._values.items() if v[0] != session}

    def append(
        self,
        session: int,
        after: str,
        records: Sequence[Record],
        snapshot: tuple[str, Snapshot] | None,
    ) -> None:
        with self._writing:
            log = self._logs.get(session)
            if log is None or log.entries[-1].hash != after:
                raise Conflict
            for record in records:
                log.add(record)
            if snapshot:
                log.keep(snapshot)

    def keep_snapshot(
        self, session: int, tip: tuple[int, str], rules: str, snapshot: Snapshot
    ) -> None:
        """Nothing restores this store, so the log has that move for as long as it lasts."""
        with self._writing:
            self._log(session).keep((rules, snapshot))

    def destroy(self, session: int, words: str) -> None:
        self._log(session).destroy([words])

    def scrub_owed(self) -> bool:
        return False

    def scrub(self, seconds: float) -> None:
        """There are no files."""

    def _log(self, session: int) -> _Log:
        return self._logs.get(session) or _Log()

    def tips(self, sessions: Collection[int]) -> dict[int, Tip]:
        logs = {id_: log.entries for id_ in sessions if (log := self._logs.get(id_))}
        return {
            id_: Tip((last := log[-1]).move, last.hash, log[0].hash) for id_, log in logs.items()
        }

    def entries(self, session: int, first: int, last: int) -> list[ChainEntry]:
        return self._log(session).entries[first - 1 : last]

    def bodies(self, session: int, first: int, last: int) -> list[bytes]:
        return [entry.body for entry in self.entries(session, first, last)]

    def marked(self, session: int, mark: Mark, upto: int, limit: int | None) -> list[bytes]:
        log = self._log(session)
        end = bisect_right(log.marks[mark], upto)
        moves = log.marks[mark][max(end - limit, 0) if limit else 0 : end]
        return [log.entries[move - 1].body for move in reversed(moves)]

    def requested(self, session: int, request: str) -> int | None:
        return self._log(session).requests.get(request)

    def texts(self, session: int, ids: Collection[str], every_version: bool) -> list[StoredText]:
        return self._log(session).with_amendments(ids, every_version)

    def pictures(self, session: int, texts: Collection[str]) -> dict[str, bytes]:
        pictures = self._log(session).pictures
        return {text: pictures[text] for text in texts if text in pictures}

    def file(self, digest: str) -> bytes | None:
        logs = list(self._logs.values())
        return next((log.files[digest] for log in logs if digest in log.files), None)

    def due(self, now: int) -> list[int]:
        return [id_ for id_, log in list(self._logs.items()) if 0 < log.due <= now]

    def forget_due(self, session: int, upto: int) -> None:
        """Here the list is always up to date."""

    def newest_row(self, session: int) -> int:
        return len(self._log(session).entries)

    def amendments(self, session: int) -> list[str]:
        return [id_ for ids in list(self._log(session).amendments.values()) for id_ in ids]

    def reveals(self, session: int, subjects: Collection[str]) -> list[Reveal]:
        reveals = self._log(session).reveals
        return [reveal for subject in subjects for reveal in reveals.get(subject, ())]

    def snapshots(self, session: int, rules: str, upto: int) -> list[Snapshot]:
        kept = self._log(session).snapshots
        return [
            snapshot for made_by, snapshot in kept if made_by == rules and snapshot.move <= upto
        ]

    def consent_requests(self, sessions: Collection[int]) -> dict[int, str]:
        return {id_: body for id_ in sessions if (body := self._log(id_).consent_request)}

    def swap_consent_request(self, session: int, old: str | None, new: str | None) -> None:
        with self._writing:
            log = self._logs.get(session)
            if log is None or log.consent_request != old:
                raise Conflict
            log.consent_request = new

    def news(self) -> News:
        seen: dict[int, int] = {}
        while True:
            before, seen = seen, {id_: len(log.entries) for id_, log in list(self._logs.items())}
            yield {id_: move for id_, move in seen.items() if before.get(id_) != move}
            time.sleep(NEWS_SECONDS)

    def tombstones(self, scope: str) -> set[Tombstone]:
        return set(self._tombstones.get(scope, ()))

    def add_tombstones(self, scope: str, tombstones: Collection[Tombstone]) -> None:
        self._tombstones.setdefault(scope, set()).update(tombstones)

    def values(self, kind: str, key: str | None = None) -> dict[str, str]:
        held = list(self._values.items())
        return {k: body for (of, k), (_, body) in held if of == kind and key in (None, k)}

    def swap_value(
        self, kind: str, key: str, old: str | None, new: str | None, session: int | None = None
    ) -> None:
        with self._writing:
            is_gone = session is not None and session not in self._logs
            if is_gone or self.values(kind, key).get(key) != old:
                raise Conflict
            self._values.pop((kind, key), None)
            if new is not None:
                self._values[kind, key] = session, new
