"""How a script waits.

A script suspends by yielding the questions that are open. It is resumed with the one that was
answered; with a time limit that has run out; or with None, when the state has changed and it should
look again at who is asked. A question that is yielded again is the same prompt, and keeps its id.
"""

import types
from collections.abc import Callable, Coroutine, Generator, Iterable, Mapping
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

from msgspec import Struct

from turntale._basics.errors import Misuse
from turntale._game.models import Seat, State
from turntale._game.prompts.base import Prompt

T_co = TypeVar("T_co", covariant=True)

Secrecy: TypeAlias = Literal["", "sealed", "private"]


class Reply(Struct, Generic[T_co], frozen=True):
    """Who answered which prompt, and with what."""

    seat: Seat
    key: str
    value: T_co


class TimeLimit(Struct, eq=False):
    """The time that some questions share. The engine gives it a name."""

    seconds: int
    name: str = ""

    def put_on(self, question: "Question") -> None:
        if question.limit not in (None, self):
            raise Misuse("one `within` cannot be inside another")
        question.limit = self


class Question(Struct, eq=False):
    """A prompt that is open to one seat. The engine fills in the id and the answer."""

    seat: Seat
    prompt: Prompt[Any]
    source: Callable[[Any], Prompt[Any]] | None
    """What made `prompt` from the state, to be called again whenever that has changed."""
    secrecy: Secrecy = ""
    aside: bool = False
    unseen: bool = False
    """It is private, and other seats do not even learn that it is asked."""
    put_to_all: bool = False
    """Every seat has this same sealed prompt, so its labels are no secret."""
    presumed: bool = False
    """It is answered with a yes at once, which its seat can undo."""
    limit: TimeLimit | None = None
    action: int = 0
    """The move that began the action that asks it, or 0 if the turn's script does."""
    id: str = ""
    id_before_undo: str = ""
    """The id that it first opened with. An undo uses it to tell that it stayed open."""
    id_before_change: str = ""
    """Its id before it first changed. A half-typed answer is kept under that."""
    stored: Any = None
    value: Any = None
    move: int = 0
    """The move that answered it, once one has."""
    poll: object = None
    """A marker that all the questions of one `Poll` share."""

    @property
    def first_id(self) -> str:
        return self.id_before_change or self.id_before_undo or self.id

    def hide(self) -> None:
        """Make it unseen. No yes is presumed, since everyone would be offered the objection."""
        if self.secrecy == "sealed":
            raise Misuse(
                "sealed answers are shown to all, so they cannot be unseen. Use `together`"
            )
        self.secrecy, self.unseen, self.presumed = "private", True, False

    def reply(self) -> Reply[Any]:
        return Reply(self.seat, self.prompt.key, self.value)


Questions: TypeAlias = tuple[Question, ...]
Resumption: TypeAlias = Question | TimeLimit | None


class SeatIsEmpty(BaseException):
    """The script needs someone who has left, so it ends there. It cannot catch this."""


class Attendance(Protocol):
    state: State

    def has_left(self, seat: Seat) -> bool: ...


