"""Keeping the story."""

from itertools import count
from pathlib import Path

from turntale import Option
from turntale._client.basics import brief, expanded
from turntale._client.output_files import story_format, write_story
from turntale._terminal.dialog import Dialog, menu, yes_or_no
from turntale._terminal.drawing.page import STRONG
from turntale._terminal.game import Leaving, TerminalGame
from turntale.sessions import Refused


def offer(terminal: TerminalGame) -> Dialog:
    """Return the last question of a game."""
    paths = {format: _free_path(terminal, format) for format in ("html", "md", "epub")}
    ways = [
        Option("html", "Yes, as a page for the browser", str(paths["html"])),
        Option("md", "Markdown", str(paths["md"])),
        Option("no", "No, not now"),
        Option("epub", "An e-book", str(paths["epub"])),
    ]
    if terminal.alone:
        paths["own"] = _free_path(terminal, "own.html")
        ways.append(Option("own", "My own copy, with my secrets in it", str(paths["own"])))

    def answered(way: object) -> None:
        if path := paths.get(str(way)):
            _write(terminal, path, terminal.alone if way == "own" else None)
        raise Leaving

    help = "/story tells it here first, and /edit gives it a title. /undo takes back a move."
    return Dialog(menu("Would you like to keep the story?", ways, help), answered)


def save(terminal: TerminalGame, name: str) -> None:
    """Write the story so far to a file, asking before it replaces one."""
    try:
        path = expanded(name) if name else _free_path(terminal, "md")
        taken = path.exists()
    except OSError as error:
        raise Refused(f"{brief(name)} cannot be a file's name.", "bad_file") from error
    if taken:
        prompt = yes_or_no(f"{path} already exists. Replace it?")
        terminal.ask(prompt, lambda sure: _write(terminal, path) if sure else None)
    else:
        _write(terminal, path)


def _write(terminal: TerminalGame, path: Path, seat: str | None = None) -> None:
    """Only a seat's own copy holds any secret."""
    try:
        book = terminal.session.book(seat)
        write_story(book, story_format(path), path, terminal.store_path, private=bool(seat))
    except Refused as refusal:
        raise Refused(f"{refusal.message} /save FILE writes it elsewhere.", refusal.code) from None
    terminal.page.line("The story is in ", (str(path.resolve()), STRONG))


def _free_path(terminal: TerminalGame, format: str) -> Path:
    stem = "".join(c if c.isalnum() or c in "-_" else "-" for c in terminal.session.name[:50])
    paths = (Path(f"{stem}-{n}.{format}" if n > 1 else f"{stem}.{format}") for n in count(1))
    return next(path for path in paths if not path.exists())
