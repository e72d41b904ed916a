"""Making random tables of a file's sheets, or of its Markdown lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import loose
from turntale._basics.notation import dice_in
from turntale._files.blocks import Block, at_titles, side_by_side, was_title, with_ranges
from turntale._files.random_table import RandomTable, entry_in
from turntale._files.ranges import heads_rolls, is_number, is_range
from turntale._files.rows import FilePart, Note, Row, left_out, width, with_cells

_RESULT = re.compile(r"results?|entry|entries|outcomes?")
_REMARKS = re.compile(r"(?:note|remark|comment)s?")

Named = tuple[str, RandomTable[str]]
"""A table that has no name of its own has `""`."""


class TableReader:
    def __init__(self, note: Note, legacy: bool) -> None:
        self._note, self._legacy = note, legacy
        self._failures: list[str] = []

    def read(self, parts: Sequence[FilePart]) -> list[Named]:
        """A table that cannot be read is left out. Only if all are is the file refused."""
        tables: list[Named] = []
        names = Counter(part.name for part in parts)
        for part in parts:
            blocks = list(self._blocks(part))
            is_alone = len(blocks) == 1
            name = part.name if is_alone and names[part.name] == 1 else ""
            for block in blocks:
                with self._leaving_out(name, block.above or block.rows):
                    if block.above is None:
                        found = list(self._of_entries(name, block.rows, part, is_alone))
                    else:
                        found = list(self._of_ranges(name, block.above, block.rows, is_alone))
                    spare = part.name if self._legacy else part.id or part.name
                    tables += [(own or spare, table) for own, table in found]
        if self._failures and not tables:
            raise Refused("\n".join(self._failures[:20]), "bad_file")
        return tables

    @contextmanager
    def _leaving_out(self, name: str, rows: Sequence[Row]) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._failures.append(refusal.message)
            which = f"“{name}”" if name else f"that begins {brief(' / '.join(rows[0].cells))}"
            self._note(f"The table {which} is left out. {refusal.message}")

    def _blocks(self, part: FilePart) -> Iterator[Block]:
        for rows in side_by_side(part.rows):
            with self._leaving_out(part.name, rows):
                if ranged := list(with_ranges(rows, self._note)):
                    yield from ranged
                elif part.kind == "sheet":
                    yield from at_titles(rows, self._legacy)
                else:
                    yield Block(rows)

    def _of_ranges(
        self, name: str, above: Sequence[Row], body: Sequence[Row], is_alone: bool
    ) -> Iterator[Named]:
        """Several columns of entries make a table each, and one of them all."""
        wide = [n for n, row in enumerate(above) if row[1] and heads_rolls(row[0])]
        if wide and not self._legacy and any(row[1] for row in above[wide[-1] + 1 :]):
            above, body = (
                above[: wide[-1] + 1],
                [*above[wide[-1] + 1 :], *body],
            )  # A bad first range.
        header = above[-1] if above and len(above[-1].cells) > 1 else Row(0, [])
        titles = [row for row in above if len(row.cells) == 1 and row[0][0] != "#"][-1:]
        title = "".join(row[0] for row in titles)
        dice = dice_in(header[0]) or dice_in(name) or dice_in(title)
        places = self._columns(header, body, 1, one_result=True)
        labels = [label for n in places if (label := _name_in(header[n]))]
        if name or (labels and is_alone and not self._legacy):
            titles, title = [], ""
        for row in above:
            if row is not header and row not in titles:
                self._note(left_out(row, "is above the table"))

        def table(places: Sequence[int]) -> RandomTable[str]:
            rows = [with_cells(row, [row[0], entry_in(row, places)]) for row in body]
            return RandomTable._of_ranges(rows, dice)

        title = title if self._legacy else title.rstrip(":")
        yield name or title or " and ".join(labels), table(places)
        for n in places if len(places) > 1 else ():
            if header[n] and all(row[n] for row in body):
                yield header[n], table([n])

    def _columns(
        self, header: Row, body: Sequence[Row], first: int, *, one_result: bool = False
    ) -> list[int]:
        """Return the columns of entries. With `one_result`, a column called Result is the only."""
        every = [n for n in range(first, width(body)) if any(row[n] for row in body)]
        results = [n for n in every if one_result and _RESULT.fullmatch(loose(header[n]))]
        places = results[:1] or [n for n in every if not _REMARKS.fullmatch(loose(header[n]))]
        for n in sorted({*every} - {*places}):
            top = next(row for row in (header, *body) if row[n])
            self._note(f"{top.at()}: The column that begins {brief(top[n])} is left out.")
        return places

    def _of_entries(
        self, name: str, rows: Sequence[Row], part: FilePart, is_alone: bool
    ) -> Iterator[Named]:
        """In a sheet each column is a table. In Markdown that is so only of unequal columns."""
        wide = [n for n, row in enumerate(rows) if len(row.cells) > 1]
        if part.kind == "table":
            has_header = rows[0].number == part.rows[0].number
            header, body = rows[0] if has_header else Row(0, []), rows[has_header:]
        elif part.kind == "sheet" and 2 * len(wide) >= min(len(rows), 4):
            header, body = rows[wide[0]], rows[wide[0] + 1 :]
            for row in rows[: wide[0]]:
                self._note(left_out(row, "is above the header"))
        elif part.kind == "sheet":
            yield self._of_one_column(name, rows, is_alone)
            return
        else:
            yield name, _equally(rows, range(width(rows)))
            return
        if not (body := [row for row in body if row.cells != header.cells]):
            raise Refused(f"{header.at()} is a header, with no entries below it.", "bad_file")
        if 2 * sum(is_range(row[0]) for row in body) > len(body):  # They are playing cards.
            yield name or header[1], RandomTable(": ".join(row.cells) for row in body)
            return
        if part.kind == "sheet" and not self._legacy and any(map(is_number, header.cells)):
            raise header.refuse("Put a header above this row, with a name for each column.")
        places = self._columns(header, body, 0)
        labels = {n: _name_in(header[n]) for n in places}
        has_holes = any(b[n] and not a[n] for a, b in pairwise(body) for n in places)
        are_lists = not has_holes and not all(body[-1][n] for n in places)
        if part.kind == "table" and places and not (are_lists or self._legacy):
            yield name or " and ".join(filter(None, labels.values())), _equally(body, places)
            return
        for n in places:
            yield labels[n] or (header[n] and (name or header[n])), _equally(body, [n])

    def _of_one_column(self, name: str, rows: Sequence[Row], is_alone: bool) -> Named:
        """The first row is an entry, unless it is marked or set apart as a title."""
        while not self._legacy and len(rows) > 2 and rows[0][0].startswith("# "):
            self._note(left_out(rows[0], "is a comment"))
            rows = rows[1:]
        gaps = [row for row, below in pairwise(rows) if below.number > row.number + 1]
        is_apart = not is_alone or (len(rows) > 2 and gaps == [rows[0]])
        for place, row in reversed(list(enumerate(rows[:-1][:3]))):
            is_label = bool(_RESULT.fullmatch(loose(row[0]))) or loose(row[0]) == loose(name)
            is_marked = is_label or row[0].endswith(":")
            if is_marked or (not place and (is_apart or (self._legacy and was_title(rows)))):
                for above in rows[:place]:
                    self._note(left_out(above, "is above the table"))
                if not is_marked:
                    self._note(f"{row.at()}: {brief(row[0])} is taken for a title, not an entry.")
                title = "" if is_label else row[0].rstrip(":")
                return name or title, _equally(rows[place + 1 :], range(width(rows)))
        mend = "If it is a title, end it with a colon."
        self._note(f"{rows[0].at()}: {brief(rows[0][0])} is taken for an entry. {mend}")
        return name, _equally(rows, range(width(rows)))


def _name_in(header: str) -> str:
    return "" if _RESULT.fullmatch(loose(header)) else header


def _equally(rows: Sequence[Row], places: Sequence[int]) -> RandomTable[str]:
    return RandomTable(filter(None, (entry_in(row, places) for row in rows)))
