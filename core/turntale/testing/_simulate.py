"""Whole games played by stand-ins, and what came up in them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from random import Random
from statistics import mean, median
from typing import Any

from msgspec import Struct

from turntale._basics.errors import Fault, Refused
from turntale._basics.names import made_up_names
from turntale._engine.match import Match
from turntale._engine.records import Move
from turntale._game.actions import Ruling
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.choices import Choice, Confirm, Several, YesNo, _menu
from turntale._game.prompts.form import Form
from turntale.sessions import Session, requests
from turntale.testing._bench import (
    MOVES_AT_MOST,
    TIMEOUT_CHANCE,
    Bench,
    Files,
    GameOrId,
    HouseRules,
)
from turntale.testing._causes import Stuck, cause_of, watchdog


class Lengths(Struct):
    min: int
    median: float
    mean: float
    max: int


class Failure(Struct):
    """A game that faulted or did not end. Simulating one game with its `seed` plays it again."""

    seed: int
    players: int
    move: int
    message: str


class Simulation(Struct, kw_only=True):
    """What came up, counted over all the games. Lengths are of those that reached their end."""

    game: str
    games: int
    finished: int
    moves: Lengths | None
    turns: Lengths | None
    events: dict[str, int]
    actions: dict[str, int]
    options: dict[str, dict[str, int]]
    """By prompt key, or `form.field`: how often each option that was on offer was chosen."""
    never: dict[str, list[str]]
    """The `events`, `actions` and `options` whose count is 0."""
    failures: list[Failure]


def simulate(
    game: GameOrId,
    games: int = 100,
    *,
    players: int | None = None,
    seed: int = 0,
    options: Mapping[str, object] | None = None,
    setup: str | None = None,
    house_rules: HouseRules = (),
    files: Files | None = None,
) -> Simulation:
    """Let stand-ins play whole games in memory, with the seeds `seed`, `seed + 1` and so on.

    Without `players`, the games go through every size of table.
    """
    seeds = range(seed, seed + games)
    bench = Bench(game, house_rules, files=files)
    return play_out(bench, seeds, players, options, setup, lambda session: None)


def play_out(
    bench: Bench,
    seeds: range,
    players: int | None,
    options: Mapping[str, object] | None,
    setup: str | None,
    after_each: Callable[[Session | None], object],
) -> Simulation:
    """`after_each` gets each session when its play stops, or None if it could not begin."""
    tally = _Tally(bench)
    with watchdog() as pat:
        for number in seeds:
            pat()
            size = bench.sizes[number % len(bench.sizes)] if players is None else players
            session = None
            try:
                session = bench.store().new(
                    bench.info.id,
                    made_up_names(size),
                    name=f"{bench.info.id}-{number}",
                    options=options,
                    house_rules=bench.house_rules,
                    seed=number,
                    setup=setup,
                    files=bench.files,
                )
                tally.play(session, pat, Random(number))
            except (Fault, Refused, Stuck) as error:
                if isinstance(error, Refused) and session is None:
                    raise
                move = session._history.head() + 1 if session else 1
                tally.failures.append(Failure(number, size, move, cause_of(error)))
            after_each(session)
    return tally.result(len(seeds))


class _Tally:
    def __init__(self, bench: Bench) -> None:
        self.failures: list[Failure] = []
        self._bench, self._book = bench, (book := bench.rules.book)
        self._moves: list[int] = []
        self._turns: list[int] = []
        self._events = Counter(dict.fromkeys(bench.own_events(), 0))
        self._actions = Counter({a.id: 0 for a in book.game.actions if not isinstance(a, Ruling)})
        self._options: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def play(self, session: Session, pat: Callable[[], None], random: Random) -> None:
        turns_before = self._events["turn_started"]
        state = session._writer.state()
        for record in session._history.records(state.last.move):
            self._count_events(record.move)
        while state.last.phase and not self._bench.is_long_enough(state.last.move):
            pat()
            if state.last.move >= MOVES_AT_MOST:
                where = f"It was in turn {state.last.turn:,} of the phase {state.last.phase}."
                raise Fault(f"The game did not end in {MOVES_AT_MOST:,} moves. {where}", "runaway")
            questions = state.match.questions if isinstance(state.match, Match) else ()
            asked = {(each.seat, each.prompt.key, each.action): each.prompt for each in questions}
            is_late = state.last.due and random.random() < TIMEOUT_CHANCE
            made = session.make(requests.Tick(early=True)) if is_late else session.play_on()
            state = session._writer.state(made)
            move = state.last
            self._count_events(move)
            prompt = asked.get((move.seat or "", move.key, move.action))
            if move.kind == "answer" and prompt:
                self._count_options(prompt, move.value)
        self._moves.append(state.last.move)
        self._turns.append(self._events["turn_started"] - turns_before)

    def _count_events(self, move: Move) -> None:
        for event in move.events:
            self._events[event.name] += 1
        if move.kind == "act":
            self._actions[move.key] += 1

    def _count_options(self, prompt: Prompt[Any], stored: Any) -> None:
        for key, offered, chosen in _choices(prompt, stored):
            counts = self._options[key]
            for id_ in offered:
                counts[id_] = counts.get(id_, 0) + (id_ in chosen)

    def result(self, games: int) -> Simulation:
        options = dict(sorted(self._options.items()))
        return Simulation(
            game=self._book.game.id,
            games=games,
            finished=len(self._moves),
            moves=_lengths(self._moves),
            turns=_lengths(self._turns),
            events=dict(self._events.most_common()),
            actions=dict(self._actions.most_common()),
            options=options,
            never={
                "events": _unused(self._events),
                "actions": _unused(self._actions),
                "options": [
                    f"{k}={id_}" for k, counts in options.items() for id_ in _unused(counts)
                ],
            },
            failures=self.failures,
        )


def _choices(prompt: Prompt[Any], stored: Any) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield the key, the options and the chosen ones of each choice that an answer made."""
    if isinstance(prompt, Form):
        for field in prompt.fields if stored else ():
            for key, offered, chosen in _choices(field, stored[field.key]):
                yield f"{prompt.key}.{key}", offered, chosen
    elif isinstance(prompt, Choice | Several):
        chosen = stored if isinstance(stored, list) else [stored]
        yield prompt.key, [str(option.id) for option in _menu(prompt)], chosen
    elif isinstance(prompt, YesNo) and not isinstance(prompt, Confirm):
        yield prompt.key, ["yes", "no"], [] if stored is None else ["yes" if stored else "no"]


def _lengths(counts: list[int]) -> Lengths | None:
    if not counts:
        return None
    return Lengths(min(counts), median(counts), round(mean(counts), 1), max(counts))


def _unused(counts: Mapping[str, int]) -> list[str]:
    return sorted(name for name, count in counts.items() if not count)
