"""Drafting answers and actions, whether a player, a setup or the stand-in gives them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from turntale._basics.errors import PROMPT, Refused, TurntaleError, brief, some
from turntale._basics.matching import find, find_or_refuse
from turntale._engine.match import Match
from turntale._engine.records import PROMPT_ID, Move, move_of
from turntale._game.actions import REASON, Action, Ruling
from turntale._game.asking import Question
from turntale._game.blame import guarded
from turntale._game.models import Seat
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.form import Form
from turntale._game.prompts.labels import labels_of
from turntale._game.prompts.text import Narration
from turntale._game.words import player
from turntale._present.replies import WAITING_UNSEEN
from turntale._verbs import staleness
from turntale._verbs.draft import Draft
from turntale._verbs.voices import voice_of


def answer(
    draft: Draft,
    who: str,
    prompt: str | None,
    value: object,
    voice: str | None = None,
    expect: int | None = None,
) -> None:
    match, questions = open_to(draft, who, prompt, expect)
    if len(questions) > 1:
        keys = [each.prompt.key for each in questions]
        names = [q.id if keys.count(q.prompt.key) > 1 else q.prompt.key for q in questions]
        listed = some(f"“{each.prompt.title}”" for each in questions)
        message = f"{player(questions[0].seat)} has several questions open: {listed}. Choose one."
        raise Refused(message, "ambiguous", field=PROMPT, candidates=names)
    if draft.move.late and expect is None:
        _check_not_late(draft, questions[0], prompt)
    if prompt is None and questions[0].aside and (asked := questions[0].prompt).warning:
        message = (
            f"The table is not waiting for {player(questions[0].seat)}, who may only: "
            f"“{asked.title}”. {asked.warning} If you mean that, choose that question. "
            "To add to the story, narrate instead."
        )
        raise Refused(message, "not_confirmed", field=PROMPT, candidates=[asked.key])
    staleness.check_answer(draft, questions[0], value, expect)
    give_answer(draft, match, questions[0], value)
    if voice is not None:
        _give_voice(draft, questions[0].prompt, voice)


def _give_voice(draft: Draft, prompt: Prompt[Any], name: str) -> None:
    """Put the narration of an answer in a character's voice."""
    given = draft.move.value if isinstance(prompt, Form) else {prompt.key: draft.move.value}
    fields = prompt.fields if isinstance(prompt, Form) and given else [prompt]
    if draft.move.secret:
        raise Refused("A secret answer has no voice.", "invalid_value")
    if sum(isinstance(each, Narration) and bool(given[each.key]) for each in fields) != 1:
        raise Refused("A voice is for an answer with one passage of narration.", "invalid_value")
    draft.move.voice = voice_of(draft, name)


def _check_not_late(draft: Draft, question: Question, named: str | None) -> None:
    """An answer that was meant for a question that timed out must not land on the next one."""
    missed = draft.move.late.get(question.seat)
    if missed and named != question.id and (named is None or question.prompt.key == missed):
        message = (
            f"{player(question.seat)}'s time ran out at an earlier question, so this may be too "
            f"late. To answer “{question.prompt.title}”, choose that question."
        )
        raise Refused(message, "stale_prompt", field=PROMPT, candidates=[question.id])


def act(
    draft: Draft, who: str, name: str, value: object, reason: str | None, expect: int | None = None
) -> None:
    seat = draft.seated(who)
    match = draft.match_in_play()
    action = action_named(match, name)
    if not action._allows(seat):
        allowed = some(player(each) for each in match.state.seats if action._allows(each))
        message = f"“{action.title}” is not for {player(seat)}. It is for: {allowed or 'nobody'}."
        raise Refused(message, "wrong_seat")
    if match.is_busy(action, seat):
        message = f"{player(seat)} has an action half played. Finish that first."
        raise Refused(message, "not_available")
    if reason is not None and not isinstance(action, Ruling):
        raise Refused(f"“{action.title}” is not a ruling, so it takes no reason.", "invalid_value")
    take_action(draft, match, action, seat, value, reason, expect)


def action_named(match: Match, name: str) -> Action[Any, Any]:
    actions, game = match.rules.book.actions, match.rules.book.game.id
    if name in actions:
        return actions[name]
    titles = {id_: [a.title, guarded(game, a._title, match.state)] for id_, a in actions.items()}
    return actions[find_or_refuse("action", name, titles)]


def presume(draft: Draft, prompt: str) -> None:
    """Give the yes that is taken for granted."""
    match = draft.match_in_play()
    for question in match.questions:
        if question.id == prompt:
            draft.move.via = "presumed"
            return give_answer(draft, match, question, True)
    raise Refused("It has been answered meanwhile.", "stale_prompt")


def ready_made(draft: Draft, seat: Seat, key: str, value: object) -> None:
    """Play one answer or action of a setup."""
    draft.move.via = "setup"
    match = draft.match()
    if key in match.rules.book.actions and all(q.prompt.key != key for q in match.questions):
        draft.move.kind = "act"
        act(draft, seat, key, value, None)
    else:
        answer(draft, seat, key, value)


