"""`run`: many requests in one process."""

import io
from collections.abc import Iterable
from pathlib import PurePath
from typing import Annotated

import typer
from typer import Argument, Option

from turntale._cli.invocation import table_of
from turntale._cli.options import Json, SessionOrLink
from turntale._cli.output import print_note
from turntale._cli.scripts import ScriptStep, steps_of
from turntale._cli.scripts.runner import Runner
from turntale._client.basics import doubts_about
from turntale._client.input import STDIN, lines_of, opened
from turntale._client.linked import AnySession

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def run(
    ctx: typer.Context,
    session: SessionOrLink,
    file: Annotated[
        str, Argument(metavar="FILE", help="JSON Lines, or a plain script. `-` is stdin.")
    ] = STDIN,
    dry_run: Annotated[bool, Option("--dry-run", help="Try it, and store nothing.")] = False,
    atomic: Annotated[bool, Option("--atomic", help="Store all of it, or none.")] = False,
    json: Json = False,
) -> None:
    """Play many requests, from a file or stdin.

    Each line is JSON, such as `{"do": "answer", "as": "host", "value": 4}`, or as a person would
    type it, such as `Ana: 4`. A file stops at its first refusal. On stdin, play goes on.
    """
    table, from_file = table_of(ctx, session), file != STDIN
    with opened(file) as stream:
        typing = stream.isatty()
        for doubt in doubts_about(stream.encoding):
            print_note(f"{file}: {doubt}")
        expect_json = PurePath(file).suffix in _JSON_SUFFIXES if from_file else not typing
        misread = _first_misread(stream, expect_json) if from_file else None

        def steps(session: AnySession) -> Iterable[ScriptStep]:
            read = steps_of(lines_of(stream), session, expect_json=expect_json, typing=typing)
            return [misread] if misread else read

        runner = Runner(ctx, table, stops=from_file or atomic, typing=typing)
        if dry_run:
            runner.try_out(steps)
        else:
            runner.play_whole(steps) if atomic else runner.play(steps)
    if from_file and not runner.steps:
        print_note(f"{file} holds no requests, so nothing was played.")
    raise typer.Exit(runner.exit_status)


def _first_misread(stream: io.TextIOWrapper, json: bool) -> ScriptStep | None:
    """Look ahead for a wrong encoding. Found halfway, it would leave a file half played."""
    if not stream.seekable():
        return None
    for line in lines_of(stream):
        if line.problem and line.problem.code == "bad_encoding":
            return ScriptStep(line.number, json, line.problem)
    stream.seek(0)
    return None
