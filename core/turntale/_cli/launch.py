"""From the words of a command line to an exit status, with never a traceback on the way."""

import copy
import io
import os
import re
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import typer

from turntale._cli.app import app
from turntale._cli.failure import INTERRUPTED, PIPE_CLOSED, WrongUsage, report
from turntale._cli.invocation import Invocation
from turntale.sessions import Catalog, Fault, TurntaleError

_ALSO_AFTER_THE_COMMAND = ("db", "verbose", "log_json", "traceback")
_DASHED_VALUE = re.compile(r"-(?:\d|-*\s|[^-o].*\s)")


def main(args: Sequence[str] | None = None, *, catalog: Catalog | None = None) -> int:
    """Run one command and return its exit status. `catalog` replaces the installed plugins."""
    words = list(sys.argv[1:] if args is None else args)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with Invocation(catalog) as run:
            # Known before parsing, so that a line that cannot be parsed is answered in JSON too.
            run.json = "--json" in takewhile("--".__ne__, words)
            status = _reporting(run, words)
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_stdout()
        return PIPE_CLOSED


def _reporting(run: Invocation, words: list[str]) -> int:
    try:
        return _dispatch(run, words)
    except TurntaleError as error:
        return report(run, error)
    except typer.TyperException as error:
        ctx = getattr(error, "ctx", None)
        hint = f"See '{ctx.command_path if ctx else 'turntale'} --help'."
        return report(
            run, WrongUsage(f"{error.format_message().rstrip('.')}. {hint}".replace("?.", "?"))
        )
    except typer.Abort:
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception as error:
        # Its own message could quote a secret.
        fault = Fault(f"Turntale itself failed, with {type(error).__name__}.", "internal_error")
        fault.__cause__ = error
        return report(run, fault)


def _dispatch(run: Invocation, words: list[str]) -> int:
    root: Any = typer.main.get_command(app)
    _share_options(root, [each for each in root.params if each.name in _ALSO_AFTER_THE_COMMAND])
    # A negative number, or dialogue that opens with a dash, is no option. Values are stripped.
    words = [" " + word if _DASHED_VALUE.match(word) else word for word in words]
    status = root.main(words or ["--help"], "turntale", standalone_mode=False, obj=run)
    return status if isinstance(status, int) else 0


def _share_options(group: Any, options: list[Any]) -> None:
    for command in getattr(group, "commands", {}).values():
        _share_options(command, options)
        for option in map(copy.copy, options):
            option.hidden, option.expose_value = True, False
            command.params.append(option)


def _abandon_stdout() -> None:
    """Python flushes stdout as it exits, and would complain of the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
