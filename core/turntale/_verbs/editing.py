"""Editing the story."""

import re
from typing import Annotated, Any

import msgspec

from turntale._basics import limits
from turntale._basics.errors import Refused, brief, in_several
from turntale._basics.matching import bounded, loose, search_for
from turntale._basics.splitting import NUMBER, first_phrase, first_word
from turntale._engine.records import END, TITLE, Move, Standing, StoryEdit
from turntale._game.models import Seat
from turntale._game.words import checked, player
from turntale._history.state import SessionState
from turntale._present.replies import Passage
from turntale._present.sentences import MoveAsSeen
from turntale._present.story.contents import Detail, story_of
from turntale._present.story.edits import EPILOGUE
from turntale._verbs.base import SeatRequest, Usage
from turntale._verbs.draft import Draft
from turntale._verbs.fields import option
from turntale._verbs.staleness import Seen, stale, state_seen

_WAYS = ("title", "chapter", "reword", "hide", "after", "epilogue", "revert", "language")
_DETAILS: tuple[Detail, ...] = ("story", "mechanics")
_NEED_TEXT = ("chapter", "reword", "after")


class Edit(SeatRequest, kw_only=True):
    """Edit the story, and never the play.

    A PASSAGE is a few of its words, or its id.
    """

    title: Annotated[str | None, option("TEXT", "Title the story.", prose=True)] = None
    chapter: Annotated[str | None, option("PASSAGE", "Give this chapter the name in `text`.")] = (
        None
    )
    reword: Annotated[str | None, option("PASSAGE", "Put `text` in place of this line.")] = None
    hide: Annotated[str | None, option("PASSAGE", "Leave this out of the story.")] = None
    after: Annotated[str | None, option("PASSAGE", "Insert `text` after this, or `title`.")] = None
    epilogue: Annotated[str | None, option("TEXT", "Add to the epilogue.", prose=True)] = None
    revert: Annotated[int | None, option("MOVE", "Reverse that edit.")] = None
    text: Annotated[str | None, option("TEXT", "The new words.", prose=True)] = None
    expect: Seen = None
    language: Annotated[str | None, option("TAG", "Give its language: `fr`, `pt-BR`.")] = None

    _group = "Keep"
    _needs_seat = True
    _standing = Standing.CARE
    _commands = {"edit": Usage('HOW ["WORDS"] [TEXT]', "Title the story, or change a passage")}

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any]:
        """Several words that name a passage go in quotes, if a text follows them."""
        way, rest = first_word(rest)
        way, (passage, text) = loose(way), first_phrase(rest)
        if way in ("title", "epilogue", "hide"):
            return {way: rest if way == "epilogue" or text else passage}
        if way == "language":
            return {way: rest}
        if way in _NEED_TEXT:
            return {way: passage, "text": text}
        if way == "revert" and NUMBER.fullmatch(rest):
            return {way: int(rest)}
        ways = "title TEXT, epilogue TEXT, hide WORDS, revert MOVE, language TAG,"
        raise Refused(
            f'/edit takes {ways} or "WORDS" TEXT after chapter, reword or after.', "malformed"
        )

    def _change(self) -> tuple[str, str | int, str | None]:
        """Return the one way in which it edits, what that was given, and the new text."""
        given = [(way, value) for way in _WAYS if (value := getattr(self, way)) is not None]
        if len(given) != 1:
            raise Refused(f"An edit takes just one of: {', '.join(_WAYS)}.", "wrong_usage")
        ((way, value),) = given
        if (way in _NEED_TEXT) != (self.text is not None):
            lack = "also needs the new" if way in _NEED_TEXT else "takes no further"
            raise Refused(f"An edit with {way} {lack} text.", "wrong_usage")
        return way, value, self.text

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, *self._change()

    def _draft(self, draft: Draft) -> None:
        _edit(draft, self._who, *self._change(), self.expect)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        who, edit, key = seen.who, seen.move.edit, seen.move.key
        number = re.search("[0-9]+", key)
        passage = f"a passage of move {number[0]}" if number else "a passage"
        passage = "the epilogue's heading" if key == EPILOGUE else passage
        if not seen.shows_value:
            return f"{who} edits their own copy of the story."
        if edit.how == "revert":
            return f"{who} reverts the edit of move {edit.move}."
        if edit.how == "language":
            return f"{who} gives the story's language as {edit.language}."
        if edit.how == "hide":
            return f"{who} hides {passage} from the story."
        if edit.how == "reword":
            does = "titles the story" if key == TITLE else f"rewords {passage}"
        else:
            places = {TITLE: "begins the story with", END: "adds to the epilogue"}
            does = places.get(key, f"adds to the story, after {passage}")
        return f"{who} {does}: {edit.text}"


def _edit(
    draft: Draft, who: str, way: str, given: str | int, text: str | None, expect: int | None
) -> None:
    move = draft.move
    seat = move.seat = draft.state.settings.seat(who)
    draft.check_right("narrate")
    then = state_seen(draft, expect)
    if way == "revert":
        edit = then and then.settings.edits.get(int(given))
        if then and edit and draft.state.gate(seat).shows_answer(edit):
            _check_as_seen(draft, then, edit.key)
        move.value = msgspec.to_builtins(_reverting(draft, given))
        return
    if way == "language":
        move.key, move.value = way, {"how": way, way: _language_tag(str(given))}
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
            move.seen_by = (seat,) if draft.state.has_hidden_roles else None
    if then and way not in ("after", "epilogue"):
        _check_as_seen(draft, then, move.key)
    if text is None:
        change = StoryEdit("hide")
    else:
        most = limits.TITLE if is_heading else limits.TEXT
        words = draft.keep(checked(" ".join(text.split()) if is_heading else text, most), most)
        change = StoryEdit("insert" if way in ("after", "epilogue") else "reword", words)
    move.value = msgspec.to_builtins(change)


def _language_tag(typed: str) -> str:
    tag = loose(bounded(typed, limits.NAME)).replace(" ", "-")
    if not (found := re.fullmatch(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-[0-9]{3})?", tag)):
        message = f"{brief(typed)} is not a language's tag. Write one such as fr, de or pt-BR."
        raise Refused(message, "invalid_value")
    language, script, region = found.groups("")
    return language + script.title() + region.upper()


def _check_as_seen(draft: Draft, then: SessionState, passage: str) -> None:
    """Refuse if the edit that a passage shows is no longer the one that its player saw."""

    def newest(state: SessionState) -> Move | None:
        edits = (each for each in state.settings.edits.values() if each.key == passage)
        seen = filter(state.gate(draft.move.seat).shows_answer, edits)
        return next((each for each in reversed([*seen]) if each.edit.how != "insert"), None)

    was, now = newest(then), newest(draft.state)
    if was and was.move > (now.move if now else 0):
        raise stale("The last edit of that has been reversed meanwhile.")
    if now and now.move > then.last.move:
        did = f"reworded that, to “{now.edit.text}”" if now.edit.text else "hidden that"
        raise stale(f"{player(now.seat or '')} has meanwhile {did}.")


def _reverting(draft: Draft, number: object) -> StoryEdit:
    edits, seat = draft.state.settings.edits, draft.move.seat
    earlier = edits.get(number) if isinstance(number, int) else None
    if not earlier or not draft.state.gate(seat).shows_answer(earlier):
        message = f"Move {number} is no edit that you can revert. The log lists the edits."
        raise Refused(message, "unknown_move")
    draft.move.secret, draft.move.seen_by = earlier.secret, earlier.seen_by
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
