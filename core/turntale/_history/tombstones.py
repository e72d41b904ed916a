"""Strikes and revoked links, remembered apart from the sessions that they were made in.

So they outlast a deletion, and can be carried over to whatever a restore or an import brings back.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress

from turntale._basics.errors import Fault, Refused
from turntale._engine.chain import digest
from turntale._engine.records import LARGEST_SERIAL, Move, StoredText, move_of
from turntale._game.models import Seat
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._store.storage import Tombstone


def new_serial() -> int:
    """Number a link. A count would be put back by a restore, and so give one link out twice."""
    return 1 + secrets.randbelow(LARGEST_SERIAL)


def links_scope(history: History) -> str:
    """A link opens one session. A text is shared by its session's whole family."""
    return f"{history.identity}.{history.id}"


def store_tombstones(history: History, since: int = 0) -> None:
    """Store a tombstone for each replaced link of a log, and each strike after move `since`."""
    storage = history.storage
    with suppress(Refused):  # It was deleted meanwhile.
        care = _care(history)
        struck = {id_ for move in care if move.move > since for id_ in move.struck}
        texts = {Tombstone(id_, each) for id_ in struck for each in _filed_digest(history, id_)}
        links = set(_replaced_links(history, care))
        for scope, found in (history.family, texts), (links_scope(history), links):
            if found:
                storage.add_tombstones(scope, found - storage.tombstones(scope))


def struck_elsewhere(history: History) -> list[str]:
    """List the texts that a log still has though they were struck, oldest first.

    They are known by their digests, since ids are used again after a fork or a restore.
    """
    if not (tombstones := history.storage.tombstones(history.family)):
        return []
    # A line or a veil follows into a fork, where it has another id.
    boundaries = (move for move in _care(history) if move.kind in ("line", "veil"))
    ids = {each.subject for each in tombstones} | {w.id for m in boundaries for w in m.words}
    struck = {each.version for each in tombstones}
    texts = (each for each in history.texts(ids) if each.text is not None and not each.amends)
    return sorted((t.id for t in texts if not struck.isdisjoint(_digests(history, t))), key=move_of)


def revoked_seats(history: History) -> list[Seat]:
    """List the seats whose links, as a log has them, were replaced."""
    if not (tombstones := history.storage.tombstones(links_scope(history))):
        return []
    links = history.settings(history.head()).links.items()
    return [seat for seat, serials in links if (seat, str(serials[-1])) in tombstones]


def _care(history: History) -> list[Move]:
    with suppress(Fault):
        return history.undamaged("care", history.head())[::-1]
    return []


def _replaced_links(history: History, care: list[Move]) -> Iterator[Tombstone]:
    with suppress(Fault):
        for seat, serials in TableSettings(history.move(1), care).links.items():
            yield from (Tombstone(seat, str(serial)) for serial in serials[:-1])


def _digests(history: History, text: StoredText) -> Iterator[str]:
    """Yield a text's digest as it is worked out, and as its move has it, in case one is damaged."""
    yield digest(text.salt or "", text.text or "")
    yield from _filed_digest(history, text.id)


def _filed_digest(history: History, id_: str) -> list[str]:
    with suppress(Fault):
        return [each.digest for each in history.move(move_of(id_)).words if each.id == id_]
    return []
