"""A game in progress: the state, the turn's script, and any actions that are half played.

Each public method makes one move and returns its events. Given the same state, seed and inputs it
returns the same events, which is what replay relies on. If one raises, the match is half way
through a move and must be thrown away.

No script outlives its turn. The next turn waits for half-played actions, and a restart or a skip
drops them. So a match can always be rebuilt from the start of its turn.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from inspect import iscoroutine
from typing import Any

from msgspec import Raw

from turntale._basics import limits
from turntale._basics.errors import Fault, Misuse, Refused
from turntale._engine.recorder import Recorder
from turntale._engine.records import Detour, Opening, Snapshot, StoredEvent, encode
from turntale._engine.references import refers_to_any
from turntale._engine.rulebook import Rules
from turntale._engine.scripts import RunningScript
from turntale._engine.stretches import Stretch
from turntale._game.actions import Action
from turntale._game.asking import Question, Questions, Resumption, SeatIsEmpty
from turntale._game.blame import Runaway, defined_at, guarded
from turntale._game.changes import FieldSet, Joined, Left
from turntale._game.decks import CardsPutBack, Deck
from turntale._game.facts import GameEnded, Told, TurnStarted
from turntale._game.models import Audience, Seat, State
from turntale._game.paths import models_in
from turntale._game.prompts.base import Prompt
from turntale._game.roles import Channel, Rights
from turntale._game.table import Table
from turntale._game.views import Block
from turntale._game.words import player


class TurnFailed(Fault):
    """A new turn failed before it asked anything. The move can be made again with `detour`."""

    def __init__(self, message: str, detour: Detour) -> None:
        super().__init__(message, "rules_failed")
        self.detour = detour


class Match(Recorder):
    def __init__(
        self, rules: Rules, state: State, seed_at: Callable[[int], bytes], opening: Opening
    ) -> None:
        super().__init__(rules, state, seed_at, opening)
        self.title = ""
        self.questions: Questions = ()
        self.mismatch = ""
        """Why the current turn cannot be played, if it cannot. Only `restart` can go on."""
        self.mismatch_cause: Exception | None = None
        self.halted = False
        """Whether the `mismatch` is that the script fails, not that it no longer replays."""
        self.began_afresh = False
        """Whether the last turn that it started was a restart."""
        self.detour: Detour | None = None
        """The way round a failing turn that the next move is to take, if any."""
        self.last_rules = ""
        """The version of the rules that made the last move."""
        self.snapshot_due: int | None = None
        """The first turn to start from this move on leaves a `snapshot`."""
        self.snapshot: Snapshot | None = None
        self.stretches: list[Stretch] = []
        """The parts of this turn that a replay can pass over."""
        self.memo: dict[object, Any] = {}
        """What has been worked out from the state alone. It is emptied when that changes."""
        self._game = rules.book.game.id
        self._scheduler = rules.book.scheduler
        self._table: Table[Any] = Table(state, self)
        self._script = RunningScript()
        self._actions: list[RunningScript] = []
        self._starting: TurnStarted | None = None
        """A turn that this move has begun, and that has yet to ask."""

    def is_busy(self, action: Action[Any, Any], seat: Seat) -> bool:
        """Say whether an action has to wait until the seat has finished a half-played one."""
        return action.asks and any(script.seat == seat for script in self._actions)

    def offer(self, action: Action[Any, Any], seat: Seat) -> Prompt[Any] | None:
        """Return the prompt by which a seat could take an action now."""
        if seat not in self.state.seats or self.is_busy(action, seat):
            return None
        return action._offer(self.state, seat)

    def view(self, viewer: Seat | None) -> list[Block]:
        """Return the game's view. A seat that is not at the table sees an onlooker's."""
        view, seat = self.rules.book.game.view, viewer if viewer in self.state.seats else None
        given = view(self.state, seat) if view else []
        blocks = list(given) if isinstance(given, Iterable) else [None]
        if not all(isinstance(each, Block) for each in blocks):
            raise Misuse(f"the view must be a list of blocks, such as Fields{defined_at(view)}")
        return blocks

    def rights(self, seat: Seat) -> Rights:
        given = self.rules.book.game.rights
        rights = given(self.state, seat) if given and seat in self.state.seats else Rights()
        if not isinstance(rights, Rights):
            raise Misuse("`rights` must return Rights, such as Rights(narrate=False)")
        return rights

    def channels(self, seat: Seat) -> list[Channel[Any]]:
        """List those that a seat is in."""
        return [each for each in self.rules.book.game.channels if seat in each._members(self.state)]

    # Long turns

    def note_stretch(self, move: int, least: int) -> bool:
        """Make a stretch of the moves since a script last advanced, and say whether it did.

        It does so only once `least` of those moves are not yet in any stretch.
        """
        if move - self._script.moved_at < least or self.mismatch:
            return False
        after = max(script.moved_at for script in (self._script, *self._actions))
        if move - max(after, *(each.to for each in self.stretches), 0) < least:
            return False
        state = Raw(guarded(self._game, self._codec.dump_state, self.state))
        actions = [script.action for script in self._actions]
        stretch = Stretch(after, move, state, dict(self._chances), actions)
        self.stretches = [*(each for each in self.stretches if each.after < after), stretch]
        return True

    def pass_over(self, stretch: Stretch) -> bool:
        """Go from the start of a stretch to its end, unless a script holds what it changed.

        Updating that in place would be wrong. Changing an entry of a list and replacing it can
        leave equal states, though a script that holds the entry should see them differ.
        """
        for script in self._actions:
            if script.action not in stretch.actions:
                script.close()
        self._actions = [each for each in self._actions if each.coroutine]
        state, after = self.state, self._codec.load_state(bytes(stretch.state))
        fields = ((f, getattr(state, f), getattr(after, f)) for f in state.__struct_fields__)
        changed = {name: (old, new) for name, old, new in fields if encode(old) != encode(new)}
        scripts = [each for each in (self._script, *self._actions) if each.coroutine]
        olds = (old for old, _ in changed.values())
        if refers_to_any((each.coroutine for each in scripts), olds, besides=(state, self)):
            return False
        for name, (_, new) in changed.items():
            setattr(state, name, new)
        self._chances = dict(stretch.chances)
        self.stretches.append(stretch)
        self._recheck_scripts(None)
        self._gather_questions()
        return True

    def end_at(self, move: int, stretches: list[Stretch]) -> None:
        """Set a rebuilt match up as one whose game ended in `move`."""
        self._script.moved_at, self.stretches = move, stretches

    # Moves

    def begin(self, move: int) -> list[StoredEvent]:
        return self._make(move, self._play_until_asked, True)

    def answer(self, move: int, question: Question, stored: Any) -> list[StoredEvent]:
        return self._make(move, self._answer, question, stored)

    def act(
        self, move: int, action: Action[Any, Any], seat: Seat, prompt: Prompt[Any], stored: Any
    ) -> list[StoredEvent]:
        return self._make(move, self._act, action, seat, prompt, stored)

    def set(self, move: int, changes: list[FieldSet], to: Audience) -> list[StoredEvent]:
        return self._make(move, self._set, changes, to)

    def join(self, move: int, seat: Seat) -> list[StoredEvent]:
        return self._make(move, self._join, seat)

    def leave(self, move: int, seat: Seat) -> list[StoredEvent]:
        return self._make(move, self._leave, seat)

    def time_out(self, move: int, limit: str) -> list[StoredEvent]:
        return self._make(move, self._time_out, limit)

    def restart(self, move: int, skip: bool) -> list[StoredEvent]:
        return self._make(move, self._play_until_asked, skip)

    def resume(self, move: int, turn: TurnStarted) -> list[StoredEvent]:
        """Run a stored turn up to its first question. Its `turn_started` is not recorded again."""
        return self._make(move, self._resume, turn)

    def _make(self, move: int, step: Callable[..., None], *args: Any) -> list[StoredEvent]:
        self._move, self.changes = move, 0
        self._events, self.headings = [], []
        halted_in = self.turn if self.halted else None
        try:
            guarded(self._game, step, *args)
        except Fault as fault:
            if fault.code == "rules_failed" and (detour := self._detour_for(fault, halted_in)):
                raise TurnFailed(fault.message, detour) from fault.__cause__
            raise
        if self.changes:
            self.memo = {}
        self.detour = None
        return self._events

    def _detour_for(self, fault: Fault, halted_in: TurnStarted | None) -> Detour | None:
        failed, tried = self._starting, self.detour or Detour()
        if failed is None or self._move == 1 or tried.halt_at:
            return None
        if halted_in and failed.serial == halted_in.serial:
            return None  # It was only tried again.
        if halted_in and failed.phase == halted_in.phase and not tried.leave_phase:
            return Detour(leave_phase=True)
        return Detour(failed.serial, fault.message, tried.leave_phase)

    def _answer(self, question: Question, stored: Any) -> None:
        question.value = question.prompt._load(stored)
        question.stored, question.move = stored, self._move
        self._wake(question, question)

    def _time_out(self, name: str) -> None:
        for question in self.questions:
            if question.limit and question.limit.name == name:
                return self._wake(question, question.limit)
        raise Refused("That time limit is no longer running.", "stale_prompt")

    def _wake(self, question: Question, resumed: Resumption) -> None:
        script = self._script
        if question.action:
            script = next(each for each in self._actions if each.action == question.action)
        self._run(script, resumed)
        self._settle(script)

    def _act(self, action: Action[Any, Any], seat: Seat, prompt: Prompt[Any], stored: Any) -> None:
        is_private = action._is_private(self.state, seat, answer := prompt._load(stored))
        script = RunningScript(self._move, seat, may_ask=action.asks, private=is_private)
        script.unseen = action.unseen
        self._perform(script, action.perform, answer)
        if script.coroutine and not action.asks:
            raise Misuse(f"the action {action.id!r} asked a question, but has no `asks=True`")
        self._settle(script)

    def _set(self, changes: list[FieldSet], to: Audience) -> None:
        for change in changes:
            self.record(change, to)
        self._settle(None)

    def _join(self, seat: Seat) -> None:
        game, script = self.rules.book.game, RunningScript(self._move, seat)
        if not game.drop_in or seat in self.state.seats or seat not in game.seats:
            raise Refused("That seat cannot be joined.")
        earlier = [*game.seats][: [*game.seats].index(seat)]
        self.record(Joined(seat=seat, place=sum(s in earlier for s in self.state.seats)), None)
        if game.drop_in.welcome:
            self._perform(script, game.drop_in.welcome)
        self._settle(script)

    def _leave(self, seat: Seat) -> None:
        game, script = self.rules.book.game, RunningScript(self._move, seat, may_ask=False)
        if not game.drop_in or seat not in self.state.seats:
            raise Refused("That seat cannot be left.")
        for each in (self._script, *self._actions):
            if seat in each.answered_by:  # Its answers now come last, which no state records.
                each.moved_at = self._move
        for own in self._actions:
            if own.seat == seat:
                own.close()
        if game.drop_in.farewell:
            self._perform(script, game.drop_in.farewell)
        if script.coroutine:
            raise Misuse("a farewell cannot ask anything")
        self.record(Left(seat=seat), None)
        self._settle(script)

    def _resume(self, turn: TurnStarted) -> None:
        if not self._play(turn):
            self._play_until_asked(skip=True)

    # Scripts

    def _perform(self, script: RunningScript, perform: Callable[..., object], *args: Any) -> None:
        self._running = script
        self._actions.append(script)
        with suppress(SeatIsEmpty):
            if iscoroutine(result := perform(self._table, script.seat, *args)):
                script.coroutine = result
                self._run(script, None)

    def _run(self, script: RunningScript, resumed: Resumption) -> None:
        # If it is only rechecking whom it asks, `renew_prompts` will check its old prompts.
        self._running, old = script, script.questions if resumed is None else ()
        recorded = len(self._events)
        script.resume(resumed, self._move)
        has_moved = resumed is not None or len(self._events) != recorded
        if has_moved or not script.is_still_waiting_at(old):
            script.moved_at = self._move
        if script.needed_absent_seat and not script.private:
            what = "An action" if script.action else "The turn"
            self.record_as(Told(), None, f"{what} ends here: it needs someone who has left.", True)
        try:
            self._check_questions(script.questions, old)
        except Exception as error:
            script.add_its_lines(error)
            raise

    def _check_questions(self, questions: Questions, old: Questions) -> None:
        for question in questions:
            key = question.prompt.key
            if question.seat not in self.state.seats:
                self.check_seated(question.seat, f"{key!r} was put to")
            if not (question.aside or question in old or question.prompt._answerable()):
                raise Misuse(f"the prompt {key!r} has no legal answer", "no_answer")

    def _settle(self, moved: RunningScript | None) -> None:
        """After one script has moved, let the others see what has changed, and then play on."""
        if moved is self._script and not self._actions:
            self.questions = self._script.questions
            return None if self._script.coroutine else self._play_until_asked(skip=True)
        self._recheck_scripts(moved)
        done = [each for each in self._actions if not each.coroutine]
        leaving = next((each.then_skip for each in done if each.then_skip is not None), None)
        self._actions = [each for each in self._actions if each.coroutine]
        if leaving is not None or not (self._script.coroutine or self._actions):
            return self._play_until_asked(skip=leaving is not False)
        return self._gather_questions()

    def _gather_questions(self) -> None:
        self.questions = sum([each.questions for each in self._actions], self._script.questions)

    def _recheck_scripts(self, moved: RunningScript | None) -> None:
        if moved and not moved.coroutine and moved.then_skip is not None:
            return  # The turn is over.
        scripts = [self._script, *self._actions]
        stale = [each for each in scripts if each is not moved]
        while stale:
            script, changes = stale.pop(0), self.changes
            if script.coroutine:
                self._run(script, None)
                script.renew_prompts(self.state)
            if self.changes != changes:
                stale = [each for each in scripts if each is not script]

    # Turns

    def end_turn(self) -> None:
        if not self.in_action:
            raise Misuse("only an action can end the turn; a script can simply return")
        self._script.close()
        self._script.moved_at = self._move

    def _play_until_asked(self, skip: bool) -> None:
        """Leave the current turn and play on until something is asked or the game ends."""
        self.mismatch, self.halted = "", False
        whole_phase = bool(self.detour and self.detour.leave_phase)
        for script in self._actions:
            told = f"An action of {player(script.seat)}'s was half played, and is dropped."
            self.record_as(Told(), (script.seat,) if script.unseen else None, told, True)
            script.close()
        self._actions, self.stretches = [], []
        for _ in range(limits.TURNS_IN_A_MOVE):
            self._script.close()
            self.began_afresh = not skip
            if skip or self.turn is None:
                turn = self._scheduler.after(self.turn, self.state, whole_phase)
            else:
                self._put_cards_back(self.turn)
                turn = self._scheduler.again(self.turn, self.state)
            if turn is None:
                self.turn, self.title, self.questions = None, "", ()
                self._script.moved_at = self._move
                self._keep_snapshot()
                self.record(GameEnded(), None)
                return
            self._starting = turn
            self._start(turn)
            is_waiting = self._play(turn)
            self._starting, skip, whole_phase = None, True, False
            if is_waiting:
                return
        raise Runaway(f"{limits.TURNS_IN_A_MOVE:,} turns (in the phase {turn and turn.phase})")

    def _put_cards_back(self, turn: TurnStarted) -> None:
        for path, deck in list(models_in(self.state, [])):
            if isinstance(deck, Deck) and deck._turn == turn.serial and deck._moved:
                self.record(CardsPutBack(deck=path), ())

    def _halts(self, turn: TurnStarted) -> bool:
        return self.detour is not None and self.detour.halt_at == turn.serial

    def _keep_snapshot(self) -> None:
        if self.snapshot_due is not None and self._move >= self.snapshot_due:
            state = self._codec.dump_state(self.state)
            self.snapshot = Snapshot(self._move, len(self._events), state)

    def _start(self, turn: TurnStarted) -> None:
        self._keep_snapshot()
        phase = self._scheduler.phase_of(turn)
        title = phase.title
        if callable(title):
            title = "" if self._halts(turn) else title(self.state, turn.seat or "")
        if not phase.title or (self._halts(turn) and not title):
            title = phase.name.replace("_", " ").capitalize()
        if isinstance(title, str):
            title = title.replace("{turn}", str(turn.turn))
            title = title.replace("{round}", str(self._scheduler.round_of(turn)))
        self.title = title
        self.record_as(turn, None, self.title, False)

    def _play(self, turn: TurnStarted) -> bool:
        """Run a turn's script from its beginning, and say whether the turn goes on."""
        self.turn, self._chances = turn, {}
        self._script, self.questions = RunningScript(), ()
        if self.detour and self._halts(turn):
            self.mismatch, self.halted = self.detour.why, True
            return True
        script: Any = self._scheduler.phase_of(turn).script
        given = () if turn.seat is None else (turn.seat,)
        self._script.coroutine = script(self._table, *given)
        self._run(self._script, None)
        self.questions = self._script.questions
        return self._script.coroutine is not None
