"""The stand-in's moves."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from random import Random

from turntale._basics.errors import Fault, Refused, some
from turntale._engine.match import Match
from turntale._engine.stand_in import propose_action, propose_answer
from turntale._game.asking import Question
from turntale._game.blame import guarded
from turntale._history.consent import waiting
from turntale._verbs.draft import Draft
from turntale._verbs.play import give_answer, not_asked, open_to, take_action
from turntale._verbs.writer import MoveWriter

_TRIES = 50


class StandIn:
    """Makes one move. If the rules refuse it, it tries a different one."""

    def __init__(self, writer: MoveWriter) -> None:
        self._writer = writer
        self._tries = 0
        """How many moves it has proposed. A refusal before the first is not its fault."""

    def answer(self, who: str, prompt: str | None, expect: int | None, request: str | None) -> int:
        def fill_in(draft: Draft) -> None:
            self._answer(draft, *open_to(draft, who, prompt, expect), self._random(draft))

        return self._keep_trying(fill_in, request, (who, prompt))

    def play(self, whom: Sequence[str] | None) -> int:
        """Answer, or rarely take an action, for any of some seats, or with None, for any seat."""
        return self._keep_trying(lambda draft: self._play(draft, whom))

    def play_if_due(self) -> int:
        """Move for a seat that it has, or has just been lent."""
        return self._keep_trying(self._play_if_due)

    def _keep_trying(
        self,
        fill_in: Callable[[Draft], None],
        request: str | None = None,
        arguments: tuple[object, ...] = (),
    ) -> int:
        while True:
            tries = self._tries
            try:
                return self._writer.make("answer", fill_in, request, arguments)
            except Refused as refusal:
                if self._tries == tries:
                    raise
                if self._tries >= _TRIES:
                    message = f"The stand-in found no legal answer in {_TRIES} tries."
                    raise Fault(message, "stand_in_failed") from refusal

    def _play(self, draft: Draft, whom: Sequence[str] | None) -> None:
        match = draft.match_in_play()
        seats = match.state.seats if whom is None else [draft.state.settings.seat(w) for w in whom]
        questions = [each for each in match.questions if each.id and each.seat in seats]
        if not questions:
            raise not_asked(match, some(seats))
        random = self._random(draft)
        if proposed := guarded(match.rules.book.game.id, propose_action, match, seats, random):
            draft.move.kind = "act"
            take_action(draft, match, *proposed, None)
        else:
            self._answer(draft, match, questions, random)

    def _play_if_due(self, draft: Draft) -> None:
        last = draft.state.last
        # Its move would make a request for consent lapse.
        if not 0 < last.bot_due <= draft.move.at or waiting(draft.state.history):
            raise Refused("The stand-in has no move to make.", "not_available")
        if last.kind == "bot" and last.value == "once":
            match, questions = open_to(draft, last.key, None)
            openly_asked = [each for each in questions if not (each.aside or each.unseen)]
            self._answer(draft, match, openly_asked, self._random(draft))
        else:
            self._play(draft, last.awaited)
        draft.move.via = "bot"

    def _answer(
        self, draft: Draft, match: Match, questions: list[Question], random: Random
    ) -> None:
        game = match.rules.book.game.id
        give_answer(draft, match, *guarded(game, propose_answer, match, questions, random))

    def _random(self, draft: Draft) -> Random:
        """Never the dice's own stream. Only a predictable session makes it repeatable."""
        self._tries += 1
        draft.move.via = "stand_in"
        seed = draft.state.settings.seed
        if not seed.predictable:
            return Random()
        return Random(sha256(f"{seed.bits} {draft.move.move} {self._tries}".encode()).digest())
