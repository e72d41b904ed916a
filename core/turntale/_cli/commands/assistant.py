"""`mcp`: one seat for an assistant."""

from typing import Annotated

import typer
from typer import Argument

from turntale._cli import completion
from turntale._cli.invocation import link_in, session_of, store_of
from turntale._cli.options import MaybeAs
from turntale._client.basics import needing
from turntale._client.http import HttpDoor
from turntale.sessions import Refused


def mcp(
    ctx: typer.Context,
    where: Annotated[
        str,
        Argument(
            metavar="SESSION|LINK",
            help="A session here, or a seat's link to any server.",
            autocompletion=completion.sessions,
        ),
    ],
    as_: MaybeAs = None,
) -> None:
    """Serve one seat to an assistant, over stdio, by the Model Context Protocol."""
    with needing("mcp", "Seating an assistant"):
        from turntale._mcp import doors, server
    if ((link := link_in(where)) is None) == (as_ is None):
        raise Refused("Write 'mcp SESSION --as SEAT', or 'mcp LINK'.", "wrong_usage")
    if as_ is None:
        server.serve(HttpDoor(link or ""))
    else:
        server.serve(doors.in_store(store_of(ctx), session_of(ctx, where), as_))
