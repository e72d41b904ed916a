"""The global options, and the list of commands in the order that `--help` gives them."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Option

from turntale._cli.commands import (
    assistant,
    audit,
    company,
    exporting,
    games,
    hosting,
    invitations,
    moves,
    operating,
    play,
    repair,
    run,
    sessions,
)
from turntale._cli.commands.kit import plugins, simulate
from turntale._cli.invocation import invocation
from turntale._cli.output import print_text

_STORE_HELP = "A SQLite file or a PostgreSQL address. Else `TURNTALE_DB`, else your data folder."

HELP_FLAGS = ["-h", "--help"]

app = typer.Typer(
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": HELP_FLAGS},
)


def _global(*flags: str, help: str, metavar: str | None = None) -> Any:
    """Declare an option whose value goes to the `Invocation`, wherever on the line it is given."""

    def remember(ctx: typer.Context, param: typer.CallbackParam, value: object) -> object:
        if value:
            setattr(invocation(ctx), str(param.name), value)
        return value

    return Option(*flags, help=help, metavar=metavar, callback=remember)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_text(f"turntale {version('turntale')}")
        raise typer.Exit


@app.callback()
def turntale(
    db: Annotated[str | None, _global("--db", metavar="PATH|URL", help=_STORE_HELP)] = None,
    verbose: Annotated[bool, _global("--verbose", "-v", help="Log diagnostics to stderr.")] = False,
    log_json: Annotated[bool, _global("--log-json", help="Log them there as JSON.")] = False,
    traceback: Annotated[
        bool, _global("--traceback", help="Show what caused a fault. It may quote a secret.")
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
_register("Play", moves.show, moves.wait, moves.answer, moves.act, moves.say, moves.set_, run.run)
_register("Come and go", company.join, company.leave, company.bot, company.notify, company.tick)
_register("Host", hosting.serve, hosting.invite, hosting.revoke, assistant.mcp)
_register("Go back", repair.undo, repair.redo, repair.restart, sessions.fork)
_register("Repair", repair.amend, repair.strike, repair.handover)
_register("Take care", repair.pause, repair.resume, repair.line, repair.veil, company.whispers)
_register("Audit", audit.log, audit.verify)
_register(
    "Keep", exporting.story, exporting.edit, exporting.export, exporting.import_, sessions.delete
)
_register("Look after the store", operating.backup, operating.restore, operating.doctor)
_register("Write games", simulate.simulate)
app.add_typer(invitations.invitation, name="invitation", rich_help_panel="Host")
app.add_typer(plugins.plugin, name="plugin", rich_help_panel="Write games")
