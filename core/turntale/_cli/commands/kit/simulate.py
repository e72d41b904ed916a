"""`turntale simulate`."""

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from typer import Option

from turntale._cli.failure import conclude
from turntale._cli.invocation import invocation
from turntale._cli.options import Files, GameName, GameOptions, HouseRules, Json, Setup
from turntale._cli.output import harmless_json, turntale_line
from turntale._cli.progress import progress
from turntale._client.basics import limits, pairs, some
from turntale._client.output_files import written
from turntale.sessions import LogEntry, Session

if TYPE_CHECKING:
    from turntale.testing._simulate import Simulation

_LISTED_AT_MOST = 8


def simulate(
    ctx: typer.Context,
    game: GameName,
    games: Annotated[int, Option(metavar="N", min=1, help="How many games to play.")] = 100,
    players: Annotated[
        int | None,
        Option(metavar="N", min=1, max=limits.SEATS, help="Else every size of table, in turn."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The first game's; the rest count on.")] = 0,
    option: GameOptions = None,
    house_rule: HouseRules = None,
    setup: Setup = None,
    file: Files = None,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Write each game's `log --all --json` lines.")
    ] = None,
    json: Json = False,
) -> None:
    """Let stand-ins play whole games in memory, and report what came up."""
    from turntale.testing._bench import Bench
    from turntale.testing._simulate import play_out

    bench = Bench(game, house_rule or (), invocation(ctx).catalog, pairs("--file", file))
    options, done = pairs("--option", option), count(1)
    with (
        written(log) if log else nullcontext() as lines,
        progress(f"Simulating {bench.info.id}") as advance,
    ):

        def after_each(session: Session | None) -> None:
            if lines and session:
                lines.writelines(map(_line, session.log(owner=True)))
            advance(next(done), games)

        result = play_out(bench, range(seed, seed + games), players, options, setup, after_each)
    again = [f"--option={key}={value}" for key, value in options.items()]
    again += [f"--house-rule={rule}" for rule in bench.house_rules]
    again += [f"--setup={setup}"] if setup else []
    again += [f"--file={each}" for each in file or ()]
    again += invocation(ctx).plugin_options
    seeds = some(str(failure.seed) for failure in result.failures)
    failure = seeds and f"The games with these seeds failed: {seeds}."
    conclude(result, [*_summary(result), *_failures(result, again)], failure, json)


def _line(entry: LogEntry) -> str:
    return harmless_json(msgspec.json.encode(entry).decode()) + "\n"


def _summary(result: "Simulation") -> Iterator[str]:
    yield f"{result.game}: {result.finished:,} of {result.games:,} games reached their end."
    for name, lengths in (("Moves", result.moves), ("Turns", result.turns)):
        if lengths:
            spread = f"{lengths.min:,} to {lengths.max:,}"
            yield f"{name} in a game: {spread}; median {lengths.median:g}, mean {lengths.mean:g}."
    for title, counts in (("Events", result.events), ("Actions", result.actions)):
        if came_up := {name: times for name, times in counts.items() if times}:
            width = max(map(len, [title, *came_up]))
            yield f"\n{title:{width + 2}} {'in all':>9} {'a game':>8}"
            for name, times in came_up.items():
                yield f"  {name:{width}} {times:9,} {times / result.games:8.2f}"
    if result.options:
        yield "\nOptions chosen"
        yield from (_wrapped(key, _most_chosen(counts)) for key, counts in result.options.items())
    never = {what: result.never[what] for what in ("events", "actions")}
    for key, counts in result.options.items():
        never[f"options of {key}"] = [id_ for id_, times in counts.items() if not times]
    if any(never.values()):
        yield "\nNever came up (stand-ins make no rulings)"
        yield from (_wrapped(what, some(names)) for what, names in never.items() if names)


def _most_chosen(counts: Mapping[str, int]) -> str:
    ranked = sorted(counts, key=lambda id_: -counts[id_])
    return some((f"{id_}={counts[id_]}" for id_ in ranked), _LISTED_AT_MOST)


def _wrapped(label: str, text: str) -> str:
    return textwrap.fill(f"  {label}: {text}", 100, subsequent_indent="    ")


def _failures(result: "Simulation", flags: list[str]) -> Iterator[str]:
    for failure in result.failures[:_LISTED_AT_MOST]:
        again = ["simulate", result.game, "--games=1", f"--seed={failure.seed}"]
        yield f"\nSeed {failure.seed} failed at move {failure.move:,}. {failure.message}"
        yield "  " + turntale_line(*again, f"--players={failure.players}", *flags)
    if rest := result.failures[_LISTED_AT_MOST:]:
        yield f"\nThese seeds failed too: {some(str(failure.seed) for failure in rest)}."
