"""Servers under load: at full size, in trouble, beside 1.1.0 and boardgame.io, and in a pair."""

import asyncio
import shutil
import subprocess
import sys
import time
from itertools import count
from urllib.parse import urlsplit

from tests import postgres
from tests.benchmarks import with_boardgame
from tests.benchmarks.load import lay, measured, megabytes, post, tables_in
from tests.benchmarks.measure import Result
from tests.kit import examples
from tests.web import unruly
from tests.web.serving import NAMES, guest, links_of, new_client, plays_on, serving
from turntale.sessions import Store

RELEASED = "ccbd9cb52753ab8e0475f3d0e0cae3c313c41ad4"
SECONDS = 30
FULL, SMALL = (2000, 200), (200, 100)
"""Tables, and moves a second. 1.1.0 is compared under the small load, which it can keep up with."""
EASED_RATE = 80
"""Moves a second that leave two cores the time to open every table again."""
RUNS = 3
MOST_DELAY = 250
SEARCH_FROM, SEARCH_STEP, SEARCH_MOVES_EACH = 50, 25, 10


def results(folder, against_release=False):
    yield from _laptop(folder)
    yield from _small(folder, against_release)
    yield from _full(folder)
    yield from _most_moves(folder)
    yield from _pair(folder)


def _laid(db, tables, moves_each, python=sys.executable):
    """Fill a store, and return what makes a copy of it and gives the copy and its tables."""
    answers, copies = lay(db, tables, moves_each, python), count()

    def fresh():
        copy, twin = (shutil.copy(db, f"{db}.{next(copies)}") for _ in range(2))
        return copy, tables_in(twin, answers)  # Opening a store of 1.1.0 upgrades it.

    return fresh


def _moves_each(load):
    return SECONDS * load[1] // load[0]


def _delay(measure, found, most=MOST_DELAY):
    return Result(measure, str(found), found.percentile(99), most=most, unit=" ms")


def _run(fresh, rate, *flags, python=sys.executable):
    db, tables = fresh()
    with serving(db, *flags, python=python) as server:
        return measured(server, tables, rate)


def _laptop(folder):
    with Store(folder / "laptop.db") as store, new_client() as client:
        session, start = store.new("shooting_moon", NAMES, setup="lighthouse"), time.perf_counter()
        with serving(store.path) as server:
            client.get(server.owner_link).raise_for_status()
            taken = time.perf_counter() - start
            for who in NAMES:
                plays_on(guest(server, session, client, who), f"{who} is here.")
            size = megabytes(server.pid)
    yield Result("One table: from the command to the first page", "", taken * 1e3, unit=" ms")
    yield Result("One table: memory", "all processes", size, unit=" MB")


