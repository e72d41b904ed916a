"""Child processes that start quickly, and the work that tests give them."""

import multiprocessing
import os
import resource
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.record.playing import ids, open_store, start
from turntale.sessions import Fault, Refused

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["pytest", "psycopg", "turntale.sessions", "turntale._store.sql", "turntale._store.migrations"]
)
PATIENCE = 120
NOBODY = 65534


def together(count, work, *args):
    """Run `work(number, barrier, *args)` in each of `count` processes, and list the results."""
    barrier, outcomes = CONTEXT.Barrier(count, timeout=PATIENCE), CONTEXT.Queue()
    children = [
        CONTEXT.Process(target=_report, args=(outcomes, work, number, barrier, *args), daemon=True)
        for number in range(count)
    ]
    for child in children:
        child.start()
    results = dict(outcomes.get(timeout=PATIENCE) for _ in children)
    for child in children:
        child.join()
    if errors := [result for result in results.values() if isinstance(result, Exception)]:
        raise ExceptionGroup("children failed", errors)
    return [results[number] for number in range(count)]


def _report(outcomes, work, number, barrier, *args):
    try:
        outcomes.put((number, work(number, barrier, *args)))
    except Exception as error:
        barrier.abort()
        outcomes.put((number, error))


def open_new_stores(number, barrier, addresses):
    for address in addresses:
        barrier.wait()
        with open_store(address) as store:
            start(store, None)


def bid(number, barrier, db, auctions):
    """Bid in every auction at the same instant as the others, and repeat a shared request."""
    seat, made = f"seat{number + 1}", []
    with open_store(db) as store:
        session = store.open("camp")
        for turn in range(auctions):
            barrier.wait()
            prompt = ids(session)[seat]
            barrier.wait()
            made.append(session.answer(seat, 5 if number == 0 else 1, prompt=prompt))
            barrier.wait()
            made.append(session.answer("seat1", "Mine again.", request=f"boast {turn}"))
    return made


def undo(number, barrier, db, expect):
    with open_store(db) as store:
        session = store.open("camp")
        session.status()
        barrier.wait()
        with suppress(Refused):
            return session.undo(expect=expect)
    return None


def _limit_files(size):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def fill_the_disk(number, barrier, path, size):
    """Play until no file may grow, and again once they may. Return the moves and the fault."""
    made = {}
    _limit_files(size)
    store = session = None
    try:
        store = open_store(path)
        session = store.new("parlour", ["Ana", "Bo"], name="camp")
        while True:
            text = f"Line {len(made)}. " * 300
            made[session.say("Ana", text)] = text.strip()
    except Fault as error:
        fault = error
    _limit_files(resource.RLIM_INFINITY)
    session = session or (store or open_store(path)).new("parlour", ["Ana", "Bo"], name="camp")
    made[session.say("Ana", "Room again.")] = "Room again."
    return made, fault


def play_unprivileged(number, barrier, path):
    """Try to read and to move. Return what each gave: a move number or a fault."""
    if os.geteuid() == 0:
        # Root may write anything. Load all the code first: its folder may be closed to others.
        with TemporaryDirectory() as folder, open_store(Path(folder, "warm-up.db")) as store:
            start(store).status()
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    outcomes = []
    for attempt in (lambda session: session.status().move, lambda session: session.auto("Ana")):
        try:
            with open_store(path) as store:
                outcomes.append(attempt(store.open("camp")))
        except Fault as fault:
            outcomes.append(fault)
    return outcomes
