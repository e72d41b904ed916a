"""A game whose script loops for ever once it has been answered."""

from tests.rules.tiny import tiny
from turntale import Text


async def spin(table):
    await table.ask("a", Text("go", "Go?"))
    while True:
        pass


GAME = tiny(spin)
