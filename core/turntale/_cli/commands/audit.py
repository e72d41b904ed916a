"""`log` and `verify`: what happened, and whether the record can be trusted."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Annotated

import typer
from msgspec import Struct
from typer import Option

from turntale._cli import completion
from turntale._cli.failure import conclude
from turntale._cli.invocation import session_of
from turntale._cli.options import All, Json, MaybeAs, SessionName
from turntale._cli.output import print_json, print_note
from turntale._cli.progress import counted, progress
from turntale._client.basics import loose, some
from turntale.sessions import LogEntry


def log(
    ctx: typer.Context,
    session: SessionName,
    as_: MaybeAs = None,
    all_: All = False,
    since: Annotated[int, Option(metavar="MOVE", help="Only the moves after this one.")] = 0,
    seat: Annotated[
        str | None,
        Option("--seat", metavar="SEAT", help="Only its moves.", autocompletion=completion.seats),
    ] = None,
    phase: Annotated[str | None, Option(metavar="NAME", help="Only moves in this phase.")] = None,
    event: Annotated[
        str | None, Option(metavar="NAME", help="Only moves with this event, such as `rolled`.")
    ] = None,
    undone: Annotated[
        bool,
        Option("--undone", help="Only undone moves, who undid them, and rolls seen beforehand."),
    ] = False,
    json: Json = False,
) -> None:
    """List every move, undone ones too."""
    table = session_of(ctx, session)
    wanted = _LogFilter(None if seat is None else table.seat(seat), phase, event, undone)
    write: Callable[[LogEntry], None] = print_json
    if not json:
        from turntale._terminal.drawing.log import draw_entry
        from turntale._terminal.drawing.page import Page, console

        write = partial(draw_entry, Page(console()))
    with progress("Reading the log", printing=True) as advance:
        entries = table.log(as_, owner=all_, since=since)
        for entry in wanted.among(counted(entries, advance, table.move - since)):
            write(entry)
    if not (wanted.passed or json):
        print_note(wanted.why_none())


def verify(
    ctx: typer.Context,
    session: SessionName,
    head: Annotated[
        str | None, Option(metavar="HASH", help="A hash that you kept. Some move must have it.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail what cannot be checked, too.")] = False,
    json: Json = False,
) -> None:
    """Check the hash chain, the dice and the rules, undone moves included."""
    table = session_of(ctx, session)
    with progress("Verifying") as advance:
        verdict = table.verify(head=head, progress=advance)
    checks = {"chain": verdict.chain, "dice": verdict.dice, "rules": verdict.rules}
    bad = ("failed", "not checked") if strict else ("failed",)
    failures = [f"{name}: {each.message}" for name, each in checks.items() if each.result in bad]
    lines = []
    for name, check in checks.items():
        where = f" at move {check.move}" if check.move else ""
        lines.append(f"{name + ':':<7}{check.result}{where}. {check.message}")
    lines.append(f"\nThe hash of move {verdict.move}, to keep for --head:\n{verdict.hash}")
    conclude(verdict, lines, " ".join(failures), json)


class _LogFilter(Struct):
    """The filters of `log`. A move has to pass them all."""

    seat: str | None
    phase: str | None
    event: str | None
    undone: bool
    passed: bool = False
    phases: dict[str, None] = {}
    events: dict[str, None] = {}

    def among(self, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
        shown: set[int] = set()
        for entry in entries:
            jumped = entry.undoes or entry.redoes or []
            suspect = not entry.live or jumped or entry.foreseen
            # Whatever the other filters say, an undone move comes with the undo that took it.
            if (self._fits(entry) and (suspect or not self.undone)) or shown.intersection(jumped):
                if self.undone:
                    shown.add(entry.move)
                self.passed = True
                yield entry

    def _fits(self, entry: LogEntry) -> bool:
        names = [event.name for event in entry.events]
        self.phases[entry.phase or ""] = None
        self.events |= dict.fromkeys(names)
        return (
            self.seat in (None, entry.seat)
            and _among(self.phase, [entry.phase or ""])
            and _among(self.event, names)
        )

    def why_none(self) -> str:
        filters = ("phase", self.phase, self.phases), ("event", self.event, self.events)
        for what, wanted, seen in filters:
            if seen and not _among(wanted, seen):
                return f"No move has that {what}. There are: {some(filter(None, seen), 60)}."
        return "No such move was undone." if self.undone else "No move fits."


def _among(wanted: str | None, names: Iterable[str]) -> bool:
    return wanted is None or loose(wanted) in map(loose, names)
