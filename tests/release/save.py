"""Saves what every later release must open and play: python -m tests.release.save

It writes sessions to tests/saved/VERSION, and copies the example scripts to
tests/saved/scripts/VERSION. Run it once for each release, and never change what it wrote.
"""

import json
import shutil
import time
from importlib.metadata import version
from pathlib import Path

import msgspec

from tests.pictures import RIVER, picture
from tests.release.surface import PIN, RELEASED_PINS
from tests.roles import hamlet
from turntale import Document
from turntale.sessions import Catalog, Store, requests

SAVED = Path(__file__).parents[1] / "saved"
PLAYERS = ["Ana", "Bø", "Cy"]
ORACLES = Document("moor.md", b"# Weather\n\n- Fog\n- Sleet\n- A hard, bright frost\n")
TIMED = Document(
    "signal.csv",
    b"time,text,Keeper,Pilot,Cook\n0,The lamp gutters.,TRUE,TRUE,TRUE\n"
    b"60,You smell smoke.,TRUE,FALSE,FALSE\n120,A ship answers.,TRUE,TRUE,TRUE\n"
    b"180,Dawn.,TRUE,TRUE,TRUE\n",
)


def gist(session):
    """What a later release must still find. It may add fields, and may reword views."""
    status = session.status(owner=True)
    return msgspec.to_builtins(
        {
            "hash": status.hash,
            "over": status.over,
            "players": [seat.player for seat in status.seats],
            "prompts": [[each.id, each.seat, each.key] for each in status.prompts],
            "undone": [entry.move for entry in session.log() if not entry.live],
            "words": [words.text for entry in session.log(owner=True) for words in entry.words],
        }
    )


def play_until(session, done):
    while not done(session.status(owner=True)):
        session.play_on()


def finished(session):
    play_until(session, lambda status: status.over)


def mid_turn(session):
    first = session.status().move
    play_until(session, lambda status: status.move >= first + 12)


def sealed(session):
    play_until(session, lambda status: [p.secret for p in status.prompts] == ["sealed"] * 2)
    session.answer("host", 4)


def repaired(session):
    mid_turn(session)
    session.undo("Ana", to=session.status().move - 4, force=True)
    session.redo("Cy", to=session.status().move - 4)
    session.amend("Ana", f"w{session.say('Ana', 'A bell rigns.')}.1", "A bell rings. 🔔 שלום")
    session.strike(f"w{session.say('Cy', 'Better left unsaid.')}.1")
    session.say("Cy", "Tea, anyone?", ooc=True, request="tea")
    session.veil("Drowning")
    session.pause()
    session.resume()
    session.handover("Cy", "Dee")
    session.play_on()


def company(session):
    """Sheets, voices, whispers, edits, a program, and players who come and go."""
    session.act("Ana", "character", "Kira")
    session.act("Bø", "scene", "The ford")
    session.say("Ana", "I will not turn back.", voice="Kira")
    session.say("Ana", "She will, you know.", to=["Cy"])
    session.make(requests.Whispers(as_="Bø", on=False))
    session.act("Bø", "clock", "The thaw")
    session.make(requests.Set(as_="Cy", name="The thaw", add=2))
    session.act("Cy", "oracle", "Weather")
    session.act("Cy", "roll", "4dF+1")
    session.act("Ana", "draw", 2)
    slip = session.make(requests.Set(as_="Cy", name="The thaw", add=1))
    session.act("Ana", "roll", "2d6")
    session.undo("Ana", only=slip, reason="Not yet.")
    session.act("Ana", "counter", "Cool 2, Hard -1")
    session.make(requests.Set(as_="Ana", name="Cool = 1, Hard = 0"))
    session.act("Bø", "move", "Hold: 2d6!+Cool; 7+: you *hold*; 6-: you break")
    session.act("Ana", "roll", "hold")
    session.act("Bø", "secret_note", "The ferry: It has sunk.")
    session.say("Bø", "Mind the ice.", voice="Porter Dunn")
    session.make(requests.Load(file="more.md", content=b"# Omens\n\n- A crow\n- A bell\n"))
    session.say("Ana", "The ice at dawn.", picture=picture(1))
    session.make(requests.Portrait(as_="Bø", text="A fur hood.", picture=picture(2)))
    session.strike(f"w{session.say('Ana', 'A stranger.', picture=picture(3))}.1")
    session.act("Cy", "sketch", RIVER)
    session.act("Cy", "moment", "The first frost")
    session.make(requests.Adjourn(as_="Bø"))
    session.make(requests.Join(player="Dee"))
    session.submit(requests.Say(text="The ice sings underfoot."), "Dee", program=True)
    session.make(requests.Leave(as_="Cy"))
    session.make(requests.Edit(as_="Ana", title="Thin Ice"))
    session.make(requests.Edit(as_="Ana", language="en-GB"))
    session.make(requests.Edit(as_="Ana", after="turn back", text="Nobody believed her."))
    for number in range(12):  # Enough for a snapshot in mid-turn.
        session.say("Bø", f"Step {number}.")
    session.act("Bø", "ask", "What do you carry?")
    asked = next(each for each in session.status("Ana").prompts if each.secret)
    session.answer(asked.seat, "A key.", prompt=asked.id)


