"""Opening a long turn without replaying all of it.

A turn is replayed to put its scripts back where they were. Most moves of a long turn leave every
script where it is: they are talk, narration, changes to sheets and finished actions. A snapshot in
mid-turn holds the state at the end of each long stretch of those, and replay passes over it.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct

from turntale._engine.records import Snapshot, encode
from turntale._engine.timeline import MoveTimeline

MID_TURN = -1
"""The `event` of a snapshot that holds stretches."""


class Stretch(Struct, frozen=True):
    """The moves that follow `after`, up to `to`, and what they left."""

    after: int
    to: int
    state: Raw
    chances: dict[str, int]
    actions: list[int]
    """Those that are still half played."""


class _Packed(Struct):
    move: int
    event: int
    state: Raw
    stretches: list[Stretch]


def packed(start: Snapshot, stretches: Sequence[Stretch], timeline: MoveTimeline) -> Snapshot:
    """Make one snapshot of a turn's stretches, and of one at its `start` or shortly before.

    It is filed under the last move that it holds. If a removal has made that move again, it is
    filed under the newest move instead, so that undoing the removal leaves it behind too.
    """
    move = stretches[-1].to if stretches else start.move
    if timeline.remade_by(move):
        move = timeline.before(timeline.head + 1)
    elif not stretches:
        return start
    contents = _Packed(start.move, start.event, Raw(start.state), list(stretches))
    return Snapshot(move, MID_TURN, encode(contents))


def unpacked(snapshot: Snapshot) -> tuple[Snapshot, list[Stretch]]:
    if snapshot.event != MID_TURN:
        return snapshot, []
    found = msgspec.json.decode(snapshot.state, type=_Packed)
    return Snapshot(found.move, found.event, bytes(found.state)), found.stretches
