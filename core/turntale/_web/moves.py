"""What each form on a table's page does. Its `do` input names one of the verbs here."""

import re
from collections.abc import Callable
from typing import Literal

from turntale._rules.errors import Refused, brief
from turntale._web.forms import Posted, request_id
from turntale._web.rooms import Room
from turntale._web.scene import Viewer
from turntale.sessions._consent import Petition

_PROMPT_ID = re.compile(r"[0-9]+\.[0-9]+")
_WORDS_ID = re.compile(r"w([0-9]{1,9})\.[0-9]+")


def make_move(room: Room, viewer: Viewer, form: Posted) -> None:
    verb = _VERBS.get(form.text("do"))
    if verb is None:
        raise Refused(f"The table has no form {brief(form.text('do'))}.", "malformed")
    if not viewer.takes_part:
        raise Refused("This link is for watching. Ask for a seat's link to play.", "not_allowed")
    verb(room, viewer, form)


def _seat_of(viewer: Viewer) -> str:
    if viewer.seat is None:
        raise Refused("That is for a seat to do. Open a seat's link.", "not_allowed")
    return viewer.seat


def _answer(room: Room, viewer: Viewer, form: Posted) -> None:
    seat, prompt = _seat_of(viewer), form.text("prompt")
    stale = Refused("That question has been settled or has changed. Look again.", "stale_prompt")
    if not _PROMPT_ID.fullmatch(prompt):
        raise stale
    try:
        room.session.answer(seat, form.answer(), prompt=prompt, request=request_id(seat, prompt))
    except Refused as refusal:
        # The session's own words for these speak of ids, which no page shows.
        if refusal.code in ("stale_prompt", "request_reused"):
            raise stale from None
        raise


def _say(room: Room, viewer: Viewer, form: Posted) -> None:
    seat, ooc = _seat_of(viewer), "narrate" not in form
    room.session.say(seat, form.text("text"), ooc=ooc, request=form.request_id(seat))


def _act(room: Room, viewer: Viewer, form: Posted) -> None:
    seat = _seat_of(viewer)
    petition = Petition(
        id=form.request_id(seat),
        seat=seat,
        kind="act",
        after=room.head,
        action=form.text("action"),
        value=form.answer(),
    )
    room.petitions.ask(petition)


def _going_back(kind: Literal["undo", "redo", "restart"]) -> Callable[[Room, Viewer, Posted], None]:
    def verb(room: Room, viewer: Viewer, form: Posted) -> None:
        after, to, skip = form.number("after") or 0, form.number("to"), "skip" in form
        id_ = request_id(viewer.seat, kind, after, to, skip)
        room.petitions.ask(
            Petition(id=id_, seat=viewer.seat, kind=kind, after=after, to=to, skip=skip)
        )

    return verb


def _amend(room: Room, viewer: Viewer, form: Posted) -> None:
    seat = _seat_of(viewer)
    room.session.amend(seat, form.text("words"), form.text("text"), request=form.request_id(seat))


def _strike(room: Room, viewer: Viewer, form: Posted) -> None:
    words = form.text("words")
    found = _WORDS_ID.fullmatch(words)
    entry = room.entry(viewer, int(found[1])) if found else None
    if entry is None or all(each.id != words for each in entry.words):
        raise Refused(f"There is no text {brief(words)} to be seen.", "unknown_words")
    room.session.strike(words, request=request_id("strike", words))


def _pause(room: Room, viewer: Viewer, form: Posted) -> None:
    if not room.paused():
        room.session.pause()


def _resume(room: Room, viewer: Viewer, form: Posted) -> None:
    if room.paused():
        room.session.resume()


def _boundary(room: Room, viewer: Viewer, form: Posted) -> None:
    draw = room.session.veil if "veil" in form else room.session.line
    draw(form.text("text"), request=form.request_id())


def _grant(room: Room, viewer: Viewer, form: Posted) -> None:
    room.petitions.grant(form.text("petition"), viewer.seat)


def _decline(room: Room, viewer: Viewer, form: Posted) -> None:
    room.petitions.decline(form.text("petition"), viewer.seat)


def _withdraw(room: Room, viewer: Viewer, form: Posted) -> None:
    room.petitions.withdraw(form.text("petition"), viewer.seat)


_VERBS: dict[str, Callable[[Room, Viewer, Posted], None]] = {
    "answer": _answer,
    "say": _say,
    "act": _act,
    "undo": _going_back("undo"),
    "redo": _going_back("redo"),
    "restart": _going_back("restart"),
    "amend": _amend,
    "strike": _strike,
    "pause": _pause,
    "resume": _resume,
    "boundary": _boundary,
    "grant": _grant,
    "decline": _decline,
    "withdraw": _withdraw,
}
