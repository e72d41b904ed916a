"""One server under load, on loopback: `python -m tests.benchmarks.tables [SECONDS]`. Linux only.

200 tables, shared among the installed games and at different depths, each have three live screens.
Moves are posted on a fixed schedule, and a move's delay runs from when it was due, so a server that
falls behind cannot hide it.
"""

import asyncio
import os
import random
import re
import statistics
import sys
import tempfile
import time
from itertools import count, cycle
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.benchmarks.measure import Result
from tests.web.serving import NAMES, links_of, rehearse, serving
from turntale.sessions import Store

TABLES, MOVES_A_SECOND, SECONDS = 200, 100, 30
_DEEPEST = 40
_GRACE_SECONDS = 60
_UPDATE = re.compile(rb'data: \{"move":(\d+)')


class Table:
    def __init__(self, links, head, script):
        self.paths = {name: urlsplit(links[name]).path for name in NAMES}
        self.head, self.script = head, script
        self.due = {}
        """For each move that was posted: when it was due, and who made it."""


def lay_tables(db, moves_each):
    """Start the sessions, and find their next moves by playing twins with the same seeds."""
    tables, seeds, depths = [], count(), random.Random(0)
    with Store(db) as store, Store(":memory:", catalog=store.catalog) as twins:
        games = cycle(g for g in store.catalog.games() if g.min_players <= 3 <= g.max_players)
        for _, game in zip(range(TABLES), games, strict=False):
            script = []
            while len(script) < moves_each:
                wish = {"seed": next(seeds), "setup": next(iter(game.setups), None)}
                twin, depth = twins.new(game.id, NAMES, **wish), depths.randrange(_DEEPEST)
                played = []
                while len(played) < depth + moves_each and not twin.status().over:
                    played.append(rehearse(twin))
                script = played[depth:]
            session = store.new(game.id, NAMES, **wish)
            for player, _ in played[:depth]:
                session.auto(player)
            tables.append(Table(links_of(session, ""), session.status().move, script))
    return tables


async def watch(port, table, name, delays, joined):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 22)
    writer.write(f"GET {table.paths[name]}/live HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
    seen = None
    try:
        while True:
            if found := _UPDATE.search(await reader.readuntil(b"\n\n")):
                now, move = time.perf_counter(), int(found[1])
                if seen is None:
                    joined.release()
                else:
                    made = (table.due[each] for each in range(seen + 1, move + 1))
                    delays += [now - due for due, mover in made if mover != name]
                seen = move
    finally:
        writer.close()


async def play(port, table, first_due):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for number, (name, form) in enumerate(table.script):
        due = first_due + number * TABLES / MOVES_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        table.due[table.head + number + 1] = due, name
        body = urlencode(form, doseq=True)
        headers = f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}"
        request = f"POST {table.paths[name]} HTTP/1.1\r\nHost: bench\r\n{headers}\r\n\r\n{body}"
        writer.write(request.encode())
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200"), reply
    writer.close()


async def load(server, tables, seconds):
    port, delays, joined = urlsplit(server.base).port, [], asyncio.Semaphore(0)
    moves, screens = sum(len(table.script) for table in tables), []
    async with asyncio.timeout(2 * seconds + _GRACE_SECONDS), asyncio.TaskGroup() as tasks:
        for table in tables:
            for name in NAMES:
                screens.append(tasks.create_task(watch(port, table, name, delays, joined)))
                await joined.acquire()
        start, cpu = time.perf_counter() + 1, cpu_seconds(server.pid)
        await asyncio.gather(
            *(play(port, table, start + n / MOVES_A_SECOND) for n, table in enumerate(tables))
        )
        taken = time.perf_counter() - start
        while len(delays) < 2 * moves:
            await asyncio.sleep(0.05)
        for screen in screens:
            screen.cancel()
    return delays, moves / taken, (cpu_seconds(server.pid) - cpu) / moves


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1e3


def results(folder, seconds=SECONDS):
    db = folder / "tables.db"
    tables = lay_tables(db, max(seconds * MOVES_A_SECOND // TABLES, 1))
    with serving(db) as server:
        delays, rate, cpu = asyncio.run(load(server, tables, seconds))
        memory = peak_megabytes(server.pid)
    median, p99 = (statistics.quantiles(delays, n=100)[n] * 1e3 for n in (49, 98))
    figures = f"{rate:.0f} moves/s, median {median:.0f} ms, {cpu * 1e3:.1f} ms of CPU a move"
    name = f"{TABLES} tables of three in browsers"
    yield Result(f"{name}: delay at the 99th percentile", figures, p99, most=250, unit=" ms")
    yield Result(f"{name}: peak memory", "one server", memory, most=500, unit=" MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
        for result in results(Path(folder).resolve(), *map(int, sys.argv[1:2])):
            print(result.row())
