"""Scenes, the optional turn order, and the end."""

from typing import Any

from turntale import (
    Action,
    Block,
    Confirm,
    Event,
    Item,
    Items,
    Narration,
    Option,
    Seat,
    Several,
    Table,
    Text,
    Words,
    player,
)
from turntale_freeform import sealed
from turntale_freeform.state import Campaign

_FREE_PLAY = Confirm("take_turns", "Take turns from here on", meanwhile="Write what happens next.")
_TITLE = Text("title", "What is the scene called?", help="It heads a chapter.", max_length=200)
_YOUR_TURN = Narration("turn", "It is your turn. What do you do?", help="Skip, to pass.").optional()


class TurnGiven(Event[Campaign], name="turn_given", mechanic=True):
    seat: Seat
    turn: int

    def apply(self, campaign: Campaign) -> None:
        campaign.up, campaign.asked_in = self.seat, self.turn


class OrderSet(Event[Campaign], name="order_set", mechanic=True):
    order: list[Seat]

    def apply(self, campaign: Campaign) -> None:
        campaign.order, campaign.up, campaign.asked_in = self.order, "", 0

    def tell(self, campaign: Campaign) -> str:
        names = ", ".join(map(player, self.order))
        return f"Turns go in this order: {names}." if names else "Anyone can go at any time."


class SceneBegun(Event[Campaign], name="scene_begun", mechanic=True):
    title: Words

    def apply(self, campaign: Campaign) -> None:
        campaign.scene = self.title
        campaign.asked_in = 0


async def play(table: Table[Campaign]) -> None:
    campaign = table.state
    if sealed.is_open(campaign, table.turn):
        await sealed.put(table)
        return
    if campaign.ballot:  # Its turn was skipped.
        table.set(campaign, "ballot", None)
    if order := _in_order(campaign):
        seat = _whose_turn(campaign, order, goes_on=campaign.asked_in not in (0, table.turn))
        table.record(TurnGiven(seat=seat, turn=table.turn))
        await table.together([seat], _YOUR_TURN)
    else:
        first = (await table.first((lambda now: now.seats, _FREE_PLAY))).seat
        place = campaign.seats.index(first)
        table.record(OrderSet(order=campaign.seats[place:] + campaign.seats[:place]))


def _in_order(campaign: Campaign) -> list[Seat]:
    """List those who take turns. Whoever was not named, or has come since, goes last."""
    everyone = dict.fromkeys([*campaign.order, *campaign.seats]) if campaign.order else {}
    return [seat for seat in everyone if seat in campaign.seats]


def _whose_turn(campaign: Campaign, order: list[Seat], goes_on: bool) -> Seat:
    everyone = list(dict.fromkeys([*campaign.order, *order]))
    start = everyone.index(campaign.up) + goes_on if campaign.up in everyone else 0
    return next(seat for seat in everyone[start:] + everyone if seat in order)


def blocks(campaign: Campaign) -> list[Block]:
    items = [Item(player(seat), "now" * (seat == campaign.up)) for seat in _in_order(campaign)]
    return [Items("Turn order", items)] if items else []


def _begin_scene(table: Table[Campaign], seat: Seat, title: Words) -> None:
    sealed.check_none_is_open(table)
    table.record(SceneBegun(title=title))
    table.restart(skip=True)


def _to_order(campaign: Campaign, seat: Seat) -> Several[Seat]:
    players = [Option(each, player(each)) for each in campaign.seats]
    help = "The others follow. Choose none, and anyone can go at any time."
    return Several("order", "Who goes first?", players, min=0, help=help)


def _set_order(table: Table[Campaign], seat: Seat, order: list[Seat]) -> None:
    sealed.check_none_is_open(table)
    table.record(OrderSet(order=order and list(dict.fromkeys([*order, *table.state.seats]))))
    table.restart(skip=True)


def _end(table: Table[Campaign], seat: Seat, _: bool) -> None:
    sealed.check_none_is_open(table)
    table.set(table.state, "over", True)
    table.restart(skip=True)


NEW_SCENE = Action("scene", "New scene", _TITLE, _begin_scene)
ACTIONS: list[Action[Campaign, Any]] = [
    Action("order", "Turn order", _to_order, _set_order, group=sealed.GROUP),
    Action(
        "end",
        "End the story",
        Confirm("end", "End the story", warning="This ends the game."),
        _end,
        group=sealed.GROUP,
    ),
]
