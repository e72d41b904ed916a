"""Keeping the story."""

from itertools import count
from pathlib import Path

from turntale._cli.drawing.page import STRONG
from turntale._cli.files import story_format
from turntale._cli.play.question import Question, menu, yes_or_no
from turntale._cli.play.sitting import Leaving, Sitting
from turntale._rules.errors import brief
from turntale._rules.prompts.base import Option
from turntale.sessions import Refused
from turntale.sessions._door import expanded


def offer(sitting: Sitting) -> Question:
    """Return the last question of a game."""
    paths = {format: _free_path(sitting, format) for format in ("html", "md")}
    ways = [
        Option("html", "Yes, as a page for the browser", str(paths["html"])),
        Option("md", "Markdown", str(paths["md"])),
        Option("no", "No, not now"),
    ]

    def answered(way: object) -> None:
        if path := paths.get(str(way)):
            _write(sitting, path)
        raise Leaving

    help = "/story tells it here first, and /undo takes back the last move."
    return Question(menu("Would you like to keep the story?", ways, help), answered)


def save(sitting: Sitting, name: str) -> None:
    """Write the story so far to a file, asking before it replaces one."""
    try:
        path = expanded(name) if name else _free_path(sitting, "md")
        taken = path.exists()
    except OSError as error:
        raise Refused(f"{brief(name)} cannot be a file's name.", "bad_file") from error
    if taken:
        prompt = yes_or_no(f"{path} already exists. Replace it?")
        sitting.ask(prompt, lambda sure: _write(sitting, path) if sure else None)
    else:
        _write(sitting, path)


def _write(sitting: Sitting, path: Path) -> None:
    try:
        with sitting.written(path) as file:
            file.writelines(sitting.session.story(sitting.alone, format=story_format(path)))
    except Refused as refusal:
        raise Refused(f"{refusal.message} /save FILE writes it elsewhere.", refusal.code) from None
    sitting.page.line("The story is in ", (str(path.resolve()), STRONG))


def _free_path(sitting: Sitting, format: str) -> Path:
    stem = "".join(c if c.isalnum() or c in "-_" else "-" for c in sitting.session.name[:50])
    paths = (Path(f"{stem}-{n}.{format}" if n > 1 else f"{stem}.{format}") for n in count(1))
    return next(path for path in paths if not path.exists())
