"""Oracle tables, whatever kind of file they came from."""

from itertools import count
from typing import Any

from turntale import Model, RandomTable


class Further(Model):
    """Rolls that an entry calls for. With no `source`, they are on its own table."""

    source: str
    times: int
    afresh: bool
    dice: str = ""


class Entry(Model):
    text: str
    further: list[Further] = []
    template: list[str] = []
    """In place of `text`: words, the source of a table to roll on, more words, and so on."""


class Oracle(Model):
    name: str
    table: RandomTable[Any]
    """Its entries are texts, or each an `Entry`."""
    group: str = ""
    on_a_match: str = ""
    """What it adds when both dice of a d100 show the same."""
    is_markdown: bool = False


class Oracles(Model):
    by_id: dict[str, Oracle] = {}
    by_source: dict[str, Oracle] = {}
    """By the ids that the file itself uses."""
    credit: str = ""

    def add(self, oracle: Oracle, id_: str, source: str = "") -> None:
        """If another has its id, it gets a number too."""
        ids = (f"{id_} {n}" if n > 1 else id_ for n in count(1))
        self.by_id[free := next(each for each in ids if each not in self.by_id)] = oracle
        if oracle.name == id_:
            oracle.name = free
        if source:
            self.by_source[source] = oracle
