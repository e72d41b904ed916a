"""What a seat may do at any time, outside the script."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from turntale._basics.errors import Misuse
from turntale._game.models import Event, S, Seat
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.form import Form
from turntale._game.prompts.text import Text
from turntale._game.table import Table

T = TypeVar("T")

REASON = Text("reason", "Why?", help="A ruling and its reason are marked in the log.")


def _record_answer(table: Table[Any], seat: Seat, answer: object) -> None:
    if not isinstance(answer, Event):
        raise Misuse("an action needs a `perform`, unless its prompt is a form that makes an event")
    table.record(answer)


class Action(Struct, Generic[S, T]):
    """One prompt, and a function that records events from its answer.

    `prompt` may be a function of state and seat, which returns None while the action is not on
    offer. `perform` may raise `Refused` or call `table.restart()`. If the action `asks`, it is a
    script, whose prompts and rolls are open beside the turn's. Otherwise it cannot ask anything.
    Without a `perform`, the answer has to be an event, and is recorded.
    `seats` limits who may act. Of a `private` action, other seats learn only that one was taken.
    That can also be a function of the state, the seat and the answer. Of an `unseen` one they do
    not learn even that.

    The log names a chosen option by its label only if that can be no secret: if every seat is
    offered the same, or if you vouch for the prompt with `public_labels`.
    """

    id: str
    title: str
    prompt: Prompt[T] | Callable[[S, Seat], Prompt[T] | None]
    perform: Callable[[Table[S], Seat, T], Awaitable[None] | None] = _record_answer
    seats: Sequence[Seat] | None = None
    private: bool | Callable[[S, Seat, T], bool] = False
    public_labels: bool = False
    asks: bool = False
    group: str = ""
    """Actions of one group are listed together, under that heading."""
    label: Callable[[S], str] | None = None
    """Its title in this session. If that is empty, `title` stands."""
    unseen: bool = False

    def _title(self, state: S) -> str:
        return (self.label and str(self.label(state))) or self.title

    def _is_private(self, state: S, seat: Seat, answer: T) -> bool:
        if callable(self.private) and not self.unseen:
            return self.private(state, seat, answer)
        return self._is_always_private

    @property
    def _is_always_private(self) -> bool:
        return self.unseen or self.private is True

    def _allows(self, seat: Seat) -> bool:
        return self.seats is None or seat in self.seats

    def _offer(self, state: S, seat: Seat) -> Prompt[T] | None:
        """Return the prompt that `seat` would answer now, if there is one."""
        if not self._allows(seat):
            return None
        prompt = self.prompt if isinstance(self.prompt, Prompt) else self.prompt(state, seat)
        return prompt if prompt is not None and prompt._answerable() else None


class Ruling(Action[S, T]):
    """An action by which the table overrules the software. Its prompt gains a `reason` field."""

    def _offer(self, state: S, seat: Seat) -> Prompt[T] | None:
        prompt = super()._offer(state, seat)
        if prompt is None:
            return None

        def without_reason(reason: str, **values: Any) -> Any:
            return prompt.into(**values) if isinstance(prompt, Form) else values[prompt.key]

        fields = [*prompt.fields, REASON] if isinstance(prompt, Form) else [prompt, REASON]
        form = Form(prompt.key, prompt.title, without_reason, fields, help=prompt.help)
        form.warning, form.facts, form.picture = prompt.warning, prompt.facts, prompt.picture
        form.split = prompt.split if isinstance(prompt, Form) else None
        return form
