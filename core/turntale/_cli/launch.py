"""From the words of a command line to an exit status, with never a traceback on the way."""

import copy
import io
import os
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import Any

import typer

from turntale._cli.app import HELP_FLAGS, app
from turntale._cli.failure import INTERRUPTED, PIPE_CLOSED, REFUSED, report
from turntale._cli.invocation import Invocation
from turntale._cli.output import print_note, turntale_line
from turntale._client.tracebacks import cause_of_problem
from turntale.sessions import Catalog, Fault, Refused, TurntaleError

_ALSO_AFTER_THE_COMMAND = ("db", "plugins", "verbose", "log_json", "traceback")
_DASHED_VALUE = re.compile(r"-(?:\d|-*\s|[^-o].*\s)")


def launch(args: Sequence[str] | None = None, *, catalog: Catalog | None = None) -> int:
    """Run one command and return its exit status. `catalog` replaces the installed plugins."""
    words = list(sys.argv[1:] if args is None else args)
    _ready_streams()
    try:
        with Invocation(catalog) as run:
            # Known before parsing, so that a line that cannot be parsed is answered in JSON too.
            run.json = "--json" in takewhile("--".__ne__, words)
            status = _reporting(run, words)
            if run.traceback and run.session and (cause := cause_of_problem(run.session)):
                print_note("".join(traceback.format_exception(cause)).rstrip())
            sys.stdout.flush()
            if run.logger:
                run.logger.info("finished", status=status)
            return status
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except OSError as error:
        # Python flushes stdout as it exits, and would complain of the same failure again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"Error: Cannot write the output: {error.strerror}.", file=sys.stderr)
        return REFUSED


def _ready_streams() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _reporting(run: Invocation, words: list[str]) -> int:
    try:
        _dispatch(run, words)
    except typer.Exit as exit_:
        return exit_.exit_code
    except TurntaleError as error:
        return report(run, error)
    except typer.TyperException as error:
        return report(run, _wrong_usage(error))
    except (typer.Abort, BrokenPipeError):
        raise
    except Exception as error:
        return report(run, _unforeseen(error))
    return 0


def _dispatch(run: Invocation, words: list[str]) -> None:
    root = _root()
    if os.environ.get("_TURNTALE_COMPLETE"):
        root.main([], "turntale", obj=run)
    with root.make_context("turntale", _shielded(words, root) or ["--help"], obj=run) as ctx:
        root.invoke(ctx)


def _shielded(words: list[str], root: Any) -> list[str]:
    """Keep a negative number, or dialogue that opens with a dash, from being read as an option.

    A space goes before it, which answers and texts lose again. A file's name would keep it, so a
    word is left alone wherever it could only be a value.
    """
    options = (p for each in _commands(root) for p in each.params if p.param_type_name == "option")
    valued = {flag for option in options if not option.is_flag for flag in option.opts}
    end = words.index("--") if "--" in words else len(words)
    return [
        " " + word if _DASHED_VALUE.match(word) and before not in valued else word
        for before, word in pairwise(["", *words[:end]])
    ] + words[end:]


def _commands(command: Any) -> Iterator[Any]:
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from _commands(each)


@cache
def _root() -> Any:
    root: Any = typer.main.get_command(app)
    shared = [copy.copy(each) for each in root.params if each.name in _ALSO_AFTER_THE_COMMAND]
    for option in shared:
        option.hidden, option.expose_value = True, False
    for command in _commands(root):
        command.params += shared if command is not root else []
        for param in command.get_params(typer.Context(command, help_option_names=HELP_FLAGS)):
            if getattr(param, "is_flag", False):
                param.metavar = ""  # Or help would say `<bool>`.
    return root


def _wrong_usage(error: typer.TyperException) -> Refused:
    ctx, message = getattr(error, "ctx", None), error.format_message()
    message = message.replace(": Value error, ", ": ", 1)
    if ctx and (option := getattr(error, "option_name", None)):
        message = _no_such_option(ctx, option) or message
    stop = "" if message.endswith((".", "?")) else "."
    if "extra argument" in message:
        stop += " Put quotes around a value that has spaces."
    command = turntale_line(*(ctx.command_path.split()[1:] if ctx else ()))
    return Refused(f"{message}{stop} See '{command} --help'.", "wrong_usage")


def _no_such_option(ctx: Any, option: str) -> str | None:
    """Explain the slips for which the nearest option's name would be no help."""
    if option == "--json" and hasattr(ctx.command, "commands"):
        return "Put --json after the command"
    takes_text = any(param.name in ("text", "value") for param in ctx.command.params)
    if takes_text and not re.fullmatch(r"--[\w-]+", option):
        return f"No such option: {option}. A text that begins with a dash goes last, after '--'"
    return None


def _unforeseen(error: Exception) -> TurntaleError:
    if isinstance(error, OSError):
        return Refused(f"Reading or writing failed: {error.strerror or error}.", "bad_file")
    # Its own message could quote a secret.
    fault = Fault(f"Turntale itself failed, with {type(error).__name__}.", "internal_error")
    fault.__cause__ = error
    return fault
