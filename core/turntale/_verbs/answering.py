"""The verbs that a game's own prompts and actions are played by."""

from typing import Annotated, Any, Self

from msgspec import UNSET
from msgspec.structs import replace

from turntale._basics.errors import Refused
from turntale._basics.matching import normalised, pairs
from turntale._basics.splitting import first_word
from turntale._engine.records import Standing
from turntale._game.actions import Ruling
from turntale._game.models import Seat
from turntale._game.prompts.base import ALOUD
from turntale._game.prompts.form import PICTURE
from turntale._history.consent import ConsentRequest
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs import play
from turntale._verbs.base import PictureFile, SeatRequest, Usage, unless_none
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, flag, option
from turntale._verbs.staleness import Seen
from turntale._verbs.stand_in import StandIn
from turntale._verbs.writer import MoveWriter


class ValueRequest(SeatRequest, kw_only=True):
    """The answer is a `value`, or a form's fields, or it is skipped, or it was said `aloud`."""

    value: Annotated[
        Any, argument("VALUE", "As you would type it: `4`, `yes`, `c4 c6`.", prose=True)
    ] = UNSET
    field: Annotated[dict[str, Any] | list[str], option("K=V", "Fill in a form.", prose=True)] = []
    skip: Annotated[bool, flag("Pass on an optional prompt.")] = False
    aloud: Annotated[bool, flag("The narration was spoken.")] = False
    picture: PictureFile = None
    expect: Seen = None

    _needs_seat = True
    _standing = Standing.BY_THE_RULES

    def _value(self, auto: bool = False) -> object:
        """Return the answer that it gives. Giving none is not skipping, so that is `""`."""
        if self.picture is not None:
            given = replace(self, picture=None)._value(auto)
            if auto or not isinstance(given, str | dict):
                raise Refused("A picture goes with its description, or with fields.", "wrong_usage")
            if isinstance(given, str):
                return {"text": given, "picture": self.picture}
            return given | {PICTURE: self.picture}
        if not (self.field or self.aloud or self.skip or auto):
            return "" if self.value is UNSET else self.value
        ways = {
            "a value": self.value is not UNSET,
            "--field" if self.field else "--aloud": self.field or self.aloud,
            "--skip": self.skip,
            "--auto": auto,
        }
        if len(used := [way for way, is_used in ways.items() if is_used]) > 1:
            raise Refused(f"Give {used[0]} or {used[1]}, not both.", "wrong_usage")
        if self.field or self.aloud:
            fields = self.field if isinstance(self.field, dict) else pairs("--field", self.field)
            return {**fields, **ALOUD} if self.aloud else fields
        return None if self.skip else ""


class Answer(ValueRequest, kw_only=True):
    """Answer a prompt."""

    prompt: Annotated[
        str | None, option("ID|KEY", "Which prompt, if the seat has several.", completes="prompts")
    ] = None
    auto: Annotated[bool, flag("Let the game's stand-in answer.")] = False
    voice: Annotated[str | None, option("NAME", "The character who speaks its narration.")] = None

    _group = "Play"
    _commands = {
        "skip": Usage("", "Leave out something optional"),
        "aloud": Usage("[NOTE]", "Say that a passage was told out loud, or jot it down"),
        "auto": Usage("", "Let the stand-in answer this once"),
    }

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        if not rest:
            return {command: True}
        return {"value": rest} if command == "aloud" else None

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, self.prompt, self._value(), *unless_none(self.voice)

    def _make(self, writer: MoveWriter) -> int:
        if not self.auto:
            return super()._make(writer)
        self._value(auto=True)  # It refuses an answer that is given as well.
        if self.voice is not None:
            raise Refused("Give --voice or --auto, not both.", "wrong_usage")
        return StandIn(writer).answer(self._who, self.prompt, self.expect, self.request)

    def _draft(self, draft: Draft) -> None:
        play.answer(draft, self._who, self.prompt, self._value(), self.voice, self.expect)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        move, who = seen.move, seen.who
        if move.via == "presumed":
            return f"{who}'s consent is taken as given: {move.title}"
        if move.secret == "private" and not seen.shows_value:
            return f"{who} answers a private question."
        if seen.shows_value and move.value is None:
            return f"{who} skips {seen.title}."
        who += f", as {move.voice}," if move.voice else ""
        return f"{who} answers {seen.title}{seen.given}"


class Act(ValueRequest, kw_only=True):
    """Take an action, or make a ruling."""

    action: Annotated[str, argument("ACTION", "Its id or its title.", completes="actions")]
    reason: Annotated[str | None, option("TEXT", "Why a ruling is made.", prose=True)] = None

    _group = "Play"
    _commands = {"act": Usage("ACTION [VALUE]", "Do something that the game allows at any time")}

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        action, value = first_word(rest)
        return {"action": normalised(action).rstrip(":"), "value": value} if action else None

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, self.action, self._value(), self.reason

    def _draft(self, draft: Draft) -> None:
        play.act(draft, self._who, self.action, self._value(), self.reason, self.expect)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        if not seen.shows_value:
            return f"{seen.who} takes a private action."
        does = "makes the ruling" if seen.move.ruling else "takes the action"
        return f"{seen.who} {does} {seen.title}{seen.given}"

    def _needs_consent(self, state: SessionState, seat: Seat | None) -> bool:
        return isinstance(play.action_named(Draft(state, "act", 0).match(), self.action), Ruling)

    def _with_consent(self) -> Self:
        """If it is declined, its `value` is given back to start from."""
        return replace(self, value=self._value(), field=[], skip=False, aloud=False, picture=None)

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        if asked.private and not is_own:
            return "make a private ruling"
        return f"make the ruling “{asked.title}”"
