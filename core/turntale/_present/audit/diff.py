"""What changed on the sheets: in one move, over a span, or between a session and its fork."""

from bisect import bisect_left
from collections.abc import Iterator

import msgspec

from turntale._basics.errors import Fault, Refused
from turntale._engine.chance import randomness
from turntale._engine.gate import Gate
from turntale._game.models import Seat
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._present.audit.answers import DiffInfo
from turntale._present.audit.outlines import OutlineNode, changes_between, nodes_of, nodes_of_json
from turntale._present.chance import derivation
from turntale._present.log import LogReader
from turntale._present.replies import Change, Status
from turntale._present.status import status_of


def diff_of(
    then: SessionState | None, now: SessionState, seat: Seat | None, owner: bool
) -> DiffInfo:
    """With no `then`, it is from before the session began. The `owner` gets every viewer's."""
    diff = DiffInfo(
        session=now.history.name, since=then.last.move if then else 0, move=now.last.move
    )
    _compare(diff, then, now, seat, owner)
    if diff.move == diff.since + 1:
        head = now.history.head()
        (diff.entry,) = LogReader(now.history, head, diff.since, seat, owner).among([diff.move])
        if owner:
            seed = now.settings.seed_at(diff.move)
            diff.chance = [each for event in now.last.events if (each := derivation(event, seed))]
            for each in diff.chance:
                places = range(len(each.values))
                each.digests = [randomness(seed, each.chance, place).hex() for place in places]
    return diff


def diff_with(one: SessionState, other: SessionState, seat: Seat | None, owner: bool) -> DiffInfo:
    if one.history.family != other.history.family:
        names = f"{one.history.name} and {other.history.name}"
        raise Refused(f"{names} share no past, since neither is a fork.", "invalid_value")
    shared = _moves_shared(one.history, other.history, min(one.last.move, other.last.move))
    diff = DiffInfo(session=one.history.name, since=shared, move=one.last.move)
    diff.other, diff.other_move = other.history.name, other.last.move
    _compare(diff, one, other, seat, owner)
    return diff


def changes_since(then: SessionState, status: Status, gate: Gate) -> list[Change]:
    """List what has changed up to a status, which passed that `gate`. If in doubt, nothing."""
    earlier = then.gate(gate.seat, gate.owner)
    earlier.brackets = gate.brackets
    before = status_of(then, earlier)
    if _why_no_sheets(before) or _why_no_sheets(status):
        return []
    return list(changes_between(_sheets(before), _sheets(status)))


def _moves_shared(one: History, other: History, most: int) -> int:
    def differs(move: int) -> bool:
        return one.entry(move).hash != other.entry(move).hash

    return bisect_left(range(1, most + 1), True, key=differs)


def _compare(
    diff: DiffInfo, then: SessionState | None, now: SessionState, seat: Seat | None, owner: bool
) -> None:
    def seen_by(viewer: Seat | None) -> Iterator[Change]:
        before, after = (_sheets(_status(each, viewer)) if each else [] for each in (then, now))
        return changes_between(before, after)

    if not owner:
        diff.changes = list(seen_by(seat))
        return
    found: dict[object, Change] = {}
    for viewer in (None, *now.attendance):
        own = list(seen_by(viewer))
        for place, change in enumerate(own):
            key = *change.path, change.before, change.after, own[:place].count(change)
            known = found.setdefault(key, msgspec.structs.replace(change, seen_by=viewer and []))
            if viewer and isinstance(known.seen_by, list):
                known.seen_by.append(viewer)
    diff.changes = list(found.values())
    states = (
        nodes_of_json(_status(each, None, True).state) if each else [] for each in (then, now)
    )
    diff.state = list(changes_between(next(states), next(states)))


def _status(state: SessionState, seat: Seat | None, owner: bool = False) -> Status:
    seat = seat if seat in state.settings.players else None
    status = status_of(state, state.gate(seat, owner))
    if why := _why_no_sheets(status):
        raise why
    return status


def _why_no_sheets(status: Status) -> Refused | Fault | None:
    problem = status.problem
    if problem and problem.code == "view_failed":
        return Fault(f"The sheets cannot be drawn. {problem.message}", "rules_failed")
    return (
        Refused(problem.message, "read_only") if problem and problem.code == "read_only" else None
    )


def _sheets(status: Status) -> list[OutlineNode]:
    return nodes_of(block._outline() for block in status.view)