def apart(session, clock):
    """A reminder, a seat that the stand-in plays, an address and a request for consent."""
    session.notify("Ana", "json://127.0.0.1:9/never-sent")
    clock[0] += 2 * 86_400
    session.tick()
    session.make(requests.Bot(seat="Cy"))
    while not any(each.via == "bot" for each in session.log()):
        session.play_on(["Ana", "Bø"])
        clock[0] += 60
        session.tick()
    session.say("Ana", "A door closes.")
    session.submit(requests.Undo(), "Bø")


def timed(session, clock):
    """One time limit has run out, and the next is running."""
    play_until(session, lambda status: any(each.time_limit for each in status.prompts))
    clock[0] += 61
    session.tick()


def unseen(session, clock):
    """A night of unseen moves, with a reminder and a timeout. The next is half played."""
    wolf, other, seer = hamlet.roles_of(session)
    session.say(wolf, "The miller?", channel="pack")
    session.make(requests.Set(as_=wolf, name="Bones", add=1))
    session.answer(seer, "A grey shape at the well.")
    session.act(other, "prowl")
    session.answer(other, "The mill", prompt="where")
    session.answer(wolf, seer)
    for seconds in 400, 300:
        clock[0] += seconds
        session.tick()
    play_until(session, lambda status: status.phase == "night")
    session.answer(wolf, other)
    session.act(other, "prowl")


def store_with_plugins(path, folder, **settings):
    """Open a store, with any plugins that were saved in `folder` beside their sessions."""
    return Store(path, catalog=Catalog(folder.glob("*.py")), **settings)


def write(folder):
    folder.mkdir(parents=True)
    shutil.copy(hamlet.__file__, folder)
    clock = [time.time() - 3 * 86_400]
    settings = {"snapshots_every": 10, "clock": lambda: clock[0]}
    with store_with_plugins(folder / "store.db", folder, **settings) as store:

        def new(id_, stage, **settings):
            return store.new(id_, PLAYERS, name=f"{id_}-{stage}", seed=1, **settings)

        for id_ in "freeplayer", "mymf", "shooting_moon", "cards", "freeform":
            setup = next(iter(store.catalog.game(id_).setups), None)
            for stage in mid_turn, repaired, *([finished] if id_ != "freeform" else []):
                stage(new(id_, stage.__name__, setup=setup))
        sealed(new("freeplayer", "sealed", setup="salt_road"))
        presumed = {"consent": "given"}
        mid_turn(new("shooting_moon", "presumed", setup="lighthouse", options=presumed))
        company(new("freeform", "company", files={"tables": ORACLES}))
        apart(new("cards", "apart", pace="1 day"), clock)
        timed(new("cards", "timed", files={"game": TIMED}, options={"layout": "timed"}), clock)
        unseen(store.new("hamlet", hamlet.NAMES, name="hamlet-unseen", seed=1, pace=300), clock)
        restarted = new("mymf", "restarted", setup="salt_crown")
        restarted.line("Spiders")
        restarted.restart("Ana")
        store.new_invitation("cards", name="next-week", files={"game": TIMED}).join("Ana")
        store.fork("freeplayer-repaired", "freeplayer-forked").play_on()
        sessions = [store.open(each.session) for each in store.sessions()]
        for session in sessions:
            (folder / f"{session.name}.jsonl").write_bytes("".join(session.export()).encode())
        (folder / "store.backup").write_bytes("".join(store.backup()).encode())
        gists = {session.name: gist(session) for session in sessions}
        (folder / "expected.json").write_bytes(
            json.dumps(gists, ensure_ascii=False).encode() + b"\n"
        )


def copy_scripts(folder):
    folder.mkdir(parents=True)
    for script in (SAVED.parents[1] / "docs/examples").glob("*.txt"):
        if "turntale new" in script.read_text("utf-8"):  # It is a whole game.
            shutil.copy(script, folder)


if __name__ == "__main__":
    write(SAVED / version("turntale"))
    copy_scripts(SAVED / "scripts" / version("turntale"))
    shutil.copy(PIN, RELEASED_PINS / f"{version('turntale')}.txt")
