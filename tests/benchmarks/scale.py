"""What a long log, or a full store, costs."""

import time
from functools import partial

from tests.benchmarks import campaign, workload
from tests.benchmarks.commands import TURNTALE, timed, timed_and_weighed
from tests.benchmarks.measure import Result, medians, seconds
from turntale.sessions import Catalog, Store

SESSIONS = 10_000
_WHOLE_STORE = "backup", "restore", "doctor"


def results(folder):
    catalog = Catalog()
    stores = {count: _filled(folder, catalog, count) for count in (1_000, 10_000, 100_000)}
    yield from _walks(folder, stores)
    yield from campaign.copies("a FreePlayer session", stores[100_000], "bench")
    yield from _steps(stores, catalog)
    yield from _repairs(folder, catalog)
    yield from _crowd(folder, catalog)


def _filled(folder, catalog, count):
    path = folder / f"scale-{count}.db"
    with Store(path, catalog=catalog) as store:
        workload.play(workload.start(store), workload.inputs(count))
    return path


def _steps(stores, catalog):
    """Each sample opens the session anew and plays on, so that it meets every point of a turn."""
    samples = 300

    def stepper(store, count):
        moves = iter(workload.inputs(count + samples)[count:])

        def step():
            seat, prompt, value = next(moves)
            session = store.open("bench")
            session.status(seat)
            session.answer(seat, value, prompt=prompt)
            session.undo(force=True)
            session.redo()

        return partial(seconds, step)

    with (
        Store(stores[1_000], catalog=catalog) as short,
        Store(stores[100_000], catalog=catalog) as long,
    ):
        taken = medians({"short": stepper(short, 1_000), "long": stepper(long, 100_000)}, samples)
    figures = f"{taken['long'] * 1e3:.1f} ms against {taken['short'] * 1e3:.1f} ms"
    measure = "Open, move, undo and redo at 100,000 moves, against 1,000"
    yield Result(measure, figures, taken["long"] / taken["short"], most=1.5)


def _walks(folder, stores):
    for name in "log", "log --json", "verify", "export", "import", "story", *_WHOLE_STORE:
        taken = {}
        for count in 10_000, 100_000:
            archive, db = folder / f"{count}.jsonl", stores[count]
            arguments = [*name.split(), "bench", *(["-o", archive] if name == "export" else [])]
            if name == "import":
                arguments, db = [name, archive], folder / f"imported-{count}.db"
            elif name in _WHOLE_STORE:
                arguments = [name, *([] if name == "doctor" else [folder / f"{count}.backup"])]
                db = folder / f"restored-{count}.db" if name == "restore" else db
            taken[count] = timed_and_weighed(TURNTALE, "--db", db, *arguments)
        (short, light), (long, heavy) = taken.values()
        measure = f"`{name}` at 100,000 moves, against 10,000"
        yield Result(
            f"{measure}: time", f"{long:.1f} s against {short:.1f} s", long / short, most=12
        )
        figures = f"{heavy:.0f} MB against {light:.0f} MB"
        yield Result(f"{measure}: memory", figures, heavy / light, most=2)


def _repairs(folder, catalog):
    def amend(session, moves):
        for number in range(moves):
            session.reply(session.amend("Ana", "w3.1", f"Draft {number}."))

    def dither(session, moves):
        for _ in range(moves // 3):
            session.say("Ana", "Kept.")
            session.say("Ana", "Taken back.")
            session.reply(session.undo())

    def verify(session, moves):
        dither(session, moves)
        return session.verify

    def cpu(play, moves):
        session = store.new("freeplayer", ["Ana", "Bo"], setup="salt_road")
        work = verify(session, moves) if play is verify else partial(play, session, moves)
        before = time.process_time()
        work()
        return time.process_time() - before

    plays = {"Amending one text": amend, "“Say, say, undo”": dither, "Verifying that": verify}
    with Store(folder / "repairs.db", catalog=catalog) as store:
        for name, play in plays.items():
            short, long = medians({n: partial(cpu, play, n) for n in (150, 1_200)}, 5).values()
            measure = f"{name}, 1,200 moves of one turn against 150: CPU"
            yield Result(measure, f"{long:.2f} s against {short:.2f} s", long / short, most=10)


def _crowd(folder, catalog):
    paths = {1: folder / "lonely.db", SESSIONS: folder / "crowded.db"}
    for count, path in paths.items():
        with Store(path, catalog=catalog) as store:
            for number in range(count):
                workload.start(store, f"table-{number}")
    for command in ["sessions"], ["show", "table-0"]:
        runs = {n: partial(timed, TURNTALE, "--db", path, *command) for n, path in paths.items()}
        lonely, crowded = medians(runs, 9).values()
        measure = f"`{command[0]}` among 10,000 sessions, against one"
        yield Result(measure, f"{crowded:.2f} s against {lonely:.2f} s", crowded / lonely, most=1.5)
