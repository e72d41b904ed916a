"""The address at which each seat is notified, and which notifications it has yet to get."""

from msgspec import Struct

from turntale._game.models import Seat
from turntale._history.consent import waiting
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._history.tombstones import links_scope, new_serial
from turntale._store.key_value import KeyValueStore
from turntale._store.storage import Storage, Tombstone


class Recipient(Struct, kw_only=True, omit_defaults=True):
    """These names are stored. Times are seconds since 1970."""

    session: int
    seat: Seat
    holding: str
    """The seat's `tenure` when the address was given. Its next player does not inherit it."""
    url: str
    serial: int = 0
    """It tells this address from the seat's others, so that no restore brings back an old one."""
    read: int = 0
    """The newest move that has been checked for something to tell this address."""
    consent: str = ""
    """The id of the newest request for consent that has been checked in the same way."""
    owed: list[str] = []
    """Any of `turn`, `overdue` and `consent`, until they are sent or no longer true."""
    sending: list[str] = []
    """Those that a courier, the `sender`, has claimed until `not_before`."""
    sender: str = ""
    not_before: float = 0
    failures: int = 0
    failing_since: float = 0
    given_up: bool = False
    """It failed for too long, so nothing is sent until the address is given again."""
    watched_until: float = 0
    """Until then, a server has the seat's page open, so nothing is sent."""

    def is_free(self, now: float) -> bool:
        return not self.given_up and max(self.not_before, self.watched_until) <= now

    def release(self) -> None:
        """End a claim. What it had yet to send is owed again."""
        self.owed, self.sending, self.sender = [*{*self.sending, *self.owed}], [], ""


def addresses_in(storage: Storage) -> KeyValueStore[Recipient]:
    return KeyValueStore(storage, "address", Recipient)


def key_of(session: int, seat: Seat) -> str:
    return f"{session}.{seat}"


def set_address(state: SessionState, seat: Seat, url: str | None) -> None:
    def change(old: Recipient | None) -> Recipient | None:
        if old and (old.url, old.holding, old.failures) == (url, holding, 0):
            return old
        if old:
            state.history.storage.add_tombstones(links_scope(state.history), [_tombstone(old)])
        if url is None:
            return None
        return Recipient(session=session, seat=seat, holding=holding, url=url, serial=new_serial())

    session, holding = state.history.id, state.settings.tenure(seat)
    addresses_in(state.history.storage).change(key_of(session, seat), change, session)


def is_withdrawn(address: Recipient, history: History) -> bool:
    return _tombstone(address) in history.storage.tombstones(links_scope(history))


def _tombstone(address: Recipient) -> Tombstone:
    return Tombstone(f"address of {address.seat}", str(address.serial))


def address_of(state: SessionState, seat: Seat) -> Recipient | None:
    found = addresses_in(state.history.storage).get(key_of(state.history.id, seat))
    return found if found and found.holding == state.settings.tenure(seat) else None


def caught_up(address: Recipient | None, state: SessionState) -> Recipient | None:
    """Bring an address up to `state`. Return None if its seat has changed hands."""
    if address is None:
        return None
    if address.read > state.last.move and address.read <= state.history.head():
        return address  # Another courier is further on.
    seat, last = address.seat, state.last
    if seat not in state.settings.holders or address.holding != state.settings.tenure(seat):
        return None
    request = waiting(state.history)
    asked = request.id if request and request.seat != seat and state.may_consent(seat) else ""
    is_present = seat in state.settings.people(last)
    is_true = {
        "turn": seat in last.awaited,
        "overdue": last.has_been_reminded(seat),
        "consent": bool(asked),
    }
    new = _begun(address, state) | ({"consent"} if asked != address.consent else set())
    owed = {*address.owed, *new}
    address.owed = [
        each for each, holds in is_true.items() if is_present and holds and each in owed
    ]
    address.read, address.consent = last.move, asked
    return address


def _begun(address: Recipient, state: SessionState) -> set[str]:
    """Say whether the present wait for a seat began, or became overdue, since it was last read."""
    if not address.read:
        return {"turn"}
    begun: set[str] = set()
    for move in state.history.backwards(range(address.read, state.last.move + 1)):
        if address.seat not in move.awaited:
            return begun | {"turn"}
        if move.move == address.read:
            break
        if move.kind == "remind" and address.seat in move.value:
            begun.add("overdue")
        elif (move.kind, move.key, move.value) == ("bot", address.seat, False):
            begun.add("turn")
    return begun
