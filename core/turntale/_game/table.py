"""The table: all that a script or an action can do."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from datetime import timedelta
from math import ceil
from typing import Any, Generic, ParamSpec, Protocol, TypeAlias, TypeVar, overload

import msgspec

from turntale._basics import limits
from turntale._basics.dice import DiceTerm, Notation, Throw
from turntale._basics.errors import Misuse, Refused
from turntale._basics.notation import HOW_TO_WRITE, read_throws
from turntale._basics.pictures import Picture
from turntale._files.random_table import RandomTable
from turntale._game import asking, decks
from turntale._game.asking import Attendance, Poll, Question, Reply, TimeLimit, each_of
from turntale._game.changes import FieldSet
from turntale._game.decks import CardsMoved, Deck
from turntale._game.facts import AnswersRevealed, Drew, Rolled, Told, TurnStarted, WordsRevealed
from turntale._game.models import Audience, Event, Model, S, Seat
from turntale._game.paths import path_to
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.numbers import Dice
from turntale._game.words import words_in

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")
P = ParamSpec("P")

Seats: TypeAlias = Seat | Iterable[Seat]
Who: TypeAlias = Seats | Callable[[S], Seats]
"""Those who are asked. A function of state is evaluated again whenever that has changed."""
Asked: TypeAlias = Prompt[T] | Callable[[S], Prompt[T]]
"""A prompt, or a function of state that is evaluated again after each action."""
Offer: TypeAlias = tuple[Who[S], Asked[T, S] | Mapping[Seat, Asked[T, S]]]


class Referee(Attendance, Protocol):
    """What the table needs of the engine."""

    turn: TurnStarted | None
    is_replay: bool
    has_hidden_roles: bool

    @property
    def round(self) -> int: ...

    @property
    def in_action(self) -> bool: ...
    def record(self, event: Event[Any], to: Audience) -> None: ...
    def record_as(
        self, event: Event[Any], to: Audience, text: str, mechanic: bool, picture: Picture | None
    ) -> None: ...
    def add_heading(self, title: str, scene: str | None) -> None: ...
    def check_seated(self, seat: Seat, what: str) -> None: ...
    def wants_real_dice(self) -> bool: ...
    def next_chance(self, to: Audience = None) -> str: ...
    def roll(self, chance: str, /, count: int, sides: int) -> list[int]: ...
    def pick(self, chance: str, /, count: int, size: int) -> list[int]: ...
    def digest(self, chance: str, things: object, /) -> str: ...
    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any: ...
    def restart_after_action(self, skip: bool) -> None: ...
    def end_turn(self) -> None: ...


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

    @property
    def round(self) -> int:
        """The round that the turn is in, from 1: that of its `Rounds`, or else of its phase."""
        return self._referee.round

    # Asking

    async def ask(self, seat: Seat, prompt: Asked[T, S], *, private: bool = False) -> T:
        """Ask one seat. Others see neither a `private` prompt nor its answer."""
        poll = Poll(self._referee, (seat,), prompt, "private" if private else "")
        value: T = (await asking.one_of(poll)).value
        return value

    async def together(
        self,
        seats: Who[S],
        prompt: Asked[T, S] | Mapping[Seat, Asked[T, S]],
        *,
        private: bool = False,
    ) -> dict[Seat, T]:
        """Ask several seats at once, and wait for them all. A mapping gives each its own prompt."""
        poll = Poll(self._referee, seats, prompt, "private" if private else "")
        return {question.seat: question.value for question in await asking.all_of(poll)}

    async def sealed(
        self, seats: Who[S], prompt: Asked[T, S] | Mapping[Seat, Asked[T, S]]
    ) -> dict[Seat, T]:
        """Ask several seats at once. Only its own seat sees an answer, until the last is in."""
        questions = await asking.all_of(Poll(self._referee, seats, prompt, "sealed"))
        answers = {question.seat: question.stored for question in questions}
        self.record(AnswersRevealed(answers=answers, moves=[each.move for each in questions]))
        return {question.seat: question.value for question in questions}

    @overload
    async def first(self, awaited: Offer[S, T], /) -> Reply[T]: ...

    @overload
    async def first(self, awaited: Offer[S, T], aside: Offer[S, U], /) -> Reply[T | U]: ...

    @overload
    async def first(
        self, awaited: Offer[S, T], aside: Offer[S, U], other: Offer[S, V], /
    ) -> Reply[T | U | V]: ...

    @overload
    async def first(self, awaited: Offer[S, Any], /, *asides: Offer[S, Any]) -> Reply[Any]: ...

    async def first(self, awaited: Offer[S, Any], /, *asides: Offer[S, Any]) -> Reply[Any]:
        """Open some `(seats, prompt)` offers, and take whichever answer comes first.

        The table shows as waiting for the first offer; the rest are things that seats may also do.
        Those are left out while they have no legal answer.
        """
        poll = Poll(self._referee, *awaited)
        return (await asking.one_of(poll, *self._asides(asides))).reply()

    async def agree(
        self, seats: Who[S], prompt: Asked[bool, S], *, anyone: bool = False, presumed: Seats = ()
    ) -> bool:
        """Put a proposal to seats. One no sinks it; or with `anyone`, one yes carries it.

        The yes of the `presumed` seats is taken as given. They are asked only if they object.
        """
        poll = Poll(self._referee, seats, prompt)
        poll.presumed = each_of(presumed)
        return await asking.any_says(poll, anyone) == anyone

    async def interruptible(
        self, part: Coroutine[Any, Any, object], *interrupts: Offer[S, T]
    ) -> Reply[T] | None:
        """Run `part` of a script while some offers stay open. An answer to one ends the part.

        Returns that answer, or None if the part ran to its end.
        """
        answered = await asking.cut_short(part, self._asides(interrupts))
        return answered.reply() if answered else None

    async def within(self, limit: float | timedelta, part: Coroutine[Any, Any, T]) -> T | None:
        """Give any way of asking, or any `part` of a script, a time limit in seconds.

        Returns what it does, or None if time runs out. Then `together` and `sealed` still give
        the answers that are in.
        """
        seconds = ceil(limit.total_seconds() if isinstance(limit, timedelta) else limit)
        if not 1 <= seconds <= limits.LONGEST_WAIT_SECONDS:
            part.close()
            raise Misuse("a time limit is from a second to a year")
        time_limit = TimeLimit(seconds)
        result: T | None = await asking.marked(part, time_limit.put_on, until=time_limit)
        return result

    async def unseen(self, part: Coroutine[Any, Any, T]) -> T:
        """Hide any way of asking, or any `part` of a script, from the seats that it does not ask.

        They learn neither who is asked nor who has answered. What it records still needs `to`.
        """
        if not self._referee.has_hidden_roles:
            part.close()
            raise Misuse("`table.unseen` needs hidden_roles=True in the Game")
        result: T = await asking.marked(part, Question.hide)
        return result

    def _asides(self, offers: Iterable[Offer[S, Any]]) -> list[Poll]:
        return [Poll(self._referee, seats, asked, aside=True) for seats, asked in offers]

    # Recording

    def record(self, event: Event[S], *, to: Seats | None = None) -> None:
        """Store an event and apply it. With `to`, only those seats see it in the log."""
        self._referee.record(event, _audience(to))

    def set(self, model: Model, field: str, value: object, *, to: Seats | None = None) -> None:
        """Set one field of the state, or of a model in it, with no event class of your own."""
        path, plain = path_to(model, self.state), msgspec.to_builtins(value)
        self._referee.record(FieldSet(path=path, field=field, value=plain), _audience(to))

    def tell(
        self,
        sentence: str,
        *,
        to: Seats | None = None,
        mechanic: bool = False,
        under: str = "",
        picture: Picture | None = None,
    ) -> None:
        """Add a sentence, and any `picture`, to the log and the story, changing no state.

        With `under`, a player's earlier words, the story has it below those. If `under` holds
        several texts, that is the last of them that the story has.
        """
        told = Told(under=words_in(under))
        self._referee.record_as(told, _audience(to), sentence, mechanic, picture)

    def open_chapter(self, title: str) -> None:
        """Begin a chapter of the story. It lasts until the next chapter or turn."""
        self._referee.add_heading(title, None)

    def open_scene(self, title: str = "", *, kind: str = "") -> None:
        """Begin a scene within the chapter. One of any `kind`, such as a flashback, is set apart.

        Neither this nor `open_chapter` is an event, so both can be added to a released game.
        """
        self._referee.add_heading(title, kind)

    def reveal(self, words: str | Picture, *, to: Seats | None = None) -> None:
        """Let everyone, or some seats, read the private texts in `words`. Only they hear of it."""
        audience = _audience(to)
        if isinstance(words, Picture):
            words = words.description + "".join(pin.label for pin in words.pins)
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
        rolled = await self._roll(seat, DiceTerm(count, sides), why, audience := _audience(to))
        self.record(rolled, to=audience)
        return rolled.faces

    async def throw(
        self, seat: Seat, dice: str | Notation, *, why: str = "", to: Seats | None = None
    ) -> Throw:
        """Roll dice that are written as `2d6+1`, `4dF` or `4d6dl1`. Bad notation is `Refused`.

        Of repeated throws, such as `3x2d6`, it returns the sum.
        """
        is_stored, audience = self._referee.is_replay, _audience(to)
        throws = read_throws(dice, stored=is_stored).each if isinstance(dice, str) else [dice]
        totals, faces = [], []
        for notation in throws:
            if not notation.terms:
                raise Refused(f"{notation.text} cannot be rolled. {HOW_TO_WRITE}", "invalid_value")
            totals.append(notation.modifier)
            for part, term in enumerate(notation.terms, 1):
                rolled = await self._roll(seat, term, why, audience)
                totals[-1] += term.total(rolled.faces)
                faces += rolled.shown
                if part == len(notation.terms):
                    rolled.result = f"{notation.text} = {totals[-1]}"
                self.record(rolled, to=audience)
        return Throw(sum(totals), faces)

    async def consult(
        self, seat: Seat, table: RandomTable[T], *, why: str = "", to: Seats | None = None
    ) -> T:
        """Roll on a random table, and return the entry."""
        return table.entry((await self.throw(seat, table.dice, why=why, to=to)).total)

    async def _roll(self, seat: Seat, dice: DiceTerm, why: str, to: Audience) -> Rolled:
        """Dice that explode, or are rerolled, are part of the same use of chance."""
        self._referee.check_seated(seat, "dice were rolled for")
        chance = self._referee.next_chance(to)
        manual = dice.count > 0 and self._referee.wants_real_dice()
        faces = [] if manual else self._referee.roll(chance, dice.most, dice.sides)
        while (more := dice.needs(faces) - len(faces)) > 0:
            title = f"Roll {more}d{'F' if dice.fate else dice.sides}" + " more" * bool(faces)
            asked = Dice("roll", title, more, dice.sides, dice.fate, help=why)
            faces += await self.ask(seat, asked, private=to is not None)
        faces = faces[: dice.needs(faces)]
        return Rolled(
            seat=seat, faces=faces, sides=dice.sides, manual=manual, chance=chance, fate=dice.fate
        )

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
        picked = [things[place] for place in picks]
        what = self._referee.digest(chance, picked)
        self.record(Drew(picks=picks, size=len(things), chance=chance, what=what), to=())
        return picked

    # Cards

    def deal(self, deck: Deck, cards: Iterable[str], *, to: Seat | None = None) -> str:
        """Deal one of the `cards` that are left in a deck: face up, or into the hand of a seat.

        A restart puts it back on top, so the turn deals the same card again.
        """
        if not (left := deck.left(cards)):
            raise Misuse("the deck is empty. Look at `deck.left(cards)` before dealing")
        card = self.draw(left)  # Even if one lies on top, so that later chance keeps its place.
        on_top = [each for each in deck._places.get(decks.TOP, ()) if each in left]
        card, start = (on_top[-1], decks.TOP) if on_top else (card, decks.PILE)
        self._move_cards(deck, [card], start, to or decks.TABLE)
        return card

    def give(self, deck: Deck, card: str, to: Seat | None, *, by: Seat | None = None) -> None:
        """Move a card that is in play to a seat's hand, or with None, lay it face up.

        `by` says whose it is, in a deck with several alike.
        """
        self._move_cards(deck, [card], deck._place_of(card, by), to or decks.TABLE)

    def discard(self, deck: Deck, card: str, *, by: Seat | None = None) -> None:
        """Put a card that is in play on the discard pile, face up."""
        self._move_cards(deck, [card], deck._place_of(card, by), decks.DISCARDS)

    def reshuffle(self, deck: Deck) -> None:
        """Put a deck's discards back among the cards that are left."""
        self._move_cards(deck, deck.discards, decks.DISCARDS, decks.PILE)

    def _move_cards(self, deck: Deck, cards: list[str], start: str, end: str) -> None:
        """Everyone sees a card that is face up at either end. Else only those who hold it do."""
        is_open = not {start, end}.isdisjoint((decks.TABLE, decks.DISCARDS))
        holders = tuple(place for place in (start, end) if place not in (decks.PILE, decks.TOP))
        turn = self._referee.turn
        serial = turn.serial if turn and not self._referee.in_action else 0
        path = path_to(deck, self.state)
        moved = CardsMoved(deck=path, cards=cards, start=start, end=end, turn=serial)
        self._referee.record(moved, None if is_open else holders)

    # Deciding

    def resolve(self, hook: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call one of the game's `@resolution` functions, through the session's house rules."""
        result: T = self._referee.resolve(hook, args, kwargs)
        return result

    def restart(self, *, skip: bool = False) -> None:
        """In an action: once it is done, begin the turn afresh, or `skip` to the next."""
        self._referee.restart_after_action(skip)

    def end_turn(self) -> None:
        """In an action: stop the turn's script. Unlike a skip, it drops no half-played action."""
        self._referee.end_turn()


def _audience(to: Seats | None) -> Audience:
    return None if to is None else each_of(to)
