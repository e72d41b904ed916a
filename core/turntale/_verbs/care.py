"""The safety tools: a pause, a line and a veil. None records a name or a reason."""

from typing import Annotated

from turntale._basics.errors import Refused
from turntale._engine.deadlines import postponed
from turntale._engine.records import Standing
from turntale._game.words import checked
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import Request
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument


class Pause(Request):
    """Stop play, with no name and no reason."""

    _group = "Take care"
    _standing = Standing.CARE
    _for_assistants = True

    def _is_so_already(self, state: SessionState) -> bool:
        return state.settings.paused

    def _draft(self, draft: Draft) -> None:
        """Two people may well pause at once, so it is never refused."""

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return "The table is paused."


class Resume(Request):
    """Go on after a pause."""

    _group = "Take care"
    _standing = Standing.CARE

    def _is_so_already(self, state: SessionState) -> bool:
        return not state.settings.paused

    def _draft(self, draft: Draft) -> None:
        if not draft.state.settings.paused:
            raise Refused("The table is not paused.", "not_paused")
        draft.move.open = postponed(draft.move.open, max(draft.move.at - draft.now, 0))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return "Play resumes."


class _Boundary(Request, kw_only=True):
    text: Annotated[str, argument("TOPIC", "What is the topic?", prose=True)]

    _standing = Standing.CARE
    _for_assistants = True

    def _draft(self, draft: Draft) -> None:
        draft.move.value = draft.keep(checked(self.text))


class Line(_Boundary):
    """Name a topic to leave out of the story. Nobody is named as having asked."""

    _group = "Take care"

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"A line is drawn, to be left out{seen.given}"


class Veil(_Boundary):
    """Name a topic to keep off screen. Nobody is named as having asked."""

    _group = "Take care"

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"A veil is drawn, to stay off screen{seen.given}"
