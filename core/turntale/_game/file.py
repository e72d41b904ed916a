"""A file that a game takes."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from traceback import walk_tb
from typing import Generic, TypeVar

from msgspec import Struct

from turntale._basics import limits
from turntale._basics.errors import Misuse, Refused
from turntale._files.document import Document
from turntale._files.rows import Row
from turntale._game.blame import call_game, describe
from turntale._game.models import State

T = TypeVar("T")

_MOST_NOTES = 200


class About(Struct, frozen=True):
    """What a file says of the game that it holds. What is left empty stays the plugin's own."""

    title: str = ""
    summary: str = ""
    credit: str = ""


class File(Struct, Generic[T]):
    """Content that a table brings, such as a deck or a playset. `parse` makes it what rules read.

    `default` is the plugin's own file. With none it has to be given, unless it is `optional`, and
    then `parse` gets an empty document.
    """

    key: str
    title: str
    parse: Callable[[Document], T]
    default: Path | None = None
    optional: bool = False
    help: str = ""
    suffixes: Sequence[str] = ()
    """A file whose name ends in one of these, such as `.csv`, starts this game by itself."""
    template: Path | None = None
    """A CSV file to start from, which `plugin new` writes out."""
    about: Callable[[T], About] | None = None
    recognises: Callable[[Document], bool] | None = None
    """A file that it accepts starts this game, whichever game has that file's suffix."""
    kept_in: str = ""
    """Lets a session `load` more such files. It names a `list[int]` of the state, to list them."""
    combine: Callable[[list[T]], T] = itemgetter(-1)
    """Makes one content of those files', oldest first."""
    pictures: bool = False
    """`parse` may call `Document.picture`, so a session takes pictures with it."""

    def of(self, state: State) -> T:
        """Return this session's content. Other sessions share it, so never change it."""
        try:
            files = state._files  # type: ignore[attr-defined]
            content: T = files[self.key]
        except (AttributeError, KeyError):
            message = (
                f"list the file {self.key!r} in the game's `files`, and give it the real state"
            )
            raise Misuse(message) from None
        if self.kept_in and (moves := tuple(getattr(state, self.kept_in))):
            if (self.key, moves) not in files:
                files[self.key, moves] = self.combine([files[self.key, each] for each in moves])
            content = files[self.key, moves]
        return content

    def _parsed(self, document: Document) -> T:
        """Parse a file, or refuse it by name. Whatever `parse` raises, the file has caused."""
        try:
            if len(document.data) > limits.FILE_BYTES:
                raise Refused(f"It is over the limit of {limits.FILE_BYTES >> 20} MiB.", "too_long")
            content = call_game(self.parse, document)
        except Exception as error:
            code = error.code if isinstance(error, Refused) else "bad_file"
            cause = _cause(error)
            gap = "\n" if "\n" in cause else " "
            message = f"{document.name or self.title} cannot be used.{gap}{cause}"
            code = "bad_file" if code == "against_rules" else code
            raise Refused(message, code, field=self.key) from error
        notes = list(dict.fromkeys(document.notes))
        document.notes = notes[:_MOST_NOTES]
        if len(notes) > _MOST_NOTES:
            document.notes.append(f"And {len(notes) - _MOST_NOTES:,} more.")
        return content


def _cause(error: Exception) -> str:
    """Only whoever supplies a file is told this, so an exception's own message is no secret."""
    if isinstance(error, Refused) and error.code != "against_rules":
        return error.message
    cause = str(error) if isinstance(error, Refused) else f"{describe(error)}: {error}."
    frames = [frame for frame, _ in walk_tb(error.__traceback__)][::-1]
    rows = (each for frame in frames for each in frame.f_locals.values() if isinstance(each, Row))
    return row.refuse(cause).message if (row := next(rows, None)) else cause
