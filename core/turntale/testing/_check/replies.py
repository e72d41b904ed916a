"""Putting the same requests to two sessions that differ in a secret, and comparing the replies."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from turntale._basics.errors import Refused, error_json
from turntale._engine.records import Move, Record, encode
from turntale._game.models import Seat
from turntale.sessions import Session, requests
from turntale.testing._bench import Bench
from turntale.testing._check.state import difference

Found: TypeAlias = tuple[Seat | None, str, object]
"""A viewer, the reply that differs, and the part of it that does."""
AskBoth: TypeAlias = Callable[[Sequence[list[Move]], int, Sequence[Seat | None]], Found | None]


def differing_reply(
    bench: Bench,
    real: Session,
    logs: Sequence[list[Move]],
    first: int,
    viewers: Sequence[Seat | None],
) -> Found | None:
    """`logs` are the two worlds' moves, which part at move `first`. `real` has their texts."""
    records = list(real._history.records(len(logs[0])))

    def session_of(log: list[Move]) -> Session:
        pairs = zip(records, log, strict=True)
        made = (Record(replace(r.entry, body=encode(m)), m, r.texts, r.files) for r, m in pairs)
        return bench.store()._create("twin", made)

    # Every seat reads its log through the same gate, so the first and the last will do.
    viewers = list(dict.fromkeys((viewers[0], viewers[-1])))
    ours, theirs = (_replies(session_of(log), first - 1, viewers) for log in logs)
    for (viewer, what, one), (_, _, other) in zip(ours, theirs, strict=False):
        if one != other:
            return viewer, what, difference(one, other, "")[1]
    return None


def _replies(session: Session, since: int, viewers: list[Seat | None]) -> Iterator[Found]:
    for viewer in viewers:
        yield viewer, "The narrative", list(session.passages(viewer, since=since))
        diff = session.diff(viewer, since=since)
        yield viewer, "The difference on the sheets", diff.changes
        yield viewer, "The list of rolls", session.rolls(viewer)
    for asker in filter(None, viewers):
        for to, only in (None, None), (max(since, 1), None), (None, since + 1):
            undo = requests.Undo(to=to, only=only, request=f"{asker} {to} {only}")
            yield asker, "A request to undo", _reply_to(undo, session, asker)
            for viewer in viewers:
                yield viewer, "A request to undo", session.consent_request(viewer)
            session.submit(requests.Consent(id=undo.request or "", answer="withdraw"), asker)
    _reply_to(requests.Undo(to=max(since, 1), force=True), session, None)
    for viewer in viewers:
        log = [replace(entry, hash="") for entry in session.log(viewer, since=since)]
        yield viewer, "The log", log


def _reply_to(request: requests.Request, session: Session, seat: Seat | None) -> object:
    try:
        return session.submit(request, seat) if seat else session.make(request)
    except Refused as refusal:
        return error_json(refusal)
