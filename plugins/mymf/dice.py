"""The game's one use of dice."""

from collections.abc import Sequence

from mymf.state import War
from turntale import Seat, Table


async def roll_off(table: Table[War], seats: Sequence[Seat], why: Sequence[str]) -> int:
    """Roll a d6 for each of two seats until they differ, and return the place of the higher."""
    while True:
        one = await table.roll(seats[0], why=why[0])
        other = await table.roll(seats[1], why=why[1])
        if one != other:
            return 0 if one > other else 1
