"""The request for consent that a session has waiting.

A session has one at a time. It lapses with the first move that could change what it means. One
that has lapsed or was declined stays, so that whoever asked is told and can ask again.
"""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turntale._engine.records import KINDS, Standing, encode
from turntale._game.models import Seat
from turntale._game.prompts.labels import Labels
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._store.storage import Conflict


class ConsentRequest(Struct, kw_only=True):
    """A move that `seat` wants made, or with no seat, the owner. These names are stored."""

    id: str
    """The request id of the move, so that two people who allow it at once make it once."""
    seat: Seat | None
    kind: str
    fields: dict[str, Any]
    """Those of the verb that is to make the move, as JSON."""
    after: int
    """The newest move that whoever asks has seen."""
    whose: Seat = ""
    """The overdue seat that it is about, if it is."""
    program: bool = False

    # What the move would do, for those who are asked.
    title: str = ""
    labels: Labels = []
    private: bool = False
    moves: list[int] = []
    warning: str = ""
    declined: bool = False
    lapsed: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.declined or self.lapsed)

    def is_by(self, seat: Seat | None, settings: TableSettings) -> bool:
        """Say whether a seat's present player made it, and not someone who had the seat before."""
        return seat == self.seat and self.after >= settings.seated_at.get(seat or "", 0)

    def open_to(self, seat: Seat) -> bool:
        return self.is_open and seat != self.seat


def waiting(history: History) -> tuple[str | None, ConsentRequest | None]:
    """Return the request as it is stored, and decoded. One that has lapsed is first marked so."""
    if (stored := history.consent_request()) is None:
        return None, None
    request = None
    with suppress(ValueError, msgspec.DecodeError):  # One that is damaged can be made again.
        request = msgspec.convert(_upgraded(msgspec.json.decode(stored, type=dict)), ConsentRequest)
        if request.kind not in KINDS:
            return stored, None
        # The head is read after the request, so a request is never newer than it.
        if not (request.is_open and has_lapsed(request, history, history.head())):
            return stored, request
        was_made = history.storage.requested(history.id, request.id)
        request = None if was_made else replace(request, lapsed=True)
    body = encode(request).decode() if request else None
    with suppress(Conflict):
        history.storage.swap_consent_request(history.id, stored, body)
    return body, request


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept the verb's fields among the request's own."""
    seat, to, value, whose = map(stored.get, ("seat", "to", "value", "whose"))
    fields = {
        "undo": {"as": seat, "to": to, "force": True},
        "redo": {"as": seat, "to": to},
        "restart": {"as": seat, "skip": stored.get("skip")},
        "act": {"as": seat} | {key: stored.get(key) for key in ("action", "value", "reason")},
        "bot": {"seat": whose, "once": True},
        "handover": {"seat": whose, "player": value or ""},
    }
    return {"fields": fields.get(str(stored.get("kind")))} | stored


def has_lapsed(request: ConsentRequest, history: History, head: int) -> bool:
    if request.whose and not history.move(head).is_overdue(request.whose):
        return True  # That player is no longer overdue.
    lapsing = Standing.INTERRUPTS
    if request.kind in ("undo", "redo"):  # Even narration changes what an undo would take back.
        lapsing |= Standing.UNDOABLE
    pages = history.pages(request.after + 1, head)
    since = (
        KINDS.get(history.decode(entry.body).kind, lapsing) for page in pages for entry in page
    )
    return not 1 <= request.after <= head or any(standing & lapsing for standing in since)
