"""Printing a report that may have failed."""

from collections.abc import Iterable

import typer
from msgspec import Struct
from msgspec.structs import asdict

from turntale._cli.failure import REFUSED
from turntale._cli.output import print_ok, print_text


def conclude(report: Struct, lines: Iterable[str], failure: str, json: bool) -> None:
    """Print the report, as JSON or as `lines`. With a `failure`, the command then fails."""
    if json:
        error = {"error": {"code": "check_failed", "message": failure}} if failure else {}
        print_ok(error | asdict(report), ok=not failure)
    else:
        print_text("\n".join(lines))
    if failure:
        raise typer.Exit(REFUSED)
