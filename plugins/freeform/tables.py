"""Oracle tables, whatever kind of file they came from."""

from itertools import count
from typing import Any

from turntale import Model, RandomTable


class Further(Model):
    """Rolls that an entry calls for. With no `source`, they are on its own table."""

    source: str
    times: int
    afresh: bool


class Entry(Model):
    text: str
    further: list[Further] = []


class Oracle(Model):
    name: str
    table: RandomTable[Any]
    """Its entries are texts, or each an `Entry`."""
    group: str = ""
    is_markdown: bool = False
    on_a_match: str = ""
    """What it adds when both dice of a d100 show the same."""


class Oracles(Model):
    by_id: dict[str, Oracle] = {}
    by_source: dict[str, Oracle] = {}
    """By the ids that the file itself uses."""
    credit: str = ""

    def add(self, oracle: Oracle, source: str = "") -> None:
        """Its id is its name, with a number if another has that."""
        name = oracle.name or "Table"
        ids = (f"{name} {n}" if n > 1 else name for n in count(1))
        self.by_id[next(id_ for id_ in ids if id_ not in self.by_id)] = oracle
        if source:
            self.by_source[source] = oracle
