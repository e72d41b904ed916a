"""What the questions about a history cost, and taking back one move, as a log grows."""

from contextlib import ExitStack
from functools import partial

from tests.benchmarks.commands import TURNTALE, timed, timed_and_weighed
from tests.benchmarks.measure import Result, medians, seconds
from tests.web.serving import links_of, serving
from turntale.sessions import Store, requests

_PLAYERS = "Ana", "Bo", "Cy"


def results(folder):
    paths = {n: _campaign(folder / f"history-{n}.db", n) for n in (1_000, 10_000, 100_000)}
    yield from _scans(paths[10_000], paths[100_000])
    yield from _recent(paths[1_000], paths[100_000])
    yield _undo_after_a_batch(folder)
    yield _by_link(paths[1_000])


def _campaign(path, count):
    """One scene of Freeform: a fifth each of rolls and steps, and the rest narration."""
    with Store(path) as store:
        session = store.new("freeform", _PLAYERS, name="it")
        session.act("Ana", "counter", "Doom")
        with session.batch() as copy:
            for number in range(count):
                copy.make(_move(number))
    return path


def _move(number):
    who = _PLAYERS[number % 3]
    if number % 5 == 0:
        return requests.Act(as_=who, action="roll", value="2d6+1")
    if number % 5 == 1:
        return requests.Set(as_=who, name="Doom", add=1)
    return requests.Say(as_=who, text=f"The road goes on, past milestone {number}.")


def _scans(short_db, long_db):
    for command, *rest in ["blame", "Doom"], ["search", "milestone 999"], ["rolls"]:
        runs = (
            timed_and_weighed(TURNTALE, "--db", db, command, "it", *rest)
            for db in (short_db, long_db)
        )
        (short, light), (long, heavy) = runs
        figures = f"{long:.1f} s and {heavy:.0f} MB against {short:.1f} s and {light:.0f} MB"
        yield Result(
            f"`{command}` at 100,000 moves, against 10,000", figures, long / short, most=12
        )


def _recent(*paths):
    """Each sample opens the session anew. The step that it takes back is ten moves old."""

    def diff(store):
        session = store.open("it")
        return seconds(lambda: session.diff("Ana", until=session.move - 9))

    def undo(store):
        session = store.open("it")
        _, step, *_ = (session.make(_move(number)) for number in range(12))
        return seconds(lambda: store.open("it").undo(only=step))

    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        for name, sample in ("diff", diff), ("undo --only", undo):
            short, long = medians({each: partial(sample, each) for each in stores}, 60).values()
            figures = f"{long * 1e3:.1f} ms against {short * 1e3:.1f} ms"
            measure = f"`{name}` of a recent move at 100,000 moves, against 1,000"
            yield Result(measure, figures, long / short, most=1.5)


def _undo_after_a_batch(folder):
    def roll(session):
        for _ in range(3_000):
            session.act("Ana", "roll", "2d6")

    def undo(session):
        return seconds(lambda: session.reply(session.undo(force=True)))

    with Store(folder / "batched.db") as store:
        batched, single = (store.new("freeform", _PLAYERS) for _ in range(2))
        with batched.batch() as copy:
            roll(copy)
        roll(single)
        ours, theirs = medians(
            {each: partial(undo, each) for each in (batched, single)}, 100
        ).values()
    measure = "An undo after a batch of 3,000 rolls, against the same made one by one"
    return Result(
        measure, f"{ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms", ours / theirs, most=1.5
    )


def _by_link(path):
    with serving(path) as server, Store(path) as store:
        link = links_of(store.open("it"), server.base)["Ana"]
        ways = {"link": [link], "here": ["it", "--as", "Ana", "--db", path]}
        runs = {
            way: partial(timed, TURNTALE, "say", *where, "--", "Hm.") for way, where in ways.items()
        }
        linked, local = medians(runs, 15).values()
    measure = "`say` by a link, on loopback, against one on the database"
    return Result(measure, f"{linked:.2f} s against {local:.2f} s", linked / local, most=0.5)
