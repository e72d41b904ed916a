"""Going back, correcting and taking care: the moves that no game has to provide for."""

from itertools import islice
from typing import Annotated

import typer
from typer import Argument, Option

from turntale._cli import completion, requests
from turntale._cli.invocation import session_of
from turntale._cli.options import All, As, Json, MaybeAs, RequestId, SessionName, Text, Yes
from turntale._cli.performing import confirm, perform
from turntale._cli.reading import typed
from turntale._rules.errors import brief
from turntale.sessions import Session

Words = Annotated[
    str, Argument(metavar="WORDS", help="A text's id, such as `w14.1`. The log gives them.")
]
Expect = Annotated[
    int | None, Option(metavar="MOVE", help="Refuse unless this is still the newest move.")
]


def undo(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    to: Annotated[int | None, Option(metavar="MOVE", help="Take back all after this move.")] = None,
    force: Annotated[bool, Option("--force", help="Even past a roll or a reveal.")] = False,
    expect: Expect = None,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Take back the last move, or several."""
    move = requests.Undo(as_=as_, to=to, force=force, expect=expect, all=all_, request=request)
    perform(ctx, session, move)


def redo(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    to: Annotated[
        int | None, Option(metavar="MOVE", help="Bring back all up to this move.")
    ] = None,
    force: Annotated[bool, Option("--force", help="As for undo. No redo needs it.")] = False,
    expect: Expect = None,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Bring back what the last undo took."""
    perform(ctx, session, requests.Redo(as_=as_, to=to, expect=expect, all=all_, request=request))


def restart(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    skip: Annotated[bool, Option("--skip", help="Go on to the next turn instead.")] = False,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Begin the current turn afresh. What it has recorded stays."""
    perform(ctx, session, requests.Restart(as_=as_, skip=skip, all=all_, request=request))


def amend(
    ctx: typer.Context,
    session: SessionName,
    words: Words,
    text: Text,
    as_: As,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Correct a text. The old one stays in the log."""
    move = requests.Amend(as_=as_, words=words, text=typed(text), all=all_, request=request)
    perform(ctx, session, move)


def strike(
    ctx: typer.Context,
    session: SessionName,
    words: Words,
    yes: Yes = False,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Destroy a text, here and in every fork. Nobody is named."""
    if not yes:
        text = _described(session_of(ctx, session), words)
        confirm(f"Destroy the text {text} in this session and its forks?")
    perform(ctx, session, requests.Strike(words=words, yes=True, all=all_, request=request))


def pause(
    ctx: typer.Context,
    session: SessionName,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Stop the table, with no name and no reason."""
    perform(ctx, session, requests.Pause(all=all_, request=request))


def resume(
    ctx: typer.Context,
    session: SessionName,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Go on after a pause."""
    perform(ctx, session, requests.Resume(all=all_, request=request))


def handover(
    ctx: typer.Context,
    session: SessionName,
    seat: Annotated[
        str,
        Argument(metavar="SEAT", help="Its id or its player.", autocompletion=completion.seats),
    ],
    player: Annotated[str, Argument(metavar="PLAYER", help="Who takes it over.")],
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Give a seat to someone else. Its old link stops working."""
    perform(ctx, session, requests.Handover(seat=seat, player=player, all=all_, request=request))


def line(
    ctx: typer.Context,
    session: SessionName,
    text: Text,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Name a topic to leave out of the story. Nobody is named."""
    perform(ctx, session, requests.Line(text=typed(text), all=all_, request=request))


def veil(
    ctx: typer.Context,
    session: SessionName,
    text: Text,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Name a topic to keep off screen. Nobody is named."""
    perform(ctx, session, requests.Veil(text=typed(text), all=all_, request=request))


def _described(session: Session, words: str) -> str:
    """Name a text, and quote it if everyone may read it, so that a mistyped id is noticed."""
    move, _, place = words.strip().lower().removeprefix("w").partition(".")
    if move.isdecimal():
        for entry in islice(session.log(since=int(move) - 1), 1):
            for text in entry.words:
                if text.id == f"w{move}.{place}":
                    return f"{text.id}, {brief(text.text)},"
    return words
