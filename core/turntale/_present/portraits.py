"""The portraits that players have given their characters, in any game."""

from msgspec.structs import replace

from turntale._basics.pictures import Picture
from turntale._game.views import Block, Sheet
from turntale._game.words import picture_id
from turntale._history.state import SessionState
from turntale._present.replies import SeatInfo, Status


def add_portraits(seats: list[SeatInfo], state: SessionState) -> None:
    """Do it before the gate. A character's outlasts a hand-over, and a player's does not."""
    settings = state.settings
    timeline = state.timeline() if settings.portraits else ()
    for move in (each for each in settings.portraits if each.move in timeline):
        for seat in seats:
            is_own = move.seat == seat.id and move.move > settings.seated_at[seat.id]
            if move.voice in (*seat.characters, *seat.voices) or (is_own and not move.voice):
                portrait = Picture(picture_id(move.value), move.value)
                seat.portraits = seat.portraits | {move.voice or seat.player: portrait}


def show_portraits(status: Status) -> None:
    """After the gate, drop those that were struck, and put each on its character's sheet."""
    portraits: dict[str, Picture] = {}
    for seat in status.seats:
        seat.portraits = {name: each for name, each in seat.portraits.items() if each.id}
        portraits |= seat.portraits

    def with_portrait(block: Block) -> Block:
        portrait = portraits.get(block.title) or portraits.get(block.title.rpartition(", ")[0])
        return replace(block, picture=portrait) if portrait and isinstance(block, Sheet) else block

    if portraits:
        status.view = [*map(with_portrait, status.view)]