def _small(folder, against_release):
    pythons = [*([_release(folder)] if against_release else []), sys.executable]
    fresh = _laid(folder / "small.db", SMALL[0], _moves_each(SMALL), pythons[0])
    # In turn, so that a slow spell of the machine's falls on both alike.
    runs = [[_run(fresh, SMALL[1], python=each) for each in pythons] for _ in range(RUNS)]
    *released, ours = (
        sorted(e, key=lambda run: run.cpu)[RUNS // 2] for e in zip(*runs, strict=True)
    )
    yield _delay("200 tables: delay at the 99th percentile", ours)
    yield Result("200 tables: peak memory", "all processes", ours.megabytes, most=500, unit=" MB")
    for old in released:
        figures = f"{ours.cpu * 1e3:.1f} ms against {old.cpu * 1e3:.1f} ms"
        yield Result("CPU for a move, against 1.1.0", figures, ours.cpu / old.cpu, most=0.65)


def _release(folder):
    """Install 1.1.0 from this checkout's history, and return its Python."""
    subprocess.run([sys.executable, "-m", "venv", folder / "release"], check=True)
    python = str(folder / "release" / "bin" / "python")
    wanted = f"turntale[web] @ git+file://localhost{examples.ROOT}@{RELEASED}"
    pinned = ["-c", examples.ROOT / "constraints.txt"]
    install = [python, "-m", "pip", "install", "--quiet", *pinned, wanted]
    subprocess.run(install, check=True, stdout=sys.stderr)
    return python


def _full(folder):
    fresh = _laid(folder / "full.db", FULL[0], _moves_each(FULL))
    runs = [_run(fresh, FULL[1]) for _ in range(RUNS)]
    yield from (_delay("2,000 tables: delay at the 99th percentile", each) for each in runs)
    peak = max(each.megabytes for each in runs)
    yield Result("2,000 tables: peak memory", "all processes", peak, most=1000, unit=" MB")
    measure = "The same, while one table is stuck in C, one eats memory and one strikes"
    for rate in FULL[1], EASED_RATE:
        yield _delay(measure, _troubled(folder, *fresh(), rate), most=1000)
    if home := with_boardgame.boardgame_in(folder):
        theirs = with_boardgame.under_load(home, *FULL, _moves_each(FULL))
        figures = f"{theirs}, {theirs.megabytes:,.0f} MB"
        measure = "The same load on boardgame.io's server: delay at the 99th percentile"
        yield Result(measure, figures, theirs.percentile(99), unit=" ms")


def _troubled(folder, db, tables, rate):
    """The two bad tables begin with the load, and each tries again as soon as it is refused."""
    with Store(db, catalog=unruly.games()) as store:
        stuck, hungry, striking = (store.new(game, NAMES) for game in ["unruly"] * 3)
        texts = [f"w{striking.say('Ana', 'Regretted.')}.1" for _ in range(SECONDS)]
        paths = {e: urlsplit(links_of(e, "")["Ana"]).path for e in (stuck, hungry, striking)}
    seen = set()

    async def keep_misbehaving(port, session, way):
        connection = await asyncio.open_connection("127.0.0.1", port)
        form = {"do": "answer", "prompt": "1.1", "value": f"script {way}"}
        while True:
            _, reply = await post(connection, paths[session], form)
            assert b"runaway" in reply, reply
            seen.add(way)

    async def keep_striking(port):
        connection = await asyncio.open_connection("127.0.0.1", port)
        for words in texts:
            await asyncio.sleep(5)
            form = {"do": "strike", "words": words, "yes": "yes"}
            status, reply = await post(connection, paths[striking], form)
            assert status == 200, reply
            seen.add("strike")

    async def trouble(port):
        bad = keep_misbehaving(port, stuck, "c"), keep_misbehaving(port, hungry, "memory")
        await asyncio.gather(*bad, keep_striking(port))

    examples.distribute(folder / "plugins", "unruly", {"unruly": f"{unruly.__name__}:GAME"})
    with serving(db, env=examples.on_path(folder / "plugins", examples.ROOT)) as server:
        found = measured(server, tables, rate, meanwhile=trouble)
    assert seen == {"c", "memory", "strike"}
    return found


def _most_moves(folder):
    """Raise the rate in steps until the delay passes its target."""
    fresh = _laid(folder / "search.db", SMALL[0], SEARCH_MOVES_EACH)
    for workers in 1, 2:
        best, figures = 0, ""
        for rate in count(SEARCH_FROM, SEARCH_STEP):
            found = _run(fresh, rate, f"--workers={workers}")
            if found.percentile(99) > MOST_DELAY:
                break
            best, figures = rate, f"{found}, {found.percentile(99):.0f} ms at the 99th percentile"
        measure = f"200 tables: the most moves a second within {MOST_DELAY} ms, --workers {workers}"
        yield Result(measure, figures, best, unit="")


def _pair(folder):
    if not (programs := postgres.find_programs()):
        print("PostgreSQL is not installed, so it is left out.", file=sys.stderr)
        return
    with postgres.running(programs, fsync=True) as cluster:
        url = cluster.new_database()
        tables = tables_in(url, lay(url, SMALL[0], _moves_each(SMALL) // 2))
        with serving(url) as one, serving(url) as other:
            found = measured(one, tables, SMALL[1] / 2, watching=other)
    yield _delay("From one server to another on PostgreSQL, at the 99th percentile", found, None)
