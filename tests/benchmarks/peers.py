"""Moves a second, beside eventsourcing, boardgame.io and raw sqlite3."""

import json
import sqlite3
from contextlib import closing
from itertools import count

from tests.benchmarks import with_eventsourcing, workload
from tests.benchmarks.measure import Result, medians, seconds
from tests.benchmarks.with_boardgame import boardgame_in, node
from turntale.sessions import Catalog, Store

MOVES = 10_000
ROUNDS = 5


def results(folder, brief=False):
    """If `brief`, measure only moves a second against eventsourcing, in memory and durable."""
    moves, catalog, numbers = workload.inputs(MOVES), Catalog(), count()
    last = {}

    def fresh():
        return folder / f"peers-{next(numbers)}.db"

    def turntale(db):
        last["turntale"] = db
        with Store(db, catalog=catalog) as store:
            return seconds(workload.play, workload.start(store), moves)

    def eventsourcing(path):
        with closing(with_eventsourcing.application(path)) as app:
            table = with_eventsourcing.start(app)
            last["eventsourcing"] = path, table.id
            return seconds(with_eventsourcing.play, app, table, moves)

    def turntale_rebuilt():
        with Store(last["turntale"], catalog=catalog, snapshots_every=None) as store:
            return seconds(lambda: store.open("bench").status())

    def eventsourcing_rebuilt():
        path, id_ = last["eventsourcing"]
        with closing(with_eventsourcing.application(path)) as app:
            return seconds(app.repository.get, id_)

    contenders = {
        "Turntale": lambda: turntale(":memory:"),
        "eventsourcing": lambda: eventsourcing(None),
    }
    if not brief and (reducer := _boardgame(folder, moves)):
        contenders["boardgame.io"] = reducer
    targets = {"eventsourcing": 1.1, "boardgame.io": 4}
    yield from _ratios("Moves a second in memory", contenders, targets)

    contenders = {
        "Turntale": lambda: turntale(fresh()),
        "eventsourcing": lambda: eventsourcing(fresh()),
    }
    if not brief:
        contenders["raw sqlite3"] = lambda: _raw(fresh(), moves)
    targets = {"eventsourcing": 1, "raw sqlite3": 0.5}
    yield from _ratios("Moves a second, each durable", contenders, targets)
    if brief:
        return

    contenders = {"Turntale": turntale_rebuilt, "eventsourcing": eventsourcing_rebuilt}
    yield from _ratios("Moves a second, rebuilt from the log", contenders, {"eventsourcing": 3})

    size, theirs = (
        path.stat().st_size / MOVES for path in (last["turntale"], last["eventsourcing"][0])
    )
    yield Result("Stored bytes a move", f"eventsourcing {theirs:,.0f}", size, most=999, unit="")


def _ratios(measure, contenders, targets):
    rates = {name: MOVES / taken for name, taken in medians(contenders, ROUNDS).items()}
    ours = rates.pop("Turntale")
    for name, rate in rates.items():
        yield Result(measure, f"{ours:,.0f} against {name} {rate:,.0f}", ours / rate, targets[name])


def _raw(path, moves):
    def play():
        for move in moves:
            connection.execute("INSERT INTO moves (body) VALUES (?)", [json.dumps(move)])

    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("CREATE TABLE moves (move INTEGER PRIMARY KEY, body TEXT)")
        return seconds(play)


def _boardgame(folder, moves):
    """Return what times boardgame.io's reducer; or None, without Node."""
    if home := boardgame_in(folder):
        return lambda: float(node(home, "loop.js", stdin=moves))
    return None
