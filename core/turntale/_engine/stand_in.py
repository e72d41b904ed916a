"""Proposing moves for absent players."""

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any

from turntale._engine.match import Match
from turntale._game.actions import Action, Ruling
from turntale._game.asking import Question
from turntale._game.game import SKIP, WAIT
from turntale._game.models import Seat
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.form import Form

_ASIDE_CHANCE = 0.25
_ACTION_CHANCE = 0.05


def propose_answer(
    match: Match, questions: Sequence[Question], random: Random
) -> tuple[Question, object]:
    """Choose among open questions, and give a raw answer. Asides are seldom looked at first."""
    asides_first = random.random() < _ASIDE_CHANCE
    ordered = random.sample(questions, len(questions))
    ordered.sort(key=lambda question: question.aside != asides_first)
    for question in ordered:
        value = _consult(match, question.seat, question.prompt, random)
        if value is not WAIT:
            return question, value
    question = min(ordered, key=lambda q: q.aside)
    return question, question.prompt._sample(random)


def propose_action(
    match: Match, seats: Collection[Seat], random: Random
) -> tuple[Action[Any, Any], Seat, object] | None:
    """Now and then, give an action to take in place of an answer. It is never a ruling."""
    if random.random() >= _ACTION_CHANCE:
        return None
    offers = list(_offers(match, seats))
    if not offers:
        return None
    action, seat, prompt = random.choice(offers)
    value = _consult(match, seat, prompt, random)
    return None if value is WAIT else (action, seat, value)


def _offers(
    match: Match, seats: Collection[Seat]
) -> Iterator[tuple[Action[Any, Any], Seat, Prompt[Any]]]:
    for action in match.rules.book.game.actions:
        if isinstance(action, Ruling):
            continue
        for seat in seats:
            if prompt := match.offer(action, seat):
                yield action, seat, prompt


def _consult(match: Match, seat: Seat, prompt: Prompt[Any], random: Random) -> object:
    stand_in = match.rules.book.game.stand_in
    value = stand_in(match.state, seat, prompt, random) if stand_in else None
    if value is None:
        return prompt._sample(random)
    if isinstance(prompt, Form) and isinstance(value, dict):
        return prompt._invent(random) | value
    return None if value is SKIP else value
