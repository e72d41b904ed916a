"""Checking a file that is a game, such as a spreadsheet."""

from collections.abc import Callable

from turntale._basics.names import made_up_names
from turntale.sessions import Catalog, Refused
from turntale.testing._bench import Bench
from turntale.testing._check import examine
from turntale.testing._check.findings import Report

_GAMES = 3


def examine_file(
    catalog: Catalog, path: str, games: int | None, seed: int, progress: Callable[[int, int], None]
) -> Report:
    """Read a file, and play it through in each way that it could be meant."""
    opened = catalog.game_in(path)
    bench = Bench(opened.game.id, (), catalog, {opened.key: path})
    reports = []
    for options in _ways_to_start(bench):
        bench.options = options
        reports.append(examine(bench, games or _GAMES, seed, progress))
    report, *others = reports
    for other in others:
        report.games, report.moves = report.games + other.games, report.moves + other.moves
        report.findings += other.findings
    report.title = opened.game.title
    return report


def _ways_to_start(bench: Bench) -> list[dict[str, str]]:
    """The options stay as they are by default, unless the file leaves one to be chosen."""
    game = bench.info
    try:
        session = bench.store().new(game.id, made_up_names(game.min_players), files=bench.files)
    except Refused as refusal:
        if not (asked := game.option_to_settle(refusal)):
            raise
        return [{asked.key: each.id} for each in asked.options]
    return [{key: str(value) for key, value in session.status().options.items()}]
