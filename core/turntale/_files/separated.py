"""Reading text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

import clevercsv

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._files.grid import CellGrid
from turntale._files.ranges import is_range
from turntale._files.rows import Note, too_many

_NONE = "\x1f"
"""Stands as the separator of a file with one column."""
_DECLARED = re.compile(r'"?sep=([^\w"\s]|\t)"?\n')
_PUNCTUATION = re.compile("[,;] ")


def read_separated(text: str, grid: CellGrid, note: Note, legacy: bool) -> None:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text[:20_000], note)
    # Spaces after a closing quotation mark do no harm, unlike words there.
    text = re.sub(f'(?<=[^"]") +(?=[\n{re.escape(separator)}]|$)', "", text)
    rows: list[list[str]] = []
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=not legacy
    )
    try:
        rows += islice(reader, limits.ROWS + 1)
    except csv.Error:
        if separator != _NONE:
            message = "A quotation mark is never closed, or its cell goes on after it."
            mend = 'Put the whole cell in quotation marks, and write "" for each one within it.'
            raise Refused(f"Row {len(rows) + 1}: {message} {mend}", "bad_file") from None
        rows = [[line] for line in text.split("\n", limits.ROWS)]  # They are typed prose.
    if len(rows) > limits.ROWS:
        raise too_many("rows", limits.ROWS)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            grid.put(number, column, cell)
    grid.end_sheet("")


def _separator(sample: str, note: Note) -> str:
    """A program puts no space after a separator, so a comma with one is likely that of prose."""
    dialect = clevercsv.Detector().detect(_PUNCTUATION.sub(" ", sample), delimiters=list(",;\t|"))
    if dialect and dialect.delimiter:
        is_wide = [len(row) > 1 for row in _rows(sample, dialect.delimiter)]
        if any(is_wide[:1]) or 2 * sum(is_wide) >= len(is_wide):
            return dialect.delimiter
    for mark in ";,":
        if _are_typed_columns(_rows(sample, mark)):
            note(f"Each “{mark}” is taken to end a cell. If not, put each line in quotation marks.")
            return mark
    return _NONE


def _rows(sample: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    return [row for row in rows if any(row)]


def _are_typed_columns(rows: list[list[str]]) -> bool:
    """Most lines begin with a number. Or nearly all have several, and the first is no sentence."""
    wide = [row for row in rows if len(row) > 1]
    if 2 * sum(is_range(row[0]) for row in wide) >= max(len(rows), 3):
        return True
    if len(wide) < 2 or len(wide) <= 0.8 * len(rows):
        return False
    first, second, *_ = wide[0]
    goes_on = first[:1].isupper() and second[:1].islower()
    return not (goes_on or wide[0][-1].endswith((".", "?", "!")))
