"""What a long campaign at a blank table costs to open, if all of it is one scene."""

from contextlib import ExitStack
from functools import partial

from tests.benchmarks.commands import TURNTALE, timed
from tests.benchmarks.measure import Result, medians, seconds
from turntale.sessions import Store, requests

_PLAYERS = "Ana", "Bo", "Cy"


def results(folder):
    paths = {n: _played(folder / f"campaign-{n}.db", n, _move) for n in (0, 100_020)}
    shows = {n: partial(timed, TURNTALE, "--db", path, "show", "it") for n, path in paths.items()}
    new, long = medians(shows, 15).values()
    measure = "`show` of a Freeform scene of 100,000 moves, against a new one"
    yield Result(measure, f"{long:.2f} s against {new:.2f} s", long / new, most=1.1)
    for what, move in ("actions", _roll), ("lines of talk", _talk):
        short, long = (_played(folder / f"{what}-{n}.db", n, move) for n in (100, 10_000))
        measure = f"Opening after 10,000 {what} in one turn, against 100"
        yield opening(measure, (long, "it"), (short, "it"))
    yield from copies("a Freeform scene", paths[100_020], "it")


def copies(what, path, name):
    """Compare a session of 100,000 moves with its import and its fork, before either has moved."""
    with Store(path) as store, Store(other := path.with_suffix(".imported")) as elsewhere:
        elsewhere.import_archive(store.open(name).export())
        store.fork(name, "fork")
    for how, copy in ("imported", (other, name)), ("forked", (path, "fork")):
        measure = f"Opening {what} of 100,000 moves just {how}, against the original"
        yield opening(measure, copy, (path, name))


def opening(measure, *sessions):
    """Time the opening of two sessions, each a store's path and a name, up to the first status."""

    def open_(store, name):
        store.open(name).status("Ana")

    with ExitStack() as stack:
        stores = {stack.enter_context(Store(path)): name for path, name in sessions}
        opens = {store: partial(seconds, open_, store, name) for store, name in stores.items()}
        ours, theirs = (1e3 * each for each in medians(opens, 100).values())
    return Result(measure, f"{ours:.1f} ms against {theirs:.1f} ms", ours / theirs, most=1.5)


def _played(path, count, move):
    with Store(path) as store:
        session = store.new("freeform", _PLAYERS, name="it")
        with session.batch() as copy:
            for number in range(count):
                copy.make(move(number, _PLAYERS[number % 3]))
    return path


def _roll(_, who):
    return requests.Act(as_=who, action="roll", value="2d6+1")


def _talk(_, who):
    return requests.Say(as_=who, text="Shall we stop for tea?", ooc=True)


def _move(number, who):
    if number == 0:
        return requests.Act(as_=who, action="counter", value="Doom")
    if number % 5 == 0:
        return _roll(number, who)
    if number % 5 == 1:
        return requests.Set(as_=who, name="Doom", add=1)
    return requests.Say(as_=who, text="The road goes on, and so do we.", ooc=number % 5 == 2)
