"""Sending the nudges that are owed, beside any number of other processes that do the same."""

import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from turntale._basics.diagnostics import warn
from turntale._basics.errors import Fault, Refused
from turntale._game.models import Seat
from turntale._history.addresses import Recipient, addresses_in, caught_up
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._notify import messages
from turntale._present.replies import Nudge
from turntale._store.storage import Listed
from turntale._verbs.writer import StoreContext

LEASE_SECONDS = 10
"""How long a claim on an address, or a note that its page is open, lasts unless it is renewed."""
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 3600
_GIVE_UP_SECONDS, _GIVE_UP_FAILURES = 24 * 3600, 10
"""An address is given up once it has failed for so long, and so often, with no success between."""
_AT_ONCE = 16


class _Delivery(threading.Thread):
    """One message on its way. It has its own thread, so a slow service holds up no other."""

    def __init__(self, address: Recipient, state: SessionState) -> None:
        super().__init__(daemon=True)
        self.address = address
        self.nudge = Nudge(state.history.name, address.seat, sent=False)
        self.is_secret = messages.is_secret(address, state)
        self._message = messages.message_for(address, state)

    def run(self) -> None:
        with suppress(Exception):  # It counts as not sent. Its error may quote the address.
            self.nudge.sent = messages.send(self.address.url, *self._message)


class Courier:
    """It claims an address in the store before it sends, so no other courier sends the same."""

    def __init__(self, context: StoreContext) -> None:
        self._context, self._id = context, secrets.token_hex(8)
        self._addresses = addresses_in(context.storage)
        self._deliveries: dict[str, _Delivery] = {}
        self._looked_at: dict[str, object] = {}
        self._watching: set[str] = set()
        self._lock = threading.Lock()

    def round(self, pages: Iterable[tuple[int, Seat]], wait: bool) -> list[Nudge]:
        """Start what is owed, and return what has ended. With `wait`, that is all of it."""
        ended: list[Nudge] = []
        with self._lock:
            addresses = self._addresses.all()
            watched = set(pages) if addresses else set()  # A server may have thousands open.
            tried = self._start(addresses, watched, set())
            while True:
                for delivery in list(self._deliveries.values())[: int(wait)]:
                    delivery.join(LEASE_SECONDS / 10)
                was_full = len(self._deliveries) >= _AT_ONCE
                ended += self._collect()
                if wait and was_full:
                    tried |= self._start(self._addresses.all(), watched, tried)
                if not (wait and self._deliveries):
                    return ended

    def _start(
        self, addresses: dict[str, Recipient], watched: set[tuple[int, Seat]], but: set[str]
    ) -> set[str]:
        """Look at each address for which anything has changed. Return those now being sent to."""
        storage, now = self._context.storage, self._context.clock()
        sessions = {each.session for each in addresses.values()}
        tips, asked = storage.tips(sessions), storage.consent_requests(sessions)
        for key, address in addresses.items():
            is_watched = (address.session, address.seat) in watched
            table = tips.get(address.session), asked.get(address.session), is_watched
            is_due = address.is_free(now) and bool(address.owed or address.sending)
            is_fading = is_watched and address.watched_until < now + LEASE_SECONDS / 2
            is_news = self._looked_at.get(key) != table or not address.read
            if key not in {*but, *self._deliveries} and (is_news or is_due or is_fading):
                self._looked_at[key] = table
                if listed := storage.listed(address.session):
                    self._look_at(key, listed, is_watched)
        self._looked_at = {key: each for key, each in self._looked_at.items() if key in addresses}
        return set(self._deliveries)

    def _look_at(self, key: str, listed: Listed, is_watched: bool) -> None:
        history = History(self._context.storage, listed)
        try:
            state = SessionState.at(history, self._context.registry, history.head())
            claim = partial(self._claimed, key, state, is_watched)
            address = self._addresses.change(key, claim, listed.id)
        except (Refused, Fault) as error:  # One session that is gone or damaged stops no other.
            if error.code not in ("unknown_session", "store_damaged"):
                del self._looked_at[key]
                raise
            return
        self._watching = self._watching | {key} if is_watched else self._watching - {key}
        if address and address.sender == self._id:
            self._deliveries[key] = _Delivery(address, state)
            self._deliveries[key].start()

    def _claimed(
        self, key: str, state: SessionState, is_watched: bool, address: Recipient | None
    ) -> Recipient | None:
        now = self._context.clock()
        if address and address.sender and (address.not_before <= now or address.sender == self._id):
            address.release()
        if (address := caught_up(address, state)) is None:
            return None
        if is_watched:
            address.owed, address.watched_until = [], now + LEASE_SECONDS
        elif key in self._watching:
            address.watched_until = 0
        if not (address.owed or address.sender):
            address.not_before = 0  # What failed has lapsed, so the next is tried at once.
        has_room = len(self._deliveries) < _AT_ONCE
        if address.owed and address.is_free(now) and has_room and not state.settings.paused:
            messages.check_installed()
            address.sending, address.owed, address.sender = address.owed, [], self._id
            address.not_before = self._context.clock() + LEASE_SECONDS
        return address

    def _collect(self) -> list[Nudge]:
        """Note each delivery that has ended, and renew the claims of the rest.

        Whoever reads what is returned or logged may be a player, so no secret one is named.
        """
        ended = []
        for key, delivery in list(self._deliveries.items()):
            has_ended = not delivery.is_alive()
            settle = partial(self._settled, delivery, has_ended)
            address = self._addresses.change(key, settle, delivery.address.session)
            if has_ended:
                nudge = self._deliveries.pop(key).nudge
                ended += [] if delivery.is_secret else [nudge]
                if not nudge.sent:
                    seat = None if delivery.is_secret else nudge.seat
                    where = {"session": nudge.session, "seat": seat}
                    event = "address_given_up" if address and address.given_up else "nudge_failed"
                    warn(self._context.logger, event, **where)
        return ended

    def _settled(
        self, delivery: _Delivery, has_ended: bool, address: Recipient | None
    ) -> Recipient | None:
        now = self._context.clock()
        if address is None or address.sender != self._id:
            return address
        if not has_ended:
            if address.not_before < now + LEASE_SECONDS / 2:
                address.not_before = now + LEASE_SECONDS
        elif delivery.nudge.sent:
            address.sending, address.sender, address.not_before = [], "", 0
            address.failures, address.failing_since = 0, 0
        else:
            pause = min(_FIRST_RETRY_SECONDS * 2**address.failures, _LONGEST_RETRY_SECONDS)
            address.not_before, address.failures = now + pause, address.failures + 1
            address.failing_since = address.failing_since or now
            is_old = now - address.failing_since >= _GIVE_UP_SECONDS
            address.given_up = is_old and address.failures >= _GIVE_UP_FAILURES
            address.release()
        return address
