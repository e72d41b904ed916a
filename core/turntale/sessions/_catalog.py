"""The games and house rules that are available."""

from collections.abc import Iterable

from turntale._plugins.registry import PluginFailure, Registry
from turntale._present.games import game_info
from turntale._present.replies import GameInfo


class Catalog:
    """The installed plugins, and any `extra` ones: modules, `Game`s or `HouseRule`s.

    An extra takes the place of an installed plugin with the same id. A plugin that cannot be
    loaded is listed in `failures`, and the rest go on working.
    """

    def __init__(self, extra: Iterable[object] = (), *, installed: bool = True) -> None:
        self._registry = Registry(extra, installed)
        self.failures: list[PluginFailure] = self._registry.failures

    def games(self) -> list[GameInfo]:
        return [self.game(id_) for id_ in sorted(self._registry.games)]

    def game(self, name: str) -> GameInfo:
        """Describe a game, named by its id or its title, in any letter case."""
        return game_info(self._registry, self._registry.game_id(name))
