"""Two verbs that Turntale lacks, each in one class. Only a process of its own imports this."""

from typing import Annotated

from turntale._client.queries import Query
from turntale._engine.records import Standing
from turntale._game.words import checked
from turntale._verbs.base import SeatRequest
from turntale._verbs.fields import argument, flag, option


class Toast(SeatRequest, kw_only=True):
    """Raise a glass."""

    to: Annotated[str, argument("WORDS", "What do you drink to?", prose=True)]
    glasses: Annotated[int, option("N", "How many glasses.")] = 1
    last: Annotated[bool, flag("It is the last of the night.")] = False

    _group = "Play"
    _needs_seat = _for_assistants = True
    _standing = Standing.UNDOABLE
    _asks_to = "call the last toast"

    def _needs_consent(self, state, seat):
        return self.last

    def _draft(self, draft):
        draft.seated(self.as_)
        draft.move.value = f"{self.glasses} to {draft.keep(checked(self.to))}"

    @staticmethod
    def _sentence(seen):
        return f"{seen.who} raises {seen.move.value}."


class Toasts(Query, kw_only=True):
    """Count the toasts."""

    since: Annotated[int, option("MOVE", "Only those after this move.")] = 0

    _group = "Audit"
    _for_assistants = True

    def reply(self, session, owner):
        log = session.log(self.as_, owner=owner, since=self.since)
        return {"count": sum(each.kind == "toast" and each.live for each in log)}

    @staticmethod
    def text(reply):
        return f"Toasts so far: {reply['count']}."
