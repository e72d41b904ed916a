"""What a long campaign at a blank table costs to open, if all of it is one scene."""

from contextlib import ExitStack
from functools import partial

from tests.benchmarks.commands import TURNTALE, timed
from tests.benchmarks.measure import Result, medians, seconds
from turntale.sessions import Store, requests

_PLAYERS = "Ana", "Bo", "Cy"


def results(folder):
    paths = {count: _played(folder / f"campaign-{count}.db", count) for count in (0, 120, 100_020)}
    shows = {n: partial(timed, TURNTALE, "--db", paths[n], "show", "it") for n in (0, 100_020)}
    new, long = medians(shows, 15).values()
    measure = "`show` of a Freeform scene of 100,000 moves, against a new one"
    yield Result(measure, f"{long:.2f} s against {new:.2f} s", long / new, most=1.1)
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths.values()]
        opens = {store: partial(seconds, partial(_open, store)) for store in stores}
        new, brief, long = (1e3 * each for each in medians(opens, 200).values())
    measure = "Opening it within one process, against a scene of 120 moves"
    figures = f"{long:.1f} ms against {brief:.1f} ms; a new one {new:.1f} ms"
    yield Result(measure, figures, long / brief, most=1.5)


def _open(store):
    store.open("it").status("Ana")


def _played(path, count):
    with Store(path) as store:
        session = store.new("freeform", _PLAYERS, name="it")
        with session.batch() as copy:
            for number in range(count):
                copy.make(_move(number, _PLAYERS[number % 3]))
    return path


def _move(number, who):
    if number == 0:
        return requests.Act(as_=who, action="counter", value="Doom")
    if number % 5 == 0:
        return requests.Act(as_=who, action="roll", value="2d6+1")
    if number % 5 == 1:
        return requests.Set(as_=who, name="Doom", add=1)
    return requests.Say(as_=who, text="The road goes on, and so do we.", ooc=number % 5 == 2)
