"""`turntale plugin new` and `turntale plugin check`."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from turntale._cli.failure import conclude
from turntale._cli.invocation import invocation
from turntale._cli.options import Files, GameName, HouseRules, Json, names_a_file
from turntale._cli.output import print_ok, print_text, program
from turntale._cli.progress import progress
from turntale._client.basics import expanded, pairs
from turntale.sessions import Catalog, Refused

if TYPE_CHECKING:
    from turntale.testing._bench import Bench
    from turntale.testing._check.findings import Report

plugin = typer.Typer(help="Write a new game's package, or check a game.")


@plugin.command()
def new(
    ctx: typer.Context,
    name: Annotated[str, Argument(metavar="NAME", help="A package's id, or FILE.xlsx or .csv.")],
    game: Annotated[
        str | None,
        Option("--game", metavar="GAME", help="The game that is to play the spreadsheet."),
    ] = None,
    json: Json = False,
) -> None:
    """Write a small working game, with its tests, into the folder NAME; or as a spreadsheet."""
    from turntale.testing._scaffold import write_plugin

    if names_a_file(name):
        _new_spreadsheet(ctx, name, game, json)
        return
    if game:
        raise Refused("--game is for a spreadsheet. End the name in .xlsx or .csv.", "wrong_usage")
    folder = Path(name)
    files = write_plugin(folder, invocation(ctx).catalog)
    if json:
        print_ok({"game": folder.name, "folder": str(folder), "files": files})
        return
    print_text(f"Wrote {', '.join(files)} in {folder}. Next:\n")
    python = shlex.quote(sys.executable)  # The plugin has to go where Turntale is installed.
    print_text(f"  cd {shlex.quote(str(folder))}\n  {python} -m pip install -e '.[dev]'")
    turntale = Path(program()).absolute() if program() != "turntale" else program()
    print_text(f"  {python} -m pytest\n  {shlex.quote(str(turntale))} play {folder.name}")


def _new_spreadsheet(ctx: typer.Context, name: str, game: str | None, json: bool) -> None:
    from turntale.testing._scaffold.spreadsheet import write_spreadsheet

    path = expanded(name)
    game = write_spreadsheet(path, invocation(ctx).catalog, game)
    if json:
        print_ok({"game": game, "folder": str(path.parent), "files": [path.name]})
        return
    print_text(f"Wrote {name}. Open it in a spreadsheet program: it explains itself. Then:\n")
    for command in (["plugin", "check"], ["play"]):
        print_text(f"  {shlex.join([program(), *command, name])}")


@plugin.command()
def check(
    ctx: typer.Context,
    game: GameName,
    games: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Else enough for every size of table, setup and option."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The first game's; the rest count on.")] = 0,
    house_rule: HouseRules = None,
    file: Files = None,
    scripts: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Where findings' scripts go. Else a temporary folder."),
    ] = None,
    json: Json = False,
) -> None:
    """Play seeded games in search of the mistakes that would break a session or leak a secret.

    GAME can be a spreadsheet. It is read first, and what is wrong or ignored in it is listed.
    """
    from turntale.testing._check import examine
    from turntale.testing._check.game_file import examine_file

    catalog = invocation(ctx).catalog
    with progress(f"Checking {game}") as advance:
        if names_a_file(game) and not os.path.isdir(game):  # noqa: PTH112 (It never raises.)
            report = examine_file(catalog, game, games, seed, advance)
        else:
            bench = _bench(catalog, game, house_rule or [], pairs("--file", file))
            report = examine(bench, games, seed, advance)
    try:
        report.save_scripts(scripts)
    except OSError as error:
        raise Refused(f"Cannot write {error.filename}: {error.strerror}.", "bad_file") from None
    failure = " ".join(finding.cause for finding in report.findings)
    conclude(report, [*report.lines(), _verdict(report)], failure, json)


def _bench(catalog: Catalog, game: str, house_rules: list[str], files: dict[str, str]) -> "Bench":
    from turntale.testing._bench import Bench

    try:
        return Bench(game, house_rules, catalog, files)
    except Refused as refusal:
        if refusal.code != "unknown_game" or not Path(game[:200], "pyproject.toml").is_file():
            raise
        install = shlex.join(["pip", "install", "-e", f"./{game}" if game.isidentifier() else game])
        message = f"{game} is a folder. Install it with `{install}`, then give its game's id."
        raise Refused(message, "unknown_game") from None


def _verdict(report: "Report") -> str:
    count = len(report.findings)
    verdict = f"has {count} finding{'s' * (count > 1)}" if count else "passes"
    if report.title:
        return f"{report.title} {verdict}. It was played through {report.games} times."
    return (
        f"{report.game} {verdict}. Games: {report.games:,}; moves: {report.moves:,}; "
        f"kinds of interruption: {report.interruptions:,}; secrets changed: {report.secrets:,}."
    )
