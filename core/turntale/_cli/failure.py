"""How a failure is reported, and the exit status that it earns."""

import traceback
from collections.abc import Iterable

import typer
from msgspec import Struct
from msgspec.structs import asdict

from turntale._cli.invocation import Invocation
from turntale._cli.output import print_note, print_ok, print_text
from turntale._client.basics import error_json, ids_to_type
from turntale._client.http import without_tokens
from turntale.sessions import Fault, TurntaleError

REFUSED, WRONG_USAGE, FAULT, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

_BLAMES_CODE = ("rules_failed", "internal_error")


def report(
    run: Invocation, error: TurntaleError, *, line: int | None = None, json: bool = False
) -> int:
    """Tell the user about `error`, met at a `line` of input, and return its exit status."""
    is_fault, told = isinstance(error, Fault), error_json(error)
    told["message"] = without_tokens(told["message"])
    if error.code in _BLAMES_CODE and not run.traceback:
        told["message"] += " Run it again with --traceback to see where."
    place = {} if line is None else {"line": line}
    if run.logger and is_fault:
        run.logger.error("fault", code=error.code, **place)
    elif run.logger:
        run.logger.warning("refused", code=error.code, **place)
    if is_fault and run.traceback:
        print_note("".join(traceback.format_exception(error.__cause__ or error)).rstrip())
    if json or run.json:
        print_ok({"error": told | place}, ok=False)
    else:
        print_note(f"Error: {told['message']}{ids_to_type(error)}")
    if is_fault:
        return FAULT
    return WRONG_USAGE if error.code == "wrong_usage" else REFUSED


def conclude(report: Struct, lines: Iterable[str], failure: str, json: bool) -> None:
    """Print a check's report, as JSON or as `lines`. With a `failure`, the command then fails."""
    if json:
        error = {"error": {"code": "check_failed", "message": failure}} if failure else {}
        print_ok(error | asdict(report), ok=not failure)
    else:
        print_text("\n".join(lines))
    if failure:
        raise typer.Exit(REFUSED)
