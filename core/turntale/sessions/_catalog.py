"""The games and house rules that are available."""

import os
from collections.abc import Iterable

from turntale._files.document import Document
from turntale._history.files import read_file
from turntale._plugins.registry import PluginFailure, Registry
from turntale._present.games import game_file, game_info
from turntale._present.replies import GameFile, GameInfo
from turntale._verbs.given_files import GivenFiles, read_with_notes


class Catalog:
    """The installed plugins, and any `extra` ones: modules, `Game`s, `HouseRule`s or `Path`s.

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

    def game_in(self, file: "str | os.PathLike[str] | Document") -> GameFile:
        """Read a file that starts a game by itself, such as a spreadsheet, or refuse it."""
        given = file if isinstance(file, Document) else read_file(os.fspath(file), "")
        return game_file(self._registry, Document(given.name, given.data))

    def read_files(self, game: str, files: GivenFiles) -> dict[str, Document]:
        """Read files to start a game with, or refuse one. Its `notes` say what each leaves out."""
        return read_with_notes(self._registry, self._registry.game_id(game), files)
