"""Giving a session's rules its files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from turntale._basics import limits
from turntale._basics.errors import Fault, Refused
from turntale._engine.records import Opening
from turntale._engine.rulebook import Rules
from turntale._files.document import Document
from turntale._paths import expanded
from turntale._plugins.registry import Registry
from turntale._rules.file import File


def session_rules(registry: Registry, opening: Opening, read: Callable[[str], bytes]) -> Rules:
    """`read` returns a stored file by its digest."""
    try:
        return rules_with_files(registry, opening, read)
    except Refused as refusal:
        # Its message may quote the file, which is not for every seat to see.
        message = f"The rules of {opening.game} cannot read the session's file {refusal.field}."
        raise Fault(message, "rules_failed") from refusal


def rules_with_files(registry: Registry, opening: Opening, read: Callable[[str], bytes]) -> Rules:
    """Raises `Refused` for a file that the game cannot use."""
    rules = registry.rules(opening.game, opening.house_rules)
    for file in rules.book.game.files:
        if stored := opening.files.get(file.key):
            key = opening.game, file.key, stored.name, stored.digest
            parse = partial(_parsed, file, stored.name, partial(read, stored.digest))
            rules.files[file.key] = registry.parsed_files.get(key, parse)
        else:  # It is optional, or the game has only since begun to take it.
            own = read_file(file.default, file.key) if file.default else Document("", b"")
            rules.files[file.key] = file._parsed(own)
    return rules


def _parsed(file: File[Any], name: str, read: Callable[[], bytes]) -> Any:
    return file._parsed(Document(name, read()))


def read_file(path: str | Path, key: str) -> Document:
    """Read no more of a file than shows that it is too large."""
    try:
        with expanded(path).open("rb") as file:
            return Document(Path(path).name, file.read(limits.FILE_BYTES + 1))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "that is no path"
        raise Refused(f"Cannot read {path}: {cause}.", "bad_file", field=key) from None
