"""A session's requests for consent.

One at a time is open. It lapses with the first move that could change what it means. Each seat's
last one stays when it has lapsed or was declined, so that its player is told and can ask again.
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
    unseen: bool = False
    """Others are not told who asks."""
    moves: list[int] = []
    warning: str = ""
    declined: bool = False
    lapsed: bool = False
    refusal: str = ""
    """Why it could not be carried out, if it was allowed."""

    @property
    def verb(self) -> str:
        return str(self.fields.get("do", self.kind))

    @property
    def is_open(self) -> bool:
        return not (self.declined or self.lapsed)

    def is_by(self, seat: Seat | None, settings: TableSettings) -> bool:
        """Say whether a seat's present player made it, and not someone who had the seat before."""
        return seat == self.seat and self.after >= settings.seated_at.get(seat or "", 0)


def waiting(history: History) -> ConsentRequest | None:
    """Return the request that is open, if one is."""
    return open_among(stored_requests(history)[1])


def open_among(requests: list[ConsentRequest]) -> ConsentRequest | None:
    return next((each for each in requests if each.is_open), None)


def closed_for(
    requests: list[ConsentRequest], seat: Seat | None, settings: TableSettings
) -> ConsentRequest | None:
    """Return a player's last request, if it was declined or has lapsed."""
    own = (each for each in requests if each.is_by(seat, settings))
    return next((each for each in own if not each.is_open), None)


def stored_requests(history: History) -> tuple[str | None, list[ConsentRequest]]:
    """Return the requests as stored, and decoded. One that has lapsed is first marked so."""
    if (stored := history.consent_request()) is None:
        return None, []
    before, requests = None, []
    with suppress(ValueError, msgspec.DecodeError):  # One that is damaged can be made again.
        bodies = msgspec.json.decode(stored, type=list[dict[str, Any]] | dict[str, Any])
        listed = bodies if isinstance(bodies, list) else [_upgraded(bodies)]
        before = msgspec.convert(listed, list[ConsentRequest])
        if any(each.kind not in KINDS for each in before):
            return stored, []
        # The head is read after the requests, so none is ever newer than it.
        for each in before:
            if not (each.is_open and has_lapsed(each, history, history.head())):
                requests.append(each)
            elif not history.storage.requested(history.id, each.id):
                requests.append(replace(each, lapsed=True))
    if requests == before:
        return stored, requests
    with suppress(Conflict):
        history.storage.swap_consent_request(history.id, stored, as_stored(requests))
    return as_stored(requests), requests


def as_stored(requests: list[ConsentRequest]) -> str | None:
    return encode(requests).decode() if requests else None


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one request, with the verb's fields among its own."""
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
    if not 1 <= request.after <= head:
        return True
    if request.kind == "undo_only":  # It names its move, so play can go on while it waits.
        jumps = history.last_jump(head), history.last_jump(head, "removal")
        return any(each.move > request.after for each in jumps if each)
    lapsing = Standing.INTERRUPTS
    if request.kind in ("undo", "redo"):  # Even narration changes what an undo would take back.
        lapsing |= Standing.UNDOABLE
    pages = history.pages(request.after + 1, head)
    since = (
        KINDS.get(history.decode(entry.body).kind, lapsing) for page in pages for entry in page
    )
    return any(standing & lapsing for standing in since)
