"""Putting a server under load, on loopback. Linux only.

Each table has three live screens. Moves are posted on a fixed schedule, and a move's delay runs
from when it was due until each other player's screen has it, so a server that falls behind cannot
hide it.
"""

import asyncio
import gc
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import uvloop

from tests.web.serving import as_inputs, links_of
from turntale.sessions import Store

_GRACE_SECONDS = 300
_UPDATE = re.compile(rb'data: \{"move":(\d+)')


@dataclass
class Table:
    paths: dict
    """Each player's link, without the server's address."""
    head: int
    posts: list
    """Who posts each of the next moves, and the form."""
    due: dict = field(default_factory=dict)
    """For each move that was posted: when it was due, and who made it."""


@dataclass
class Measured:
    delays: list
    """In seconds."""
    rate: float
    cpu: float
    """The seconds for each move, of the server and its workers."""
    megabytes: float
    """The most that they held together, of samples taken each second."""
    stolen: float
    """The share of the time that a virtual machine's host gave to others. Much spoils a run."""

    def percentile(self, percent):
        return statistics.quantiles(self.delays, n=100)[percent - 1] * 1e3

    def __str__(self):
        delay = f"median {self.percentile(50):.0f} ms"
        cpu = f"{self.cpu * 1e3:.1f} ms of CPU a move, {self.stolen:.0%} stolen"
        return f"{self.rate:.0f} moves/s, {delay}, {cpu}"


def lay(db, tables, moves, python=sys.executable):
    """Have the Turntale that `python` has fill a store. Return each session's next answers."""
    script = Path(__file__).with_name("laying.py")
    return json.loads(subprocess.check_output([python, script, db, str(tables), str(moves)]))


def tables_in(db, answers):
    with Store(db) as store:
        return [_table(store.open(name), each) for name, each in answers.items()]


def _table(session, answers):
    paths = dict(list(links_of(session, "").items())[:3])
    posts = [(who, {"do": "answer", "prompt": id_, **as_inputs(v)}) for who, id_, v in answers]
    return Table(paths, session.move, posts)


def measured(server, tables, rate, watching=None, meanwhile=None):
    """Post `rate` moves a second. The screens are on the server `watching`, if that is another.

    `meanwhile(port)` is a coroutine function that runs for as long as moves are being posted.
    """
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gc.disable()  # A pause of ours would count against the server.
    try:
        return uvloop.run(_load(server, watching or server, tables, rate, meanwhile))
    finally:
        gc.enable()


async def _load(server, watching, tables, rate, meanwhile):
    port, live_port = urlsplit(server.base).port, urlsplit(watching.base).port
    delays, joined = [], asyncio.Semaphore(0)
    moves, running = sum(len(table.posts) for table in tables), []
    async with asyncio.timeout(2 * moves / rate + _GRACE_SECONDS), asyncio.TaskGroup() as tasks:
        for table in tables:
            for name in table.paths:
                running.append(tasks.create_task(_watch(live_port, table, name, delays, joined)))
                await joined.acquire()
        running += [tasks.create_task(meanwhile(port))] if meanwhile else []
        sizes = []
        running.append(tasks.create_task(_weigh(server.pid, sizes)))
        await asyncio.sleep(1)
        start, cpu, gap = time.perf_counter() + 0.2, cpu_seconds(server.pid), len(tables) / rate
        stolen = stolen_seconds()
        await asyncio.gather(
            *(_play(port, table, start + n / rate, gap) for n, table in enumerate(tables))
        )
        taken, stolen = time.perf_counter() - start, stolen_seconds() - stolen
        while len(delays) < 2 * moves:
            await asyncio.sleep(0.01)
        cpu = cpu_seconds(server.pid) - cpu
        for task in running:
            task.cancel()
    return Measured(delays, moves / taken, cpu / moves, max(sizes), stolen / taken)


async def _weigh(pid, sizes):
    while True:
        sizes.append(megabytes(pid))
        await asyncio.sleep(1)


async def _watch(port, table, name, delays, joined):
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


async def _play(port, table, first_due, gap):
    connection = None
    for number, (name, form) in enumerate(table.posts):
        due = first_due + number * gap
        await asyncio.sleep(due - time.perf_counter())
        table.due[table.head + number + 1] = due, name
        connection = connection or await asyncio.open_connection("127.0.0.1", port)
        status, reply = await post(connection, table.paths[name], form)
        assert status == 200, reply
    connection[1].close()


async def post(connection, path, form):
    """Return the status and the body of the reply."""
    (reader, writer), body = connection, urlencode(form, doseq=True)
    headers = f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}"
    writer.write(f"POST {path} HTTP/1.1\r\nHost: bench\r\n{headers}\r\n\r\n{body}".encode())
    head = await reader.readuntil(b"\r\n\r\n")
    reply = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
    return int(head.split()[1]), reply


def _family(pid):
    server = psutil.Process(pid)
    return [server, *server.children()]


def cpu_seconds(pid):
    """Add up a server's time and its workers', those that have ended too."""
    return sum(sum(each.cpu_times()[:4]) for each in _family(pid))


def stolen_seconds():
    """Return how long each core has waited for the host, on average."""
    ticks = int(Path("/proc/stat").read_text().split()[8])
    return ticks / os.sysconf("SC_CLK_TCK") / os.cpu_count()


def megabytes(pid):
    """Add up the resident sizes of a server and its workers. Shared pages count in each."""
    sizes = []
    for each in _family(pid):
        with suppress(psutil.NoSuchProcess):
            sizes.append(each.memory_info().rss)
    return sum(sizes) / 1e6
