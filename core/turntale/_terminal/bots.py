"""Seats that the game's stand-in plays."""

import re
from collections.abc import Collection

from turntale.sessions import Session, Status

_BOT_NAME = re.compile(r"bot( \d+)?", re.IGNORECASE)


def is_bot_name(player: str) -> bool:
    """A player named `Bot` or `Bot 2` is a bot, so that a resumed game needs no flag."""
    return bool(_BOT_NAME.fullmatch(player))


class Bots:
    """They move when the table waits for them alone, and no one here might want to cut in."""

    def __init__(self, session: Session, seats: Collection[str]) -> None:
        self.local = set(seats)
        """Those that are bots at this terminal only."""
        self.stored: set[str] = set()
        """Those that the session has given to the stand-in, in every front end."""
        self.held = False
        """A person has to say when they go on: after an undo, or when a bot has failed."""
        self._session = session

    @property
    def seats(self) -> set[str]:
        return self.local | self.stored

    def follow(self, status: Status) -> None:
        stored = {seat.id for seat in status.seats if seat.bot}
        self.local -= self.stored - stored  # It was taken back, whatever its player's name.
        self.stored = stored

    def awaited(self, status: Status) -> list[str]:
        return [each.seat for each in status.prompts if not each.aside and each.seat in self.seats]

    def are_due(self, status: Status, people_here: Collection[str]) -> bool:
        people_first = any(
            prompt.seat in people_here or not (prompt.aside or prompt.seat in self.seats)
            for prompt in status.prompts
        )
        stopped = self.held or status.paused or people_first
        return bool(self.awaited(status)) and not stopped

    def move(self, status: Status) -> None:
        # With no people at all the bots take their asides too, since one of those may end the game.
        alone = all(seat.id in self.seats for seat in status.seats if not seat.away)
        self.held = True
        self._session.play_on(None if alone else self.awaited(status))
        self.held = False
