"""Going back, correcting and taking care: the moves that no game has to provide for."""

from contextlib import suppress
from typing import Annotated

import typer
from typer import Argument, Option

from turntale._basics.errors import brief
from turntale._cli import completion
from turntale._cli.invocation import session_of
from turntale._cli.options import All, As, Json, MaybeAs, RequestId, SessionName, Text, Yes
from turntale._cli.performing import confirm, makes_a_move, perform
from turntale._terminal.reading import typed
from turntale.sessions import Refused, requests

Words = Annotated[
    str, Argument(metavar="WORDS", help="A text's id, such as `w14.1`. The log gives them.")
]
Expect = Annotated[
    int | None, Option(metavar="MOVE", help="Refuse unless this is still the newest move.")
]


@makes_a_move
def undo(
    as_: MaybeAs = None,
    to: Annotated[int | None, Option(metavar="MOVE", help="Take back all after this move.")] = None,
    force: Annotated[bool, Option("--force", help="Even past a roll or a reveal.")] = False,
    expect: Expect = None,
) -> requests.Undo:
    """Take back the last move, or several."""
    return requests.Undo(as_=as_, to=to, force=force, expect=expect)


@makes_a_move
def redo(
    as_: MaybeAs = None,
    to: Annotated[
        int | None, Option(metavar="MOVE", help="Bring back all up to this move.")
    ] = None,
    force: Annotated[bool, Option("--force", help="As for undo. No redo needs it.")] = False,
    expect: Expect = None,
) -> requests.Redo:
    """Bring back what the last undo took."""
    return requests.Redo(as_=as_, to=to, expect=expect)


@makes_a_move
def restart(
    as_: MaybeAs = None,
    skip: Annotated[bool, Option("--skip", help="Go on to the next turn instead.")] = False,
    expect: Expect = None,
) -> requests.Restart:
    """Begin the current turn afresh. What it has recorded stays."""
    return requests.Restart(as_=as_, skip=skip, expect=expect)


@makes_a_move
def amend(
    words: Annotated[
        str, Argument(metavar="WORDS", help="A few of its words, or its id, such as `w14.1`.")
    ],
    text: Text,
    as_: As,
    expect: Annotated[
        int | None, Option(metavar="MOVE", help="Refuse if it has been amended since this move.")
    ] = None,
) -> requests.Amend:
    """Replace a whole text with a corrected one. The old one stays in the log."""
    return requests.Amend(as_=as_, words=words, text=typed(text), expect=expect)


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
        table, named = session_of(ctx, session), words
        with suppress(Refused):  # Quoted if everyone may read it, so that a wrong id is noticed.
            text = table.text(words)
            named = f"{text.id}, {brief(text.text)},"
        confirm(f"Destroy the text {named} in this session and its forks?")
    perform(ctx, session, requests.Strike(words=words, yes=True, request=request), all_)


@makes_a_move
def pause() -> requests.Pause:
    """Stop the table, with no name and no reason."""
    return requests.Pause()


@makes_a_move
def resume() -> requests.Resume:
    """Go on after a pause."""
    return requests.Resume()


@makes_a_move
def handover(
    seat: Annotated[
        str,
        Argument(metavar="SEAT", help="Its id or its player.", autocompletion=completion.seats),
    ],
    player: Annotated[str, Argument(metavar="PLAYER", help="Who takes it over.")],
) -> requests.Handover:
    """Give a seat to someone else. Its old link stops working."""
    return requests.Handover(seat=seat, player=player)


@makes_a_move
def line(text: Text) -> requests.Line:
    """Name a topic to leave out of the story. Nobody is named."""
    return requests.Line(text=typed(text))


@makes_a_move
def veil(text: Text) -> requests.Veil:
    """Name a topic to keep off screen. Nobody is named."""
    return requests.Veil(text=typed(text))
