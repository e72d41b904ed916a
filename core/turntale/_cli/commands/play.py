"""`play`."""

from typing import Annotated, Literal

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.options import GameOptions, HouseRules, pairs

_NEW = "For a new session"


def _targets(ctx: typer.Context, incomplete: str) -> list[str]:
    return completion.sessions(ctx, incomplete) + completion.games(ctx, incomplete)


def play(
    ctx: typer.Context,
    target: Annotated[
        str | None,
        Argument(
            metavar="[SESSION|GAME]",
            help="A session to resume or a game to start. Without one, you are asked.",
            autocompletion=_targets,
        ),
    ] = None,
    people: Annotated[
        list[str] | None,
        Option("--as", metavar="SEAT", help="Play only this seat, and follow the others live."),
    ] = None,
    bots: Annotated[
        list[str] | None, Option("--bot", metavar="SEAT", help="Give this seat to the stand-in.")
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="Use no colour and no pictures, and put the board in words.")
    ] = False,
    players: Annotated[
        list[str] | None,
        Option(
            "--player",
            metavar="NAME",
            help="Fill the next seat, and start without questions.",
            rich_help_panel=_NEW,
        ),
    ] = None,
    name: Annotated[
        str | None, Option(metavar="SESSION", help="Name the session.", rich_help_panel=_NEW)
    ] = None,
    setup: Annotated[
        str | None, Option(metavar="ID", help="Use a ready-made opening.", rich_help_panel=_NEW)
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Make the dice predictable.", rich_help_panel=_NEW)
    ] = None,
    dice: Annotated[
        Literal["seeded", "manual"],
        Option(
            case_sensitive=False, help="With `manual`, you roll real dice.", rich_help_panel=_NEW
        ),
    ] = "seeded",
    options: GameOptions = None,
    house_rules: HouseRules = None,
) -> None:
    """Play at the terminal. Start here.

    Lines that begin with `/` are commands: `/help`, `/undo`, `/quit`. Every move is saved.
    """
    from turntale._cli.play.lobby import Wishes
    from turntale._cli.play.start import start

    settings = dict[str, object](pairs("--option", options))
    wishes = Wishes(players or [], name, setup, settings, house_rules or [], seed, dice == "manual")
    start(ctx, target, wishes, people=people or [], bots=bots or [], plain=plain)
