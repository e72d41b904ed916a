"""Giving a session's rules its files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from turntale._basics import limits
from turntale._basics.errors import Fault, Refused
from turntale._basics.paths import expanded, read_up_to
from turntale._engine.records import FileRef, Move, Opening
from turntale._engine.rulebook import Rules
from turntale._files.digest import digest_of
from turntale._files.document import Document
from turntale._game.file import File
from turntale._plugins.registry import Registry


class UnreadableFile(Fault):
    """Its `reason` may quote the file, which is not for every seat to see."""

    def __init__(self, game: str, refusal: Refused) -> None:
        message = f"The rules of {game} cannot read the session's file {refusal.field}."
        super().__init__(message, "rules_failed")
        self.reason = refusal.message


class ParsedFile(NamedTuple):
    """What a game has made of a file."""

    content: Any
    digest: str
    notes: list[str]
    pictures: list[str]


def reading_of(
    registry: Registry,
    game: str,
    file: File[Any],
    ref: FileRef,
    read: Callable[[str], bytes],
    legacy: bool = False,
) -> ParsedFile:
    """Parse a file, unless that was done lately. `read` returns its bytes by their digest."""

    def parse() -> ParsedFile:
        document = Document(ref.name, read(ref.digest))
        document.legacy = legacy
        content = file._parsed(document)
        return ParsedFile(content, digest_of(content), document.notes, [*document._pictures])

    return registry.parsed_files.get((game, file.key, ref.name, ref.digest, legacy), parse)


class _SessionFiles(dict[Any, Any]):
    """A file that a later move brought is under its key and that move. It is read when needed."""

    def __init__(self, read: Callable[[str, int], Any]) -> None:
        self._read = read

    def __missing__(self, wanted: str | tuple[str, int]) -> Any:
        if isinstance(wanted, str):
            raise KeyError(wanted)
        return self.setdefault(wanted, self._read(*wanted))


def session_rules(
    registry: Registry,
    opening: Opening,
    read: Callable[[str], bytes],
    move_at: Callable[[int], Move] | None = None,
) -> Rules:
    """Raises `Fault` if the game is missing, or now refuses one of the files."""
    rules = registry.rules(opening.game, opening.house_rules)
    declared = {file.key: file for file in rules.book.game.files}

    def content(key: str, move: int) -> Any:
        file, refs = declared[key], move_at(move).files if move_at and move > 1 else opening.files
        try:
            if (ref := refs.get(key)) is None:
                # It is optional, or the game has only since begun to take it.
                own = read_file(file.default, key) if file.default else Document("", b"")
                return file._parsed(own)
            reading = reading_of(registry, opening.game, file, ref, read, legacy=not ref.reading)
        except Refused as refusal:
            raise UnreadableFile(opening.game, refusal) from refusal
        if ref.reading not in ("", reading.digest) and key not in rules.changed_files:
            rules.changed_files.append(key)
            rules.version += f" {key}={reading.digest[:8]}" * (move == 1)
        return reading.content

    rules.files = _SessionFiles(content)
    rules.files.update({key: content(key, 1) for key in declared})
    return rules


def read_file(path: str | Path, key: str) -> Document:
    data = read_up_to(path, limits.FILE_BYTES, key)
    document = Document(Path(path).name, data)
    document.path = expanded(path)
    return document
