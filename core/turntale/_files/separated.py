"""Reading text whose cells are separated by commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._files.rows import too_many

_SEPARATORS = "\t;,|"
_NONE = "\x1f"
"""Stands as the separator of a file with one column."""
_SAMPLE = 200
_DECLARED = re.compile(r'"?sep=(.)"?\n')


def cells_of(text: str, is_header: Callable[[list[str]], bool]) -> list[list[str]]:
    """Return every row, the empty ones too, so that rows keep their numbers."""
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max((_NONE, *_SEPARATORS), key=lambda each: _fit(text, each, is_header))
    rows = list(islice(_read(text, separator), limits.ROWS + 1))
    if len(rows) > limits.ROWS:
        raise too_many("rows", limits.ROWS)
    if sum(map(len, rows)) > limits.CELLS:
        raise too_many("cells", limits.CELLS)
    return rows


def _read(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text.rstrip("\n") + "\n" + _NONE)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number, row = 1, None
    try:
        # An unclosed quote would swallow the rest in silence, and with it the mark at the end.
        for next_row in rows:
            if row is not None:
                yield row
                number += 1
            row = next_row
    except csv.Error:
        row, number = ["too long"], number + (row is not None)
    if row and "".join(row).strip(_NONE):
        message = f"Row {number}: A quotation mark is never closed, or a cell is far too long."
        raise Refused(message, "bad_file")


def _fit(text: str, separator: str, is_header: Callable[[list[str]], bool]) -> tuple[bool, float]:
    """Rate a separator. Commas within prose have a space after them, and follow no pattern."""
    rows: list[list[str]] = []
    with suppress(Refused):
        rows.extend(row for row in islice(_read(text, separator), _SAMPLE) if any(row))
    header = next(filter(is_header, rows), None)
    if separator == _NONE or not rows:
        return bool(header), 0.5 if rows else 0
    sample = text[:100_000]
    is_prose = separator in ",;" and not re.search(f"{separator}(?! )", sample)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if header and len(header) > 1:
        return True, 2 + len(header)
    if header or not widths:
        return False, 0
    alike = max(widths.values()) / len(rows)
    if is_prose:
        return False, alike * (alike > 0.8 and len(rows) > 2)
    return False, 0.8 * widths.total() / len(rows) + 0.2 * alike
