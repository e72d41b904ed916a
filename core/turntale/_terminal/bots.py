"""Seats that the game's stand-in plays."""

import re
from collections.abc import Collection

from turntale._client.linked import AnySession
from turntale._client.stand_in import is_due
from turntale.sessions import Status

_BOT_NAME = re.compile(r"bot( \d+)?", re.IGNORECASE)


def is_bot_name(player: str) -> bool:
    """A player named `Bot` or `Bot 2` is a bot, so that a resumed game needs no flag."""
    return bool(_BOT_NAME.fullmatch(player))


class Bots:
    """The seats that the stand-in plays, whether at this terminal or everywhere."""

    def __init__(self, session: AnySession, seats: Collection[str]) -> None:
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
        """While play goes on unseen, any of them may be."""
        if not (status.awaited or status.over):
            return sorted(self.seats)
        return [seat for seat in status.awaited if seat in self.seats]

    def are_due(self) -> bool:
        """Where the stand-in would give people a moment to cut in, it waits here for Enter."""
        return bool(self.seats) and not self.held and is_due(self._session, self.seats)

    def move(self, status: Status) -> None:
        # With no people at all the bots take their asides too, since one of those may end the game.
        alone = all(seat.id in self.seats for seat in status.seats if not seat.away)
        self.held = True
        self._session.play_on(None if alone else self.awaited(status))
        self.held = False
