"""Making moves on a copy of a session, and then storing all of them or none."""

from contextlib import suppress

from msgspec.structs import replace

from turntale._basics.errors import Fault, Refused
from turntale._engine.records import ChainEntry
from turntale._history.log import History
from turntale._history.tombstones import store_tombstones
from turntale._store.memory import MemoryStorage
from turntale._store.storage import Conflict, Listed
from turntale._verbs.carrying_strikes import strike_everywhere
from turntale._verbs.writer import MoveWriter, StoreContext


class Rehearsal:
    """Holds a copy, in memory, of the session that `writer` writes."""

    def __init__(self, writer: MoveWriter) -> None:
        self._writer, self._start = writer, writer.history.tip()
        storage = MemoryStorage()
        self.context: StoreContext = replace(writer.context, storage=storage)
        self.listed: Listed = storage.create(
            writer.history.name, writer.history.records(self._start.move)
        )

    def commit(self) -> None:
        writer, copy = self._writer, History(self.context.storage, self.listed)
        if not (records := list(copy.records(copy.head(), first=self._start.move + 1))):
            return
        try:
            writer.context.storage.append(writer.history.id, self._start.hash, records, None)
        except Conflict:
            message = "Someone else moved meanwhile, so none of these moves was stored."
            raise Refused(message, "log_moved") from None
        self._keep_snapshots(copy, records[-1].entry)
        settings = copy.settings(self._start.move)
        for record in records:
            settings.note(record.move)
            writer.announce(settings, record.move)
        if any(record.move.link for record in records):
            store_tombstones(writer.history, self._start.move)
        if any(record.move.struck for record in records):
            strike_everywhere(writer, self._start.move)

    def _keep_snapshots(self, copy: History, last: ChainEntry) -> None:
        """An undo needs one from before the moves that it takes back, so all of them are kept."""
        history = self._writer.history
        with suppress(Fault, Refused):  # Talk and care need no game, but a snapshot does.
            rules = self._writer.newest().rules.version
            for snapshot in reversed(copy.storage.snapshots(copy.id, rules, last.move)):
                history.storage.keep_snapshot(history.id, (last.move, last.hash), rules, snapshot)
