"""`notify` and `tick`: telling players that they are awaited, and making what is due."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.commands.verbs import command_for
from turntale._cli.failure import FAULT
from turntale._cli.invocation import link_in, session_of, store_of
from turntale._cli.options import As, Json, SessionName
from turntale._cli.output import print_note, print_ok, print_text
from turntale._client.basics import error_json
from turntale._client.input import typed
from turntale._client.verbs import verbs
from turntale.sessions import Fault, Nudge, Refused, Session, requests

_TICKED = {"timeout": "time is up", "remind": "a player is overdue", "unseen": "an unseen move"}


def notify(
    ctx: typer.Context,
    session: SessionName,
    as_: As,
    url: Annotated[
        str | None, Argument(metavar="URL", help="An Apprise address. `-` reads stdin.")
    ] = None,
    off: Annotated[bool, Option("--off", help="Forget the seat's address.")] = False,
    json: Json = False,
) -> None:
    """Say where to tell a seat that it is awaited: Discord, ntfy, mail and more."""
    if off == (url is not None) and not link_in(session):
        raise Refused("Give an address, such as ntfy://TOPIC, or else --off.", "wrong_usage")
    table = session_of(ctx, session)
    table.notify(seat := table.seat(as_), url and typed(url))
    if json:
        print_ok({"session": table.name, "seat": seat, "notified": not off})
    elif off:
        print_text(f"{seat} will not be notified.")
    else:
        print_text(f"{seat} will be notified while 'serve' runs, and whenever 'tick' does.")


def tick(
    ctx: typer.Context,
    session: Annotated[
        str | None,
        Argument(metavar="[SESSION]", help="Else all.", autocompletion=completion.sessions),
    ] = None,
    early: Annotated[bool, Option("--early", help="End its nearest time limit now.")] = False,
    json: Json = False,
) -> None:
    """Make every timeout and send every nudge that is due. `serve` does so by itself."""
    if early and session is None:
        raise Refused("--early is for one session. Name it.", "wrong_usage")
    if session and link_in(session):
        return command_for(verbs()["tick"])(ctx, session, False, json, early=early, request=None)
    tables = store_of(ctx).due() if session is None else [session_of(ctx, session)]
    done = {table: each for table in tables if (each := _tick(table, early))}
    nudges = store_of(ctx).nudge()
    problem = next((each["problem"] for each in done.values() if each["problem"]), None)
    if json:
        reply = {"sessions": list(done.values()), "nudges": nudges}
        print_ok(reply | ({"error": problem} if problem else {}), ok=not problem)
    elif done or nudges:
        _tell(done, nudges)
    else:
        print_text("Nothing is due.")
    raise typer.Exit(FAULT if problem else 0)


def _tick(table: Session, early: bool) -> dict[str, Any] | None:
    """One session's fault keeps no other waiting."""
    moves, problem = [], None
    try:
        moves = [table.make(requests.Tick(early=True))] if early else table.tick()
    except Fault as fault:
        problem = error_json(fault)
    return {"session": table.name, "moves": moves, "problem": problem} if moves or problem else None


def _tell(done: dict[Session, dict[str, Any]], nudges: list[Nudge]) -> None:
    for table, each in done.items():
        for move in each["moves"]:
            what = _TICKED.get(next(table.log(since=move - 1)).kind, "the stand-in moves")
            print_text(f"{table.name}: {what}, at move {move}.")
        if each["problem"]:
            print_note(f"{table.name}: {each['problem']['message']}")
    for nudge in nudges:
        fate = "was notified" if nudge.sent else "could not be notified, and will be tried again"
        print_text(f"{nudge.session}: {nudge.seat} {fate}.")
