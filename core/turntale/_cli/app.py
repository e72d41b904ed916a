"""The global options, and the list of commands in the order that `--help` gives them."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option

from turntale._cli.commands import (
    audit,
    games,
    hosting,
    keeping,
    kit,
    moves,
    play,
    repair,
    run,
    sessions,
)
from turntale._cli.invocation import invocation
from turntale._cli.output import print_text

app = typer.Typer(
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _remember(ctx: typer.Context, param: typer.CallbackParam, value: object) -> object:
    if value:
        setattr(invocation(ctx), str(param.name), value)
    return value


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_text(f"turntale {version('turntale')}")
        raise typer.Exit


@app.callback()
def turntale(
    db: Annotated[
        str | None,
        Option(
            metavar="PATH|URL",
            help="The store: a SQLite file or a PostgreSQL address. "
            "Else `TURNTALE_DB`, else a file in your data folder.",
            callback=_remember,
        ),
    ] = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Write diagnostics to stderr.", callback=_remember)
    ] = False,
    log_json: Annotated[
        bool, Option("--log-json", help="Write diagnostics to stderr as JSON.", callback=_remember)
    ] = False,
    traceback: Annotated[
        bool,
        Option(
            "--traceback",
            help="Show what caused a fault. It may quote a secret.",
            callback=_remember,
        ),
    ] = False,
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A referee for tabletop story games. It keeps the turns, the dice, the secrets and the record.

    New here? Try `turntale play`.
    """


def _register(panel: str, *commands: Callable[..., None]) -> None:
    """Add commands under a heading of the help. Each is named after its function."""
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)


_register("Start", play.play, games.games, games.rules, sessions.new, sessions.sessions)
_register("Play", moves.show, moves.answer, moves.act, moves.say, run.run)
_register("Host", hosting.serve, hosting.invite)
_register("Go back", repair.undo, repair.redo, repair.restart, sessions.fork)
_register("Repair", repair.amend, repair.strike, repair.handover)
_register("Take care", repair.pause, repair.resume, repair.line, repair.veil)
_register("Audit", audit.log, audit.verify)
_register("Keep", keeping.story, keeping.export, keeping.import_, sessions.delete)
_register("Write games", kit.simulate)
app.add_typer(kit.plugin, name="plugin", rich_help_panel="Write games")
