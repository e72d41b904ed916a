"""Which turn comes next.

The scheduler remembers nothing. The next turn follows from the state and the last `turn_started`
event, so a session can be picked up at any turn.
"""

from collections.abc import Callable, Container, Sequence
from functools import wraps
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from turntale._basics.errors import Misuse
from turntale._game.blame import defined_at
from turntale._game.facts import TurnStarted
from turntale._game.models import Seat, State
from turntale._game.phases import Phase, Repeating, Rounds

_NO_SEAT: Sequence[Seat | None] = (None,)


class Scheduler:
    """Seats that `may_leave` are passed over while they are away, even if `each` names them."""

    def __init__(
        self, entries: Sequence[Phase[Any] | Rounds[Any]], may_leave: Container[Seat] = ()
    ) -> None:
        groups = (e if isinstance(e, Rounds) else Rounds([e]) for e in entries)
        self._groups = [
            replace(group, phases=[_without_absent(each, may_leave) for each in group.phases])
            for group in groups
        ]
        self._in_rounds = {p.name for e in entries if isinstance(e, Rounds) for p in e.phases}
        self.phases = [phase for group in self._groups for phase in group.phases]
        self._group_of = {p.name: n for n, group in enumerate(self._groups) for p in group.phases}
        self._setup_groups = [
            n for n, g in enumerate(self._groups) if g.setup or all(p.setup for p in g.phases)
        ]
        self._index = {phase.name: index for index, phase in enumerate(self.phases)}

    def phase_of(self, turn: TurnStarted) -> Phase[Any]:
        """Find a turn's phase by name, or if the rules have dropped that name, by its place."""
        return self.phases[self._index.get(turn.phase, min(turn.at[0], len(self.phases) - 1))]

    def round_of(self, turn: TurnStarted) -> int:
        """Count from 1 the rounds of the turn's `Rounds`, or if it is in none, of its phase."""
        _, of_group, of_phase, _ = turn.at
        return 1 + (of_group if turn.phase in self._in_rounds else of_phase)

    def has(self, phase: str) -> bool:
        return phase in self._index

    def possible_new_names(self, dropped: str, old: Sequence[str]) -> list[str]:
        """List the new phases in the position that `dropped` had among the `old` ones.

        If there are none, give the phase that follows that position.
        """
        kept = [(place, self._index[name]) for place, name in enumerate(old) if self.has(name)]
        start = max((now + 1 for then, now in kept if then < old.index(dropped)), default=0)
        later = [phase.name for phase in self.phases[start:]]
        return list(takewhile(lambda name: name not in old, later)) or later[:1]

    def step_of_setup(self, turn: TurnStarted) -> tuple[int, int] | None:
        """If a turn is part of the setup, return which step it is in, from 1, and of how many."""
        steps, group = self._setup_groups, self._group_of[self.phase_of(turn).name]
        return (steps.index(group) + 1, len(steps)) if group in steps else None

    @property
    def setup_phases(self) -> set[str]:
        groups = self._groups
        return {each.name for group in groups for each in group.phases if group.setup or each.setup}

    def again(self, turn: TurnStarted, state: State) -> TurnStarted | None:
        """Return the same turn as today's rules see it, or the next if they have no such turn."""
        phase = self.phase_of(turn)
        if (turn.seat is None) != (phase.each is None):
            return self.after(turn, state)
        return replace(turn, phase=phase.name)

    def after(
        self, last: TurnStarted | None, state: State, whole_phase: bool = False
    ) -> TurnStarted | None:
        """Return the turn that follows `last` or its `whole_phase`, or None if the game is over."""
        serial = last.serial + 1 if last else 1
        start = self._group_of[self.phase_of(last).name] if last else 0
        if whole_phase:
            start, last = start + 1, None
        for group in self._groups[start:]:
            if found := self._next_in_group(group, last, state):
                phase, seat, at = found
                return TurnStarted(
                    phase=phase.name,
                    turn=last.turn + 1 if last else 1,
                    seat=seat,
                    of=_turns_in(group, state),
                    serial=serial,
                    at=(self._index[phase.name], *at),
                )
            last = None
        return None

    def _next_in_group(
        self, group: Rounds[Any], last: TurnStarted | None, state: State
    ) -> tuple[Phase[Any], Seat | None, tuple[int, int, int]] | None:
        if group.until and group.until(state):
            return None
        round_ = 0
        if last:
            current, round_ = self.phase_of(last), last.at[1]
            for phase in group.phases[group.phases.index(current) :]:
                if slot := _next_in_phase(phase, last if phase is current else None, state):
                    return phase, slot[0], (round_, *slot[1:])
            round_ += 1
        # Only turns change state, so if this round has none, no later round could have any.
        if _has_round(group, round_, state):
            for phase in group.phases:
                if slot := _next_in_phase(phase, None, state):
                    return phase, slot[0], (round_, *slot[1:])
        return None


def _without_absent(phase: Phase[Any], may_leave: Container[Seat]) -> Phase[Any]:
    if not (may_leave and callable(phase.each)):
        return phase
    each: Callable[[Any], Sequence[Seat]] = phase.each

    @wraps(each)
    def present(state: State) -> list[Seat]:
        return [seat for seat in each(state) if seat in state.seats or seat not in may_leave]

    return replace(phase, each=present)


def _next_in_phase(
    phase: Phase[Any], last: TurnStarted | None, state: State
) -> tuple[Seat | None, int, int] | None:
    if phase.until and phase.until(state):
        return None
    round_ = 0
    if last:
        round_, place = last.at[2:]
        seats = _seats(phase, state)
        # The list of seats can change between turns, so go by the last seat where it is still in.
        if place < len(seats) and seats[place] == last.seat:
            place += 1
        elif last.seat in seats:
            place = seats.index(last.seat) + 1
        if place < len(seats):
            return seats[place], round_, place
        round_ += 1
    if _has_round(phase, round_, state) and (seats := _seats(phase, state)):
        return seats[0], round_, 0
    return None


def _seats(phase: Phase[Any], state: State) -> Sequence[Seat | None]:
    """List the seats of one round. A fixed list may name seats that nobody has filled."""
    if phase.each is None:
        return _NO_SEAT
    if not callable(phase.each):
        return [seat for seat in phase.each if seat in state.seats]
    seats = list(phase.each(state))
    if not all(seat in state.seats for seat in seats):
        wanted = f"a list of seats that are at the table{defined_at(phase.each)}"
        raise Misuse(f"`each` of phase {phase.name!r} must give {wanted}")
    return seats


def _rounds(repeating: Repeating[Any], state: State) -> int | None:
    rounds = repeating.rounds
    if rounds is None:
        return None if repeating.until else 1
    if not callable(rounds):
        return rounds
    if not isinstance(count := rounds(state), int | float | None):
        raise Misuse(f"`rounds` must give a number{defined_at(rounds)}")
    return count


def _has_round(repeating: Repeating[Any], round_: int, state: State) -> bool:
    rounds = _rounds(repeating, state)
    return (rounds is None or round_ < rounds) and (not repeating.when or repeating.when(state))


def _turns_in(group: Rounds[Any], state: State) -> int | None:
    turns = 0
    for phase in group.phases:
        rounds = _rounds(phase, state)
        if rounds is None:
            return None
        if not phase.when or phase.when(state):
            turns += rounds * len(_seats(phase, state))
    rounds = _rounds(group, state)
    return None if rounds is None else rounds * turns
