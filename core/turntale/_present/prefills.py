"""Giving a player's answer back when its question is asked again, so that no form starts empty."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from turntale._engine.gate import Gate
from turntale._engine.records import Move, move_of
from turntale._game.asking import Question
from turntale._game.prompts.base import PromptInfo
from turntale._game.words import SAID_ALOUD, handle, words_in
from turntale._history.consent import closed_for, stored_requests
from turntale._history.state import SessionState

_REACH = 40
"""How many moves are searched for an earlier answer."""


def earlier_answer(state: SessionState, question: Question) -> Any:
    """Return the seat's answer to this question that was undone, or turned down with a no."""
    opener = move_of(question.id_before_change or question.id)
    opened = state.last if opener == state.last.move else state.history.move(opener)
    for move in (_turned_down(state, opened), *_undone(state, question)):
        asked = question.seat, question.prompt.key, question.action
        if move and (move.seat, move.key, move.action) == asked:
            return move.value
    return None


def _turned_down(state: SessionState, no: Move) -> Move | None:
    if no.kind != "answer" or no.value is not False or no.starts_turn:
        return None
    before = islice(state.history.play_backwards(state.history.timeline(no.move)), _REACH)
    return next((m for m in before if m.kind == "answer" and not isinstance(m.value, bool)), None)


def _undone(state: SessionState, question: Question) -> Iterable[Move]:
    """Of the moves that an undo took back as it opened the question again, the first answers."""
    if (
        question.id_before_undo
        and (undo := state.history.move(move_of(question.id))).kind != "redo"
    ):
        moves = map(state.history.move, undo.jump.moves[:_REACH] if undo.jump else ())
        return (move for move in moves if move.kind == "answer")
    return ()


def refused_ruling(state: SessionState, gate: Gate) -> dict[str, Any]:
    """Return what the viewer last asked to rule, by action, if it was declined or has lapsed."""
    _, held = stored_requests(state.history)
    request = closed_for(held, gate.seat, state.settings)
    if request is None or request.kind != "act":
        return {}
    return {request.fields["action"]: request.fields["value"]}


def give_back(info: PromptInfo, value: Any) -> None:
    """Have a prompt start from `value`, or from as much of it as still fits."""
    for field in info.fields if isinstance(value, dict) else ():
        give_back(field, value.get(field.key))
    offered = [option.id for option in info.options]
    if info.widget == "choice":
        value = value if value in offered else None
    elif info.widget == "several" and isinstance(value, list):
        value = [each for each in value if each in offered]
    elif not (info.is_written or info.takes == "number"):
        return  # A move or a roll is quicker to make afresh, and a yes should be given anew.
    if value not in ("", None):
        info.prefill = value if isinstance(value, str | int | list) else None


def name_prefills(info: PromptInfo) -> None:
    """Before the gate fills a prompt in, note which texts it starts from."""
    for each in (info, *info.fields):
        if isinstance(text := each.prefill, str) and (ids := words_in(text)):
            each.prefill_id = ids[0] if text == handle(ids[0]) else ""


def drop_unreadable_prefills(info: PromptInfo, gate: Gate) -> None:
    for each in (info, *info.fields):
        read = gate.reading(each.prefill_id)
        is_gone = each.prefill_id and not (read and read.versions)
        if is_gone or each.prefill == SAID_ALOUD:
            each.prefill, each.prefill_id = None, ""
