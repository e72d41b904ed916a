"""`backup`, `restore` and `doctor`: looking after a whole store."""

import os
import sys
from collections.abc import Iterator
from typing import Annotated

import typer
from typer import Argument

from turntale._cli.failure import conclude
from turntale._cli.invocation import invocation, store_of
from turntale._cli.options import Json, Yes
from turntale._cli.output import commands_on, harmless_json, print_note, print_result, restart_line
from turntale._cli.performing import confirm
from turntale._cli.progress import metered, progress
from turntale._client.basics import expanded
from turntale._client.input import STDIN, opened
from turntale._client.output_files import written
from turntale.sessions import Checkup, Fault, Problem, Refused


def backup(
    ctx: typer.Context,
    file: Annotated[str, Argument(metavar="FILE", help="Where to write it. `-` is stdout.")],
    json: Json = False,
) -> None:
    """Copy the whole store, secrets and links included, to one file. Servers can keep running."""
    store = store_of(ctx)
    if os.path.isfile(expanded(file)) and not store.sessions(limit=1):  # noqa: PTH113
        message = f"The store has no sessions, so {file} was not replaced. Check --db."
        raise Refused(message, "bad_file")
    with progress("Backing up", printing=file == STDIN) as advance:
        lines = map(harmless_json, store.backup(progress=advance))
        if file == STDIN:
            sys.stdout.buffer.writelines(line.encode() for line in lines)
            return
        with written(expanded(file), store.path, private=True) as output:
            output.writelines(lines)
    name = file.encode(errors="backslashreplace").decode()
    who = "Whoever can open its folder" if sys.platform == "win32" else "Only you"
    news = f"Wrote the whole store, with its secrets, to {name}. {who} can read it."
    print_result({"file": name}, news, json)


def restore(
    ctx: typer.Context,
    file: Annotated[str, Argument(metavar="FILE", help="What `backup` wrote. `-` is stdin.")],
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Make the store what a backup was, whole or not at all. Servers can keep running."""
    notes: list[str] = []
    with opened(file) as stream:
        try:
            store = store_of(ctx, create=True)
            if not yes and (sessions := store.sessions(limit=1)):
                what = f"every session in the store, such as {sessions[0].session}"
                confirm(f"Replace {what}?", f"A restore replaces {what}. ")
                yes = True
            with progress("Restoring") as advance:
                lines = metered(stream, advance)
                count = store.restore(lines, replace=yes, progress=advance, tell=notes.append)
        except Fault as fault:
            if fault.code != "store_damaged":
                raise
            message = "The database is too damaged to restore into, and was left as it is."
            raise Fault(f"{message} Give --db a new path or database.", fault.code) from fault
    news = f"Restored {count:,} session{'s' * (count != 1)}."
    print_result({"sessions": count, "notes": notes}, "\n".join([news, *notes]), json)


def doctor(ctx: typer.Context, json: Json = False) -> None:
    """Check the database and every session, and say what to do about each problem."""
    try:
        with progress("Checking") as advance:
            checkup = store_of(ctx).doctor(progress=advance)
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        checkup = Checkup(Problem(fault.code, fault.message), None, [])
    except KeyboardInterrupt as stop:  # Perhaps because a game never returned.
        for note in getattr(stop, "__notes__", ()):
            print_note(note)
        raise
    found = [checkup.database, checkup.scrub, *(each.problem for each in checkup.sessions)]
    problems, count = sum(map(bool, found)), len(checkup.sessions)
    verdict = f"Problems found: {problems:,}." if problems else "Nothing is wrong."
    lines = [*_findings(ctx, checkup), f"Sessions checked: {count:,}. {verdict}"]
    conclude(checkup, lines, verdict if problems else "", json)


def _findings(ctx: typer.Context, checkup: Checkup) -> Iterator[str]:
    for problem in filter(None, (checkup.database, checkup.scrub)):
        yield f"{problem.message}\n"
    for each in checkup.sessions:
        if each.problem:
            name = each.session
            spell = commands_on(invocation(ctx).options_to_show, name)
            yield f"{name}: {each.problem.message}"
            if each.last_good:
                at = ["--at", str(each.last_good)]
                yield "  " + spell("fork", f"{name[:90]}-mended", flags=at)
            elif restart := restart_line(spell, each.problem.code):
                yield "  " + restart
            yield ""
