"""Oracle tables: finding one by name, and rolling on it."""

import re
from pathlib import Path
from typing import Any

from freeform.state import Campaign
from freeform.tables import Entry, Oracle, Oracles
from turntale import (
    Action,
    Block,
    Choice,
    Document,
    Fields,
    File,
    Form,
    Model,
    Option,
    Prompt,
    RandomTable,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    plain_text,
)

_MOST_ROLLS = 20
"""An entry can call for further rolls, and so can theirs."""


def _read(file: Document) -> Oracles:
    if file.name.lower().endswith(".json") or re.match(rb"\W{0,4}\{\W*\w", file.data[:100]):
        from freeform.datasworn import oracles_in

        oracles = oracles_in(file)
    else:
        oracles = Oracles()
        for name, table in file.tables().items():
            oracles.add(Oracle(name=name, table=table))
            file.notes.append(f"“{name}” has {len(table.entries)} entries, on a {table.dice}.")
    if not oracles.by_id:
        raise Refused("It has no tables to roll on.", "bad_file")
    return oracles


TABLES = File(
    "tables",
    "Your own oracle tables",
    _read,
    default=Path(__file__).with_name("oracles.md"),
    help="A spreadsheet, a Markdown file of lists, or Datasworn JSON.",
    suffixes=[".json", ".md"],
)


class Consultation(Model):
    table: str
    question: Words | None


def _to_ask(campaign: Campaign, seat: Seat) -> Form[Consultation]:
    oracles = TABLES.of(campaign)
    options = [Option(id_, id_, each.table.dice, each.group) for id_, each in oracles.by_id.items()]
    question = Text("question", "What do you want to know?", max_length=1000).optional()
    fields: list[Prompt[Any]] = [Choice("table", "Which table?", options), question]
    return Form("oracle", "Ask an oracle", Consultation, fields, help=oracles.credit)


async def _ask(table: Table[Campaign], seat: Seat, asked: Consultation) -> None:
    oracle = TABLES.of(table.state).by_id[asked.table]
    if asked.question:
        table.tell(asked.question)
    answers = await _Rolls(table, seat).on(oracle)
    table.tell(f"{oracle.name}: {' '.join(map(_sentence, answers))}")


class _Rolls:
    """One question to an oracle, with the further rolls that its entries call for."""

    def __init__(self, table: Table[Campaign], seat: Seat) -> None:
        self._table, self._seat, self._made = table, seat, 0

    async def on(self, oracle: Oracle, times: int = 1, *, afresh: bool = False) -> list[str]:
        """With `afresh`, an entry that has come up already is rolled again."""
        found: list[Entry] = []
        texts: list[str] = []
        while len(found) < times and self._made < _MOST_ROLLS:
            self._made += 1
            total = (await self._table.throw(self._seat, oracle.table.dice, why=oracle.name)).total
            if (entry := _entry(oracle.table, total)) in found and afresh:
                continue
            found.append(entry)
            texts.append(plain_text(entry.text) if oracle.is_markdown else entry.text)
            texts += [oracle.on_a_match] * (bool(oracle.on_a_match) and _is_match(total))
            for further in entry.further:
                by_source = TABLES.of(self._table.state).by_source
                if target := by_source.get(further.source) if further.source else oracle:
                    texts += await self.on(target, further.times, afresh=further.afresh)
        return texts


def _entry(table: RandomTable[Any], total: int) -> Entry:
    return found if isinstance(found := table.entry(total), Entry) else Entry(text=found)


def _is_match(total: int) -> bool:
    return total % 11 == 0 or total == 100


def _sentence(text: str) -> str:
    return text + "." * text[-1:].isalnum()


def credit(campaign: Campaign) -> list[Block]:
    whose = TABLES.of(campaign).credit
    return [Fields("With thanks", [("The oracles", whose)])] if whose else []


ASK = Action("oracle", "Ask an oracle", _to_ask, _ask, asks=True)
