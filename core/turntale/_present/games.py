"""Describing a game to someone who might start one."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from turntale._basics import limits
from turntale._basics.errors import Refused, some
from turntale._files.document import Document
from turntale._game.actions import Ruling
from turntale._game.blame import guarded
from turntale._game.file import About, File
from turntale._game.game import Game
from turntale._plugins.registry import Registry
from turntale._present.replies import ActionInfo, FileInfo, GameFile, GameInfo, OptionInfo


def game_info(registry: Registry, id_: str, files: Mapping[str, Any] = {}) -> GameInfo:
    """`files` are the parsed ones of a session, which may say what game it is."""
    book, plugin = registry.games[id_]
    game, seats = book.game, list(book.game.seats)
    defaults = book.option_defaults(seats)
    about = about_game(game, files)
    is_itself = about.title == game.title  # Otherwise it is a file's game, of unknown length.
    return GameInfo(
        id=game.id,
        title=about.title,
        summary=about.summary,
        credit=about.credit,
        source=plugin.source,
        seats=dict(game.seats),
        min_players=game._fewest_players,
        max_players=len(seats),
        phases=[phase.name for phase in book.scheduler.phases],
        options=[
            OptionInfo(option._info(), defaults[key], game.at_one_keyboard.get(key))
            for key, option in {each.key: each for each in game.options}.items()
        ],
        dice=game.dice,
        files=[
            FileInfo(
                f.key,
                f.title,
                f.help,
                not (f.default or f.optional),
                [*f.suffixes],
                bool(f.kept_in),
                f.pictures,
            )
            for f in game.files
        ],
        drop_in=bool(game.drop_in),
        length=game.length * is_itself,
        mood=game.mood * is_itself,
        for_newcomers=game.for_newcomers,
        hidden_roles=game.hidden_roles,
        channels={each.id: each.title for each in game.channels},
        actions=[
            ActionInfo(a.id, a.title, isinstance(a, Ruling), [s for s in seats if a._allows(s)])
            for a in game.actions
        ],
        setups={setup.id: setup.title for setup in game.setups},
        hooks=[hook.__name__ for hook in game.hooks],
        house_rules={r.id: r.title for r, _ in registry.house_rules.values() if r.game == id_},
    )


def about_game(game: Game[Any], files: Mapping[str, Any]) -> About:
    said = next((each for each in game.files if each.about and each.key in files), None)
    own = guarded(game.id, said.about, files[said.key]) if said and said.about else About()
    return About(own.title or game.title, own.summary or game.summary, own.credit or game.credit)


def game_file(registry: Registry, document: Document) -> GameFile:
    id_, file = _recogniser_of(registry, document) or taker_of(registry, document.name)
    content = file._parsed(document)
    return GameFile(game_info(registry, id_, {file.key: content}), file.key, document.notes)


def _recogniser_of(registry: Registry, document: Document) -> tuple[str, File[Any]] | None:
    for id_, (book, _) in registry.games.items() if len(document.data) <= limits.FILE_BYTES else ():
        for file in book.game.files:
            with suppress(Refused):  # The game that has its suffix will say what is wrong.
                copy = Document(document.name, document.data)
                if file.recognises and guarded(id_, file.recognises, copy):
                    return id_, file
    return None


def taker_of(registry: Registry, name: str) -> tuple[str, File[Any]]:
    """Return the game that a file of this name starts. Of several, the first loaded has it."""
    files = [(id_, file) for id_, (book, _) in registry.games.items() for file in book.game.files]
    for id_, file in files:
        if PurePath(name).suffix.lower() in file.suffixes:
            return id_, file
    known = some(dict.fromkeys(suffix for _, file in files for suffix in file.suffixes))
    hint = f" Save it as one of: {known}." * bool(known)
    raise Refused(f"No game starts from a file such as {PurePath(name).name}.{hint}", "bad_file")
