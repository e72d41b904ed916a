"""Following a strike into the session's forks and copies, and into the store's files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from turntale._basics.errors import Fault, Refused, some
from turntale._engine.records import move_of
from turntale._history.consent import ConsentRequest, as_stored, stored_requests
from turntale._history.log import History
from turntale._history.tombstones import store_tombstones, struck_elsewhere
from turntale._store.storage import Conflict
from turntale._verbs.base import VERBS
from turntale._verbs.fields import fields_of
from turntale._verbs.texts import draft_strike, original_of
from turntale._verbs.writer import MoveWriter


@contextmanager
def request_lapsing(history: History) -> Iterator[None]:
    """A strike takes the requests for consent with it. Keep them as lapsed, without their words."""
    _, requests = stored_requests(history)
    yield
    if requests:
        with suppress(Conflict):
            wordless = as_stored([*map(_without_words, requests)])
            history.storage.swap_consent_request(history.id, None, wordless)


def empty_old_request(history: History) -> None:
    """A restored request may hold words, which may since have been struck."""
    stored, requests = stored_requests(history)
    tombstones = history.storage.tombstones(history.family)
    struck = max((move_of(each.subject) for each in tombstones), default=0)
    kept = [_without_words(r) if _blanked(r) and struck > r.after else r for r in requests]
    if kept != requests:
        history.storage.swap_consent_request(history.id, stored, as_stored(kept))


def _blanked(request: ConsentRequest) -> dict[str, object]:
    """Return an empty value for each field of a request that can hold a player's words."""
    prose = (each for each in fields_of(VERBS[request.verb]) if each.prose)
    return {each.key: {object: None, list: []}.get(each.takes, "") for each in prose}


def _without_words(request: ConsentRequest) -> ConsentRequest:
    fields = request.fields | _blanked(request)
    return replace(request, lapsed=True, fields=fields, labels=[], refusal="")


def strike_everywhere(writer: MoveWriter, since: int) -> None:
    """Carry a session's strikes after move `since` to its forks and copies, and scrub the files.

    One session's trouble stops nothing. What could not be done is reported at the end.
    """
    store_tombstones(writer.history, since)
    troubles, (_, failed) = [], carry_to_relatives(writer)
    if failed:
        troubles.append(f"It may still be in {some(sorted(failed))}, which could not be changed.")
    if trouble := writer.context.follow_up.scrub():
        troubles.append(f"The store's files may still hold it. {trouble}")
    if troubles:
        again = " Run doctor, and strike it again." * bool(failed)
        raise Fault(f"The text is struck. {' '.join(troubles)}{again}", "store_failed")


def carry_to_relatives(writer: MoveWriter) -> tuple[int, list[str]]:
    """Carry strikes to a session's forks and copies. Return how many, and the names that failed."""
    count, failed = 0, []
    for other in writer.history.relatives():
        try:
            if other.id != writer.history.id:
                count += carry_strikes(MoveWriter(writer.context, other))
        except Fault:
            failed.append(other.name)
    return count, failed


def carry_strikes(writer: MoveWriter) -> int:
    """Strike in one session each text that was struck elsewhere, and return how many there were."""
    count = 0
    with suppress(Refused):  # It was deleted meanwhile.
        for id_ in struck_elsewhere(writer.history):
            if original_of(writer.history, id_).text is not None:
                _strike(writer, id_)
                count += 1
    return count


def _strike(writer: MoveWriter, id_: str) -> None:
    try:
        move = writer.make("strike", lambda draft: draft_strike(draft, id_))
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        # It can take no move, but it can still lose the text.
        writer.context.storage.destroy(writer.history.id, id_)
    else:
        with suppress(Fault):  # It may have taken rewordings with it. The log has those too.
            store_tombstones(writer.history, move - 1)
