"""The tokens that links end in.

None is stored. Each is signed with the store's key, so every server that shares the database
accepts it, and it is the same whenever it is asked for. A token claims a session's id, a place at
the table, and a serial number: 0 for a first link, and a random one for each that replaces it.
"""

import hmac
import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from turntale._basics.errors import Refused
from turntale._game.models import Seat
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._history.state import SessionState
from turntale._history.tombstones import links_scope, new_serial
from turntale._store.storage import Listed, Storage, Tombstone

_SPECTATOR, _OWNER = 254, 255
_CLAIM = struct.Struct(">IBI")
_SIGNATURE_BYTES = 18
_LARGEST_ID = 2**31 - 1


class Link(Struct, frozen=True):
    """A way in to one table. Whoever has its `token` can take its `role`."""

    role: Literal["seat", "spectator", "owner"]
    token: str
    seat: Seat | None = None
    player: str | None = None

    @property
    def takes_part(self) -> bool:
        """Whether it can make requests. A spectator's link can only read."""
        return self.role != "spectator"


class Links:
    """Makes and checks the links of one session."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._key = b""
        self._checked: tuple[object, dict[str, Link]] = None, {}
        """The seats' links that have been found good, and how the table was seated then."""

    def all(self, state: SessionState) -> list[Link]:
        self._key = self._history.storage.secret()
        return [self._link(state.settings, place) for place in _places(state)]

    def check(self, state: SessionState, token: str) -> Link:
        """A seat's link lasts until someone joins or is handed a seat, or the store is restored."""
        seating = self._history.restores, state.settings.last_seating, state.last.attendance
        if self._checked[0] != seating:
            self._checked = seating, {}
        link = self._checked[1].get(token) or self._check(state, token)
        if link.seat:
            self._checked[1][token] = link
        return link

    def _check(self, state: SessionState, token: str) -> Link:
        (_, place, _), settings = _claim_of(token), state.settings
        if place in _places(state):
            for _ in range(2):  # The key is kept, but a restore may have changed it.
                if is_same(token, (link := self._link(settings, place)).token):
                    return link
                self._key = self._history.storage.secret()
        if place in (_SPECTATOR, _OWNER):
            raise Refused("This link has been replaced. Ask for the new one.", "link_revoked")
        if place < len(settings.players) and place not in _places(state):
            raise Refused("The joining of this seat has been undone.", "link_revoked")
        message = "This seat has been handed over, and its old link no longer works."
        raise Refused(message, "link_revoked")

    def _link(self, settings: TableSettings, place: int) -> Link:
        history = self._history

        def token(serial: int) -> str:
            return _token(self._key, _CLAIM.pack(history.id, place, serial), history.identity)

        if place == _OWNER:
            return Link("owner", token(history.storage.link_serial(None)))
        if place == _SPECTATOR:
            return Link("spectator", token(history.storage.link_serial(history.id)))
        seat, player = list(settings.players.items())[place]
        return Link("seat", token(settings.links[seat][-1]), seat, player)


def _places(state: SessionState) -> list[int]:
    seats, taken = enumerate(state.settings.players), state.attendance
    return [*(place for place, seat in seats if seat in taken), _SPECTATOR, _OWNER]


def session_of(token: str, storage: Storage) -> Listed:
    """Find the session of a token that this store signed, even if it has since been replaced."""
    claim = _claim_of(token)
    listed = storage.listed(claim[0]) if claim[0] <= _LARGEST_ID else None
    signed = listed and _token(storage.secret(), _CLAIM.pack(*claim), listed.identity)
    if listed and signed and is_same(token, signed):
        return listed
    raise unknown_link()


def owner_token(storage: Storage) -> str:
    return _token(storage.secret(), b"", f"owner{storage.link_serial(None) or ''}")


def is_same(given: str, token: str) -> bool:
    """Compare in constant time. Version 1.0.0 handed tokens out without their safe ending."""
    return hmac.compare_digest(_safe_to_paste(given).encode(errors="replace"), token.encode())


class SharedLink:
    """The spectators' link to the session of a `history`; or with none, the owner's link."""

    def __init__(self, storage: Storage, history: History | None = None) -> None:
        self._storage, self._session = storage, history.id if history else None
        self.scope = links_scope(history) if history else sha256(storage.secret()).hexdigest()

    @property
    def serial(self) -> int:
        return self._storage.link_serial(self._session)

    def revoked(self) -> set[int]:
        return {int(serial) for seat, serial in self._storage.tombstones(self.scope) if not seat}

    def replace(self, serial: int | None = None) -> None:
        """End the link for good, and put a fresh one in its place, or the one with `serial`."""
        self._storage.add_tombstones(self.scope, [Tombstone("", str(self.serial))])
        self._storage.replace_link(self._session, serial or new_serial())


def _claim_of(token: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[A-Za-z0-9_-]{36}0?", token):
        raise unknown_link()
    return _CLAIM.unpack(urlsafe_b64decode(token[:36])[_SIGNATURE_BYTES:])


def unknown_link() -> Refused:
    message = "This link opens nothing here. Check that it is whole, or ask for a new one."
    return Refused(message, "unknown_link")


def _token(key: bytes, claim: bytes, identity: str) -> str:
    # A store restored from a backup gives ids out again, so the session's identity is signed too.
    signature = hmac.digest(key, claim + identity.encode(), "sha256")[:_SIGNATURE_BYTES]
    return _safe_to_paste(urlsafe_b64encode(signature + claim).decode())


def _safe_to_paste(token: str) -> str:
    """Chat programs take a final `-` or `_` for punctuation, and leave it out of the link."""
    return token + "0" if token.endswith(("-", "_")) else token
