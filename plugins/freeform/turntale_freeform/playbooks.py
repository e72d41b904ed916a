"""Reading a file's playbooks and moves, and what it says of its game."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from turntale import About, Counter, Document, Entries, Refused, Row, Words, read_dice
from turntale_freeform.readings import READINGS, checked_outcome, new_move
from turntale_freeform.state import Field, Move, Page
from turntale_freeform.things import LARGEST, MOST_ON_A_PAGE, MOST_SEGMENTS, SEGMENTS

HEADERS = {
    "about": ("Game", "Summary", "Credit", "Notes"),
    "moves": ("Move", "Dice", "Reading", "Roll", "Outcome", "Notes"),
    "playbooks": ("Playbook", "Kind", "Name", "Value", "Notes"),
}
_KINDS = ("stat", "counter", "clock", "list", "note", "move")
_TO_BEGIN_A_TABLE = "To begin a table to roll on, end its title in a colon."
_MOST_MOVES, _MOST_PLAYBOOKS = 300, 100
_LONGEST_NAME, _LONGEST_TEXT, _LONGEST_LIST = 100, 10_000, 500


class Playbook(Page):
    """A sheet's layout and starting values."""

    moves: list[str] = []


def about_in(rows: list[Row]) -> About:
    if len(rows) > 1:
        raise rows[1].refuse(f"A file is one game. {_TO_BEGIN_A_TABLE}")
    if not rows:
        return About()
    return About(_name(rows[0], "Game"), _text(rows[0], "Summary"), _text(rows[0], "Credit"))


def moves_in(rows: list[Row]) -> dict[str, Move]:
    moves: dict[str, Move] = {}
    for name, (first, *later) in _grouped(rows, "Move", _MOST_MOVES).items():
        if (reading := _folded(first["Reading"])) not in ("", *READINGS):
            raise first.refuse(f"A reading is one of: {', '.join(READINGS)}.", "Reading")
        has_outcomes = any(row["Outcome"] for row in (first, *later))
        if not first["Dice"]:
            raise first.refuse(f"“{name}” has no dice. {_TO_BEGIN_A_TABLE}", "Dice")
        with _at(first, "Dice"):
            move = moves[name] = new_move(name, first["Dice"], reading, has_outcomes=has_outcomes)
        for row in (first, *later):
            if row["Dice"] not in ("", move.dice) or _folded(row["Reading"]) not in (
                "",
                move.reading,
            ):
                raise row.refuse(f"“{name}” has other dice, or another reading, further up.")
            if bool(row["Roll"]) != bool(row["Outcome"]):
                raise row.refuse("Give both the roll, such as 7-9, and its outcome.")
            with _at(row, "Roll"):
                if row["Roll"]:
                    move.outcomes.append(checked_outcome(move, row["Roll"], _text(row, "Outcome")))
    return moves


def playbooks_in(rows: list[Row], moves: dict[str, Move]) -> dict[str, Playbook]:
    playbooks = {}
    for name, own in _grouped(rows, "Playbook", _MOST_PLAYBOOKS).items():
        playbook = playbooks[name] = Playbook()
        taken = {"about", "playbook", "name", "played by"}
        for row in own:
            if not (row["Kind"] or row["Name"] or row["Value"]):
                continue
            if _folded(title := _name(row, "Name")) in taken:
                raise row.refuse(f"The sheet has a “{title}” already.", "Name")
            taken.add(_folded(title))
            _add(playbook, row, title, moves)
        if not (playbook.things() or playbook.moves):
            raise own[0].refuse(f"The playbook “{name}” is empty. {_TO_BEGIN_A_TABLE}")
        if len(playbook.things()) > MOST_ON_A_PAGE - 2:
            raise own[0].refuse(f"A playbook holds {MOST_ON_A_PAGE - 2} things.")
    return playbooks


def _add(playbook: Playbook, row: Row, title: str, moves: dict[str, Move]) -> None:
    match _folded(row["Kind"]):
        case "stat" | "counter":
            playbook.counters.append(Counter(title=title, value=_whole(row, 0, -LARGEST, LARGEST)))
        case "clock":
            size = _whole(row, SEGMENTS, 1, MOST_SEGMENTS)
            playbook.counters.append(Counter(title=title, size=size))
        case "list":
            entries = [Words(each.strip()) for each in re.split(r"[;\n]", _text(row, "Value"))]
            if len(texts := list(filter(None, entries))) > _LONGEST_LIST:
                raise row.refuse(f"A list holds {_LONGEST_LIST} entries.", "Value")
            playbook.lists.append(Entries(title=title, texts=texts))
        case "note":
            playbook.fields.append(Field(title=title, text=Words(_text(row, "Value"))))
        case "move":
            if not (names := [each for each in moves if _folded(each) == _folded(title)]):
                raise row.refuse(f"The file has no move called “{title}”.", "Name")
            playbook.moves += names
        case _:
            raise row.refuse(f"A kind is one of: {', '.join(_KINDS)}.", "Kind")


def note_missing_stats(file: Document, moves: dict[str, Move], books: dict[str, Playbook]) -> None:
    """A playbook's own move has to use its stats, and any other move those of some playbook."""
    for move in moves.values() if books else ():
        having = [[book] for book in books.values() if move.name in book.moves]
        for among in having or [list(books.values())]:
            stats = {"stat": 0} | {name: 0 for book in among for name in book.stats()}
            try:
                read_dice(move.dice, stats)
            except Refused as refusal:
                file.notes.append(f"The move “{move.name}” needs a stat to be added. {refusal}")


def _grouped(rows: list[Row], column: str, most: int) -> dict[str, list[Row]]:
    """A row whose first cell is empty goes on from the one above."""
    groups: dict[str, list[Row]] = {}
    spellings, name = dict[str, str](), ""
    for row in rows:
        if not any(row[each] for each in HEADERS[f"{column.lower()}s"][:-1]):
            continue
        if row[column] or not name:
            name = spellings.setdefault(_folded(row[column]), _name(row, column))
        groups.setdefault(name, []).append(row)
        if len(groups) > most:
            raise row.refuse(f"A file holds {most} of these.")
    return groups


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell[: _LONGEST_NAME + 1]).casefold().rstrip(".")


def _name(row: Row, column: str) -> str:
    if not 0 < len(row[column]) <= _LONGEST_NAME:
        raise row.refuse(f"Give a name here, of up to {_LONGEST_NAME} characters.", column)
    return " ".join(row[column].split())


def _text(row: Row, column: str) -> str:
    if len(row[column]) > _LONGEST_TEXT:
        raise row.refuse(f"A text has up to {_LONGEST_TEXT:,} characters.", column)
    return row[column]


def _whole(row: Row, default: int, least: int, most: int) -> int:
    if not least <= (number := row.whole("Value", default)) <= most:
        raise row.refuse(f"Give a number from {least:,} to {most:,}.", "Value")
    return number


@contextmanager
def _at(row: Row, column: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise row.refuse(refusal.message, column) from None
