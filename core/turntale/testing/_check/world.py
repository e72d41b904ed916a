"""Making a game's stored moves again, with nothing but the engine."""

from typing import Any, TypeVar

from turntale._basics.errors import Refused
from turntale._engine.match import Match
from turntale._engine.records import Move, StoredEvent
from turntale._engine.replay import question_answered, remake
from turntale._engine.rulebook import Rules
from turntale._game.blame import guarded
from turntale._game.prompts.base import Prompt
from turntale._history.settings import TableSettings

T = TypeVar("T")


class World(Match):
    """A subclass changes something on the way. It raises if the moves then cannot be made."""

    def __init__(self, rules: Rules, first: Move) -> None:
        settings = TableSettings(first)
        opening = settings.opening
        super().__init__(rules, rules.opening_state(opening), settings.seed_at, opening)
        self.events: list[StoredEvent] = []

    def make(self, move: Move) -> None:
        number, seat = move.move, move.seat or ""
        if move.kind == "act":
            action = self.rules.book.actions[move.key]
            prompt = _still(guarded(self._game, self.offer, action, seat))
            self.events = self.act(number, action, seat, prompt, self._answer_to(prompt, move))
        elif move.kind == "answer":
            question = _still(question_answered(self, move))
            self.events = self.answer(number, question, self._answer_to(question.prompt, move))
        else:
            self.events = remake(number, self, move)

    def _answer_to(self, prompt: Prompt[Any], move: Move) -> object:
        return move.value


def _still(offered: T | None) -> T:
    if offered is None:
        raise Refused("That is not on offer in this world.")
    return offered
