"""Where plugins meet Turntale, and where house rules meet a game."""

from collections.abc import Callable
from typing import Any, TypeVar

import pluggy
from msgspec import Struct

from turntale._game.game import Game
from turntale._game.models import Seat

PROJECT = "turntale"

hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)

F = TypeVar("F", bound=Callable[..., object])


def resolution(function: F) -> F:
    """Mark a function that decides an outcome, so that a house rule can override or wrap it.

    It is both the hook's specification and the game's own implementation. List it in the game's
    `hooks`, and call it with `table.resolve`. Its parameters may have no defaults.
    """
    return hookimpl(hookspec(firstresult=True)(function))


class HouseRule(Struct, kw_only=True):
    """A change to one game's resolution, which a session opts into when it is created.

    `hooks` is an object whose `@hookimpl` methods bear the names of the game's resolution hooks.
    One that returns None leaves the decision to the game.
    """

    id: str
    game: str
    title: str
    hooks: object


class Notice(Struct, frozen=True, kw_only=True):
    """Word of a stored move. It holds only what everyone at the table may know."""

    session: str
    game: str
    move: int
    kind: str
    seat: Seat | None
    over: bool
    awaited: dict[Seat, str]
    """The seats that the table is waiting for, with their players' names."""


class PluginHooks:
    """The hooks that a module in the `turntale` entry-point group may implement."""

    @hookspec
    def turntale_game(self) -> Game[Any] | None:
        """Return the game that this plugin supplies."""

    @hookspec
    def turntale_house_rule(self) -> HouseRule | None:
        """Return the house rule that this plugin supplies."""

    @hookspec
    def turntale_move_stored(self, notice: Notice) -> None:
        """Hear of a move once it is durable. A failure here is logged and harms nothing."""
