"""Writing a file whole or not at all."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

from turntale._basics.paths import expanded
from turntale._client.linked import LinkedBook
from turntale.sessions import Book, Refused

_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal", "-lock")

_PICTURE = re.compile(r"picture-\d+\.(?:png|jpg|svg)")

StoryFormat = Literal["md", "html", "epub"]
_STORY_FORMATS: dict[str, StoryFormat] = {".html": "html", ".htm": "html", ".epub": "epub"}


def story_format(path: Path) -> StoryFormat:
    """Return the format of story that a file's name asks for."""
    return _STORY_FORMATS.get(path.suffix.lower(), "md")


def story_bytes(book: Book | LinkedBook, format: StoryFormat, folder: str = "") -> Iterator[bytes]:
    """A document is UTF-8, whatever the locale."""
    if format == "epub":
        return iter([book.epub()])
    return (each.encode() for each in (book.html() if format == "html" else book.markdown(folder)))


def write_story(
    book: Book | LinkedBook, format: StoryFormat, path: Path, store: Path | None, private: bool
) -> None:
    """Markdown's pictures go in a folder beside it, and replace those of an earlier copy."""
    folder = expanded(path).parent / f"{path.stem}-pictures"
    with written(path, store, private=private) as file:
        is_stream = not file.seekable() or expanded(path).is_char_device()
        file.buffer.writelines(story_bytes(book, format, "" if is_stream else folder.name))
        if format != "md" or is_stream:
            return
        for old in folder.glob("picture-*"):  # It may since have been struck.
            if _PICTURE.fullmatch(old.name):
                old.unlink()
        for name, data in book.pictures():
            if _PICTURE.fullmatch(name):  # A server has named it.
                folder.mkdir(exist_ok=True)
                with written(folder / name, private=private) as picture:
                    picture.buffer.write(data)


@contextmanager
def written(path: Path, store: Path | None = None, *, private: bool = False) -> Iterator[TextIO]:
    """Give a UTF-8 file that takes the place of `path` only once it is complete and on disk.

    It never replaces a database. `store` is the file of the one that is open, if any is. A
    `private` file is readable by its owner alone.
    """
    try:
        named = expanded(path)
        if named.exists() and not named.is_file():  # A device or a pipe cannot be swapped.
            with named.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = Path(os.path.realpath(named))
        if _is_database(target, store):
            message = f"Cannot write {path}: it holds a store of sessions. Choose another name."
            raise Refused(message, "bad_file")
        with _replacing(target, private) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.", "bad_file") from None


def _is_database(path: Path, store: Path | None) -> bool:
    for suffix in _SQLITE_COMPANIONS:
        if path.name.endswith(suffix):
            path = Path(str(path).removesuffix(suffix))
    if not path.is_file():
        return False
    # Closing any handle on the open store would drop SQLite's locks, so that file is not read.
    if store is not None and path.samefile(store):
        return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


@contextmanager
def _replacing(target: Path, private: bool) -> Iterator[TextIO]:
    draft = target.with_name(f".turntale-{secrets.token_hex(6)}.part")
    if target.exists():
        target.open("a").close()  # A swap would get past a file that is marked read-only.
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("w", encoding="utf-8", newline="") as file:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
