"""The tokens that links end in.

None is stored. Each is signed with the store's key, so every server that shares the database
accepts it, and it is the same whenever it is asked for.
"""

import hmac
import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode

from msgspec import Struct

from turntale._rules.errors import Refused
from turntale._rules.models import Seat
from turntale._store.storage import Listed
from turntale.sessions._session import Session
from turntale.sessions._stores import Store

SPECTATOR, OWNER = 254, 255
"""The places at a table that are not seats. Seats are numbered from 0."""

_CLAIM = struct.Struct(">IBI")
_SIGNATURE_BYTES = 18
_TOKEN = re.compile(r"[A-Za-z0-9_-]{36}")
_LARGEST_ID = 2**31 - 1


class Ticket(Struct, frozen=True):
    """What a token lets its holder in to."""

    session: int
    place: int
    since: int = 0
    """The hand-over that gave the seat to its player, or 0 for its first player."""


class Invitation(Struct):
    """A token for a seat, or with no seat, for spectators."""

    seat: Seat | None
    title: str
    player: str | None
    token: str


class Keys:
    def __init__(self, store: Store) -> None:
        self._storage = store._storage
        self._key = store._storage.secret()

    def owner_token(self) -> str:
        """Return the token that opens the whole store."""
        return urlsafe_b64encode(self._signature(b"owner")).decode()

    def check_owner(self, token: str) -> None:
        if not hmac.compare_digest(token.encode(errors="replace"), self.owner_token().encode()):
            raise _unknown_link()

    def invitations(self, session: Session) -> list[Invitation]:
        """List a token for each seat, in order, and then the one for spectators."""
        moment = session._clerk.moment()
        handed_over = handovers(session, moment.last.move)
        seats = [
            Invitation(
                seat.id,
                seat.title,
                seat.player,
                self.token(session, place, handed_over.get(seat.id, 0)),
            )
            for place, seat in enumerate(moment.company.seats())
        ]
        return [*seats, Invitation(None, "Spectators", None, self.token(session, SPECTATOR))]

    def token(self, session: Session, place: int, since: int = 0) -> str:
        claim = _CLAIM.pack(session._history.id, place, since)
        signature = self._signature(claim + session._history.family.encode())
        return urlsafe_b64encode(signature + claim).decode()

    def admit(self, token: str) -> tuple[Ticket, Listed]:
        """Read a token that this store signed. Whether it was revoked since is for `handovers`."""
        if _TOKEN.fullmatch(token):
            raw = urlsafe_b64decode(token)
            signature, claim = raw[:_SIGNATURE_BYTES], raw[_SIGNATURE_BYTES:]
            ticket = Ticket(*_CLAIM.unpack(claim))
            listed = self._storage.listed(ticket.session) if ticket.session <= _LARGEST_ID else None
            # A store restored from a backup gives ids out again, so the first hash is signed too.
            if listed and hmac.compare_digest(
                signature, self._signature(claim + listed.family.encode())
            ):
                return ticket, listed
        raise _unknown_link()

    def _signature(self, message: bytes) -> bytes:
        return hmac.digest(self._key, message, "sha256")[:_SIGNATURE_BYTES]


def handovers(session: Session, upto: int) -> dict[Seat, int]:
    """Return the last move that handed each seat over, for the seats that have been."""
    care = reversed(session._history.marked("care", upto))
    return {move.key: move.move for move in care if move.kind == "handover"}


def _unknown_link() -> Refused:
    message = "This link opens nothing here. Check that it is whole, or ask for a new one."
    return Refused(message, "unknown_link")
