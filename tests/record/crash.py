"""Kill a busy process at random moments, and check that nothing it acknowledged is lost.

python -m tests.record.crash --kills 200
"""

import argparse
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random

from tests.record.playing import PASSED, open_store, results
from tests.record.processes import CONTEXT, PATIENCE
from turntale.sessions import Refused

KILLS_PER_STORE = 4
WEIGHTS = {"play": 30, "say": 5, "undo": 4, "redo": 2, "amend": 2} | dict.fromkeys(
    ["strike", "new", "fork", "import"], 1
)


def _keep_busy(path, seed, pipe):
    """Before each request, send what it is. After it, send the session, move and hash it made."""
    random = Random(seed)
    pipe.send("open")
    store = open_store(path)
    newest = store.sessions(limit=1)
    session = store.open(newest[0].session) if newest else None

    def some_words():
        return random.choice([w.id for entry in session.log() for w in entry.words] or ["none"])

    requests = {
        "new": lambda: store.new("parlour", ["Ana", "Bo", "Cy"], options={"auctions": 1000}),
        "play": lambda: session.play_on(),
        "say": lambda: session.say("Ana", "On and on. " * random.randint(1, 900)),
        "undo": lambda: session.undo(force=True),
        "redo": lambda: session.redo(),
        "amend": lambda: session.amend("Bo", some_words(), "Put better."),
        "strike": lambda: session.strike(some_words()),
        "fork": lambda: store.fork(session.name, f"fork {random.random()}"),
        "import": lambda: store.import_archive(session.export(), name=f"copy {random.random()}"),
    }
    while True:
        (name,) = random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        name = name if session else "new"
        pipe.send(name)
        with suppress(Refused):
            made = requests[name]()
            session = session if isinstance(made, int) else made
            status = session.status()
            pipe.send((session.name, status.move, status.hash))


def _kill_once(path, random):
    """Return all that the child sent before it was killed."""
    ours, theirs = CONTEXT.Pipe(duplex=False)
    child = CONTEXT.Process(target=_keep_busy, args=(path, random.random(), theirs), daemon=True)
    child.start()
    theirs.close()
    # Aim just after some kind of request has begun, or the rare ones would seldom be hit.
    aim = "open" if not path.exists() and random.random() < 0.5 else random.choice(list(WEIGHTS))
    sent = []
    while aim not in sent[-1:]:
        assert ours.poll(PATIENCE)
        sent.append(ours.recv())
    time.sleep(random.uniform(0, 0.15 if aim == "open" else random.choice([0.001, 0.005, 0.02])))
    child.kill()
    child.join()
    assert child.exitcode == -9, "the child failed by itself"
    with ours, suppress(EOFError):
        while True:
            sent.append(ours.recv())
    return sent


def _check(path, acknowledged):
    with open_store(path) as store:
        stored = set()
        for summary in store.sessions(limit=10_000):
            session = store.open(summary.session)
            assert results(session) == PASSED, session.verify()
            assert session.status().problem is None
            stored.update((session.name, entry.move, entry.hash) for entry in session.log())
    assert acknowledged <= stored, f"lost: {acknowledged - stored}"
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def crash(folder, kills, seed):
    """Return how many moves were acknowledged, and how often each request was the last begun."""
    random, moves, during = Random(seed), 0, Counter()
    for kill in range(kills):
        if kill % KILLS_PER_STORE == 0:  # So that some kills land while a store is being created.
            path, acknowledged = Path(folder, f"{kill}.db"), set()
        sent = _kill_once(path, random)
        made = [each for each in sent if isinstance(each, tuple)]
        during[[each for each in sent if isinstance(each, str)][-1]] += 1
        acknowledged.update(made)
        moves += len(made)
        _check(path, acknowledged)
    return moves, during


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        moves, during = crash(folder, arguments.kills, arguments.seed)
    print(
        f"{arguments.kills} kills, {moves:,} acknowledged moves, none lost; every store verified."
    )
    print("Killed during:", ", ".join(f"{name} {count}" for name, count in during.most_common()))


if __name__ == "__main__":
    main()
