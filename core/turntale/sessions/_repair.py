"""The moves that stand outside the rules. Each function fills in a draft, or refuses."""

from collections.abc import Iterator

from turntale._engine.records import WORDS_ID, Kept, Move, move_of
from turntale._engine.rewind import plan_redo, plan_undo, redoable, reopened
from turntale._rules.errors import Refused, brief
from turntale._rules.words import checked, handle
from turntale.sessions._door import checked_player
from turntale.sessions._draft import Draft
from turntale.sessions._history import History, no_such_move


def undo(draft: Draft, who: str | None, to: int | None, force: bool, expect: int | None) -> None:
    history, line = draft.moment.history, draft.moment.line()
    _check_rewind(draft, who, to, expect)
    _, ahead = _tip_and_ahead(draft)
    seeded = draft.moment.company.seeded
    draft.move.jump = plan_undo(history.play_backwards(line), to, force, ahead, seeded)
    _stand_as_after(draft, history.move(draft.move.jump.to))


def redo(draft: Draft, who: str | None, to: int | None, expect: int | None) -> None:
    history = draft.moment.history
    _check_rewind(draft, who, to, expect)
    tip, ahead = _tip_and_ahead(draft)
    draft.move.jump = plan_redo(_undos(history, ahead), tip, to, history.move)
    _stand_as_after(draft, history.move(draft.move.jump.to))


def _check_rewind(draft: Draft, who: str | None, to: int | None, expect: int | None) -> None:
    head = draft.moment.last.move
    draft.move.seat = None if who is None else draft.moment.company.seat(who)
    if expect is not None and expect != head:
        message = (
            f"The newest move is {head}, not {expect}. Look again before you {draft.move.kind}."
        )
        raise Refused(message, "log_moved")
    if to is not None and not 1 <= to <= head:
        raise no_such_move(to, head)
    draft.match(parted_too=True)


def _tip_and_ahead(draft: Draft) -> tuple[int, int | None]:
    moment = draft.moment
    tip = next(moment.history.play_backwards(moment.line())).move
    return tip, redoable(moment.history.last_jump(moment.last.move), tip)


def _undos(history: History, ahead: int | None) -> Iterator[Move]:
    while ahead:
        move = history.move(ahead)
        yield move
        ahead = move.jump.ahead if move.jump else None


def _stand_as_after(draft: Draft, target: Move) -> None:
    move = draft.move
    move.phase, move.turn = target.phase, target.turn
    move.open = reopened(move.move, move.open, target.open)


def amend(draft: Draft, who: str, words: str, text: str) -> None:
    move, history = draft.move, draft.moment.history
    move.seat = draft.moment.company.seat(who)
    original = original_of(history, words)
    gate = draft.moment.gate(move.seat)
    gate.prepare(handle(original.id).encode())
    if gate.reading(original.id) is None:
        raise _no_such_text(words)
    if original.text is None:
        raise Refused(f"The text {original.id} was struck, and cannot be amended.", "struck")
    (written,) = (w for w in history.move(move_of(original.id)).words if w.id == original.id)
    move.key, draft.audience = original.id, original.to
    move.value = draft.keep(checked(text, written.max_length, written.max_words))


def strike(draft: Draft, words: str) -> None:
    draft.move.key = original_of(draft.moment.history, words).id
    draft.move.struck = [draft.move.key]


def original_of(history: History, words: str) -> Kept:
    """Return the text with this id, or if that is an amendment, the text that it amends."""
    id_ = "w" + words.strip().lower().removeprefix("w")
    if not WORDS_ID.fullmatch(id_):
        raise _no_such_text(words)
    for text in history.texts([id_]):
        if text.id == id_:
            return original_of(history, text.amends) if text.amends else text
    raise _no_such_text(words)


def _no_such_text(words: str) -> Refused:
    message = f"There is no text {brief(words)} to be seen. The log gives each an id, like w14.1."
    return Refused(message, "unknown_words")


def set_paused(draft: Draft) -> None:
    # Two people may well pause at once, and neither should be told off for it.
    if draft.move.kind == "resume" and not draft.moment.company.paused:
        raise Refused("The table is not paused.", "not_paused")


def handover(draft: Draft, who: str, player: str) -> None:
    company = draft.moment.company
    seat = draft.move.key = company.seat(who)
    draft.move.value = checked_player(player, seat, company.players)


def boundary(draft: Draft, text: str) -> None:
    draft.move.value = draft.keep(checked(text))
