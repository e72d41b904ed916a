"""Oracle tables: finding one by name, and rolling on it."""

from typing import Any

from turntale import (
    Action,
    Block,
    Choice,
    Fields,
    Form,
    Model,
    Option,
    Prompt,
    RandomTable,
    Seat,
    Table,
    Text,
    Words,
    plain_text,
)
from turntale_freeform.game_file import TABLES
from turntale_freeform.state import Campaign
from turntale_freeform.tables import Entry, Further, Oracle

_MOST_ROLLS = 20
"""An entry can call for further rolls, and so can theirs."""
_ONCE = Further(source="", times=1, afresh=False)


class Consultation(Model):
    table: str
    question: Words | None


def _to_ask(campaign: Campaign, seat: Seat) -> Form[Consultation]:
    oracles = TABLES.of(campaign).oracles
    options = [
        Option(id_, each.name, each.table.dice, each.group) for id_, each in oracles.by_id.items()
    ]
    question = Text("question", "What do you want to know?", max_length=1000).optional()
    fields: list[Prompt[Any]] = [Choice("table", "Which table?", options), question]
    return Form("oracle", "Ask an oracle", Consultation, fields, help=oracles.credit)


async def _ask(table: Table[Campaign], seat: Seat, asked: Consultation) -> None:
    oracle = TABLES.of(table.state).oracles.by_id[asked.table]
    if asked.question:
        table.tell(asked.question)
    answers = await _Rolls(table, seat).on(oracle)
    table.tell(f"{oracle.name}: {' '.join(map(_sentence, answers))}")


class _Rolls:
    """One question to an oracle, with the further rolls that its entries call for."""

    def __init__(self, table: Table[Campaign], seat: Seat) -> None:
        self._table, self._seat, self._made = table, seat, 0
        self._by_source = TABLES.of(table.state).oracles.by_source

    async def on(
        self, oracle: Oracle, how: Further = _ONCE, *, for_template: bool = False
    ) -> list[str]:
        """A template takes only the last result: not "Cave", but the kind of cave."""
        found: list[Entry] = []
        texts: list[str] = []
        while len(found) < how.times and self._made < _MOST_ROLLS:
            self._made += 1
            dice = how.dice or oracle.table.dice
            total = (await self._table.throw(self._seat, dice, why=oracle.name)).total
            if (entry := _entry(oracle.table, total)) in found and how.afresh:
                continue
            found.append(entry)
            own = [await self._text(entry) if oracle.is_markdown else entry.text]
            own += [oracle.on_a_match] * (bool(oracle.on_a_match) and _is_match(total))
            more: list[str] = []
            for further in entry.further:
                if target := self._by_source.get(further.source) if further.source else oracle:
                    more += await self.on(target, further, for_template=for_template)
            texts += (more or own[:1]) if for_template else own + more
        return texts

    async def _text(self, entry: Entry) -> str:
        pieces, sources = list(entry.template), entry.template[1::2]
        if not pieces or not all(source in self._by_source for source in sources):
            return plain_text(entry.text)
        for place, source in enumerate(sources):
            results = await self.on(self._by_source[source], for_template=True)
            pieces[2 * place + 1] = " ".join(results) or "…"
        return plain_text("".join(pieces))


def _entry(table: RandomTable[Any], total: int) -> Entry:
    return found if isinstance(found := table.entry(total), Entry) else Entry(text=found)


def _is_match(total: int) -> bool:
    return total % 11 == 0 or total == 100


def _sentence(text: str) -> str:
    return text + "." * text[-1:].isalnum()


def credit(campaign: Campaign) -> list[Block]:
    whose = TABLES.of(campaign).oracles.credit
    return [Fields("With thanks", [("The oracles", whose)])] if whose else []


ASK = Action("oracle", "Ask an oracle", _to_ask, _ask, asks=True)
