"""Drafting an edit of the story."""

import msgspec

from turntale._basics import limits
from turntale._basics.errors import Refused, brief, in_several
from turntale._basics.matching import bounded, loose, search_for
from turntale._engine.records import END, TITLE, StoryEdit
from turntale._game.models import Seat
from turntale._game.words import checked
from turntale._history.state import SessionState
from turntale._present.replies import Passage
from turntale._present.story.contents import Detail, story_of
from turntale._verbs import requests
from turntale._verbs.draft import Draft

_WAYS = ("title", "chapter", "reword", "hide", "after", "epilogue", "revert")
_DETAILS: tuple[Detail, ...] = ("story", "mechanics")
_NEED_TEXT = ("chapter", "reword", "after")


def arguments(request: requests.Edit) -> tuple[str, str | int, str | None]:
    """Return the one way in which a request edits, what that was given, and the new text."""
    given = [(way, value) for way in _WAYS if (value := getattr(request, way)) is not None]
    if len(given) != 1:
        raise Refused(f"An edit takes just one of: {', '.join(_WAYS)}.", "wrong_usage")
    ((way, value),) = given
    if (way in _NEED_TEXT) != (request.text is not None):
        lack = "also needs the new" if way in _NEED_TEXT else "takes no further"
        raise Refused(f"An edit with {way} {lack} text.", "wrong_usage")
    return way, value, request.text


def edit(draft: Draft, who: str, way: str, given: str | int, text: str | None) -> None:
    move = draft.move
    seat = move.seat = draft.state.settings.seat(who)
    if way == "revert":
        move.value = msgspec.to_builtins(_reverting(draft, given))
        return
    if way in ("title", "epilogue"):
        move.key, text, is_heading = TITLE if way == "title" else END, str(given), way == "title"
    elif way == "after" and given in (TITLE, END):
        move.key, is_heading = str(given), False
    else:
        passage = _passage(draft.state, seat, str(given), headings=way == "chapter")
        move.key, is_heading = passage.id, passage.kind == "heading" and way != "after"
        if way == "reword" and passage.kind == "prose":
            ids = " and ".join(passage.texts)
            raise Refused(f"Those are a player's words. Amend {ids} instead.", "invalid_value")
        if way == "hide" and passage.hidden:
            raise Refused(f"That was already hidden, at move {passage.edit}.", "invalid_value")
        if _holds_a_secret(draft.state, passage, way):
            move.secret, draft.audience = "private", (seat,)
    if text is None:
        change = StoryEdit("hide")
    else:
        most = limits.TITLE if is_heading else limits.TEXT
        words = draft.keep(checked(" ".join(text.split()) if is_heading else text, most), most)
        change = StoryEdit("insert" if way in ("after", "epilogue") else "reword", words)
    move.value = msgspec.to_builtins(change)


def _reverting(draft: Draft, number: object) -> StoryEdit:
    edits, seat = draft.state.settings.edits, draft.move.seat
    earlier = edits.get(number) if isinstance(number, int) else None
    if not earlier or not draft.state.gate(seat).shows_answer(earlier):
        message = f"Move {number} is no edit that you can revert. The log lists the edits."
        raise Refused(message, "unknown_move")
    draft.move.secret = earlier.secret
    return StoryEdit("revert", move=earlier.move)


def _passage(state: SessionState, seat: Seat, named: str, headings: bool) -> Passage:
    """Find a passage of the seat's own copy. Rolls and scores count only if nothing else does."""
    found, wanted = [], loose(bounded(named))
    holds = search_for(named)
    for detail in _DETAILS:
        for each in story_of(state, seat, False, detail, hidden=True):
            if each.kind == "heading" or not headings:
                if each.id == named.strip():
                    return each
                found += [each] * holds(each.text)
        if found := [each for each in found if loose(each.text) == wanted] or found:
            break
    what = "chapter" if headings else "passage"
    if len(found) > 1:
        raise in_several(named, what, {each.id: each.text for each in found})
    if not found:
        message = f"No {what} of the story has the id or the words {brief(named)}."
        raise Refused(message, "unknown_passage")
    return found[0]


def _holds_a_secret(state: SessionState, passage: Passage, way: str) -> bool:
    """Say whether others cannot see a passage, or for new wording, read it otherwise.

    An edit of such a passage is for its seat's own copy, since it may well repeat the secret.
    """
    public = (each for d in _DETAILS for each in story_of(state, None, False, d, hidden=True))
    seen = next((each for each in public if each.id == passage.id), None)
    return not seen or (way in ("chapter", "reword") and seen.text != passage.text)