class Poll:
    """A prompt that is put to some seats. If a function of state names them, they can change."""

    __slots__ = (
        "_aside",
        "_asked",
        "_mark",
        "_seats",
        "_secrecy",
        "_table",
        "presumed",
        "questions",
    )

    def __init__(
        self, table: Attendance, seats: Any, asked: Any, secrecy: Secrecy = "", aside: bool = False
    ) -> None:
        self.questions: dict[Seat, Question] = {}
        self.presumed: Iterable[Seat] = ()
        self._mark = object()
        self._seats = seats if callable(seats) else each_of(seats)
        self._table = table
        self._asked = asked
        self._secrecy = secrecy
        self._aside = aside

    def unanswered(self) -> Questions:
        """Work out who is asked now, and return the questions that they have yet to answer."""
        table, before, waiting = self._table, self.questions, []
        questions = self.questions = {}
        seats = each_of(self._seats(table.state)) if callable(self._seats) else self._seats
        for seat in seats:
            if seat in table.state.seats or not table.has_left(seat):
                question = questions[seat] = before.get(seat) or self._question(seat, seats)
                if not question.move:
                    waiting.append(question)
        for seat, question in before.items():
            if question.move:  # An answer stands, even if whoever gave it has gone.
                questions[seat] = question
        return tuple(waiting)

    def is_deserted(self, has_asides: bool) -> bool:
        """With nobody to ask, say whether that is because they have left."""
        return not has_asides if callable(self._seats) else bool(self._seats)

    def _question(self, seat: Seat, seats: tuple[Seat, ...]) -> Question:
        state, asked = self._table.state, self._asked
        is_one_for_all = isinstance(asked, Prompt) or not isinstance(asked, Mapping)
        if not is_one_for_all:
            asked = asked[seat]
        if isinstance(asked, Prompt):
            question = Question(seat, asked, None, self._secrecy, self._aside)
        elif callable(asked):
            question = Question(seat, asked(state), asked, self._secrecy, self._aside)
        else:
            given = type(asked).__name__
            raise Misuse(f"ask with a prompt, such as Text(key, title), not a {given}")
        question.presumed, question.poll = seat in self.presumed, self._mark
        if self._secrecy == "sealed" and is_one_for_all:
            question.put_to_all = set(seats).issuperset(state.seats)
        return question


def each_of(seats: Seat | Iterable[Seat]) -> tuple[Seat, ...]:
    return (seats,) if isinstance(seats, str) else tuple(seats)


@types.coroutine
def _suspend(questions: Questions) -> Generator[Questions, Resumption, Resumption]:
    return (yield questions)


def _asides(polls: Iterable[Poll]) -> Questions:
    questions: Questions = ()
    for poll in polls:
        questions += poll.unanswered()
    return questions


async def one_of(awaited: Poll, *asides: Poll) -> Question:
    """Wait until one question is answered, and return it."""
    while True:
        questions, others = awaited.unanswered(), _asides(asides) if asides else ()
        if not questions and awaited.is_deserted(bool(others)):
            raise SeatIsEmpty
        if isinstance(answered := await _suspend(questions + others), Question):
            return answered


async def all_of(poll: Poll) -> list[Question]:
    """Wait until all have answered, in whatever order, or time is up. Return those who have."""
    while waiting := poll.unanswered():
        if isinstance(await _suspend(waiting), TimeLimit):
            break
    return [question for question in poll.questions.values() if question.move]


async def any_says(poll: Poll, value: bool) -> bool:
    """Wait until someone gives this answer, or all have given the other."""
    while waiting := poll.unanswered():
        if isinstance(answered := await _suspend(waiting), Question) and answered.value == value:
            return True
    return False


async def cut_short(part: Coroutine[Any, Any, object], polls: list[Poll]) -> Question | None:
    """Run `part` with `polls` open beside its own questions. Return the answer that ended it."""
    resumed: Resumption = None
    try:
        while True:
            interrupts = _asides(polls)
            resumed = await _suspend(part.send(resumed) + interrupts)
            if isinstance(resumed, Question) and resumed in interrupts:
                return resumed
    except StopIteration:
        return None
    finally:
        part.close()


async def marked(
    part: Coroutine[Any, Any, object],
    mark: Callable[[Question], None],
    until: TimeLimit | None = None,
) -> Any:
    """Run `part`, `mark` each question that it asks, and return its result.

    Once the limit `until` has run out, it may finish. If it asks again, the result is None.
    """
    resumed: Resumption = None
    try:
        while True:
            questions = part.send(resumed)
            if until and resumed is until:
                return None
            for question in questions:
                mark(question)
            resumed = await _suspend(questions)
    except StopIteration as finished:
        return finished.value
    finally:
        part.close()
