"""A table in memory, with short ways to play at it."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from turntale._basics.errors import Fault
from turntale._basics.names import made_up_names
from turntale._game.game import Game
from turntale._game.hooks import HouseRule
from turntale._game.models import Seat
from turntale._game.views import Block
from turntale.sessions import PromptInfo, Session, requests
from turntale.testing._bench import MOVES_AT_MOST, Bench, Files


class Playtest:
    """A session of `game`, an id or a `Game`, whose players are Ana, Bo, Cy and so on.

    With `dice="manual"` every roll waits for `roll`, so that a test can load the dice.
    """

    def __init__(
        self,
        game: str | Game[Any],
        players: int | Sequence[str] | None = None,
        *,
        options: Mapping[str, object] | None = None,
        setup: str | None = None,
        dice: Literal["seeded", "manual"] = "seeded",
        seed: int = 0,
        house_rules: Sequence[str | HouseRule] = (),
        files: Files | None = None,
    ) -> None:
        bench = self._bench = Bench(game, house_rules)
        self._now = float(int(time.time()))
        players = bench.info.min_players if players is None else players
        self.session: Session = bench.store(lambda: self._now).new(
            bench.info.id,
            made_up_names(players) if isinstance(players, int) else players,
            options=options,
            house_rules=bench.house_rules,
            seed=seed,
            manual_dice=dice == "manual",
            setup=setup,
            files=files,
        )

    def answer(self, seat: Seat, key: str, value: object = None) -> None:
        """Answer a prompt as a player would. None skips an optional one."""
        last = self.session._writer.state().last
        if last.late:  # A seat whose time ran out has to name a prompt by its id.
            asked = self.session.seat(seat), key
            key = next((each.id for each in last.open if (each.seat, each.key) == asked), key)
        self.session.answer(seat, value, prompt=key)

    def act(
        self, seat: Seat, action: str, value: object = None, *, reason: str | None = None
    ) -> None:
        self.session.act(seat, action, value, reason=reason)

    def set(
        self,
        seat: Seat,
        name: str,
        value: str | int | None = None,
        *,
        add: str | int | None = None,
        remove: str | int | None = None,
    ) -> None:
        """Change what the view shows under that name, as a player would."""
        self.session.make(requests.Set(as_=seat, name=name, value=value, add=add, remove=remove))

    def join(self, player: str) -> Seat:
        """Seat a player, and return the seat."""
        self.session.make(requests.Join(player=player))
        return self.session.seat(player)

    def leave(self, seat: Seat) -> None:
        self.session.make(requests.Leave(as_=seat))

    def wait(self, seconds: float) -> None:
        """Move the table's clock on. Each time limit runs out at its own moment on the way."""
        end = self._now + seconds
        while 0 < (due := self.session._writer.state().last.due) <= end:
            self._now = max(self._now, due)
            if not self.session.tick():
                break
        self._now = end

    def roll(self, *faces: int) -> None:
        """Say how the dice fall in the roll that is waiting."""
        self.answer(self.prompt("roll").seat, "roll", list(faces))

    def auto(self, until: str | None = None) -> None:
        """Let stand-ins play until a prompt with the key `until` is open, or to the end.

        A game that is open-ended is played for a while.
        """
        for made in range(MOVES_AT_MOST):
            keys = [each.key for each in self.session._writer.state().last.open]
            if until in keys or (until is None and (not keys or self._bench.is_long_enough(made))):
                return
            if not keys:
                raise AssertionError(f"The game ended without asking {until!r}.")
            self.session.play_on()
        raise AssertionError(f"Stand-ins made {MOVES_AT_MOST:,} moves without getting there.")

    @property
    def state(self) -> Any:
        """The game's own state object. Its texts are handles, which `read` fills in."""
        match = self.session._writer.state().match
        if isinstance(match, Fault):
            raise match
        return match.state

    @property
    def over(self) -> bool:
        return not self.session._writer.state().last.phase

    @property
    def prompts(self) -> list[PromptInfo]:
        """Every open prompt, private ones too."""
        return self.session.status(owner=True).prompts

    def prompt(self, key: str, seat: Seat | None = None) -> PromptInfo:
        """Return an open prompt, or fail the test."""
        prompts = self.prompts
        for prompt in prompts:
            if prompt.key == key and seat in (None, prompt.seat):
                return prompt
        found = [(prompt.seat, prompt.key) for prompt in prompts]
        raise AssertionError(f"No prompt {key!r} is open to {seat or 'anyone'}. Open: {found}.")

    def events(self, name: str) -> list[dict[str, Any]]:
        """List the data of the events of that name that have not been undone."""
        moves = (entry for entry in self.session.log(owner=True) if entry.live)
        return [event.data for entry in moves for event in entry.events if event.name == name]

    def view(self, seat: Seat | None = None) -> list[Block]:
        """Return the view that a seat sees, or that everyone does."""
        status = self.session.status(seat)
        if status.problem:
            raise AssertionError(status.problem.message)
        return status.view

    def read(self, words: str) -> str:
        """Fill in the handles in a string."""
        return self.session._writer.state().gate(None, owner=True).let_out(words, str)
