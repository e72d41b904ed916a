"""`new`, `sessions`, `fork` and `delete`: the sessions of a store."""

from itertools import takewhile
from typing import Annotated

import typer
from msgspec.structs import asdict
from typer import Argument, Option

from turntale._cli.invocation import session_of, store_of
from turntale._cli.options import (
    All,
    At,
    Dice,
    Files,
    GameName,
    GameOptions,
    HouseRules,
    Json,
    NewName,
    Pace,
    RequestId,
    Seed,
    SessionName,
    Setup,
    Yes,
)
from turntale._cli.output import print_note, print_ok, print_result, print_text
from turntale._cli.performing import confirm, present, read_files
from turntale._cli.progress import progress
from turntale._client.basics import local_time, pairs, some
from turntale.sessions import Refused, Summary

_MOST_ROWS = 10**9


def new(
    ctx: typer.Context,
    game: GameName,
    player: Annotated[
        list[str], Option(metavar="NAME", help="A player. They fill the seats in order.")
    ],
    name: NewName = None,
    option: GameOptions = None,
    house_rule: HouseRules = None,
    seed: Seed = None,
    dice: Dice = "seeded",
    setup: Setup = None,
    file: Files = None,
    pace: Pace = None,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Start a session."""
    options = pairs("--option", option)
    files, notes = read_files(ctx, game, file)
    session = store_of(ctx, create=True).new(
        game,
        player,
        name=name,
        options=options,
        house_rules=house_rule or (),
        seed=seed,
        manual_dice=dice == "manual",
        setup=setup,
        files=files,
        pace=pace,
        request=request,
    )
    # A repeated request may find that play has gone on, and still gets the first reply.
    log = session.log(owner=all_)
    opening = list(takewhile(lambda entry: entry.move == 1 or entry.via == "setup", log))
    status = session.reply(opening[-1].move, owner=all_)
    status.events = [event for entry in opening for event in entry.events]
    if json and notes:
        print_ok(asdict(status) | {"notes": notes})
    else:
        present(ctx, session, status, news=f"Started the session {session.name}.")


def sessions(
    ctx: typer.Context,
    limit: Annotated[
        int, Option(metavar="N", min=1, max=_MOST_ROWS, help="List this many at most.")
    ] = 50,
    offset: Annotated[
        int, Option(metavar="N", min=0, max=_MOST_ROWS, help="Pass over this many first.")
    ] = 0,
    search: Annotated[
        str, Option(metavar="WORDS", help="Only those with this title, game, player or character.")
    ] = "",
    json: Json = False,
) -> None:
    """List the sessions, newest first, with whose move it is."""
    found, nowhere = [], ""
    try:
        found = store_of(ctx).sessions(limit=limit + 1, offset=offset, search=search)
    except Refused as refusal:
        nowhere = f"{refusal.message} "
    listed, more = found[:limit], len(found) > limit
    if json:
        print_ok({"sessions": listed, "more": more})
    elif listed:
        headings = "SESSION", "GAME", "MOVE", "LAST PLAYED", "NOW", "CHARACTERS"
        _print_table([headings, *map(_row, listed)])
        if more:
            print_text(f"\nThere are more. For the next page, add: --offset {offset + limit}")
    else:
        start = "There are no sessions yet. Start one with 'turntale play' or 'turntale new'."
        past = f"There are no sessions past the first {offset}."
        none = "No session has those words." if search else start
        print_text(nowhere + (past if offset else none))


def fork(
    ctx: typer.Context,
    session: SessionName,
    name: Annotated[str, Argument(metavar="NAME", help="The new session's name.")],
    at: At = None,
    all_: All = False,
    request: RequestId = None,
    json: Json = False,
) -> None:
    """Make a new session that shares the past, and has its own dice from there on."""
    source = session_of(ctx, session).name
    with progress("Forking") as advance:
        forked = store_of(ctx).fork(source, name, at=at, request=request, progress=advance)
    parted = forked.status(detail="outline").forked_from
    assert parted
    status = forked.reply(parted.move + 1, owner=all_)
    news = f"Forked {forked.name} from {source} at move {parted.move}."
    present(ctx, forked, status, news=news)


def delete(ctx: typer.Context, session: SessionName, yes: Yes = False, json: Json = False) -> None:
    """Remove a session for good. Its forks stay."""
    name = session_of(ctx, session).name
    if not yes:
        confirm(f"Delete the session {name}, with its log and its story?")
    store_of(ctx).delete(name)
    if store_of(ctx).scrub_owed():
        print_note("Another program is reading the store, so its files may still hold the words.")
        print_note("The next move, server or doctor that can will remove them.")
    print_result({"session": name}, f"Deleted the session {name}.", json)


def _row(summary: Summary) -> tuple[str, ...]:
    awaited = ", ".join(seat.player for seat in summary.seats if seat.id in summary.awaited)
    waiting = f"waiting for {awaited}" if awaited else "going on unseen"
    now = "over" if summary.over else "paused" if summary.paused else waiting
    if summary.problem:
        now = f"{summary.problem.code.replace('_', ' ').removeprefix('store ')}: run doctor"
    when = local_time(summary.at, "%Y-%m-%d %H:%M %Z")
    characters = some((name for seat in summary.seats for name in seat.characters), 3)
    fork = summary.forked_from
    name = summary.session + (f" (a fork of {fork.session})" if fork else "")
    return name, summary.game, str(summary.move), when, now, " ".join(characters.split())


def _print_table(rows: list[tuple[str, ...]]) -> None:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print_text("  ".join(map(set_cell_size, row, widths)).rstrip())
