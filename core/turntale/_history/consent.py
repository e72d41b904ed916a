"""The request for consent that a session has waiting.

A session has one at a time. It lapses with the next move, unless that is only table talk, which is
how people discuss it.
"""

from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from turntale._history.log import History
from turntale._rules.models import Seat
from turntale._rules.prompts.labels import Labels
from turntale._store.storage import Conflict


class ConsentRequest(Struct, kw_only=True):
    """A move that `seat` wants made, or with no seat, the owner. These names are stored."""

    id: str
    """The request id of the move, so that two people who allow it at once make it once."""
    seat: Seat | None
    kind: Literal["undo", "redo", "restart", "act"]
    after: int
    """The newest move that whoever asks has seen."""
    to: int | None = None
    skip: bool = False
    action: str = ""
    value: Any = None
    reason: str | None = None

    # What the move would do, for those who are asked.
    title: str = ""
    labels: Labels = []
    private: bool = False
    moves: list[int] = []
    crossed: list[str] = []
    declined: bool = False


def waiting(history: History) -> tuple[str | None, ConsentRequest | None]:
    """Return the request as it is stored, and decoded. One that has lapsed is removed."""
    if (stored := history.consent_request()) is None:
        return None, None
    with suppress(ValueError, msgspec.DecodeError):  # One that is damaged can be made again.
        request = msgspec.json.decode(stored, type=ConsentRequest)
        # The head is read after the request, so a request is never newer than it.
        if not has_lapsed(request, history, history.head()):
            return stored, request
    with suppress(Conflict):
        history.storage.swap_consent_request(history.id, stored, None)
    return None, None


def has_lapsed(request: ConsentRequest, history: History, head: int) -> bool:
    pages = history.pages(request.after + 1, head)
    since = (history.decode(entry.body) for page in pages for entry in page)
    return not 1 <= request.after <= head or any(move.kind != "talk" for move in since)
