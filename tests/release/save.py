"""Saves what every later release must open and play: python -m tests.release.save

It writes sessions to tests/saved/VERSION, and copies the example scripts to
tests/saved/scripts/VERSION. Run it once for each release, and never change what it wrote.
"""

import json
import shutil
from importlib.metadata import version
from pathlib import Path

import msgspec

from turntale.sessions import Store

SAVED = Path(__file__).parents[1] / "saved"
PLAYERS = ["Ana", "Bø", "Cy"]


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


def write(folder):
    folder.mkdir(parents=True)
    with Store(folder / "store.db", snapshots_every=10) as store:
        for id_ in "freeplayer", "mymf", "shooting_moon":
            setup = next(iter(store.catalog.game(id_).setups))
            # Of the three games, only FreePlayer has sealed answers.
            for stage in finished, mid_turn, repaired, *([sealed] if id_ == "freeplayer" else []):
                stage(store.new(id_, PLAYERS, name=f"{id_}-{stage.__name__}", setup=setup, seed=1))
        store.fork("freeplayer-repaired", "freeplayer-forked").play_on()
        sessions = [store.open(each.session) for each in store.sessions()]
        for session in sessions:
            (folder / f"{session.name}.jsonl").write_bytes("".join(session.export()).encode())
        gists = {session.name: gist(session) for session in sessions}
        (folder / "expected.json").write_bytes(
            json.dumps(gists, ensure_ascii=False).encode() + b"\n"
        )


def copy_scripts(folder):
    folder.mkdir(parents=True)
    for script in (SAVED.parents[1] / "docs/examples").glob("*.txt"):
        shutil.copy(script, folder)


if __name__ == "__main__":
    write(SAVED / version("turntale"))
    copy_scripts(SAVED / "scripts" / version("turntale"))
