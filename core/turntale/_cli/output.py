"""Writing to stdout and stderr, so that nothing written can act on a terminal."""

import codecs
import json
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from turntale._client.basics import printable, shell_line

# JSON must escape only the codes below U+0020. These others can steer a terminal or split a line.
_ACTIVE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_NOT_ASCII = re.compile("[^\0-~]+")


def print_ok(result: Any, *, ok: bool = True) -> None:
    """Print a struct or a dict as one JSON object that starts with `ok`."""
    sys.stdout.write(ok_line(result, ok=ok) + "\n")
    sys.stdout.flush()


def ok_line(result: Any, *, ok: bool = True) -> str:
    fields = result if isinstance(result, dict) else msgspec.structs.asdict(result)
    return json_text({"ok": ok} | {k: v for k, v in fields.items() if v is not msgspec.UNSET})


def print_json(value: object) -> None:
    sys.stdout.write(json_text(value) + "\n")


def json_text(value: object) -> str:
    """Return JSON on one line, fit for stdout. Where that is not UTF-8, the line is ASCII."""
    return harmless_json(msgspec.json.encode(value).decode(), not stdout_is_utf8())


def harmless_json(text: str, ascii_only: bool = False) -> str:
    """Spell the same JSON with escapes for whatever a terminal would act on."""
    if text.isascii() and "\x7f" not in text:
        return text
    pattern = _NOT_ASCII if ascii_only else _ACTIVE
    return pattern.sub(lambda found: json.dumps(found[0])[1:-1], text)


def stdout_is_utf8() -> bool:
    return codecs.lookup(sys.stdout.encoding).name == "utf-8"


def print_text(text: str = "") -> None:
    """Print part of a command's result."""
    print(printable(text))


def print_result(result: Any, text: str, json: bool) -> None:
    """Print `result` for a program that asked for `json`, or else `text` for a person."""
    if json:
        print_ok(result)
    else:
        print_text(text)


def print_note(text: str) -> None:
    """Print to stderr, after all that has gone to stdout."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr, flush=True)


def turntale_line(*words: str) -> str:
    """Spell a command that runs this program from the user's shell, whatever its PATH."""
    started, on_path = Path(sys.argv[0]), shutil.which("turntale")
    if started.parts[-2:] == ("turntale", "__main__.py"):
        return shell_line([sys.executable, "-m", "turntale", *words])
    found = on_path and Path(on_path).resolve().with_suffix("")
    is_on_path = found and found == started.resolve().with_suffix("")
    if started.stem != "turntale" or is_on_path:
        return shell_line(["turntale", *words])
    return shell_line([str(started if started.parent != Path() else started.absolute()), *words])


def commands_on(options: Sequence[str], session: str) -> Callable[..., str]:
    """Return a `command_line` for a session. `options` name its store and plugins."""

    def command_line(command: str, *values: str, flags: Sequence[str] = ()) -> str:
        if session.startswith("-"):  # It would be taken for a flag.
            return turntale_line(*options, command, *flags, "--", session, *values)
        return turntale_line(*options, command, session, *values, *flags)

    return command_line


def restart_line(spell: Callable[..., str], problem: str) -> str | None:
    """Have a `command_line` spell the restart that mends a problem with this code, if one does."""
    flags = {"rules_changed": [], "turn_failed": ["--skip"]}.get(problem)
    return None if flags is None else spell("restart", flags=flags)
