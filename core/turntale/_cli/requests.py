"""What can be asked of a session. A command, a line of JSON and a line of a script each become one.

A request's fields are its JSON keys, which are the command's arguments and flags.
"""

from typing import Any

import msgspec
from msgspec import UNSET, Struct

from turntale._cli.failure import WrongUsage
from turntale._cli.options import pairs
from turntale.sessions import ALOUD, Refused, Session, Status


class Request(Struct, kw_only=True, tag_field="do", tag=str.lower, rename={"as_": "as"}):
    all: bool = False

    @property
    def viewer(self) -> str | None:
        """The seat that sees the reply."""
        return getattr(self, "as_", None)


class Show(Request, kw_only=True):
    as_: str | None = None
    at: int | None = None

    def status(self, session: Session) -> Status:
        return session.status(self.as_, owner=self.all, at=self.at)


class Move(Request, kw_only=True):
    request: str | None = None

    def make(self, session: Session) -> int:
        """Store the move, and return its number."""
        raise NotImplementedError

    def status(self, session: Session) -> Status:
        return session.reply(self.make(session), self.viewer, owner=self.all)


class _WithValue(Move, kw_only=True):
    as_: str
    value: Any = UNSET
    field: dict[str, Any] | list[str] = []
    skip: bool = False
    aloud: bool = False

    def _given(self, *, auto: bool = False) -> object:
        """Return the answer. Giving none is not the same as skipping, so that is `""`."""
        ways = {
            "a value": self.value is not UNSET,
            "--field" if self.field else "--aloud": self.field or self.aloud,
            "--skip": self.skip,
            "--auto": auto,
        }
        if len(used := [way for way, is_used in ways.items() if is_used]) > 1:
            raise WrongUsage(f"Give {used[0]} or {used[1]}, not both.")
        if self.field or self.aloud:
            fields = self.field if isinstance(self.field, dict) else pairs("--field", self.field)
            return {**fields, **ALOUD} if self.aloud else fields
        if self.skip:
            return None
        return "" if self.value is UNSET else self.value


class Answer(_WithValue, kw_only=True):
    prompt: str | None = None
    auto: bool = False

    def make(self, session: Session) -> int:
        value = self._given(auto=self.auto)
        if self.auto:
            return session.auto(self.as_, prompt=self.prompt, request=self.request)
        return session.answer(self.as_, value, prompt=self.prompt, request=self.request)


class Act(_WithValue, kw_only=True):
    action: str
    reason: str | None = None

    def make(self, session: Session) -> int:
        value = self._given()
        return session.act(self.as_, self.action, value, reason=self.reason, request=self.request)


class Say(Move, kw_only=True):
    as_: str
    text: str
    ooc: bool = False

    def make(self, session: Session) -> int:
        return session.say(self.as_, self.text, ooc=self.ooc, request=self.request)


class _Rewind(Move, kw_only=True):
    as_: str | None = None
    to: int | None = None
    force: bool = False
    expect: int | None = None


class Undo(_Rewind):
    def make(self, session: Session) -> int:
        return session.undo(
            self.as_, to=self.to, force=self.force, expect=self.expect, request=self.request
        )


class Redo(_Rewind):
    def make(self, session: Session) -> int:
        return session.redo(self.as_, to=self.to, expect=self.expect, request=self.request)


class Restart(Move, kw_only=True):
    as_: str | None = None
    skip: bool = False

    def make(self, session: Session) -> int:
        return session.restart(self.as_, skip=self.skip, request=self.request)


class Amend(Move, kw_only=True):
    as_: str
    words: str
    text: str

    def make(self, session: Session) -> int:
        return session.amend(self.as_, self.words, self.text, request=self.request)


class Strike(Move, kw_only=True):
    words: str
    yes: bool = False

    def make(self, session: Session) -> int:
        if not self.yes:
            message = "A strike cannot be undone. To confirm it, add --yes, or in a request, yes."
            raise Refused(message, "not_confirmed")
        return session.strike(self.words, request=self.request)


class Pause(Move):
    def make(self, session: Session) -> int:
        return session.pause(request=self.request)


class Resume(Move):
    def make(self, session: Session) -> int:
        return session.resume(request=self.request)


class Handover(Move, kw_only=True):
    seat: str
    player: str

    def make(self, session: Session) -> int:
        return session.handover(self.seat, self.player, request=self.request)


class Line(Move, kw_only=True):
    text: str

    def make(self, session: Session) -> int:
        return session.line(self.text, request=self.request)


class Veil(Move, kw_only=True):
    text: str

    def make(self, session: Session) -> int:
        return session.veil(self.text, request=self.request)


_REPAIRS = Amend, Strike, Pause, Resume, Handover, Line, Veil
KINDS: dict[str, type[Show | Move]] = {
    kind.__name__.lower(): kind for kind in (Show, Answer, Act, Say, Undo, Redo, Restart, *_REPAIRS)
}


def keys_of(kind: type[Request]) -> dict[str, bool]:
    """Return the keys that a kind of request takes, and whether it needs each."""
    return {field.encode_name: field.required for field in msgspec.structs.fields(kind)}