def give_answer(draft: Draft, match: Match, question: Question, value: object) -> None:
    move = draft.move
    move.seat, move.key, move.secret = question.seat, question.prompt.key, question.secrecy
    move.action, move.seen_by = question.action, (question.seat,) if question.unseen else None
    move.late = move.late and {seat: key for seat, key in move.late.items() if seat != move.seat}
    draft.audience = (question.seat,) if question.secrecy else None
    move.value = guarded(match.rules.book.game.id, question.prompt._read, value, draft)
    move.title = str(question.prompt.title)
    if question.secrecy != "sealed" or question.put_to_all:  # A reveal would show the labels.
        move.labels = labels_of(question.prompt, move.value)
    draft.played = True
    draft.record_result(match, match.answer(move.move, question, move.value))


def take_action(
    draft: Draft,
    match: Match,
    action: Action[Any, Any],
    seat: Seat,
    value: object,
    reason: str | None,
    expect: int | None = None,
) -> None:
    move, game = draft.move, match.rules.book.game.id
    move.seat, move.key, move.ruling = seat, action.id, isinstance(action, Ruling)
    prompt = guarded(game, action._offer, match.state, seat)
    if prompt is None:
        raise Refused(f"“{action.title}” is not open to {player(seat)} just now.", "not_available")
    if reason is not None and isinstance(prompt, Form):
        # `value` answers the ruling's own fields, and the reason is the last of the form's.
        rest: Form[object] = Form(prompt.key, prompt.title, dict, prompt.fields[:-1])
        given: Mapping[str, object] = rest._as_mapping(value)
        value = {**given, REASON.key: reason}
    staleness.check_action(draft, action, prompt, value, expect)
    move.value = guarded(game, prompt._read, value, draft)
    if guarded(game, lambda: action._is_private(match.state, seat, prompt._load(move.value))):
        draft.make_private(seat)
    move.seen_by = (seat,) if action.unseen else None
    move.title = guarded(game, action._title, match.state)
    move.labels = labels_of(prompt, move.value)
    if not (move.secret or action.public_labels or _is_offered_to_all(match, action, move)):
        move.labels = []
    draft.played = True
    draft.record_result(match, match.act(move.move, action, seat, prompt, move.value))


def _is_offered_to_all(match: Match, action: Action[Any, Any], move: Move) -> bool:
    """Only its own seat sees an action's prompt, so labels that others lack may be secrets."""
    if isinstance(action.prompt, Prompt):
        return True
    game = match.rules.book.game.id
    with suppress(TurntaleError):
        offers = (guarded(game, action._offer, match.state, seat) for seat in match.state.seats)
        return all(each and labels_of(each, move.value) == move.labels for each in offers)
    return False


def open_to(
    draft: Draft, who: str, prompt: str | None, expect: int | None = None
) -> tuple[Match, list[Question]]:
    """Return the seat's open questions; or with `prompt`, an id or a key, that one alone.

    With `expect`, those that were first asked after that move are left out.
    """
    seat, match = draft.seated(who), draft.match_in_play()
    if expect is None:
        return match, _named(match, seat, prompt)
    staleness.check_could_see(draft, expect)
    if prompt and PROMPT_ID.fullmatch(prompt):
        prompt = staleness.id_now(draft, prompt)
    questions = _named(match, seat, prompt)
    if not (seen := [each for each in questions if move_of(each.first_id) <= expect]):
        raise staleness.asked_since(questions[0])
    return match, seen


def _named(match: Match, seat: Seat, prompt: str | None) -> list[Question]:
    mine = [each for each in match.questions if each.seat == seat and each.id]
    if prompt is None:
        if not mine:
            raise not_asked(match, player(seat))
        return mine
    if named := [each for each in mine if prompt in (each.prompt.key, each.id)]:
        return named
    key = find(prompt, {each.prompt.key: () for each in mine})
    if key is None:
        raise _not_open(match, seat, prompt.strip())
    return [each for each in mine if each.prompt.key == key]


def not_asked(match: Match, who: str) -> Refused:
    return Refused(f"Nothing is asked of {who} now. {_awaited(match)}", "wrong_seat")


def _not_open(match: Match, seat: Seat, prompt: str) -> Refused:
    seen = (each for each in match.questions if each.id and not each.unseen)
    theirs = [each.seat for each in seen if prompt in (each.prompt.key, each.id)]
    if theirs:
        names = some(map(player, theirs))
        return Refused(f"That question is for {names}, not for {player(seat)}.", "wrong_seat")
    mine = some(f"{q.prompt.key} ({q.id})" for q in match.questions if q.id and q.seat == seat)
    now = f"Open to {seat}: {mine}." if mine else _awaited(match)
    message = f"The prompt {brief(prompt)} is not open: it has closed or changed, or never was."
    return Refused(f"{message} {now}", "stale_prompt")


def _awaited(match: Match) -> str:
    awaited = dict.fromkeys(player(q.seat) for q in match.questions if not (q.aside or q.unseen))
    return f"Waiting for: {some(awaited)}." if awaited else WAITING_UNSEEN
