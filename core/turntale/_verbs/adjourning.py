"""Marking where an evening of play ends."""

from datetime import date
from typing import Annotated

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import bounded, normalised
from turntale._engine.records import Standing
from turntale._present.evenings import evening_of, spelt_date
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import SeatRequest
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument


class Adjourn(SeatRequest, kw_only=True):
    """End the evening. It becomes a dated part of the story, and the next begins with a recap."""

    date: Annotated[str | None, argument("DATE", "If it was not today: YYYY-MM-DD.")] = None

    _group = "Keep"
    _needs_seat = True
    _standing = Standing.UNDOABLE | Standing.CARE

    def _draft(self, draft: Draft) -> None:
        state = draft.state
        draft.seated(self._who)
        if next(state.history.play_backwards(state.timeline())).kind in ("adjourn", "new"):
            raise Refused("That evening has ended, or nothing was played in it.", "not_available")
        try:
            given = self.date and date.fromisoformat(normalised(bounded(self.date)).strip())
        except ValueError:
            message = f"{brief(self.date)} is not a date. Write one as in 2027-01-31."
            raise Refused(message, "invalid_value") from None
        draft.move.value = (given or evening_of(draft.move)).isoformat()

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} ends the evening of {spelt_date(date.fromisoformat(seen.move.value))}."
