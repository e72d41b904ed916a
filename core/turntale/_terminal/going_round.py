"""Hidden roles at one keyboard, which goes to everyone so that nobody is singled out."""

from collections.abc import Sequence

from turntale._client.linked import AnySession
from turntale._terminal.private_screen import PrivateScreen
from turntale.sessions import Refused, Status, requests

_SETTLED_MEANWHILE = ("stale_prompt", "wrong_seat", "game_over")
_NOT_USED = "Your last answer was not used: the question had been settled by then."


class KeyboardRound:
    """Each player looks at their own screen in turn, whether or not it has anything for them.

    Answers to unseen questions are kept until all have looked. Otherwise the moment at which the
    night ended would show who had just answered.
    """

    def __init__(self, session: AnySession, screen: PrivateScreen) -> None:
        self.is_on = False
        self.to_look: list[str] = []
        self.answers: list[requests.Answer] = []
        self._session, self._screen = session, screen
        self._covered: object = None
        """The turn whose present unseen wait has had a round."""

    def next_seat(self, status: Status, here: Sequence[str]) -> str | None:
        """Return whoever looks next, beginning a round if one is due. `status` is an onlooker's."""
        if not self.is_on and self._is_due(status, here):
            self.begin(here)
        return next(iter(self.to_look), None)

    def begin(self, here: Sequence[str]) -> None:
        if not self.is_on:
            self.is_on, self.to_look = True, list(here)

    def _is_due(self, status: Status, here: Sequence[str]) -> bool:
        has_news = self._screen.owed(here, status.move) is not None
        is_stuck = status.paused or (status.problem and status.problem.stops_play)
        if status.awaited or status.over or is_stuck:
            self._covered = None
            return has_news
        # It goes round once even if only bots are asked, or that would give them away.
        is_new, self._covered = self._covered != (turn := (status.phase, status.turn)), turn
        own = (self._session.status(seat, detail="outline") for seat in here)
        return has_news or is_new or any(each.awaited for each in own)

    def note_look(self, seat: str) -> None:
        self.to_look = self.to_look[1:] if self.to_look[:1] == [seat] else self.to_look

    def finish(self) -> None:
        """Make the answers that were kept. A refusal waits for its seat's own screen."""
        self.is_on, self.to_look, answers, self.answers = False, [], self.answers, []
        for answer in answers:
            try:
                self._session.make(answer)
            except Refused as refusal:
                if refusal.code in _SETTLED_MEANWHILE:
                    self._screen.leave_note(str(answer.as_), _NOT_USED)
                else:
                    self._screen.hold_message(str(answer.as_), refusal.message)
