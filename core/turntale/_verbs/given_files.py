"""Gathering the files and the pictures that a session is given."""

import os
from collections.abc import Mapping
from copy import copy
from typing import Any, TypeAlias

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.matching import find_or_refuse, loose
from turntale._basics.paths import expanded
from turntale._engine.chain import file_digest
from turntale._engine.records import FileRef
from turntale._files.document import Document
from turntale._files.picture_sets import (
    PICTURES,
    PictureSet,
    check_size,
    in_folder,
    listing_of,
    named_in,
)
from turntale._game.game import Game
from turntale._history.files import read_file, reading_of
from turntale._plugins.registry import Registry

GivenFiles: TypeAlias = "Mapping[str, str | os.PathLike[str] | Document]"


def read_given(registry: Registry, game_name: str, given: GivenFiles) -> dict[str, Document]:
    """Read files as they were given, with any pictures that they name."""
    game = registry.rules(registry.game_id(game_name), []).book.game if given else None
    if game and takes_pictures(game):
        return read_with_notes(registry, game.id, given)
    return _documents(given)


def read_with_notes(registry: Registry, game: str, given: GivenFiles) -> dict[str, Document]:
    """Read the files that are given for a new session, or refuse one, as starting it would."""
    declared = registry.rules(game, []).book.game
    read = _keyed(declared, _documents(given, takes_pictures(declared)))
    files, pictures = {}, dict[str, bytes]()
    if source := read.get(PICTURES) if takes_pictures(declared) else None:
        listing_of(source)
    for file in (each for each in declared.files if each.key in read):
        files[file.key] = document = copy(read[file.key])
        ref = _ref_of(document)
        reading = reading_of(registry, game, file, ref, {ref.digest: document.data}.__getitem__)
        document.notes = list(reading.notes)
        pictures |= named_in(document, reading.pictures, source) if reading.pictures else {}
    return files | ({PICTURES: PictureSet(pictures)} if pictures else {})


def opening_files(
    registry: Registry, game: Game[Any], given: Mapping[str, Document]
) -> tuple[dict[str, Document], dict[str, bytes]]:
    """Return the files and the pictures that a session begins with: given, or the plugin's own."""
    files = _keyed(game, given)
    for key, file in ((each.key, each) for each in game.files):
        if key not in files and file.default:
            files[key] = read_file(file.default, key)
        elif key not in files and not file.optional:
            message = f"{game.title} needs a file: {file.title}. Give it with --file {key}=PATH."
            raise Refused(message, "bad_file", field=key)
    pictures = in_folder(game.pictures) if game.pictures else {}
    if takes_pictures(game):
        files = read_with_notes(registry, game.id, files)
        if isinstance(named := files.pop(PICTURES, None), PictureSet):
            pictures |= named.fitted
    check_size(pictures)
    return files, pictures


def takes_pictures(game: Game[Any]) -> bool:
    return any(file.pictures for file in game.files)


def refs_of(files: Mapping[str, Document]) -> dict[str, FileRef]:
    return {key: _ref_of(file) for key, file in files.items()}


def _ref_of(file: Document) -> FileRef:
    name = "".join(each if each.isprintable() else "?" for each in file.name[-limits.NAME :])
    return FileRef(name, file_digest(file.data))


def _documents(files: GivenFiles, with_pictures: bool = False) -> dict[str, Document]:
    return {
        key: each
        if isinstance(each, Document)
        else _document_at(os.fspath(each), key, with_pictures)
        for key, each in files.items()
    }


def _document_at(path: str, key: str, with_pictures: bool) -> Document:
    if not (with_pictures and loose(key) == PICTURES):
        return read_file(path, key)
    source = Document(path, b"")  # Only what is wanted of it will be read.
    source.path = expanded(path)
    return source


def _keyed(game: Game[Any], given: Mapping[str, Document]) -> dict[str, Document]:
    keys = [file.key for file in game.files] + [PICTURES] * takes_pictures(game)
    declared = dict.fromkeys(keys, ())
    return {find_or_refuse("file", name, declared): document for name, document in given.items()}
