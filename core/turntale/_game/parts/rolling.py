"""Rolling whatever dice a player names."""

from collections.abc import Callable
from functools import partial
from typing import Any

from turntale._game.actions import Action
from turntale._game.models import Model, S, Seat
from turntale._game.prompts.base import Prompt
from turntale._game.prompts.form import Form
from turntale._game.prompts.text import Text
from turntale._game.table import Table
from turntale._game.words import Words, player

_MOST_THROWS = 10


class _Roll(Model):
    dice: str
    why: Words | None


_DICE = Text(
    "dice",
    "Which dice?",
    help="Such as 2d6+1, d66, or 3d6kh2 to keep the highest two. A comma adds a second throw.",
    suggestions=["d6", "2d6", "d20", "d100", "4dF"],
    literal=True,
)
_FIELDS: list[Prompt[Any]] = [_DICE, Text("why", "What for?", max_length=200).optional()]


def dice_actions(when: Callable[[S], bool] = lambda state: True) -> list[Action[S, Any]]:
    """Return the actions `roll` and `secret_roll`, which are on offer `when` that holds."""

    def action(id_: str, title: str, secret: bool) -> Action[S, Any]:
        form = Form(id_, title, _Roll, _FIELDS)

        def offer(state: S, seat: Seat) -> Form[_Roll] | None:
            return form if when(state) else None

        return Action(id_, title, offer, partial(_roll, secret), private=secret, asks=True)

    return [action("roll", "Roll dice", False), action("secret_roll", "Roll in secret", True)]


async def _roll(secret: bool, table: Table[Any], seat: Seat, roll: _Roll) -> None:
    to = seat if secret else None
    if roll.why:
        table.tell(f"{player(seat)} rolls for this: {roll.why}", to=to, mechanic=True)
    for dice in roll.dice.split(",", _MOST_THROWS - 1):
        await table.throw(seat, dice.strip(), to=to)
