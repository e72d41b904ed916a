"""`verify`: whether the record can be trusted."""

from typing import Annotated

import typer
from typer import Option

from turntale._cli.failure import conclude
from turntale._cli.invocation import session_of
from turntale._cli.options import Json, SessionName
from turntale._cli.progress import progress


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
