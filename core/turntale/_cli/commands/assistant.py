"""`mcp`: one seat for an assistant."""

import json
import os
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import LINK, invocation, link_in, session_of, store_of
from turntale._cli.options import MaybeAs
from turntale._cli.output import print_note, print_text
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
    config: Annotated[
        bool, Option("--config", help="Print what to add to the assistant's list of servers.")
    ] = False,
) -> None:
    """Serve one seat to an assistant, by the Model Context Protocol.

    It is for the assistant's program to run. At a terminal, it prints how to set that up.
    """
    with needing("mcp", "Seating an assistant"):
        from turntale._mcp import doors, server

    if ((link := link_in(where)) is None) == (as_ is None):
        raise Refused("Write 'mcp SESSION --as SEAT', or 'mcp LINK'.", "wrong_usage")
    if config or sys.stdin.isatty():
        print_note("Add this to the assistant's list of MCP servers, and keep it to yourself:")
        entry = _by_link(link or "") if as_ is None else _by_store(ctx, where, as_)
        print_text(json.dumps({"mcpServers": {"turntale": entry}}, indent=2))
    elif as_ is None:
        server.serve(HttpDoor(link or ""))
    else:
        server.serve(doors.in_store(store_of(ctx), session_of(ctx, where), as_))


def _by_link(link: str) -> dict[str, object]:
    return _entry(["mcp", LINK], TURNTALE_LINK=link)


def _by_store(ctx: typer.Context, name: str, who: str) -> dict[str, object]:
    run, session = invocation(ctx), session_of(ctx, name)
    db = str(run.store.path.resolve()) if run.store.path else run.db or os.environ["TURNTALE_DB"]
    plugins = [f"--plugin={each}" for each in run.plugin_paths]
    return _entry([*plugins, "mcp", "--as", session.seat(who), "--", session.name], TURNTALE_DB=db)


def _entry(words: list[str], **variables: str) -> dict[str, object]:
    """An assistant's program has neither this shell's PATH, nor its folder, nor its variables."""
    return {"command": sys.executable, "args": ["-P", "-m", "turntale", *words], "env": variables}
