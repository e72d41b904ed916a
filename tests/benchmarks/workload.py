"""The work that every contender does: FreePlayer's Challenge loop, each input one move."""

from itertools import islice
from random import Random

SCOPE = 12
TEXT = "The caravan waits at the toll gate while the wind turns and the mules grow thin."
assert len(TEXT) == 80


def inputs(count):
    """Return `count` inputs, as (seat, prompt, value)."""
    return list(islice(_challenges(Random(1)), count))


def _challenges(random):
    while True:
        yield "player1", "challenge", {"goal": TEXT, "plan": TEXT}
        yield "host", "scope", SCOPE
        total = 0
        while total < SCOPE:
            bids = random.randint(1, 5), random.randint(1, 5)
            total += sum(bids)
            yield "player1", "tone", random.choice(["add", "remove"])
            yield "player1", "bid", bids[0]
            yield "host", "bid", bids[1]
            yield "player1" if total % 2 else "host", "momentum", TEXT
            yield "host", "recap", TEXT
        yield "host", "summary", TEXT


def start(store, name="bench"):
    """Return a session of the real plugin, standing at its first Challenge."""
    return store.new("freeplayer", ["Ana", "Bo"], name=name, setup="salt_road")


def play(session, moves):
    for seat, prompt, value in moves:
        session.answer(seat, value, prompt=prompt)
