"""Saved moves: a name, its dice, and what each outcome says."""

import re

from turntale import (
    Action,
    Block,
    Choice,
    DiceText,
    Event,
    Form,
    Item,
    Items,
    Model,
    Option,
    Parts,
    Refused,
    Seat,
    Table,
    Tap,
    Text,
    Words,
    player,
)
from turntale_freeform import typed
from turntale_freeform.game_file import TABLES
from turntale_freeform.readings import READINGS, checked_outcome, new_move
from turntale_freeform.state import Campaign, Move, Outcome
from turntale_freeform.things import GROUP

_MOST_MOVES = 100
_ANY_STAT = re.compile(r"(?<![^-+*( ])stat(?![^-+*) ])", re.IGNORECASE)


class MoveSaved(Event[Campaign], name="move_saved", mechanic=True):
    move: Move

    def apply(self, campaign: Campaign) -> None:
        by_name = {each.name: each for each in (*campaign.moves, self.move)}
        campaign.moves = list(by_name.values())


class MoveForgotten(Event[Campaign], name="move_forgotten", mechanic=True):
    name: str

    def apply(self, campaign: Campaign) -> None:
        campaign.moves = [each for each in campaign.moves if each.name != self.name]


def known(campaign: Campaign) -> list[Move]:
    """One that the table has saved takes the place of its file's."""
    return list((TABLES.of(campaign).moves | {m.name: m for m in campaign.moves}).values())


def item(move: Move, tap: Tap) -> Item:
    """A tap rolls it, unless its player has first to name a stat."""
    asks = bool(_ANY_STAT.search(move.dice))
    line = f"{move.name} +" if asks else move.name
    note = move.dice + f", {move.reading}" * (move.reading not in ("", "bands"))
    return Item(move.name, note, tap=Tap(tap.action, {"dice": line, **tap.fields}, asks))


def blocks(campaign: Campaign) -> list[Block]:
    """Those of a playbook are on its characters' sheets instead."""
    taken = {name for each in TABLES.of(campaign).playbooks.values() for name in each.moves}
    items = [item(each, Tap("roll")) for each in known(campaign) if each.name not in taken]
    return [Items("Moves", items)] if items else []


class Wanted(Model):
    name: Words
    dice: Words
    reading: str | None
    outcomes: list[Outcome] | None


_DICE = DiceText(
    "dice",
    "Which dice?",
    help="Such as 2d6+Cool, or for a pool, Prowl. Write stat where a player is to name one.",
    max_length=200,
)
_READING = Choice(
    "reading", "How are they read?", [Option(k, r.title) for k, r in READINGS.items()]
)
_WHEN = Text("when", "When?", max_length=30, literal=True)
_OUTCOMES = Parts(
    "outcomes",
    "What does each outcome say?",
    Form("outcome", "An outcome", Outcome, [_WHEN, Text("text", "Then what?", max_length=1000)]),
    typed.outcomes,
    help="As in 10+: you do it; 7-9: you do it, at a cost. Else the usual words are said.",
)


def _offer(campaign: Campaign, seat: Seat) -> Form[Wanted]:
    names = [each.name for each in known(campaign)]
    name = Text("name", "What is it called?", max_length=100, known=names)
    return Form(
        "move",
        "Save a move",
        Wanted,
        [name, _DICE, _READING.optional(), _OUTCOMES.optional()],
        lambda line: typed.move(line, list(READINGS)),
    )


def _save(table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
    if len({wanted.name, *(each.name for each in table.state.moves)}) > _MOST_MOVES:
        raise Refused(f"A table holds {_MOST_MOVES} moves. Remove one first.", "too_long")
    move = new_move(
        wanted.name, wanted.dice, wanted.reading or "", has_outcomes=bool(wanted.outcomes)
    )
    for each in wanted.outcomes or ():
        move.outcomes.append(checked_outcome(move, each.when, each.text))
    table.record(MoveSaved(move=move))
    table.tell(f"{player(seat)} saves the move {move.name}: {move.dice}.", mechanic=True)


SAVE = Action("move", "Save a move", _offer, _save, group=GROUP, public_labels=True)
