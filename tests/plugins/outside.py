"""The games as a stranger's script meets them: through the log, and knowing none of their code."""

import json
from collections import defaultdict

from tests.cli.runner import Cli


def games_in(log):
    """Read the file of `simulate --log`: for each game, its events as (name, data, who moved)."""
    games = defaultdict(list)
    for line in log.read_text("utf-8").splitlines():
        move = json.loads(line)
        games[move["session"]] += [(e["name"], e["data"], move["seat"]) for e in move["events"]]
    return list(games.values())


def simulated(folder, game, count, *flags):
    log = folder / "log.jsonl"
    Cli(folder / "unused.db").ok(
        "simulate", game, "--games", count, "--seed=1", "--log", log, *flags
    )
    games = games_in(log)
    assert len(games) == count
    return games
