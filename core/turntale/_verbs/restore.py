"""Restoring a backup without bringing back what has since been struck or revoked."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from turntale._basics.errors import Fault
from turntale._history.addresses import address_of, is_withdrawn, set_address
from turntale._history.links import SharedLink
from turntale._history.log import History, Progress
from turntale._history.tombstones import revoked_seats, store_tombstones
from turntale._store import backup
from turntale._store.database import Database
from turntale._store.storage import Storage, every_session
from turntale._verbs.carrying_strikes import carry_strikes, empty_old_request
from turntale._verbs.invitations import Invitations
from turntale._verbs.seating import Handover
from turntale._verbs.writer import MoveWriter, StoreContext


def restore(
    context: StoreContext,
    db: Database,
    lines: Iterable[str],
    replace: bool,
    progress: Progress | None,
) -> tuple[int, list[str]]:
    """Return the count of sessions, and what whoever restored them needs to know."""
    serials, invitations = _present_links(context.storage), {}
    with suppress(Fault):
        invitations = Invitations(context.storage).all()
        Invitations(context.storage).note_handovers()
    with suppress(Fault):
        for history in _histories(context.storage) if replace else ():
            store_tombstones(history)

    with backup.restoring(db, lines, replace, progress) as storage:
        owners, histories = SharedLink(storage), _histories(storage)
        notes = [_what_the_date_means(histories, knows=owners.scope in serials)]
        if _keep_ended(owners, serials.get(owners.scope, 0)):
            notes.append("The owner has a new link, which serve prints.")
        for history in histories:
            notes += _carry_over(context.quiet_writer(history), serials)
        Invitations(storage).revoke_again(invitations)
    if trouble := context.follow_up.scrub():
        notes.append(f"The store's files may still hold what was replaced. {trouble}")
    return len(histories), notes


def _histories(storage: Storage) -> list[History]:
    return [History(storage, listed) for listed in every_session(storage)]


def _present_links(storage: Storage) -> dict[str, int]:
    """Return by their scopes the serial numbers of the owner's link and the spectators'."""
    serials = {}
    with suppress(Fault):
        for history in (None, *_histories(storage)):
            with suppress(Fault):
                link = SharedLink(storage, history)
                serials[link.scope] = link.serial
    return serials


def _keep_ended(link: SharedLink, before: int) -> bool:
    """Keep whichever is the newer of a restored link and the one `before`, with 0 for a first link.

    If that cannot be told, or both were revoked, make a fresh one, and say so.
    """
    alive = {link.serial, before} - link.revoked()
    if link.serial or before:  # Format 2 did not note that a first link had been replaced.
        alive.discard(0)
    if alive != {link.serial}:
        link.replace(before if alive == {before} else None)
    return link.serial not in alive


def _carry_over(writer: MoveWriter, serials: dict[str, int]) -> Iterator[str]:
    history = writer.history
    if count := carry_strikes(writer):
        yield f"{history.name}: {count:,} text{'s' * (count > 1)} struck again."
    with _unless_damaged():  # Then no link opens it.
        spectators = SharedLink(history.storage, history)
        if _keep_ended(spectators, serials.get(spectators.scope, 0)):
            yield f"{history.name}: the spectators have a new link, which invite prints."
        empty_old_request(history)
        revoked = revoked_seats(history)
        for seat, player in list(writer.state().settings.players.items()):
            address = address_of(writer.state(), seat)
            if address and (seat in revoked or is_withdrawn(address, history)):
                set_address(writer.state(), seat, None)
                yield f"{history.name}: {player}'s old address is no longer notified."
            if seat in revoked:
                Handover(seat=seat, player=player)._make(writer)
                yield f"{history.name}: {player} has a new link, which invite prints."


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        if fault.code != "store_damaged":
            raise


def _what_the_date_means(histories: list[History], knows: bool) -> str:
    """A store `knows` what has happened since only if the backup is one of its own."""
    times = []
    for history in histories:
        with suppress(ValueError, OverflowError, OSError), _unless_damaged():
            times.append(datetime.fromtimestamp(history.move(history.head()).at, UTC))
    when = f"{max(times):%Y-%m-%d at %H:%M} UTC" if times else ""
    date = when and f"The backup's newest move was made on {when}. "
    if knows:
        return f"{date}Texts that were struck here, and links that were replaced, stay so."
    return (
        f"{date}This store does not know what was done after the backup. Any text that was struck "
        "since is back, and any link that was replaced since works again. Strike and replace those."
    )
