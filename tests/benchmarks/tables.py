"""Servers under load: at full size, in trouble, beside 1.0.0 and boardgame.io, and in a pair."""

import asyncio
import shutil
import subprocess
import sys
from itertools import count
from urllib.parse import urlsplit

from tests import postgres
from tests.benchmarks import hanging, with_boardgame
from tests.benchmarks.load import lay, measured, post, tables_in
from tests.benchmarks.measure import Result
from tests.kit import examples
from tests.web.serving import NAMES, links_of, serving
from turntale.sessions import Catalog, Store

RELEASED = "dc35f1cddd01940c64bb66727b70f45cb7939b2f"
SECONDS = 30
FULL, SMALL = (2000, 200), (200, 100)
"""Tables, and moves a second. 1.0.0 can take only the small load."""
EASED_RATE = 125
"""Moves a second that leave a server with the full load some time to spare."""


def results(folder, against_release=False):
    yield from _small(folder, against_release)
    yield from _full(folder)
    yield from _pair(folder)


def _laid(db, load, python=sys.executable):
    """Fill a store, and return what makes a copy of it and gives the copy and its tables."""
    answers, copies = lay(db, load[0], _moves_each(load), python), count()

    def fresh():
        copy, twin = (shutil.copy(db, f"{db}.{next(copies)}") for _ in range(2))
        return copy, tables_in(twin, answers)  # Opening a store of 1.0.0 upgrades it.

    return fresh


def _moves_each(load):
    return SECONDS * load[1] // load[0]


def _delay(measure, found, most=250):
    return Result(measure, str(found), found.percentile(99), most=most, unit=" ms")


def _small(folder, against_release):
    pythons = [*([_release(folder)] if against_release else []), sys.executable]
    fresh, runs = _laid(folder / "small.db", SMALL, pythons[0]), []
    for python in pythons:
        db, tables = fresh()
        with serving(db, python=python) as server:
            runs.append(measured(server, tables, SMALL[1]))
    ours = runs[-1]
    yield _delay("200 tables: delay at the 99th percentile", ours)
    yield Result("200 tables: peak memory", "one server", ours.megabytes, most=500, unit=" MB")
    for old in runs[:-1]:
        figures = f"{ours.cpu * 1e3:.1f} ms against {old.cpu * 1e3:.1f} ms"
        yield Result("CPU for a move, against 1.0.0", figures, ours.cpu / old.cpu, most=0.33)


def _release(folder):
    """Install 1.0.0 from this checkout's history, and return its Python."""
    subprocess.run([sys.executable, "-m", "venv", folder / "release"], check=True)
    python = str(folder / "release" / "bin" / "python")
    wanted = f"turntale[web] @ git+file://localhost{examples.ROOT}@{RELEASED}"
    pinned = ["-c", examples.ROOT / "constraints.txt"]
    install = [python, "-m", "pip", "install", "--quiet", *pinned, wanted]
    subprocess.run(install, check=True, stdout=sys.stderr)
    return python


def _full(folder):
    fresh = _laid(folder / "full.db", FULL)
    for rate in FULL[1], EASED_RATE:
        db, tables = fresh()
        with serving(db) as server:
            ours = measured(server, tables, rate)
        yield _delay("2,000 tables: delay at the 99th percentile", ours)
        peak = ours.megabytes
        yield Result("2,000 tables: peak memory", "one server", peak, most=1000, unit=" MB")
        troubled = _troubled(folder, *fresh(), rate)
        yield _delay("The same, while one table hangs and another strikes", troubled)
    if home := with_boardgame.boardgame_in(folder):
        theirs = with_boardgame.under_load(home, *FULL, _moves_each(FULL))
        figures = f"{theirs}, {theirs.megabytes:,.0f} MB"
        measure = "The same load on boardgame.io's server: delay at the 99th percentile"
        yield Result(measure, figures, theirs.percentile(99), unit=" ms")


def _troubled(folder, db, tables, rate):
    with Store(db, catalog=Catalog([hanging.GAME])) as store:
        hung, striking = store.new("tiny", NAMES), store.new("freeform", NAMES)
        texts = [f"w{striking.say('Ana', 'Regretted.')}.1" for _ in range(SECONDS)]
        hangs, strikes = (urlsplit(links_of(each, "")["Ana"]).path for each in (hung, striking))
    seen = set()

    async def keep_hanging(port):
        connection = await asyncio.open_connection("127.0.0.1", port)
        while True:
            _, reply = await post(connection, hangs, {"do": "answer", "prompt": "1.1", "value": 1})
            assert b"runaway" in reply, reply

    async def keep_striking(port):
        connection = await asyncio.open_connection("127.0.0.1", port)
        for words in texts:
            await asyncio.sleep(5)
            status, reply = await post(
                connection, strikes, {"do": "strike", "words": words, "yes": "yes"}
            )
            assert status == 200, reply
            seen.add(words)

    async def trouble(port):
        await asyncio.gather(keep_hanging(port), keep_striking(port))

    examples.distribute(folder / "plugins", "hanging", {"tiny": f"{hanging.__name__}:GAME"})
    with serving(db, env=examples.on_path(folder / "plugins", examples.ROOT)) as server:
        found = measured(server, tables, rate, meanwhile=trouble)
    assert seen
    return found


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
