"""The rows that name an option or an extension. Whichever is never asked for is ignored."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import takewhile

from turntale import Row
from turntale_cards.reading.cells import Problems, number, quoted, word

_PLAIN_NAMES = {
    "title": "gameTitle",
    "by": "byline",
    "summary": "gameBlurb",
    "licence": "license",
    "counters": "plusMinus",
    "lists": "multiEditableLists",
    "dice": "diceRoller",
    "coin": "coinflip",
    "playingcards": "standardDeck",
    "reminder": "staticBoxContent",
    "reversiblecards": "reversableCards",
}


def is_plain_name(name: str) -> bool:
    return word(name) in _PLAIN_NAMES


class Settings:
    """Each row comes with the columns of its name and its value."""

    def __init__(self, rows: list[tuple[Row, int, int]], problems: Problems) -> None:
        self._problems = problems
        self._rows: dict[str, tuple[Row, int, int]] = {}
        self._repeated: list[Row] = []
        self._asked: dict[str, str] = {}
        for row, name, value in rows:
            key = word(_PLAIN_NAMES.get(word(row[name]), row[name]))
            self._repeated += [self._rows[key][0]] if key in self._rows else []
            self._rows[key] = row, name, value

    def names(self, pattern: str) -> list[re.Match[str]]:
        return [found for name in self._rows if (found := re.fullmatch(pattern, name))]

    def has(self, name: str) -> bool:
        self._asked[word(name)] = name
        return word(name) in self._rows

    def text(self, *names: str) -> str:
        """Return the value of the first of these that has one."""
        found = [self._rows[word(name)] for name in names if self.has(name)]
        return next((row[value] for row, _, value in found if row[value]), "")

    def numbers(self, name: str) -> str:
        """Return numbers that have commas, even if those have split them over several cells."""
        row, _, value = self._rows[word(name)] if self.has(name) else (Row(0, []), 0, 0)
        return ",".join([row[value], *takewhile(str.isdecimal, row.cells[value + 1 :])])

    def whole(self, *names: str) -> int | None:
        name = next((each for each in names if self.text(each)), "")
        if (found := number(self.text(*names))) is None and name:
            self.wrong(name, "a whole number")
        return found

    def json(self, name: str, example: str) -> object:
        """Return None for a value that is no JSON. A word processor may have curled its quotes."""
        text = self.text(name)
        if not text.startswith(("[", "{")):
            return None
        for spelt in text, re.sub("[“”„]", '"', text):
            try:
                return json.loads(spelt)
            except (ValueError, RecursionError):
                continue
        self.wrong(name, f"valid JSON, such as {example}")
        return []

    def wrong(self, name: str, wanted: str) -> None:
        row, named, value = self._rows[word(name)]
        self._problems.add(row, value, f"{row[named]} takes {wanted}, not {quoted(row[value])}.")

    def notes(self) -> Iterator[str]:
        for row in self._repeated:
            yield f"{row.at()}: A later row sets the same thing, so this is ignored."
        for key, (row, name, _) in self._rows.items():
            if key not in self._asked:
                near = get_close_matches(key, self._asked, 1, 0.85)
                why = (
                    f"Did you mean {self._asked[near[0]]}?"
                    if near
                    else "It has no part in play here."
                )
                yield f"{row.at(name)}: {quoted(row[name])} is ignored. {why}"
