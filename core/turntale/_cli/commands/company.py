"""`join`, `leave`, `whispers` and `tick`: who is at the table, and how long it waits for them."""

from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.failure import FAULT
from turntale._cli.invocation import session_of, store_of
from turntale._cli.options import As, Json, MaybeAs
from turntale._cli.output import print_note, print_ok, print_text
from turntale._cli.performing import makes_a_move
from turntale._rules.errors import error_json
from turntale.sessions import Fault, Refused, Session, requests


@makes_a_move
def join(
    player: Annotated[str, Argument(metavar="PLAYER", help="A newcomer, or someone who left.")],
) -> requests.Join:
    """Seat a player in a game that is under way. `invite` then has their link."""
    return requests.Join(player=player)


@makes_a_move
def leave(as_: As) -> requests.Leave:
    """Leave the table. The seat is kept, and `join` takes it up again."""
    return requests.Leave(as_=as_)


@makes_a_move
def whispers(
    setting: Annotated[Literal["on", "off"], Argument(metavar="on|off", case_sensitive=False)],
    as_: MaybeAs = None,
) -> requests.Whispers:
    """Turn whispers off at a table, or on again."""
    return requests.Whispers(as_=as_, on=setting == "on")


def tick(
    ctx: typer.Context,
    session: Annotated[
        str | None,
        Argument(metavar="[SESSION]", help="Else all.", autocompletion=completion.sessions),
    ] = None,
    early: Annotated[bool, Option("--early", help="End its nearest time limit now.")] = False,
    json: Json = False,
) -> None:
    """Make every timeout that is due. `serve` and `play` do so by themselves."""
    if early and session is None:
        raise Refused("--early is for one session. Name it.", "wrong_usage")
    tables = store_of(ctx).due() if session is None else [session_of(ctx, session)]
    done = [each for table in tables if (each := _tick(table, early))]
    problem = next((each["problem"] for each in done if each["problem"]), None)
    if json:
        print_ok({"sessions": done} | ({"error": problem} if problem else {}), ok=not problem)
    elif not done:
        print_text("Nothing is due.")
    for each in () if json else done:
        for move in each["moves"]:
            print_text(f"{each['session']}: time is up, at move {move}.")
        if each["problem"]:
            print_note(f"{each['session']}: {each['problem']['message']}")
    raise typer.Exit(FAULT if problem else 0)


def _tick(table: Session, early: bool) -> dict[str, Any] | None:
    """One session's fault keeps no other waiting."""
    moves, problem = [], None
    try:
        moves = [table.make(requests.Tick(early=True))] if early else table.tick()
    except Fault as fault:
        problem = error_json(fault)
    return {"session": table.name, "moves": moves, "problem": problem} if moves or problem else None
