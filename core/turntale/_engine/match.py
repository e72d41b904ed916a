"""A game in progress: the state, and the script that is suspended in the current turn.

Each public method makes one move and returns its events. Given the same state, seed and inputs it
returns the same events, which is what replay relies on. If one raises, the match is half way
through a move and must be thrown away.
"""

from collections.abc import Callable, Coroutine, Iterable
from inspect import iscoroutine
from typing import Any

import msgspec
from msgspec import Raw

from turntale._engine import chance
from turntale._engine.records import Heading, Snapshot, StoredEvent, encode
from turntale._engine.rulebook import Rules
from turntale._rules import limits
from turntale._rules.actions import Action
from turntale._rules.asking import Question, Questions
from turntale._rules.blame import Runaway, guarded
from turntale._rules.errors import Misuse, Refused
from turntale._rules.facts import GameEnded, TurnStarted
from turntale._rules.models import Audience, Event, Seat, State
from turntale._rules.prompts.base import Prompt
from turntale._rules.table import Table


class Match:
    def __init__(
        self, rules: Rules, state: State, seed_at: Callable[[int], bytes], manual_dice: bool
    ) -> None:
        self.rules = rules
        self.state = state
        self.seed_at = seed_at
        self.turn: TurnStarted | None = None
        """None before the first turn and after the last."""
        self.title = ""
        self.questions: Questions = ()
        self.mismatch = ""
        """Why the current turn no longer replays, if it does not. Only `restart` can go on."""
        self.snapshot_due: int | None = None
        """The first turn to start from this move on leaves a `snapshot`."""
        self.snapshot: Snapshot | None = None
        self.headings: list[Heading] = []
        """The chapters and scenes that the last move opened."""

        self._game = rules.book.game.id
        self._codec = rules.book.codec
        self._scheduler = rules.book.scheduler
        self._manual_dice = manual_dice
        self._table: Table[Any] = Table(state, self)
        self._script: Coroutine[Questions, Any, None] | None = None
        self._chances = {"turn": 0, "action": 0}
        self._stream = "turn"
        """Whose use of chance comes next: the turn's script's, or an action's."""
        self._then_skip: bool | None = None
        """Set by an action that leaves the turn: True for the next one, False to begin afresh."""
        self._move = 0
        self._events: list[StoredEvent] = []

    # Moves

    def begin(self, move: int) -> list[StoredEvent]:
        return self._make(move, self._go_on, True)

    def answer(self, move: int, question: Question, stored: Any) -> list[StoredEvent]:
        return self._make(move, self._answer, question, stored)

    def act(
        self, move: int, action: Action[Any, Any], seat: Seat, prompt: Prompt[Any], stored: Any
    ) -> list[StoredEvent]:
        return self._make(move, self._act, action, seat, prompt, stored)

    def restart(self, move: int, skip: bool) -> list[StoredEvent]:
        return self._make(move, self._go_on, skip)

    def resume(self, move: int, turn: TurnStarted) -> list[StoredEvent]:
        """Run a stored turn up to its first question. Its `turn_started` is not recorded again."""
        return self._make(move, self._resume, turn)

    def _make(self, move: int, step: Callable[..., None], *args: Any) -> list[StoredEvent]:
        self._move, self._events, self.headings = move, [], []
        guarded(self._game, step, *args)
        return self._events

    def _answer(self, question: Question, stored: Any) -> None:
        question.value = question.prompt._load(stored)
        question.stored, question.move = stored, self._move
        others = [each for each in self.questions if each is not question and each.id]
        if not self._run(question):
            self._go_on(skip=True)
        elif others:
            _carry_ids(others, self.questions)

    def _act(self, action: Action[Any, Any], seat: Seat, prompt: Prompt[Any], stored: Any) -> None:
        self._stream, self._then_skip = "action", None
        result = action.perform(self._table, seat, prompt._load(stored))
        if iscoroutine(result) and _step(result, None) is not None:
            result.close()
            raise Misuse(f"the action {action.id!r} asked a question, which only a script can do")
        self._stream = "turn"
        if self._then_skip is None:
            self._renew_questions()
        else:
            self._go_on(skip=self._then_skip)

    def _resume(self, turn: TurnStarted) -> None:
        self._set_up(turn)
        if not self._run(None):
            self._go_on(skip=True)

    # Turns

    def _go_on(self, skip: bool) -> None:
        """Leave the current turn and play on until something is asked or the game ends."""
        self.mismatch = ""
        for _ in range(limits.TURNS_IN_A_MOVE):
            if self._script:
                self._script.close()
            if skip or self.turn is None:
                turn = self._scheduler.after(self.turn, self.state)
            else:
                turn = self._scheduler.again(self.turn, self.state)
            if turn is None:
                self.turn, self.title, self.questions, self._script = None, "", (), None
                self.record(GameEnded(), None)
                return
            self._start(turn)
            if self._run(None):
                return
            skip = True
        raise Runaway(f"{limits.TURNS_IN_A_MOVE:,} turns")

    def _start(self, turn: TurnStarted) -> None:
        if self.snapshot_due is not None and self._move >= self.snapshot_due:
            state = self._codec.dump_state(self.state)
            self.snapshot = Snapshot(self._move, len(self._events), state)
        phase = self._scheduler.phase_of(turn)
        title = phase.title or phase.name.replace("_", " ").capitalize()
        self.title = title(self.state, turn.seat or "") if callable(title) else title
        self.record_as(turn, None, self.title, False)
        self._set_up(turn)

    def _set_up(self, turn: TurnStarted) -> None:
        script: Any = self._scheduler.phase_of(turn).script
        self._script = script(self._table) if turn.seat is None else script(self._table, turn.seat)
        self.turn = turn
        self._chances = {"turn": 0, "action": 0}

    def _run(self, answered: Question | None) -> bool:
        """Resume the script, and say whether it is waiting again."""
        assert self._script is not None
        questions = _step(self._script, answered)
        if questions is None:
            return False
        self._check(questions)
        self.questions = questions
        return True

    def _check(self, questions: Questions) -> None:
        if not questions:
            raise Misuse("the script asked nobody")
        if len(questions) > 1 and len({(q.seat, q.prompt.key) for q in questions}) < len(questions):
            raise Misuse("one seat was asked two prompts with the same key at once")
        for question in questions:
            key = question.prompt.key
            self.check_seated(question.seat, f"{key!r} was put to")
            if not question.aside and not question.prompt._answerable():
                raise Misuse(f"the prompt {key!r} has no legal answer", "no_answer")

    def _renew_questions(self) -> None:
        """Make prompts again from the state that an action has changed."""
        for question in self.questions:
            if question.source is None:
                continue
            prompt = question.source(self.state)
            if not question.aside and not prompt._answerable():
                raise Refused(f"That would leave {question.seat} with no legal answer to give.")
            if not _alike(prompt, question.prompt):
                question.first_id = question.first_id or question.origin or question.id
                question.id = question.origin = ""
            question.prompt = prompt

    # What the table asks of its referee

    def record(self, event: Event[Any], to: Audience) -> None:
        name, version, mechanic, data = self._label(event, to)
        # Applying a decoded copy checks the types, and makes live play identical to a later fold.
        try:
            event = self._codec.load(name, version, data)
        except msgspec.ValidationError as error:
            where = str(error).rpartition(" - at ")[2] if " - at " in str(error) else "a field"
            raise Misuse(f"{where} of the event {name!r} has the wrong type") from error
        event.apply(self.state)
        text = event.tell(self.state)
        if not isinstance(text, str):
            raise Misuse(f"`tell` of the event {name!r} must return a string", "sentence")
        self._events.append(StoredEvent(name, Raw(data), text, version, to, mechanic))

    def record_as(self, event: Event[Any], to: Audience, text: str, mechanic: bool) -> None:
        name, version, _, data = self._label(event, to)
        if not isinstance(text, str):
            raise Misuse("a sentence or a title must be a string")
        self._events.append(StoredEvent(name, Raw(data), text, version, to, mechanic))

    def head(self, title: str, scene: str | None) -> None:
        if not (isinstance(title, str) and isinstance(scene, str | None)):
            raise Misuse("a title, and the kind of a scene, must be strings")
        if len(self.headings) >= limits.EVENTS_IN_A_MOVE:
            raise Runaway(f"{limits.EVENTS_IN_A_MOVE:,} chapters and scenes")
        self.headings.append(Heading(len(self._events), title, scene))

    def _label(self, event: Event[Any], to: Audience) -> tuple[str, int, bool, bytes]:
        if len(self._events) >= limits.EVENTS_IN_A_MOVE:
            raise Runaway(f"{limits.EVENTS_IN_A_MOVE:,} events")
        label = self._codec.labels.get(type(event))
        if label is None:
            name, state = type(event).__name__, type(self.state).__name__
            raise Misuse(f'declare the event as `class {name}(Event[{state}], name="...")`')
        for seat in to or ():
            if seat not in (seats := self.rules.book.game.seats):
                raise _stranger("`to` names something that is no seat", seat, seats)
        return *label, encode(event)

    def check_seated(self, seat: Seat, what: str) -> None:
        if seat not in self.state.seats:
            is_seat = seat in [*self.rules.book.game.seats]
            named = f"the seat {seat}, which" if is_seat else "a seat that"
            raise _stranger(f"{what} {named} is not at the table", seat, self.state.seats)

    def wants_real_dice(self) -> bool:
        return self._manual_dice and self._stream == "turn"

    def next_chance(self) -> str:
        assert self.turn is not None
        self._chances[self._stream] += 1
        return f"{self.turn.serial}/{self._stream}/{self._chances[self._stream]}"

    def roll(self, use: str, /, count: int, sides: int) -> list[int]:
        return chance.faces(self.seed_at(self._move), use, count, sides)

    def pick(self, use: str, /, count: int, size: int) -> list[int]:
        return chance.picks(self.seed_at(self._move), use, count, size)

    def resolve(self, hook: Callable[..., object], args: Any, kwargs: Any) -> Any:
        return self.rules.resolve(hook, args, kwargs)

    def restart_after_action(self, skip: bool) -> None:
        if self._stream != "action":
            raise Misuse("only an action can restart the turn; a script can simply return")
        self._then_skip = skip


def _stranger(what: str, given: object, seats: Iterable[Seat]) -> Misuse:
    """What was given in place of a seat may be a secret, so only a note names it."""
    misuse = Misuse(what)
    misuse.add_note(f"It is {given!r}, and the seats are {', '.join(seats)}.")
    return misuse


def _carry_ids(before: list[Question], now: Questions) -> None:
    """A script that loops asks again what went unanswered. To its seat, it never closed."""
    for new in now:
        if new.id:
            continue
        for old in before:
            same = old.seat == new.seat and old.prompt.key == new.prompt.key
            if same and old.secrecy == new.secrecy and _alike(old.prompt, new.prompt):
                new.id, new.origin, new.first_id = old.id, old.origin, old.first_id


def _alike(one: Prompt[Any], other: Prompt[Any]) -> bool:
    return one is other or one._info() == other._info()


def _step(script: Coroutine[Questions, Any, Any], answered: Question | None) -> Questions | None:
    try:
        questions = script.send(answered)
    except StopIteration:
        return None
    if type(questions) is not tuple:
        raise Misuse("a script can await only the table")
    return questions
