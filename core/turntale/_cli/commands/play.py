"""`play`."""

from typing import Annotated

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.options import Dice, Files, GameOptions, HouseRules, NewName, Seed, Setup
from turntale._client.basics import pairs


def _targets(ctx: typer.Context, incomplete: str) -> list[str]:
    return completion.sessions(ctx, incomplete) + completion.games(ctx, incomplete)


def play(
    ctx: typer.Context,
    target: Annotated[
        str | None,
        Argument(
            metavar="[SESSION|LINK|GAME|FILE]",
            help="A session to resume, a seat's link, or a game to start: its id or its file.",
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
        Option("--player", metavar="NAME", help="Fill the next seat, and start without questions."),
    ] = None,
    name: NewName = None,
    setup: Setup = None,
    seed: Seed = None,
    dice: Dice = "seeded",
    options: GameOptions = None,
    house_rules: HouseRules = None,
    files: Files = None,
) -> None:
    """Play at the terminal. Start here.

    Lines that begin with `/` are commands: `/help`, `/undo`, `/quit`. Every move is saved.
    `--player` and the options after it are for a new session.
    """
    from turntale._cli.playing import start
    from turntale._terminal.lobby import NewSessionFlags

    settings = dict[str, object](pairs("--option", options))
    flags = NewSessionFlags(
        players or [], name, setup, settings, house_rules or [], seed, dice == "manual"
    )
    flags.files = pairs("--file", files)
    start(ctx, target, flags, people=people or [], bots=bots or [], plain=plain)
