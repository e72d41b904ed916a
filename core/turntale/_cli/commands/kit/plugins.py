"""`turntale plugin new` and `turntale plugin check`."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from turntale._cli.failure import conclude
from turntale._cli.invocation import invocation, names_python_file
from turntale._cli.options import Files, GameName, HouseRules, Json, names_a_file
from turntale._cli.output import print_result, print_text, turntale_line
from turntale._cli.progress import progress
from turntale._client.basics import expanded, install_line, pairs, shell_line
from turntale.sessions import Refused

if TYPE_CHECKING:
    from turntale.testing._check.findings import Report

plugin = typer.Typer(help="Write a new game's package, or check a game.")


@plugin.command()
def new(
    ctx: typer.Context,
    name: Annotated[
        str, Argument(metavar="NAME", help="FILE.py, a package's id, or FILE.xlsx or .csv.")
    ],
    game: Annotated[
        str | None,
        Option("--game", metavar="GAME", help="The game that is to play the spreadsheet."),
    ] = None,
    json: Json = False,
) -> None:
    """Write a small working game: as one file, as a package with tests, or as a spreadsheet."""
    from turntale.testing._scaffold import write_file, write_plugin

    if names_a_file(name) and not names_python_file(name):
        _new_spreadsheet(ctx, name, game, json)
        return
    if game:
        raise Refused("--game is for a spreadsheet. End the name in .xlsx or .csv.", "wrong_usage")
    path, catalog = expanded(name), invocation(ctx).catalog
    if names_python_file(name):
        write_file(path, catalog)
        reply = {"game": path.stem, "folder": str(path.parent), "files": [path.name]}
        wrote, next_ = name, [["play", name], ["serve", "--reload", "--plugin", name]]
    else:
        files = write_plugin(path, catalog)
        reply = {"game": path.name, "folder": str(path), "files": files}
        wrote = f"{', '.join(files)} in {name}"
        next_ = [[*each, path.name, "--plugin", name] for each in (["play"], ["plugin", "check"])]
    _tell(reply, f"Wrote {wrote}. Next:", next_, json)
    if not (json or names_python_file(name)):
        testing = install_line(["pytest"]), shell_line([sys.executable, "-m", "pytest", name])
        print_text("\n  ".join(["\nTo run its tests:\n", *testing]))


def _tell(reply: Mapping[str, object], news: str, commands: list[list[str]], json: bool) -> None:
    lines = [news, "", *(f"  {turntale_line(*each)}" for each in commands)]
    print_result(reply, "\n".join(lines), json)


def _new_spreadsheet(ctx: typer.Context, name: str, game: str | None, json: bool) -> None:
    from turntale.testing._scaffold.spreadsheet import write_spreadsheet

    path = expanded(name)
    game = write_spreadsheet(path, invocation(ctx).catalog, game)
    reply = {"game": game, "folder": str(path.parent), "files": [path.name]}
    news = f"Wrote {name}. Open it in a spreadsheet program: it explains itself. Then:"
    _tell(reply, news, [["plugin", "check", name], ["play", name]], json)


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
    against: Annotated[
        list[Path] | None,
        Option(metavar="ARCHIVE…", help="Exported sessions that have to open and play on."),
    ] = None,
    more_archives: Annotated[list[Path] | None, Argument(hidden=True)] = None,
    json: Json = False,
) -> None:
    """Play seeded games in search of the mistakes that would break a session or leak a secret.

    GAME can be a spreadsheet. It is read first, and what is wrong or ignored in it is listed.
    """
    from turntale.testing._bench import Bench
    from turntale.testing._check import examine
    from turntale.testing._check.game_file import examine_file

    if more_archives and not against:
        raise Refused("Give one game. Saved sessions go after --against.", "wrong_usage")
    catalog, archives = invocation(ctx).catalog, [*(against or ()), *(more_archives or ())]
    with progress(f"Checking {game}") as advance:
        if names_a_file(game) and not os.path.isdir(game):  # noqa: PTH112 (It never raises.)
            if archives:
                message = "A session keeps its own copy of a spreadsheet, so leave out --against."
                raise Refused(message, "wrong_usage")
            report = examine_file(catalog, game, games, seed, advance)
        else:
            bench = Bench(game, house_rule or [], catalog, pairs("--file", file))
            report = examine(bench, games, seed, advance, list(map(expanded, archives)))
    try:
        report.save_scripts(scripts, invocation(ctx).plugin_options)
    except OSError as error:
        raise Refused(f"Cannot write {error.filename}: {error.strerror}.", "bad_file") from None
    failure = " ".join(finding.cause for finding in report.findings)
    conclude(report, [*report.lines(), _verdict(report)], failure, json)


def _verdict(report: "Report") -> str:
    count = len(report.findings)
    verdict = f"has {count} finding{'s' * (count > 1)}" if count else "passes"
    if report.title:
        return f"{report.title} {verdict}. It was played through {report.games} times."
    return (
        f"{report.game} {verdict}. Games: {report.games:,}; moves: {report.moves:,}; "
        f"kinds of interruption: {report.interruptions:,}; secrets changed: {report.secrets:,}"
        + (f"; saved sessions: {report.saved:,}." if report.saved else ".")
    )
