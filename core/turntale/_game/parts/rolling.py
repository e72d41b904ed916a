"""Rolling whatever dice a player names."""

from collections.abc import Callable
from functools import partial
from typing import Any

from turntale._game.actions import Action
from turntale._game.models import S, Seat
from turntale._game.prompts.rolls import RollForm, RollRequest
from turntale._game.table import Table
from turntale._game.words import player


def dice_actions(when: Callable[[S], bool] = lambda state: True) -> list[Action[S, Any]]:
    """Return the actions `roll` and `secret_roll`, which are on offer `when` that holds."""

    def action(id_: str, title: str, secret: bool) -> Action[S, Any]:
        form = RollForm(id_, title)

        def offer(state: S, seat: Seat) -> RollForm | None:
            return form if when(state) else None

        return Action(id_, title, offer, partial(_roll, secret), private=secret, asks=True)

    return [action("roll", "Roll dice", False), action("secret_roll", "Roll in secret", True)]


async def _roll(secret: bool, table: Table[Any], seat: Seat, roll: RollRequest) -> None:
    to = seat if secret else None
    if roll.why:
        table.tell(f"{player(seat)} rolls for this: {roll.why}", to=to, mechanic=True)
    for dice in roll.dice:
        await table.throw(seat, dice, to=to)
