"""Fill a store with tables in mid-game: `python laying.py DB TABLES MOVES`.

It prints each table's next moves as JSON. It uses only what 1.1.0 has, so that 1.1.0 can run it.
"""

import json
import sys
from itertools import count, cycle
from random import Random

from turntale.sessions import Store

_GAMES = "freeplayer", "mymf", "shooting_moon"
_DEEPEST = 40


def lay(store, tables, moves):
    """The stand-in plays each table in memory, and the store gets all but the last `moves`."""
    seeds, depths = count(), Random(0)
    games = cycle(game for game in store.catalog.games() if game.id in _GAMES)
    for number, game in zip(range(tables), games, strict=False):
        players, setup = [f"{name} {number}" for name in ("Ana", "Bo", "Cy")], [*game.setups, None]
        answers = []
        while len(answers) < moves:
            with Store(":memory:", catalog=store.catalog) as memory:
                twin = memory.new(game.id, players, seed=next(seeds), setup=setup[0])
                play(twin, depths.randrange(_DEEPEST))
                archive, answers = list(twin.export()), play(twin, moves)
        yield store.import_archive(archive, name=f"table-{number}").name, answers


def play(session, moves):
    """Return who gave each answer, the id of its prompt, and its value."""
    answers = []
    while len(answers) < moves and (prompts := session.status().prompts):
        prompt = next(each for each in prompts if not each.aside)
        move = session.auto(prompt.seat, prompt=prompt.id)
        (entry,) = session.log(owner=True, since=move - 1)
        answers.append((entry.player, prompt.id, entry.value))
    return answers


if __name__ == "__main__":
    with Store(sys.argv[1]) as store:
        json.dump(dict(lay(store, *map(int, sys.argv[2:]))), sys.stdout)
