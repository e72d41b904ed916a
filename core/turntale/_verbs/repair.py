"""The moves that stand outside the rules. Each function fills in a draft, or refuses."""

import re
from collections.abc import Iterator

from turntale._basics.errors import Refused, brief, in_several
from turntale._basics.matching import bounded, loose, search_for
from turntale._engine.deadlines import after_jump, postponed
from turntale._engine.records import Move, StoredText, move_of
from turntale._engine.rewind import plan_redo, plan_undo, redoable, reopened
from turntale._game.models import Seat
from turntale._game.validation import checked_player
from turntale._game.words import author, checked, handle
from turntale._history.log import History, no_such_move, no_such_text, text_id
from turntale._history.state import SessionState
from turntale._history.tombstones import new_serial
from turntale._present.log import texts_holding
from turntale._present.story.edits import quoted_by_its_line
from turntale._verbs.draft import Draft


def undo(draft: Draft, who: str | None, to: int | None, force: bool, expect: int | None) -> None:
    history, line = draft.state.history, draft.state.line()
    _check_rewind(draft, who, to, expect)
    _, ahead = newest_play_and_redo(draft.state)
    seeded = draft.state.settings.seeded
    draft.move.jump = plan_undo(history.play_backwards(line), to, force, ahead, seeded)
    _stand_as_after(draft, history.move(draft.move.jump.to))


def redo(draft: Draft, who: str | None, to: int | None, expect: int | None) -> None:
    history = draft.state.history
    _check_rewind(draft, who, to, expect)
    tip, ahead = newest_play_and_redo(draft.state)
    draft.move.jump = plan_redo(_undos(history, ahead), tip, to, history.move)
    _stand_as_after(draft, history.move(draft.move.jump.to))


def _check_rewind(draft: Draft, who: str | None, to: int | None, expect: int | None) -> None:
    head = draft.state.last.move
    draft.made_by(who, expect)
    if to is not None and not 1 <= to <= head:
        raise no_such_move(to, head)
    draft.match(mismatch_ok=True)


def newest_play_and_redo(state: SessionState) -> tuple[int, int | None]:
    """Return the newest move of play, and the undo that a redo would reverse."""
    tip = next(state.history.play_backwards(state.line())).move
    return tip, redoable(state.history.last_jump(state.last.move), tip)


def _undos(history: History, ahead: int | None) -> Iterator[Move]:
    while ahead:
        move = history.move(ahead)
        yield move
        ahead = move.jump.ahead if move.jump else None


def _stand_as_after(draft: Draft, target: Move) -> None:
    move = draft.move
    move.phase, move.turn = target.phase, target.turn
    move.open = after_jump(move.open, reopened(move.move, move.open, target.open), draft.now)
    move.attendance, move.late = target.attendance, target.late
    move.secrets_of = target.secrets_of


def amend(draft: Draft, who: str, words: str, text: str, expect: int | None = None) -> None:
    move, history = draft.move, draft.state.history
    move.seat = draft.state.settings.seat(who)
    original = readable(draft.state, move.seat, _id_of(draft.state, move.seat, words, text))
    if original.text is None:
        raise Refused("That text was struck, and cannot be amended.", "struck")
    newest = max(history.texts([original.id]), key=lambda version: move_of(version.id))
    if expect is not None and newest.amends and move_of(newest.id) > expect:
        amender, reading = author(handle(newest.id)), handle(original.id)
        message = f"{amender} has amended that meanwhile, to “{reading}”."
        raise Refused(f"{message} Send yours again if it should replace that.", "log_moved")
    (written,) = (w for w in history.move(move_of(original.id)).words if w.id == original.id)
    move.key, draft.audience = original.id, original.to
    move.value = draft.keep(checked(text, written.max_length, written.max_words))


def _id_of(state: SessionState, seat: Seat, words: str, new: str) -> str:
    """Return the id of the text that `new` is to replace, given that or a few of its words."""
    if re.fullmatch(r"w?[\d.]*", loose(bounded(words))):
        return words
    found = texts_holding(state, seat, words)
    if len(found) > 1:
        raise in_several(words, "text", {each.id: each.text for each in found})
    if not found:
        raise Refused(f"No text that you can read holds {brief(words)}.", "unknown_words")
    old, count = found[0], len(new.split())
    if count <= len(words.split()) + 1 and len(old.text.split()) > 2 * count + 1:
        message = f"That would replace all of {brief(old.text)}. Give the whole corrected text."
        raise Refused(f"{message} To shorten it so much, name it as {old.id}.", "not_confirmed")
    return old.id


def strike(draft: Draft, words: str) -> None:
    draft.move.key = original_of(draft.state.history, words).id
    draft.move.struck = [draft.move.key, *_rewordings_of(draft.state, draft.move.key)]


def _rewordings_of(state: SessionState, text: str) -> Iterator[str]:
    """Yield the texts of the rewordings that a strike of `text` has to destroy with it.

    They are those of lines that quoted it, which may repeat it in any words, and those that hold it
    whole. Only public wordings are compared, or a rewording's going would tell what a secret says.
    """
    settings, public = state.settings, state.gate(None)

    def wordings(id_: str) -> list[str]:
        public.prepare(handle(id_).encode())
        return reading.versions if (reading := public.reading(id_)) else []

    # Striking a line or a veil lifts it, and its topic may then be named freely.
    is_topic = any(each.move == move_of(text) for each in settings.boundaries)
    searches = [] if is_topic else list(map(search_for, wordings(text)))
    for edit in state.history.undamaged("care", settings.struck_at.get(text, state.last.move)):
        id_ = f"w{edit.move}.1"
        is_rewording = edit.kind == "edit" and edit.edit.how == "reword"
        if not is_rewording or id_ == text or id_ in settings.struck_at:
            continue
        repeats = searches and any(holds(each) for each in wordings(id_) for holds in searches)
        if repeats or text in quoted_by_its_line(edit, state):
            yield id_


def readable(state: SessionState, seat: Seat | None, words: str) -> StoredText:
    """Return a text's original. One that the seat may not read is refused as unknown."""
    original = original_of(state.history, words)
    if not state.gate(seat).may_read(original.id):
        raise no_such_text(words)
    return original


def original_of(history: History, words: str) -> StoredText:
    """Return the text with this id, or if that is an amendment, the text that it amends."""
    id_ = text_id(words)
    for text in history.texts([id_]):
        if text.id == id_:
            return original_of(history, text.amends) if text.amends else text
    raise no_such_text(words)


def set_paused(draft: Draft) -> None:
    # Two people may well pause at once, and neither should be told off for it.
    if draft.move.kind == "resume" and not draft.state.settings.paused:
        raise Refused("The table is not paused.", "not_paused")
    if draft.move.kind == "resume":
        draft.move.open = postponed(draft.move.open, max(draft.move.at - draft.now, 0))


def handover(draft: Draft, who: str, player: str) -> None:
    settings = draft.state.settings
    seat = draft.move.key = settings.seat(who)
    draft.move.value = checked_player(player, seat, settings.players)
    draft.move.link = new_serial()


def boundary(draft: Draft, text: str) -> None:
    draft.move.value = draft.keep(checked(text))
