"""How far each player has read. It is no part of the record, and a seat's next player has none."""

from turntale._game.models import Seat
from turntale._history.state import SessionState
from turntale._store.key_value import KeyValueStore


def bookmark(state: SessionState, seat: Seat, read: int | None = None) -> int:
    """Return the last move that a player has read, or 0. Give `read` to move that forward."""
    marks, session = KeyValueStore(state.history.storage, "bookmark", int), state.history.id
    key, head = f"{session}.{seat}@{state.settings.seated_at[seat]}", state.last.move
    if read is None:
        return min(marks.get(key) or 0, head)
    return marks.change(key, lambda old: min(max(old or 0, read), head), session) or 0
