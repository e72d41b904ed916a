"""Short ways to play FreePlayer in a test."""

import msgspec

from turntale.testing import Playtest

AIM = {"goal": "Unchain the well", "plan": "Pick the lock by night"}


def at_status_quo(players=3, house_rules=(), **options):
    """Start from the ready-made setup. `players` counts the Host."""
    return Playtest(
        "freeplayer", players=players, options=options, setup="salt_road", house_rules=house_rules
    )


def challenge(play, scope=None, joined_by=()):
    play.answer("player1", "challenge", AIM)
    for seat in joined_by:
        play.answer(seat, "join", True)
    if scope is not None:
        play.answer("host", "scope", scope)
    return play


def contest(play, challenger_bid, host_bid=None, *, tone="add", leader="player1", text="A twist"):
    """Play one whole Contest, and return the seat that had Momentum."""
    play.answer(leader, "tone", tone)
    play.answer(leader, "bid", challenger_bid)
    if host_bid is not None:
        play.answer("host", "bid", host_bid)
    holder = play.prompt("momentum").seat
    play.answer(holder, "momentum", text)
    play.answer("host", "recap", "The dust settles")
    return holder


def sum_up(play, text="Things have changed"):
    play.answer("host", "summary", text)


def open_prompts(play):
    return {(prompt.seat, prompt.key) for prompt in play.prompts}


def outcomes(play):
    return [event["outcome"] for event in play.events("challenge_ended")]


def shown(play, seat=None):
    """Return a seat's view as one string to search."""
    return msgspec.json.encode(play.view(seat)).decode()
