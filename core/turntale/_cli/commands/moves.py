"""`show`, `answer`, `act` and `say`: looking at the table, and playing."""

import re
from typing import Annotated

import typer
from msgspec import UNSET, UnsetType
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import session_of
from turntale._cli.options import All, As, At, Json, MaybeAs, SessionName, Text
from turntale._cli.output import print_text
from turntale._cli.performing import makes_a_move, present, printer_for
from turntale._cli.scripts.json_lines import check_nesting
from turntale._terminal.reading import typed
from turntale.sessions import requests

Value = Annotated[
    str | None,
    Argument(metavar="VALUE", help="As you would type it: `4`, `yes`, `c4 c6`. `-` reads stdin."),
]
Fields = Annotated[list[str] | None, Option("--field", metavar="K=V", help="Fill in a form.")]
Skip = Annotated[bool, Option("--skip", help="Pass on an optional prompt.")]
Aloud = Annotated[bool, Option("--aloud", help="The narration was spoken.")]


def show(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    all_: All = False,
    at: At = None,
    json: Json = False,
) -> None:
    """Show the table now, or as it stood after any move."""
    table = session_of(ctx, session)
    status = table.status(as_, owner=all_, at=at)
    if json or at is None:
        present(ctx, table, status, seat=as_)
    else:
        printer_for(ctx, table).table(status, view=True)
        print_text(f"That was the table after move {at} of {table.move}.")


@makes_a_move
def answer(
    as_: As,
    value: Value = None,
    prompt: Annotated[
        str | None,
        Option(
            metavar="ID|KEY",
            help="Which prompt, if the seat has several.",
            autocompletion=completion.prompts,
        ),
    ] = None,
    field: Fields = None,
    skip: Skip = False,
    aloud: Aloud = False,
    auto: Annotated[bool, Option("--auto", help="Let the game's stand-in answer.")] = False,
) -> requests.Answer:
    """Answer a prompt."""
    move = requests.Answer(as_=as_, prompt=prompt, auto=auto)
    move.value, move.field, move.skip, move.aloud = _value(value), field or [], skip, aloud
    return move


@makes_a_move
def act(
    action: Annotated[
        str,
        Argument(metavar="ACTION", help="Its id or its title.", autocompletion=completion.actions),
    ],
    as_: As,
    value: Value = None,
    field: Fields = None,
    skip: Skip = False,
    aloud: Aloud = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why a ruling is made.")] = None,
) -> requests.Act:
    """Take an action, or make a ruling."""
    move = requests.Act(as_=as_, action=action, reason=reason)
    move.value, move.field, move.skip, move.aloud = _value(value), field or [], skip, aloud
    return move


@makes_a_move
def say(
    text: Text,
    as_: As,
    ooc: Annotated[bool, Option("--ooc", help="Out of character, and out of the story.")] = False,
) -> requests.Say:
    """Narrate, or talk out of character."""
    return requests.Say(as_=as_, text=typed(text), ooc=ooc)


def _value(argument: str | None) -> str | UnsetType:
    if argument is None:
        return UNSET
    value = typed(argument)
    if re.match(r'\s*\{\s*"', value):
        check_nesting(value)
    return value
