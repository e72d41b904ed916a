"""How a failure is reported, and the exit status that it earns.

A command fails by raising `Refused`, `Fault` or `WrongUsage`. One that has printed a failed check
raises `typer.Exit(REFUSED)`.
"""

import traceback

from turntale._cli.invocation import Invocation
from turntale._cli.output import print_note, print_ok
from turntale.sessions import Fault, TurntaleError

REFUSED, WRONG_USAGE, FAULT, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

_BLAMES_CODE = ("rules_failed", "internal_error")


class WrongUsage(TurntaleError):
    """The command line itself makes no sense."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "wrong_usage")


def report(
    run: Invocation, error: TurntaleError, *, line: int | None = None, json: bool = False
) -> int:
    """Tell the user about `error`, met at a `line` of input, and return its exit status."""
    is_fault = isinstance(error, Fault)
    # A file's name may hold bytes that are no text.
    message = error.message.encode(errors="backslashreplace").decode()
    if error.code in _BLAMES_CODE and not run.traceback:
        message += " Run it again with --traceback to see where."
    place = {} if line is None else {"line": line}
    level, event = ("error", "fault") if is_fault else ("warning", "refused")
    run.log(level, event, code=error.code, **place)
    if is_fault and run.traceback:
        print_note("".join(traceback.format_exception(error.__cause__ or error)).rstrip())
    if json or run.json:
        print_ok({"error": {"code": error.code, "message": message, **place}}, ok=False)
    else:
        print_note(f"Error: {message}")
    if is_fault:
        return FAULT
    return WRONG_USAGE if isinstance(error, WrongUsage) else REFUSED
