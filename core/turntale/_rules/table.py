"""The table: all that a script or an action can do."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from typing import Any, Generic, ParamSpec, Protocol, TypeAlias, TypeVar, overload

from turntale._rules.asking import Questions, Reply, Secrecy, all_of, cut_short, one_of, put
from turntale._rules.errors import Misuse
from turntale._rules.facts import AnswersRevealed, Drew, Rolled, Told, TurnStarted, WordsRevealed
from turntale._rules.models import Audience, Event, S, Seat
from turntale._rules.prompts.base import Prompt
from turntale._rules.prompts.numbers import Dice
from turntale._rules.words import words_in

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")
P = ParamSpec("P")

Seats: TypeAlias = Seat | Iterable[Seat]
Asked: TypeAlias = Prompt[T] | Callable[[S], Prompt[T]]
"""A prompt, or a function of state that is evaluated again after each action."""
Offer: TypeAlias = tuple[Seats, Asked[T, S] | Mapping[Seat, Asked[T, S]]]


class Referee(Protocol):
    """What the table needs of the engine."""

    turn: TurnStarted | None

    def record(self, event: Event[Any], to: Audience) -> None: ...

    def record_as(self, event: Event[Any], to: Audience, text: str, mechanic: bool) -> None: ...

    def head(self, title: str, scene: str | None) -> None: ...

    def check_seated(self, seat: Seat, what: str) -> None: ...

    def wants_real_dice(self) -> bool: ...

    def next_chance(self) -> str: ...

    def roll(self, chance: str, /, count: int, sides: int) -> list[int]: ...

    def pick(self, chance: str, /, count: int, size: int) -> list[int]: ...

    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any: ...

    def restart_after_action(self, skip: bool) -> None: ...


class Table(Generic[S]):
    """A script's way to ask, to record and to use chance.

    `state` is for reading: only an event's `apply` may change it. An action can change it during
    any `await`, so keep only ids and answers across one.
    """

    def __init__(self, state: S, referee: Referee) -> None:
        self.state = state
        self._referee = referee

    @property
    def turn(self) -> int:
        """The turn's number within its phase or `Rounds`, from 1. A restarted turn keeps it."""
        return self._referee.turn.turn if self._referee.turn else 0

    # Asking

    async def ask(self, seat: Seat, prompt: Asked[T, S], *, private: bool = False) -> T:
        """Ask one seat. Others see neither a `private` prompt nor its answer."""
        question = put(prompt, seat, self.state, "private" if private else "")
        value: T = (await one_of((question,))).value
        return value

    async def together(
        self,
        seats: Seats,
        prompt: Asked[T, S] | Mapping[Seat, Asked[T, S]],
        *,
        private: bool = False,
    ) -> dict[Seat, T]:
        """Ask several seats at once, and wait for them all. A mapping gives each its own prompt."""
        questions = self._put_to_each(seats, prompt, "private" if private else "")
        await all_of(questions)
        return {question.seat: question.value for question in questions}

    async def sealed(
        self, seats: Seats, prompt: Asked[T, S] | Mapping[Seat, Asked[T, S]]
    ) -> dict[Seat, T]:
        """Ask several seats at once. Only its own seat sees an answer, until the last is in."""
        questions = self._put_to_each(seats, prompt, "sealed")
        is_same = not isinstance(prompt, Mapping)
        for each in questions:
            each.put_to_all = is_same and len(questions) == len(self.state.seats)
        await all_of(questions)
        answers = {question.seat: question.stored for question in questions}
        self.record(AnswersRevealed(answers=answers, moves=[each.move for each in questions]))
        return {question.seat: question.value for question in questions}

    @overload
    async def first(self, awaited: Offer[T, S], /) -> Reply[T]: ...

    @overload
    async def first(self, awaited: Offer[T, S], aside: Offer[U, S], /) -> Reply[T | U]: ...

    @overload
    async def first(
        self, awaited: Offer[T, S], aside: Offer[U, S], other: Offer[V, S], /
    ) -> Reply[T | U | V]: ...

    @overload
    async def first(self, awaited: Offer[Any, S], /, *asides: Offer[Any, S]) -> Reply[Any]: ...

    async def first(self, awaited: Offer[Any, S], /, *asides: Offer[Any, S]) -> Reply[Any]:
        """Open some `(seats, prompt)` offers, and take whichever answer comes first.

        The table shows as waiting for the first offer; the rest are things that seats may also do.
        Those are left out while they have no legal answer.
        """
        questions = self._put_to_each(*awaited, "") + self._put_aside(asides)
        return (await one_of(questions)).reply()

    async def agree(
        self, seats: Seats, prompt: Asked[bool, S], *, anyone: bool = False, presumed: Seats = ()
    ) -> bool:
        """Put a proposal to seats. One no sinks it; or with `anyone`, one yes carries it.

        The yes of the `presumed` seats is taken as given. They are asked only if they object.
        """
        waiting = list(self._put_to_each(seats, prompt, ""))
        given = set(_each(presumed))
        for question in waiting:
            question.presumed = question.seat in given
        while waiting:
            answered = await one_of(tuple(waiting))
            if answered.value == anyone:
                return anyone
            waiting.remove(answered)
        return not anyone

    async def interruptible(
        self, part: Coroutine[Any, Any, object], *interrupts: Offer[T, S]
    ) -> Reply[T] | None:
        """Run `part` of a script while some offers stay open. An answer to one ends the part.

        Returns that answer, or None if the part ran to its end.
        """
        answered = await cut_short(part, self._put_aside(interrupts))
        return answered.reply() if answered else None

    def _put_to_each(self, seats: Seats, asked: Any, secrecy: Secrecy) -> Questions:
        return tuple([put(asked, seat, self.state, secrecy) for seat in _each(seats)])

    def _put_aside(self, offers: Iterable[Offer[Any, S]]) -> Questions:
        return tuple(
            [
                put(asked, seat, self.state, aside=True)
                for seats, asked in offers
                for seat in _each(seats)
            ]
        )

    # Recording

    def record(self, event: Event[S], *, to: Seats | None = None) -> None:
        """Store an event and apply it. With `to`, only those seats see it in the log."""
        self._referee.record(event, _audience(to))

    def tell(self, sentence: str, *, to: Seats | None = None, mechanic: bool = False) -> None:
        """Add a sentence to the log and the story, changing no state."""
        self._referee.record_as(Told(), _audience(to), sentence, mechanic)

    def open_chapter(self, title: str) -> None:
        """Begin a chapter of the story. It lasts until the next chapter or turn."""
        self._referee.head(title, None)

    def open_scene(self, title: str = "", *, kind: str = "") -> None:
        """Begin a scene within the chapter. One of any `kind`, such as a flashback, is set apart.

        Neither this nor `open_chapter` is an event, so both can be added to a released game.
        """
        self._referee.head(title, kind)

    def reveal(self, words: str, *, to: Seats | None = None) -> None:
        """Let everyone, or some seats, read the private texts in `words`. Only they hear of it."""
        audience = _audience(to)
        self.record(WordsRevealed(words=words_in(words), to=audience), to=audience)

    # Chance

    async def roll(
        self, seat: Seat, count: int = 1, sides: int = 6, *, why: str = "", to: Seats | None = None
    ) -> list[int]:
        """Roll dice for a seat, and return their faces. With `to`, only those seats see them.

        With manual dice the seat is asked for the faces, and `why` is that prompt's help.
        """
        if count < 0 or sides < 1:
            raise Misuse("a roll needs a count of 0 or more, and dice with a side or more")
        self._referee.check_seated(seat, "dice were rolled for")
        chance = self._referee.next_chance()
        manual = count > 0 and self._referee.wants_real_dice()
        if manual:
            dice = Dice("roll", f"Roll {count}d{sides}", count, sides, help=why)
            faces = await self.ask(seat, dice, private=to is not None)
        else:
            faces = self._referee.roll(chance, count, sides)
        self.record(
            Rolled(seat=seat, faces=faces, sides=sides, manual=manual, chance=chance), to=to
        )
        return faces

    def draw(self, things: Sequence[T]) -> T:
        """Return one of `things` at random. No seat sees which until an event tells it."""
        if not things:
            raise Misuse("there is nothing to draw from")
        return self._pick(things, 1)[0]

    def shuffle(self, things: Sequence[T]) -> list[T]:
        """Return `things` in a random order. No seat sees it until an event tells it."""
        return self._pick(things, len(things))

    def _pick(self, things: Sequence[T], count: int) -> list[T]:
        chance = self._referee.next_chance()
        picks = self._referee.pick(chance, count, len(things))
        self.record(Drew(picks=picks, size=len(things), chance=chance), to=())
        return [things[place] for place in picks]

    # Deciding

    def resolve(self, hook: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one of the game's `@resolution` functions, through the session's house rules."""
        result: T = self._referee.resolve(hook, args, kwargs)
        return result

    def restart(self, *, skip: bool = False) -> None:
        """In an action: once it is done, begin the turn afresh, or `skip` to the next."""
        self._referee.restart_after_action(skip)


def _each(seats: Seats) -> Iterable[Seat]:
    return (seats,) if isinstance(seats, str) else seats


def _audience(to: Seats | None) -> Audience:
    return None if to is None else tuple(_each(to))
