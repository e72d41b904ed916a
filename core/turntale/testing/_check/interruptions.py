"""What players can do in place of answering."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from turntale._engine.match import Match
from turntale._engine.records import Move
from turntale._game.editables import SheetEntry, entries_of, with_ids
from turntale._game.models import Seat
from turntale._game.views import Items, Track
from turntale.sessions import requests
from turntale.testing._check.script import Played

RESTART, SKIP, JOIN, LEAVE, TIMEOUT, SET = (
    "/restart",
    "/skip",
    "/join",
    "/leave",
    "/timeout",
    "/set",
)
_NAMED = {
    RESTART: "a restart",
    SKIP: "a skip",
    JOIN: "a player's joining",
    LEAVE: "a player's leaving",
    TIMEOUT: "a timeout",
    SET: "a change to a sheet",
}


class Interruption(NamedTuple):
    """`what` is an action's id, or one of the names above."""

    what: str
    phase: str
    prompt: str

    def __str__(self) -> str:
        named = _NAMED.get(self.what, f"the action {self.what!r}")
        return f"{named} at the prompt {self.prompt!r} of the phase {self.phase!r}"

    @property
    def is_action(self) -> bool:
        return self.what not in _NAMED


def in_every_game(match: Match, last: Move) -> Iterator[tuple[str, Seat]]:
    """Yield what could be done now, other than an action, and by whom."""
    game, seats = match.rules.book.game, match.state.seats
    yield from ((RESTART, ""), (SKIP, ""))
    if last.due:
        yield TIMEOUT, ""
    if game.drop_in:
        yield from ((JOIN, seat) for seat in game.seats if seat not in seats)
        yield from ((LEAVE, seat) for seat in seats if len(seats) > game._fewest_players)
    yield from ((SET, seat) for seat in seats if _entries(match, seat))


def request_for(what: str, seat: Seat, match: Match, last: Move, random: Random) -> Played:
    if what == JOIN:  # A seat's id brings back whoever left it.
        return requests.Join(player=seat if seat in last.attendance else f"Newcomer {last.move}")
    if what == LEAVE:
        return requests.Leave(as_=seat)
    if what == TIMEOUT:
        return requests.Tick(early=True)
    if what != SET:
        return requests.Restart(skip=what == SKIP)
    entry = random.choice(_entries(match, seat))
    change, block = requests.Set(as_=seat, name=entry.edit.id), entry.block
    if isinstance(block, Track):  # Its ends are where rules break.
        change.value = random.choice([block.min + block.ring, block.size])
    elif isinstance(block, Items) and block.items and random.random() < 0.5:
        change.remove = 1
    else:
        change.value = random.choice(["0", "12"])
    return change


def _entries(match: Match, seat: Seat) -> list[SheetEntry]:
    return [entry for entry in entries_of(with_ids(match.view(seat))) if entry.allows(seat)]
