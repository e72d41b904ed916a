"""Writing lines to a terminal or a pipe.

Everything that is drawn passes `Page.line`, which keeps two promises about players' text. It is
never read as markup or as a control code. And whatever spills over a line is indented past that
line's start, so no text can pass for a line of its own.
"""

import os
from typing import TypeAlias

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from turntale.sessions._printable import printable

Part: TypeAlias = str | tuple[str, str]
"""Some text, or some text and its style."""

QUIET, STRONG, ACCENT, WARNING, SECRET = "dim", "bold", "cyan", "yellow", "magenta"

_WIDEST = 100
_NARROWEST_TEXT = 10
_SEAT_COLOURS = ("green", "magenta", "yellow", "blue", "red", "cyan")
_IN_ASCII = str.maketrans("•·│›×→", "--|>x>")


def console(*, plain: bool = False, stderr: bool = False) -> Console:
    """Return a console that interprets nothing. `plain` and `NO_COLOR` turn off all styling."""
    unstyled = plain or bool(os.environ.get("NO_COLOR"))
    return Console(
        stderr=stderr,
        color_system=None if unstyled else "auto",
        markup=False,
        emoji=False,
        highlight=False,
    )


def seat_style(place: int) -> str:
    """Return the colour of the seat at this place in the table's order."""
    return f"bold {_SEAT_COLOURS[place % len(_SEAT_COLOURS)]}"


def glimpse(text: str, width: int = 40) -> str:
    """Return as much of a text as fits on one line of this width."""
    text = " ".join(text.split())
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 3, 1)) + "..."


class Page:
    """A stream of lines. A `plain` page has words where another has pictures."""

    def __init__(self, console: Console, *, plain: bool = False) -> None:
        self.console = console
        self.plain = plain or not console.encoding.startswith("utf")
        self.written = 0
        """How many lines have been written."""
        self._at_gap = True

    @property
    def width(self) -> int:
        return min(self.console.width, _WIDEST)

    def line(self, *parts: Part, lead: Part = "", indent: int = 0) -> None:
        """Write `parts`, hanging from `lead`. Only a terminal's lines are wrapped."""
        margin = self._text((" " * indent, lead))
        hang = " " * cell_len(margin.plain)
        gutter = self._text((hang, (self.sign("│ "), QUIET)))
        body = self._text(parts)
        first, *later = body.split(allow_blank=True) if "\n" in body.plain else [body]
        self._wrap(margin, first, Text(hang))
        for each in later:
            self._wrap(gutter, each, gutter)

    def warn(self, message: str) -> None:
        self.line((message, WARNING), lead=("! ", WARNING))

    def gap(self) -> None:
        """Leave one blank line, however often this is asked."""
        if not self._at_gap:
            self._write(Text())
            self._at_gap = True

    def heading(self, title: str, note: str = "") -> None:
        self.gap()
        parts: list[Part] = [(title, STRONG), (self.sign(" · ") + note if note else "", QUIET)]
        if self.plain:
            self.line(*parts, lead="== ")
        else:
            rest = self.width - cell_len(self._text(parts).plain) - 4
            self.line(*parts, (" " + "─" * rest if rest > 0 else "", ACCENT), lead=("── ", ACCENT))

    def begin_line(self, text: str) -> None:
        """Write the start of a line that someone will type the rest of."""
        self._at_gap = False
        self.console.file.write(self._encodable(self._text([text])).plain)

    def sign(self, symbols: str) -> str:
        """Return punctuation as it is, or on a plain page, as ASCII."""
        return symbols.translate(_IN_ASCII) if self.plain else symbols

    def _text(self, parts: tuple[Part, ...] | list[Part]) -> Text:
        text = Text(end="")
        for part in parts:
            words, style = (part, "") if isinstance(part, str) else part
            text.append(printable(words).replace("\t", " "), style or None)
        return text

    def _wrap(self, margin: Text, body: Text, hang: Text) -> None:
        if not self.console.is_terminal:
            self._write(margin + body)
            return
        room = max(self.width - cell_len(margin.plain), _NARROWEST_TEXT)
        for number, row in enumerate(body.wrap(self.console, room, overflow="fold")):
            row.rstrip()
            self._write((hang if number else margin) + row)

    def _write(self, row: Text) -> None:
        self.written, self._at_gap = self.written + 1, False
        if self.console.is_terminal and self.console.color_system:
            self.console.print(self._encodable(row), soft_wrap=True)
        else:  # Many times faster, which a long log needs.
            self.console.file.write(self._encodable(row).plain.rstrip() + "\n")

    def _encodable(self, row: Text) -> Text:
        encoding = self.console.encoding
        if not encoding.startswith("utf"):
            row.plain = row.plain.encode(encoding, "replace").decode(encoding)
        return row
