"""What can be asked of a session: one class for each verb.

A request's fields are the keys that `turntale run` reads, and its JSON is a line for `run`. `as_`
is a seat's id, or the name of its player or its character. `request` is an id that makes a retry
safe.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct

__all__ = [
    "Act", "Amend", "Answer", "Bot", "Consent", "Edit", "Handover", "Join", "Leave", "Line",
    "Pause", "Redo", "Request", "Restart", "Resume", "Say", "Set", "Strike", "Tick", "Undo",
    "Veil", "Whispers",
]  # fmt: skip


class Request(
    Struct, kw_only=True, omit_defaults=True, tag_field="do", tag=str.lower, rename={"as_": "as"}
):
    request: str | None = None


class SeatRequest(Request, kw_only=True):
    as_: str | None = None


class ValueRequest(SeatRequest, kw_only=True):
    """The answer is a `value`, or a form's fields, or it is skipped, or it was said `aloud`."""

    value: Any = UNSET
    field: dict[str, Any] | list[str] = []
    skip: bool = False
    aloud: bool = False


class Answer(ValueRequest, kw_only=True):
    prompt: str | None = None
    auto: bool = False


class Act(ValueRequest, kw_only=True):
    action: str
    reason: str | None = None


class Say(SeatRequest, kw_only=True):
    text: str
    ooc: bool = False
    voice: str | None = None
    """The character who speaks it: one of the seat's own, or any minor one."""
    to: list[str] | str = []
    """With any seats, it is a whisper to their players."""


class Set(SeatRequest, kw_only=True):
    """Change what the view shows under a `name`: give a new `value`, or `add` or `remove` some."""

    name: str
    value: str | int | None = None
    add: str | int | None = None
    remove: str | int | None = None


class Join(Request, kw_only=True):
    player: str


class Leave(SeatRequest):
    """Leave the table. The seat is kept for its player's return."""


class Tick(Request, kw_only=True):
    """Make the timeouts that are due. With `early`, end the nearest time limit now."""

    early: bool = False


class Whispers(SeatRequest, kw_only=True):
    on: bool


class _Rewind(SeatRequest, kw_only=True):
    to: int | None = None
    force: bool = False
    expect: int | None = None


class Undo(_Rewind):
    """Take back the last move, or all after move `to`."""


class Redo(_Rewind):
    """Reverse the last undo, or bring back the undone moves up to move `to`."""


class Restart(SeatRequest, kw_only=True):
    skip: bool = False
    expect: int | None = None


class Amend(SeatRequest, kw_only=True):
    """`words` is a text's id, or some of its words.

    With `expect`, refuse if the text has been amended since that move.
    """

    words: str
    text: str
    expect: int | None = None


class Edit(SeatRequest, kw_only=True):
    """Change the story, and never the play, in one of these ways.

    A passage is named by its id, or by some of its words. `chapter`, `reword` and `after` need the
    new `text`. `revert` is the move of an earlier edit.
    """

    title: str | None = None
    chapter: str | None = None
    reword: str | None = None
    hide: str | None = None
    after: str | None = None
    epilogue: str | None = None
    revert: int | None = None
    text: str | None = None


class Strike(Request, kw_only=True):
    words: str
    yes: bool = False


class Pause(Request):
    """Stop play, with no name and no reason."""


class Resume(Request):
    """Go on after a pause."""


class Handover(Request, kw_only=True):
    seat: str
    player: str


class Bot(Request, kw_only=True):
    """Give a seat to the stand-in, or take it back. With `once`, it gives one answer, now."""

    seat: str
    on: bool = True
    once: bool = False


class Line(Request, kw_only=True):
    text: str


class Veil(Request, kw_only=True):
    text: str


class Consent(Request, kw_only=True):
    """Settle the request for consent that has this `id`. It is for `Session.submit`."""

    id: str
    answer: Literal["allow", "decline", "withdraw"] = "allow"


NEED_A_SEAT = (Answer, Act, Say, Set, Leave, Amend, Edit)
