"""`show`, `answer`, `act`, `say` and `set`: looking at the table, and playing."""

import math
import re
from typing import Annotated

import typer
from msgspec import UNSET, UnsetType
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import session_of
from turntale._cli.options import All, As, At, Json, MaybeAs, SessionName, Text
from turntale._cli.output import print_ok, print_text
from turntale._cli.performing import makes_a_move, present, printer_for
from turntale._client.lines import check_nesting
from turntale._client.queries import Show, Wait
from turntale._terminal.reading import typed
from turntale.sessions import Refused, requests

Value = Annotated[
    str | None,
    Argument(metavar="VALUE", help="As you would type it: `4`, `yes`, `c4 c6`. `-` reads stdin."),
]
Fields = Annotated[list[str] | None, Option("--field", metavar="K=V", help="Fill in a form.")]
Brief = Annotated[bool, Option("--brief", help="Leave out the sheets and long lists.")]
Skip = Annotated[bool, Option("--skip", help="Pass on an optional prompt.")]
Aloud = Annotated[bool, Option("--aloud", help="The narration was spoken.")]


def show(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    all_: All = False,
    at: At = None,
    brief: Brief = False,
    json: Json = False,
) -> None:
    """Show the table now, or as it stood after any move. With `--as`, what is new comes first."""
    table = session_of(ctx, session)
    status = Show(as_=as_, at=at, brief=brief).status(table, all_)
    if json or at is None:
        present(ctx, table, status, seat=as_)
    else:
        printer_for(ctx, table).table(status, view=True)
        print_text(f"That was the table after move {at} of {table.move}.")


def wait(
    ctx: typer.Context,
    session: SessionName,
    as_: As,
    since: Annotated[
        int | None, Option(metavar="MOVE", help="Wait instead for any move after this one.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", min=0, help="Give up after so long.")
    ] = None,
    brief: Brief = False,
    all_: All = False,
    json: Json = False,
) -> None:
    """Wait until it is a seat's move, or play is paused or over, and then show the table."""
    if timeout is not None and math.isnan(timeout):
        raise Refused("--timeout takes a number of seconds.", "wrong_usage")
    table = session_of(ctx, session)
    request = Wait(as_=as_, since=since, timeout=timeout, brief=brief)
    if json:
        print_ok(request.reply(table, all_))
        return
    status, timed_out = request.status(table, all_)
    present(ctx, table, status, seat=as_, news="The wait has timed out." * timed_out)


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
    voice: Annotated[
        str | None, Option(metavar="NAME", help="Speak as this character: yours, or a minor one.")
    ] = None,
    to: Annotated[
        list[str] | None,
        Option(metavar="SEAT", help="Whisper to this player.", autocompletion=completion.seats),
    ] = None,
) -> requests.Say:
    """Narrate, talk out of character, or whisper."""
    return requests.Say(as_=as_, text=typed(text), ooc=ooc, voice=voice, to=to or [])


@makes_a_move
def set_(
    name: Annotated[str, Argument(metavar="NAME", help="Its label, after its sheet if need be.")],
    as_: As,
    value: Annotated[str | None, Argument(metavar="VALUE", help="The new number or text.")] = None,
    add: Annotated[
        str | None, Option(metavar="VALUE", help="Add this much, or add this to a list.")
    ] = None,
    remove: Annotated[
        str | None, Option(metavar="VALUE", help="Take this much away, or this off a list.")
    ] = None,
) -> requests.Set:
    """Change a field, a track or a list on a sheet."""
    return requests.Set(as_=as_, name=name, value=value and typed(value), add=add, remove=remove)


def _value(argument: str | None) -> str | UnsetType:
    if argument is None:
        return UNSET
    value = typed(argument)
    if re.match(r'\s*\{\s*"', value):
        check_nesting(value)
    return value
