"""Short cuts for playing the parlour game, and for looking at what was kept."""

from contextlib import contextmanager

import msgspec
import pytest

from tests.record import parlour
from turntale.sessions import Catalog, Fault, Refused, Store

CATALOG = Catalog([parlour], installed=False)
PASSED = ("passed", "passed", "passed")
SECRETS = {"Ana": "ana-forged-the-will", "Bo": "bo-sank-the-ferry"}


def open_store(db=":memory:", **settings):
    return Store(db, **{"catalog": CATALOG, **settings})


def start(store, name="camp", **settings):
    """Return a session at its first auction. Ana's secret is w2.1, and Bo's is w3.1."""
    session = store.new("parlour", list(SECRETS), name=name, **{"seed": 1, **settings})
    for who, secret in SECRETS.items():
        session.answer(who, secret)
    return session


def auction(session, boast="I had the deeper purse."):
    """Play three moves, of which the second reveals and rolls. Return that one."""
    session.answer("seat1", 4)
    rolled = session.answer("seat2", 2)
    session.answer("seat1", boast)
    return rolled


def eventful(store, name="camp"):
    """Return a session with most kinds of move in it."""
    session = start(store, name)
    auction(session, "Café, 🎲 and שלום.\u2028Still the same line.")  # 4 to 6
    session.answer("Ana", 3, request="bid-1")
    session.answer("Bo", 5)  # 8 reveals and rolls, and is never brought back
    session.undo("Bo", force=True)
    session.say("Ana", "A quarrel.")  # 10
    session.undo()
    session.redo()
    session.amend("Bo", "w10.1", "A bitter quarrel.")  # 13
    session.say("Bo", "Something regretted.", ooc=True)
    session.strike("w14.1")  # 15
    session.act("Bo", "cut")
    session.act("Ana", "award", 2, reason="For style.")
    session.act("Ana", "show", "seat2")  # 18
    session.handover("Bo", "Cy")
    session.veil("Spiders")  # 20
    session.pause()
    session.resume()
    session.restart()  # 23
    return session


def results(session, **settings):
    verdict = session.verify(**settings)
    return verdict.chain.result, verdict.dice.result, verdict.rules.result


def state(session, **settings):
    return session.status(owner=True, **settings).state


def ids(session):
    return {prompt.seat: prompt.id for prompt in session.status().prompts}


def rolls(session):
    events = (event for entry in session.log(owner=True) for event in entry.events)
    return [event.data["faces"] for event in events if event.name == "rolled"]


def everything_shown(session, seat=None, *, owner=False, last=0):
    """Return as one string all that a viewer can get out of a session, past and present.

    With `last`, look at the table after only that many of the newest moves.
    """
    moves = range(1, session.status().move + 1)[-last:]
    shown = [
        list(session.log(seat, owner=owner)),
        [session.status(seat, owner=owner, at=move) for move in moves],
        [session.reply(move, seat, owner=owner) for move in moves],
        [session.diff(seat, owner=owner, until=move) for move in moves],
        list(session.search("", seat, owner=owner, undone=True)),
        session.rolls(seat, owner=owner),
        "".join(session.story(seat, owner=owner, mechanics=True)),
        "".join(session.story(seat, owner=owner, mechanics=True, format="html")),
    ]
    return msgspec.json.encode(shown).decode()


@contextmanager
def refused(code, saying=None, kind=Refused):
    with pytest.raises(kind, match=saying) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message


def faulted(code, saying=None):
    return refused(code, saying, Fault)


def played(session):
    """Return each move and its events, but no sentence, since those say if the stand-in moved."""
    log = session.log(owner=True, since=1)
    return [(e.seat, e.key, e.value, [(x.name, x.data, x.to) for x in e.events]) for e in log]
