"""Playing in browsers."""

import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import invocation, session_of, store_of
from turntale._cli.options import Json, SessionName
from turntale._cli.output import print_note, print_ok, print_result, print_text, turntale_line
from turntale._client.basics import needing, plugin_files, plugins_at
from turntale._web import links
from turntale._web.limits import SCREENS, WORKERS, Limits
from turntale.sessions import Catalog, Fault, Refused, Store

Base = Annotated[
    str | None,
    Option(metavar="BASE", help="Where players reach the server. Else the last server's address."),
]


def base_for(ctx: typer.Context, url: str | None) -> str:
    """Return what the links that a command prints begin with."""
    known = url if url is not None else store_of(ctx).address()
    return links.base_of(links.HOST, links.PORT) if known is None else links.checked_base(known)


def serve(
    ctx: typer.Context,
    host: Annotated[
        str,
        Option(metavar="H", help="The address to listen on. `0.0.0.0` lets other machines in."),
    ] = links.HOST,
    port: Annotated[
        int, Option(metavar="P", min=0, max=65535, help="The port. With 0, any that is free.")
    ] = links.PORT,
    url: Annotated[
        str | None,
        Option(metavar="BASE", help="The address that players use, if a proxy stands in front."),
    ] = None,
    patience: Annotated[
        float,
        Option(metavar="SECONDS", min=0.1, help="How long one call into a game may take."),
    ] = 5,
    lan: Annotated[bool, Option("--lan", help="Let phones on your network in.")] = False,
    screens: Annotated[
        int,
        Option(metavar="N", min=1, max=1_000_000, help="The most screens to keep live at once."),
    ] = SCREENS,
    workers: Annotated[
        int,
        Option(
            metavar="N",
            min=1,
            max=256,
            show_default="one for each core, up to 8",
            help="The most worker processes, not counting any that a slow game holds up.",
        ),
    ] = WORKERS,
    reload: Annotated[
        bool, Option("--reload", help="Take up changes to a plugin's files as they are saved.")
    ] = False,
    browser: Annotated[
        bool, Option("--open/--no-open", help="At a terminal, open the owner's page in a browser.")
    ] = True,
) -> None:
    """Host the sessions for browsers, and open the owner's page."""
    import webbrowser

    with needing("web", "The browser table"):
        from turntale._web.jobs import WorkerSettings
        from turntale._web.server.listening import Server
    host = "0.0.0.0" if lan else host
    base = None if url is None else links.checked_base(url)
    run = invocation(ctx)
    for path in run.plugin_paths:
        plugins_at(path)  # It refuses a path that has none.
    run.catalog = Catalog(installed=False)  # Only the workers load games.
    if (store := store_of(ctx, create=True)).in_memory:  # Workers cannot share memory.
        folder = run.enter_context(TemporaryDirectory(prefix="turntale-"))
        store = run.enter_context(Store(Path(folder, "store.db"), catalog=run.catalog))
    db = str(store.path) if store.path else run.db
    catalog = partial(Catalog, paths := run.plugin_paths)
    watched = partial(plugin_files, paths) if reload else None
    settings = WorkerSettings(db, patience, run.verbose, run.log_json, catalog, watched)
    limits = Limits(streams=screens, workers=workers)
    server = Server(store, settings, host, port, url=base, limits=limits)
    with suppress(Fault):  # A store that cannot be written can still be read.
        store.note_address(server.base)
    print_note("This is the owner's link. Keep it to yourself: it opens every session.")
    print_text(server.owner_link)
    if links.is_loopback(host) and not base:
        lan_words = "serve", "--lan", "--port", str(port), *["--reload"] * reload
        again = turntale_line(*run.options_to_show, *lan_words)
        print_note(f"Only this machine can reach it. For phones on your network, run:\n  {again}")
        print_note("For friends further away, the owner's page has the steps.")
    elif not server.base.startswith("https:"):
        print_note(f"Phones on your network reach it at {server.base}")
        print_note("Links travel unencrypted. Beyond a network that you trust, put it behind TLS.")
    if reload:
        print_note("Each open page follows your plugin's files as you save them.")
    print_note("Keep this window open while you play. Closing it, or Ctrl-C, stops the server.")
    print_note("Every move is saved as it is made.")
    if browser and sys.stdout.isatty() and _has_a_desktop():
        threading.Thread(target=webbrowser.open, args=[server.opening_link()], daemon=True).start()
    sys.stdout.flush()
    # uvicorn raises the signal again once it has stopped, which would leave the store open.
    signal.signal(signal.SIGTERM, server.handle_exit)
    server.serve_until_stopped()


def _has_a_desktop() -> bool:
    """With none, a browser for the terminal might be started, and would hold the server up."""
    return sys.platform in ("win32", "darwin") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    )


def invite(ctx: typer.Context, session: SessionName, url: Base = None, json: Json = False) -> None:
    """Print a link for each seat, and one for spectators."""
    table, base = session_of(ctx, session), base_for(ctx, url)
    *seats, spectators = table.links()
    if json:
        listed = [
            {"id": each.seat, "player": each.player, "link": links.table_link(base, each.token)}
            for each in seats
        ]
        watching = links.table_link(base, spectators.token)
        print_ok({"session": table.name, "seats": listed, "spectators": watching})
        return
    names = [*(f"{each.player} ({each.seat})" for each in seats), "Spectators"]
    for name, each in zip(names, [*seats, spectators], strict=True):
        print_text(f"{name:<{max(map(len, names))}}  {links.table_link(base, each.token)}")


def revoke(
    ctx: typer.Context,
    whose: Annotated[
        Literal["owner", "spectators"],
        Argument(metavar="WHOSE", case_sensitive=False, help="`owner` or `spectators`."),
    ],
    session: Annotated[
        str | None,
        Argument(metavar="SESSION", help="For spectators.", autocompletion=completion.sessions),
    ] = None,
    url: Base = None,
    json: Json = False,
) -> None:
    """Replace the owner's link, or a session's link for spectators. For a seat's, see handover."""
    if (whose == "spectators") != (session is not None):
        raise Refused("Write 'revoke owner', or 'revoke spectators SESSION'.", "wrong_usage")
    base = base_for(ctx, url)
    if session is None:
        link = links.owner_link(base, store_of(ctx).replace_owner_token())
    else:
        link = links.table_link(base, session_of(ctx, session).replace_spectators_link().token)
    print_result({"link": link}, f"The old link is dead. The new one:\n{link}", json)
