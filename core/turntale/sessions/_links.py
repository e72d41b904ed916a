"""The tokens that links end in.

None is stored. Each is signed with the store's key, so every server that shares the database
accepts it, and it is the same whenever it is asked for. A token claims a session's id, a place at
the table, and the hand-over that gave that place to its player.
"""

import hmac
import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Literal

from msgspec import Struct

from turntale._history.state import SessionState
from turntale._rules.errors import Refused
from turntale._rules.models import Seat
from turntale._store.storage import Listed, Storage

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


def links_of(state: SessionState, key: bytes) -> list[Link]:
    history, settings = state.history, state.settings

    def token(place: int, since: int = 0) -> str:
        return _token(key, _CLAIM.pack(history.id, place, since), history.family)

    seats = (
        Link("seat", token(place, max(settings.holders[seat])), seat, player)
        for place, (seat, player) in enumerate(settings.players.items())
    )
    return [*seats, Link("spectator", token(_SPECTATOR)), Link("owner", token(_OWNER))]


def session_of(token: str, storage: Storage, key: bytes) -> Listed:
    """Find the session of a token that this store signed, even if it has since been replaced."""
    if re.fullmatch(r"[A-Za-z0-9_-]{36}", token):
        claim = urlsafe_b64decode(token)[_SIGNATURE_BYTES:]
        id_, _, _ = _CLAIM.unpack(claim)
        listed = storage.listed(id_) if id_ <= _LARGEST_ID else None
        if listed and hmac.compare_digest(token, _token(key, claim, listed.family)):
            return listed
    message = "This link opens nothing here. Check that it is whole, or ask for a new one."
    raise Refused(message, "unknown_link")


def owner_token(key: bytes) -> str:
    return _token(key, b"", "owner")


def _token(key: bytes, claim: bytes, family: str) -> str:
    # A store restored from a backup gives ids out again, so the first move's hash is signed too.
    signature = hmac.digest(key, claim + family.encode(), "sha256")[:_SIGNATURE_BYTES]
    return urlsafe_b64encode(signature + claim).decode()
