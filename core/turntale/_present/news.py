"""Catching a player up: what is new to them, and a status without its bulk."""

from collections import deque

from msgspec import UNSET
from msgspec.structs import replace

from turntale._basics.limits import LONG_LIST
from turntale._engine.gate import Gate
from turntale._game.models import Seat
from turntale._history.log import History
from turntale._history.state import SessionState
from turntale._present.audit.diff import changes_since
from turntale._present.log import LogReader
from turntale._present.narrative import passages_of
from turntale._present.replies import Status

_NEWEST = 50


def add_news(status: Status, state: SessionState, gate: Gate, since: int | None) -> None:
    """Add the passages after move `since`, or else after the last that the viewer made.

    A status that has the sheets also gets what has changed on them.
    """
    if since is None:
        since = _last_move_of(gate.seat, state.history, status.move)
    since = min(max(since, 0), status.move)
    log = LogReader(state.history, status.move, since, gate.seat, gate.owner)
    log.gate.brackets = gate.brackets
    counted = deque(enumerate(passages_of(log)), _NEWEST)
    status.news, status.earlier = [each for _, each in counted], counted[0][0] if counted else 0
    if status.view and 0 < since < status.move:
        status.changes = changes_since(state.earlier(since), status, gate)


def _last_move_of(seat: Seat | None, history: History, head: int) -> int:
    """Return the last move that a player chose to make in this seat, or else 0."""
    for move in history.backwards(range(1, head + 1)):
        if move.seat == seat and not move.via:
            return move.move
    return 0


def make_brief(status: Status) -> None:
    """Leave out the sheets, the prompts of actions, and every long list."""
    status.view = []
    status.actions = [replace(action, prompt=UNSET) for action in status.actions]
    for prompt in status.prompts:
        for each in (prompt, *prompt.fields):
            if (count := len(each.options) + len(each.moves)) > LONG_LIST:
                each.options, each.moves, each.rows, each.left_out = [], [], [], count
                each.schema = prompt.schema = {}
