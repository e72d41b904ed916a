"""What every table in memory is set with: a game, some house rules and made-up players."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias

from turntale._basics.errors import Fault
from turntale._basics.paths import expanded
from turntale._engine.codec import FACTS
from turntale._game.changes import PREFIX
from turntale._game.game import Game
from turntale._game.hooks import HouseRule
from turntale._history.files import read_file
from turntale._plugins.plugin import identify
from turntale._verbs.given_files import read_with_notes
from turntale.sessions import Catalog, Store

GameOrId: TypeAlias = str | Game[Any]
HouseRules: TypeAlias = Sequence[str | HouseRule]

Files: TypeAlias = Mapping[str, "str | PathLike[str]"]

MOVES_AT_MOST = 20_000
OPEN_ENDED_MOVES = 300
"""How long a game with no ending is played."""
TIMEOUT_CHANCE = 0.1

_EPOCH = time.time()


class Bench:
    """A game and house rules, each given by its id or as an object that need not be installed."""

    def __init__(
        self,
        game: GameOrId,
        house_rules: HouseRules = (),
        catalog: Catalog | None = None,
        files: Files | None = None,
    ) -> None:
        self.options: dict[str, str] = {}
        """Those that every game is played with."""
        self.files = {
            key: fspath(expanded(Path(path)).absolute()) for key, path in (files or {}).items()
        }
        extra = [each for each in (game, *house_rules) if not isinstance(each, str)]
        self.catalog = copy(catalog or (_with(extra) if extra else _installed()))
        self.registry = self.catalog._registry = copy(self.catalog._registry)
        self.registry.listeners = []  # Nobody's chat should hear of the moves of a test.
        self.info = self.catalog.game(game if isinstance(game, str) else game.id)
        names = [rule if isinstance(rule, str) else rule.id for rule in house_rules]
        self.house_rules = [self.registry.house_rule_id(self.info.id, name) for name in names]
        self.rules = self.registry.rules(self.info.id, self.house_rules)
        self.sizes = range(self.info.min_players, self.info.max_players + 1)

    def notes_on_files(self) -> Iterator[str]:
        for file in self.rules.book.game.files:
            if path := self.files.get(file.key):
                file._parsed(document := read_file(path, file.key))
                read = read_with_notes(self.registry, self.info.id, self.files)
                yield from (*read[file.key].notes, *document.summary)

    def own_events(self) -> list[str]:
        """Name the events that the game declares, leaving out Turntale's."""
        names = (name for name, _ in self.rules.book.codec.classes)
        return [name for name in names if name not in FACTS and not name.startswith(PREFIX)]

    def is_long_enough(self, moves: int) -> bool:
        return self.rules.book.game.open_ended and moves >= OPEN_ENDED_MOVES

    def store(self, clock: Callable[[], float] = lambda: _EPOCH) -> Store:
        """Make a store whose time stands still, unless it is given a `clock`."""
        return Store(":memory:", catalog=self.catalog, clock=clock, _strict=True)


@cache
def _installed() -> Catalog:
    return Catalog()


def _with(extra: Sequence[object]) -> Catalog:
    """An object that fails to load must not give way to an installed plugin of the same id."""
    catalog = Catalog(extra)
    for failure in catalog.failures:
        if (failure.plugin, failure.source) in map(identify, extra):
            raise Fault(f"The plugin {failure.plugin} failed: {failure.message}", "plugin_failed")
    return catalog
