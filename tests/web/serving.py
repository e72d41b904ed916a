"""Servers to test against, on loopback: in a thread for speed, or as a real process."""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import chain

import httpx

from tests.cli.runner import PROGRAM
from tests.web.games import no_games, web_games
from turntale._web.jobs import WorkerSettings
from turntale._web.limits import Limits
from turntale._web.links import table_link
from turntale._web.server.listening import Server
from turntale.sessions import Store

NAMES = ["Ana", "Bo", "Cy"]
PATIENCE = 60
"""Seconds. Nothing waits this long unless it is about to fail, or the machine is very busy."""

UNHURRIED = Limits(burst=100_000)


@contextmanager
def running(db, port=0, limits=UNHURRIED, url=None, catalog=web_games, **settings):
    """Run a server on a thread. Its workers are real processes, with the games of `catalog()`."""
    db = str(db.path if isinstance(db, Store) else db)
    with Store(db, catalog=no_games()) as store:
        workers = WorkerSettings(db, catalog=catalog, **({"patience": PATIENCE} | settings))
        server = Server(store, workers, "127.0.0.1", port, limits=limits, url=url)
        thread = threading.Thread(target=server.serve_until_stopped)
        thread.start()
        try:
            yield server
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serving(db, *args, env=None, python=sys.executable):
    """Run `turntale serve`. The process has `owner_link` and `base`."""
    command = [python, *PROGRAM[1:], "--db", str(db), "serve", "--port", "0", *args]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env or os.environ, **pipes) as process:
        try:
            process.owner_link = process.stdout.readline().strip()
            assert process.owner_link, process.stderr.read()
            process.base = process.owner_link.partition("/owner/")[0]
            yield process
        finally:
            process.kill()


def links_of(session, base):
    """Map each player's name, and `spectator` and `owner`, to a link to the table."""
    links = session.links(owner=True)
    return {link.player or link.role: table_link(base, link.token) for link in links}


def as_inputs(value):
    """Spell an answer as a prompt's form would post it."""
    if value is None:
        return {"skip": ""}
    named = (
        {f"field.{k}": v for k, v in value.items()} if isinstance(value, dict) else {"value": value}
    )
    inputs = {}
    for name, each in named.items():
        if isinstance(each, list):
            inputs[f"{name}[]"] = ["", *map(str, each)]
        else:
            inputs[name] = {"None": "", "True": "yes", "False": "no"}.get(repr(each), str(each))
    return inputs


def rehearse(session):
    """Let the stand-in answer, and return who did and the form that would do the same."""
    prompts = session.status(owner=True).prompts
    move = session.auto(next(each.seat for each in prompts if not each.aside))
    (entry,) = session.log(owner=True, since=move - 1)
    (prompt,) = (each for each in prompts if (each.seat, each.key) == (entry.seat, entry.key))
    return entry.player, {"do": "answer", "prompt": prompt.id, **as_inputs(entry.value)}


class Guest:
    """Someone with a link, and a program in place of a browser."""

    def __init__(self, client, link):
        self.client, self.link = client, link

    def get(self, path="", **query):
        return self.client.get(self.link + path, params=query)

    def post(self, do, headers=None, **inputs):
        form = {"do": do, "once": secrets.token_hex(8), **inputs}
        return self.client.post(self.link, data=form, headers=headers)

    def do(self, do, **inputs):
        """Post a form that must be accepted, and return the newest move."""
        response = self.post(do, **inputs)
        assert response.status_code == 200, response.text
        return response.json()["move"]

    def ask(self, do, **fields):
        """Send a request to the HTTP API."""
        base, _, token = self.link.partition("/table/")
        headers = {"authorization": f"Bearer {token}"}
        return self.client.post(
            f"{base}/api/v1/requests", json={"do": do} | fields, headers=headers
        )

    def refusal(self, do, **inputs):
        return self.post(do, **inputs).json()["error"]["code"]

    def sees(self, region=None):
        """Return the HTML of one region of the table's page, or of all."""
        update = self.get("/scene").json()
        keys = update["regions"][region] if region else update["parts"]
        return "".join(update["parts"][key] for key in keys)

    @contextmanager
    def live(self, **query):
        """Open the stream, and give an iterator of its updates."""
        with self.client.stream("GET", self.link + "/live", params=query) as response:
            assert response.status_code == 200, response.read()
            lines = response.iter_lines()
            yield (json.loads(line[6:]) for line in lines if line.startswith('data: {"move"'))


class Screen:
    """Applies a stream's updates as the page's script does."""

    def __init__(self, updates):
        self.updates, self.move, self.regions = updates, 0, {}

    def at(self, move):
        """Read on to a move, and return the keys in each region."""
        while self.move < move:
            update = next(self.updates)
            at_hand = {*update["parts"], *chain(*self.regions.values())}
            assert at_hand >= set(chain(*update["regions"].values()))
            self.move, self.regions = update["move"], self.regions | update["regions"]
        return self.regions


def guest(server, session, client, who="Ana"):
    return Guest(client, links_of(session, server.base)[who])


def plays_on(player, text):
    """Make a move, and see it on a live screen."""
    with player.live() as updates:
        player.do("say", text=text)
        return until(updates, text)


def new_client():
    return httpx.Client(timeout=PATIENCE, trust_env=False)


def until(updates, text):
    """Read updates until one brings a part that holds `text`."""
    return next(each for each in updates if any(text in html for html in each["parts"].values()))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
