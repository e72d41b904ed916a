"""The global options, and the list of commands in the order that `--help` gives them."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Option

from turntale._cli.commands import (
    assistant,
    audit,
    exporting,
    games,
    hosting,
    invitations,
    notifying,
    operating,
    play,
    run,
    sessions,
)
from turntale._cli.commands.kit import plugins, simulate
from turntale._cli.commands.verbs import command_for
from turntale._cli.invocation import invocation
from turntale._cli.output import print_text
from turntale._client.verbs import verbs

_STORE_HELP = "A SQLite file or a PostgreSQL address. Else `TURNTALE_DB`, else your data folder."

_PLUGIN_HELP = "Load a game from a file or a folder that is not installed."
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


def _add_plugins(ctx: typer.Context, paths: list[str] | None) -> list[str] | None:
    invocation(ctx).plugins += paths or ()
    return paths


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_text(f"turntale {version('turntale')}")
        raise typer.Exit


@app.callback()
def turntale(
    db: Annotated[str | None, _global("--db", metavar="PATH|URL", help=_STORE_HELP)] = None,
    plugins: Annotated[
        list[str] | None,
        Option("--plugin", metavar="PATH", help=_PLUGIN_HELP, callback=_add_plugins, is_eager=True),
    ] = None,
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


_OWN_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Start": [play.play, games.games, games.rules, sessions.new, sessions.sessions],
    "Play": [run.run],
    "Come and go": [notifying.notify, notifying.tick],
    "Host": [hosting.serve, hosting.invite, hosting.revoke, assistant.mcp],
    "Go back": [sessions.fork],
    "Repair": [],
    "Take care": [],
    "Audit": [audit.verify],
    "Keep": [exporting.story, exporting.export, exporting.import_, sessions.delete],
    "Look after the store": [operating.backup, operating.restore, operating.doctor],
    "Write games": [simulate.simulate],
}
"""By their headings in the help. Each is named after its function, and replaces any such verb's."""


def _register_commands() -> None:
    own = {each.__name__ for commands in _OWN_COMMANDS.values() for each in commands}
    offered = (verb for verb in verbs().values() if verb.for_owner or not verb.is_query)
    others = [verb for verb in offered if verb.name not in own]
    for group in dict.fromkeys([*_OWN_COMMANDS, *(verb.group for verb in others)]):
        made = (command_for(verb) for verb in others if verb.group == group)
        for command in (*made, *_OWN_COMMANDS.get(group, ())):
            app.command(command.__name__.rstrip("_"), rich_help_panel=group)(command)


_register_commands()
app.add_typer(invitations.invitation, name="invitation", rich_help_panel="Host")
app.add_typer(plugins.plugin, name="plugin", rich_help_panel="Write games")
