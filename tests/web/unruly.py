"""A game that can misbehave in each way, in each part of its code. Its first answer says how."""

import ctypes
import enum
import os
import re
import time
from pathlib import Path

import turntale as tt
from tests.web import parlour
from turntale.sessions import Catalog

WAYS = ["loop", "sleep", "c", "crash", "memory"]
SEATS = {"a": "A", "b": "B", "c": "C"}


class Field(enum.StrEnum):
    WISH = "wish"


def _descend(depth):
    return _descend(depth - 1) if depth else time.sleep(3600)


def misbehave(how):
    way, _, path = how.partition(" ")
    hoard = []
    if path:  # It shows that the game has got this far, and holds it until the file is removed.
        Path(path).touch()
    while way == "hold" and Path(path).exists():
        time.sleep(0.01)
    while way == "loop":
        try:  # noqa: SIM105
            hoard = []
        except BaseException:
            pass
    while way == "memory":
        hoard.append(b"x" * 1_000_000)
    if way == "sleep":
        time.sleep(3600)
    if way == "c":
        re.fullmatch("(a+)+", "a" * 100 + "b")
    if way == "deep":
        _descend(150)
    if way == "fork":
        if not os.fork():
            time.sleep(30)
            os._exit(0)
        time.sleep(3600)
    if way == "refuse":
        raise tt.Refused("No.", field=Field.WISH)
    if way == "crash":
        ctypes.string_at(0)


class Mood(tt.State):
    how: str = ""


class Soured(tt.Event[Mood], name="soured"):
    where: str
    how: str

    def apply(self, mood):
        misbehave(self.how if self.where == "apply" else "")
        mood.how = self.how if self.where == "view" else ""


async def script(table):
    while True:
        wish = await table.ask("a", tt.Text("wish", "Where, and how?", literal=True))
        where, _, how = wish.partition(" ")
        misbehave(how if where == "script" else "")
        table.record(Soured(where=where, how=how))


def view(mood, viewer):
    misbehave(mood.how)
    return []


def parse(document):
    misbehave(document.data.decode())
    return ""


GAME = tt.Game(
    id="unruly",
    title="Unruly",
    state=Mood,
    seats=SEATS,
    phases=[tt.Phase(script)],
    view=view,
    files=[tt.File("notes", "Notes", parse, optional=True)],
)


def games():
    return Catalog([GAME, parlour.GAME], installed=False)
