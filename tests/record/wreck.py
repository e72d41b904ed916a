"""A blank table with two characters, each of whom has Harm."""

from turntale.sessions import requests


def wreck(store, name="wreck", **settings):
    """Vex is made in move 2, and Okoro in 3. Their Harm comes in moves 4 and 5."""
    session = store.new("freeform", ["Ana", "Bo"], name=name, **{"seed": 1, **settings})
    for who, character in ("Ana", "Vex"), ("Bo", "Okoro"):
        session.act(who, "character", character)
    for character in "Vex", "Okoro":
        session.act("Ana", "counter", {"name": "Harm", "sheet": character})
    return session


def change(session, name, who="Ana", **how):
    return session.make(requests.Set(as_=who, name=name, **how))


def harm(session):
    sheets = [each for each in session.status().view if hasattr(each, "blocks")]
    return {s.title: each.value for s in sheets for each in s.blocks if each.title == "Harm"}
