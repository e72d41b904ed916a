"""`mcp`: one seat for an assistant."""

import re
from typing import Annotated

import typer
from typer import Argument

from turntale._cli import completion
from turntale._cli.invocation import session_of, store_of
from turntale._cli.options import MaybeAs
from turntale._client.basics import needing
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
    if bool(re.match(r"https?://", where, re.IGNORECASE)) == (as_ is not None):
        raise Refused("Write 'mcp SESSION --as SEAT', or 'mcp LINK'.", "wrong_usage")
    if as_ is None:
        server.serve(doors.by_link(where))
    else:
        server.serve(doors.in_store(store_of(ctx), session_of(ctx, where), as_))
