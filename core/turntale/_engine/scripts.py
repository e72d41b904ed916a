"""A script while it runs: the turn's, or that of a half-played action."""

from collections.abc import Coroutine
from types import CoroutineType, TracebackType
from typing import Any

from turntale._basics.errors import Misuse, Refused
from turntale._game.asking import Question, Questions, Resumption, SeatIsEmpty, TimeLimit
from turntale._game.models import Seat, State
from turntale._game.prompts.base import Prompt
from turntale._game.words import player


class RunningScript:
    """`action` is the move that began it, and `seat` whoever did. The turn's script has neither."""

    def __init__(
        self, action: int = 0, seat: Seat = "", *, may_ask: bool = True, private: bool = False
    ) -> None:
        self.action, self.seat, self.may_ask, self.private = action, seat, may_ask, private
        self.unseen = False
        """Whether it is that of an unseen action."""
        self.coroutine: Coroutine[Questions, Any, Any] | None = None
        """None once it has finished."""
        self.questions: Questions = ()
        self.moved_at = action
        """The last move that took it further."""
        self.answered_by: set[Seat] = set()
        self.needed_absent_seat = False
        """Whether it ended because it needed someone who has left."""
        self.then_skip: bool | None = None
        """Set by an action that leaves the turn: True for the next one, False to begin afresh."""

    def resume(self, resumed: Resumption, move: int) -> None:
        """Run it until it waits again, or ends."""
        assert self.coroutine is not None
        if isinstance(resumed, Question):
            self.answered_by.add(resumed.seat)
        try:
            questions = self.coroutine.send(resumed)
        except (StopIteration, SeatIsEmpty) as end:
            self.coroutine, self.questions = None, ()
            self.needed_absent_seat = isinstance(end, SeatIsEmpty)
            return
        if type(questions) is not tuple:
            raise Misuse("a script can await only the table")
        if not questions:
            raise Misuse("the script asked nobody")
        if len(questions) > 1 and len({(q.seat, q.prompt.key) for q in questions}) < len(questions):
            raise Misuse("one seat was asked two prompts with the same key at once")
        for question in questions:
            question.action = self.action
            if self.unseen:
                question.hide()
            elif self.private and not question.secrecy:
                question.secrecy = "private"
            if question.limit and not question.limit.name:
                question.limit.name = f"{move}.{self.action}"
        before, self.questions = self.questions, questions
        if before and before != (resumed,):
            unanswered = [each for each in before if each.id and not each.move]
            _carry_ids(unanswered, questions, is_time_up=isinstance(resumed, TimeLimit))

    def add_its_lines(self, error: Exception) -> None:
        """Add the lines at which it waits to the traceback of an error in what it asks."""
        frames, waiting = [], self.coroutine
        while isinstance(waiting, CoroutineType):
            frames.append(waiting.cr_frame)
            waiting = waiting.cr_await
        for frame in filter(None, reversed(frames)):
            line = frame, frame.f_lasti, frame.f_lineno
            error.__traceback__ = TracebackType(error.__traceback__, *line)

    def is_still_waiting_at(self, before: Questions) -> bool:
        """Say whether it is at the same `await` as before, though perhaps asking other seats."""
        return bool(before) and {q.poll for q in self.questions} == {q.poll for q in before}

    def close(self) -> None:
        if self.coroutine:
            self.coroutine.close()
        self.coroutine, self.questions = None, ()

    def renew_prompts(self, state: State) -> None:
        """Make its prompts again from a state that someone else has changed."""
        for question in self.questions:
            if question.source is None:
                continue
            prompt = question.source(state)
            if not question.aside and not prompt._answerable():
                who = "someone" if question.unseen else player(question.seat)
                raise Refused(f"That would leave {who} with no legal answer to give.")
            if not _alike(prompt, question.prompt):
                question.id_before_change = question.first_id
                question.id = question.id_before_undo = ""
            question.prompt = prompt


def _carry_ids(before: list[Question], now: Questions, is_time_up: bool) -> None:
    """Keep the id of an unanswered question that a looping script asks again.

    One that has changed, but not its title, gets a new id and remembers its first.
    """
    olds = {(each.seat, each.prompt.key, each.secrecy): each for each in before}
    for new in now:
        if new.id or not (old := olds.get((new.seat, new.prompt.key, new.secrecy))):
            continue
        if _alike(old.prompt, new.prompt):
            new.id, new.id_before_undo = old.id, old.id_before_undo
            new.id_before_change = old.id_before_change
        elif old.prompt.title == new.prompt.title and not is_time_up:
            new.id_before_change = old.first_id


def _alike(one: Prompt[Any], other: Prompt[Any]) -> bool:
    return one is other or one._info() == other._info()
