"""How a script waits.

A script suspends by yielding the questions that are open, and is resumed with the one that was
answered. A question that is yielded again is the same open prompt, and keeps its id.
"""

import types
from collections.abc import Callable, Coroutine, Generator, Mapping, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

from turntale._rules.errors import Misuse
from turntale._rules.models import Seat, State
from turntale._rules.prompts.base import Prompt

T_co = TypeVar("T_co", covariant=True)

_Asked: TypeAlias = Prompt[Any] | Callable[[Any], Prompt[Any]]
Secrecy: TypeAlias = Literal["", "sealed", "private"]


class Reply(Struct, Generic[T_co], frozen=True):
    """Who answered which prompt, and with what."""

    seat: Seat
    key: str
    value: T_co


class Question(Struct, eq=False):
    """A prompt that is open to one seat. The engine fills in the id and the answer."""

    seat: Seat
    prompt: Prompt[Any]
    source: Callable[[Any], Prompt[Any]] | None
    """What made `prompt` from the state, to be called again after each action."""
    secrecy: Secrecy = ""
    aside: bool = False
    put_to_all: bool = False
    """Every seat has this same sealed prompt, so its labels are no secret."""
    presumed: bool = False
    """It is answered with a yes at once, which its seat can undo."""
    id: str = ""
    origin: str = ""
    """The id under which it first opened, by which an undo knows that it stayed open."""
    first_id: str = ""
    """Its id before an action first changed it, by which a draft knows its question."""
    stored: Any = None
    value: Any = None
    move: int = 0

    def reply(self) -> Reply[Any]:
        return Reply(self.seat, self.prompt.key, self.value)


def put(
    asked: _Asked | Mapping[Seat, _Asked],
    seat: Seat,
    state: State,
    secrecy: Secrecy = "",
    aside: bool = False,
) -> Question:
    """Put to a seat a prompt, a function of state that makes one, or its own of either."""
    if isinstance(asked, Prompt):
        return Question(seat, asked, None, secrecy, aside)
    if isinstance(asked, Mapping):
        return put(asked[seat], seat, state, secrecy, aside)
    if not callable(asked):
        raise Misuse(f"ask with a prompt, such as Text(key, title), not a {type(asked).__name__}")
    return Question(seat, asked(state), asked, secrecy, aside)


Questions: TypeAlias = tuple[Question, ...]


@types.coroutine
def one_of(questions: Questions) -> Generator[Questions, Question, Question]:
    """Suspend until one of the questions is answered, and return it."""
    return (yield questions)


async def all_of(questions: Sequence[Question]) -> None:
    """Suspend until all the questions are answered, in whatever order."""
    waiting = list(questions)
    while waiting:
        waiting.remove(await one_of(tuple(waiting)))


async def cut_short(part: Coroutine[Any, Any, object], interrupts: Questions) -> Question | None:
    """Run `part` with `interrupts` open beside its own questions. Return the one that ended it."""
    answered = None
    try:
        while True:
            answered = await one_of(part.send(answered) + interrupts)
            if answered in interrupts:
                return answered
    except StopIteration:
        return None
    finally:
        part.close()
