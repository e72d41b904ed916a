"""The arguments and options that several commands share."""

import re
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import invocation


def _note_json(ctx: typer.Context, json: bool) -> bool:
    invocation(ctx).json = json
    return json


def _load_game(ctx: typer.Context, word: str) -> str:
    return word if ctx.resilient_parsing else invocation(ctx).game_named(word)


SessionName = Annotated[
    str, Argument(metavar="SESSION", help="The session's name.", autocompletion=completion.sessions)
]
SessionOrLink = Annotated[
    str,
    Argument(
        metavar="SESSION",
        help="The session's name, or a seat's link. `LINK` is the one in `TURNTALE_LINK`.",
        autocompletion=completion.sessions,
    ),
]
GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="A game's id or title, or its `.py` file.",
        autocompletion=completion.games,
        callback=_load_game,
    ),
]
_AS = Option(
    "--as", metavar="SEAT", help="A seat, a player or a character.", autocompletion=completion.seats
)
As = Annotated[str, _AS]
MaybeAs = Annotated[str | None, _AS]
All = Annotated[bool, Option("--all", help="Show everything, secrets included.")]
Json = Annotated[
    bool, Option("--json", help="Print JSON, failures too.", callback=_note_json, is_eager=True)
]
RequestId = Annotated[
    str | None,
    Option("--request", metavar="ID", help="Make this safe to retry: an id makes one move only."),
]
GameOptions = Annotated[
    list[str] | None, Option("--option", metavar="K=V", help="Set one of the game's options.")
]
Files = Annotated[
    list[str] | None,
    Option("--file", metavar="KEY=PATH", help="Play with your own content, such as a deck."),
]
HouseRules = Annotated[
    list[str] | None,
    Option(
        "--house-rule",
        metavar="ID",
        help="Play with a house rule.",
        autocompletion=completion.house_rules,
    ),
]
At = Annotated[
    int | None, Option("--at", metavar="MOVE", help="As it stood after this move, undone or not.")
]
NewName = Annotated[str | None, Option("--name", metavar="SESSION", help="Name the session.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Seed = Annotated[
    int | None, Option(metavar="N", help="Make the dice repeatable, and so predictable.")
]
Dice = Annotated[
    Literal["seeded", "manual"],
    Option(case_sensitive=False, help="With manual, players roll real dice and type the faces."),
]
Pace = Annotated[
    str | None,
    Option(metavar="DURATION", help="Remind a player after so long: `90s`, `24h`, `2 days`."),
]
Setup = Annotated[
    str | None, Option(metavar="ID", help="A ready-made opening.", autocompletion=completion.setups)
]


def names_a_file(word: str) -> bool:
    """Say whether a word ends as a file's name does. No game's id can."""
    return bool(re.search(r"\.[A-Za-z][A-Za-z0-9]{0,7}$", word))
