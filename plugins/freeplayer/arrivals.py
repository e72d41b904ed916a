"""Players who come and go. A newcomer makes a character between Challenges."""

from freeplayer.story import HOST, Story
from turntale import DropIn, Refused, Seat, Table


def _welcome(table: Table[Story], seat: Seat) -> None:
    story = table.state
    if seat not in (*story.characters, *story.latecomers):
        table.set(story, "latecomers", [*story.latecomers, seat])


def _farewell(table: Table[Story], seat: Seat) -> None:
    story = table.state
    if seat == HOST:
        raise Refused("The game needs its Host. Hand the seat over instead.")
    if story.challenge and seat in story.challenge.challengers:
        raise Refused(f"{story.name(seat)} is in a Challenge. Leave once it is over.")


DROP_IN = DropIn(_welcome, _farewell)
