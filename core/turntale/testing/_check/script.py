"""A game written down as `turntale new` and `turntale run` take it, and the games worth playing."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from turntale._basics.names import made_up_names
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.choices import Choice, Confirm, YesNo, _menu
from turntale._game.prompts.numbers import Number
from turntale.sessions import Fault, Refused, Session, requests
from turntale.testing._bench import Bench

Played: TypeAlias = (
    requests.Answer
    | requests.Act
    | requests.Restart
    | requests.Set
    | requests.Join
    | requests.Leave
    | requests.Tick
)
Script: TypeAlias = list[Played | dict[str, Any]]
"""Lines for `turntale run`: the moves, and then perhaps a `show`."""

SHOW_ALL = {"do": "show", "all": True}

_WIDEST_NUMBER_OPTION = 20


class Start(Struct):
    game: str
    players: list[str]
    seed: int
    options: dict[str, str]
    house_rules: list[str]
    setup: str | None
    manual_dice: bool
    files: dict[str, str] = {}

    def session(self, bench: Bench) -> Session:
        return bench.store().new(**asdict(self))

    def arguments(self) -> list[str]:
        return [
            self.game,
            *(f"--player={name}" for name in self.players),
            f"--seed={self.seed}",
            *(f"--option={key}={value}" for key, value in self.options.items()),
            *(f"--house-rule={rule}" for rule in self.house_rules),
            *(f"--file={key}={path}" for key, path in self.files.items()),
            *([f"--setup={self.setup}"] if self.setup else []),
            *(["--dice=manual"] if self.manual_dice else []),
        ]


def as_json(value: object) -> object:
    """Return a value as it would be read back from a script."""
    return msgspec.json.decode(msgspec.json.encode(value))


def showing(viewer: str | None) -> dict[str, Any]:
    return {"do": "show"} | ({"as": viewer} if viewer else {})


def starts(bench: Bench, seed: int) -> Iterator[Start]:
    """Yield ways to start without end. The first `enough_starts` leave nothing untried."""
    sizes, setups = bench.sizes, list(bench.info.setups)
    fixed = [(size, setup) for setup in (None, *setups) for size in sizes]
    random = Random(seed)
    decks = {each.key: _shuffled(each, random) for each in bench.rules.book.game.options}
    for index in range(2**63):
        size, setup = fixed[index % len(fixed)]
        plain = index < len(fixed)
        options = {} if plain else {key: next(deck) for key, deck in decks.items()}
        manual = not plain and (index - len(fixed)) % 3 == 0
        players = made_up_names(size)
        start = Start(
            bench.info.id, players, seed + index, options, bench.house_rules, setup, manual
        )
        yield replace(start, files=bench.files, options=options | bench.options)


def accepted(bench: Bench, start: Start) -> Start:
    """Leave out the options that the rules turn down, alone or in this mix."""
    kept = replace(start, options=bench.options)
    for key, value in start.options.items():
        wider = replace(kept, options=kept.options | {key: value})
        with suppress(Refused):
            with suppress(Fault):  # That is for the trial to find.
                wider.session(bench)
            kept = wider
    return kept


def enough_starts(bench: Bench) -> int:
    """Each size of table with each setup and with none; then each value of each option."""
    values = (len(_values(option, Random(0))) for option in bench.rules.book.game.options)
    return len(bench.sizes) * (len(bench.info.setups) + 1) + max([2, *values])


def _shuffled(option: Prompt[Any], random: Random) -> Iterator[str]:
    while values := _values(option, random):
        yield from random.sample(values, len(values))


def _values(option: Prompt[Any], random: Random) -> list[str]:
    """List values of an option as they would be typed: all, the extremes, or some at random."""
    if isinstance(option, Choice):
        return [str(each.id) for each in _menu(option)]
    if isinstance(option, YesNo) and not isinstance(option, Confirm):
        return ["yes", "no"]
    if isinstance(option, Number):
        return [str(option.min), str(min(option.max, option.min + _WIDEST_NUMBER_OPTION))]
    invented = (option._invent(random) for _ in range(2))
    return [v if isinstance(v, str) else msgspec.json.encode(v).decode() for v in invented]
