"""Reading one cell, and collecting what is wrong with many."""

import re
import unicodedata
from itertools import dropwhile

from msgspec.structs import replace

from turntale import Refused, Row, plain_text

_FILLER = re.compile(r"'?[-–—]?")
_SMALL = re.compile(r"<small\b.*?</small>", re.IGNORECASE | re.DOTALL)
_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d)(?:(?<=:\d\d:\d\d) ?[AP]M)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,. ]\d{3})+")
_TRUTH = dict.fromkeys(("yes", "y", "x", "true", "1", "✓", "✔", "wahr", "vrai", "ja", "oui"), True)
_TRUTH |= dict.fromkeys(("", "no", "n", "false", "0", "falsch", "faux", "nein", "non"), False)
_MOST_LISTED = 20


class Problems:
    """A designer hears of every mistake at once."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {}

    def add(self, row: Row, column: int | None, message: str) -> None:
        self._found.setdefault(row.at(column), f"{row.at(column)}: {message}")

    def refuse_if_any(self) -> None:
        if found := list(self._found.values()):
            more = [f"And {len(found) - _MOST_LISTED} more."] * (len(found) > _MOST_LISTED)
            raise Refused("\n".join(found[:_MOST_LISTED] + more), "bad_file")


def without_fillers(row: Row) -> Row:
    cells = ["" if _FILLER.fullmatch(cell) else cell for cell in row.cells]
    while cells and not cells[-1]:
        cells.pop()
    return replace(row, cells=cells)


def word(cell: str) -> str:
    """Reduce a name to the form in which case, spaces and punctuation do not count."""
    return re.sub(r"[\s_:?*.'’-]", "", unicodedata.normalize("NFKC", cell).casefold())


def text_and_help(cell: str) -> tuple[str, str]:
    """Small print tells players what to do, so it is kept out of the story."""
    text, small = plain_text(_SMALL.sub("", cell)), plain_text(" ".join(_SMALL.findall(cell)))
    return (text, small) if text else (small, "")


def line(cell: str) -> str:
    return " ".join(plain_text(cell).split())


def number(cell: str) -> int | None:
    """Read a whole number, however a spreadsheet has formatted it; or a time, in seconds."""
    if time := _TIME.fullmatch(cell):
        return sum(int(n or 0) * unit for n, unit in zip(time.groups(), (3600, 60, 1), strict=True))
    try:
        return Row(0, [re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell]).whole(0)
    except Refused:
        return None


def truth(cell: str) -> bool | None:
    whole = number(cell)
    return _TRUTH.get(word(cell) if whole is None else str(whole))


def asks(text: str) -> bool:
    return any(mark in text for mark in "?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}")


def quoted(cell: str) -> str:
    shown = " ".join(cell.split())
    return f"“{shown[:40]}{'…' * (len(shown) > 40)}”"


def is_sentence(text: str) -> bool:
    return asks(text) or text.endswith((".", "!", "…"))


def ignored(row: Row, why: str) -> str:
    return f"{row.at()}: {quoted(' '.join(row.cells))} {why}, so it is ignored."


def from_first_wide_row(rows: list[Row]) -> list[Row]:
    return list(dropwhile(lambda row: sum(map(bool, row.cells)) < 2, rows))
