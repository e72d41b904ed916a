"""`story`, `export` and `import`: a session as a file."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from turntale._cli.invocation import session_of, store_of, table_of
from turntale._cli.options import All, At, Json, MaybeAs, NewName, SessionName, SessionOrLink
from turntale._cli.output import (
    harmless_json,
    json_text,
    print_ok,
    print_result,
    print_text,
    stdout_is_utf8,
)
from turntale._cli.performing import present
from turntale._cli.progress import counted, metered, progress
from turntale._client.input import opened
from turntale._client.linked import LinkedBook, LinkedSession
from turntale._client.output_files import (
    StoryFormat,
    story_bytes,
    story_format,
    write_story,
    written,
)
from turntale._client.queries import detail_of
from turntale.sessions import Book, Refused

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", readable=False, help="Write here, not to stdout."),
]

_STDOUT = (None, Path("-"))
_GLIMPSE = 64


def story(
    ctx: typer.Context,
    session: SessionOrLink,
    format_: Annotated[
        StoryFormat | None,
        Option("--format", case_sensitive=False, help="By default what FILE's name says, or md."),
    ] = None,
    mechanics: Annotated[bool, Option("--mechanics", help="Include rolls and scores.")] = False,
    prose_only: Annotated[
        bool, Option("--prose-only", help="Leave out the referee's lines.")
    ] = False,
    ids: Annotated[bool, Option("--ids", help="List its passages by id, for `edit`.")] = False,
    at: At = None,
    as_: MaybeAs = None,
    public: Annotated[bool, Option("--public", help="Leave out the seat's own secrets.")] = False,
    all_: All = False,
    output: Output = None,
    json: Json = False,
) -> None:
    """Write the story, to read and keep. Without `--as`, a link or `--all`, it holds no secret."""
    table, detail = table_of(ctx, session), detail_of(mechanics, prose_only)
    own = table.you if isinstance(table, LinkedSession) else None
    store = None if isinstance(table, LinkedSession) else store_of(ctx).path
    as_ = None if public else as_ or own
    chosen = format_ or (story_format(output) if output else "md")
    if ids and (format_ or output):
        raise Refused("--ids prints a list, so it takes no --format or --output.", "wrong_usage")
    if chosen == "epub" and output in _STDOUT and (json or sys.stdout.isatty()):
        raise Refused("An e-book cannot be printed. Add -o FILE.", "wrong_usage")
    about = {"session": table.name, "format": chosen}
    with progress("Writing the story", printing=output in _STDOUT) as advance:
        book = table.book(as_, owner=all_, detail=detail, at=at, progress=advance)
        if ids:
            _list_passages(table.name, book, json)
        elif output is not None and output not in _STDOUT:
            write_story(book, chosen, output, store, private=all_ or bool(as_))
        elif json:
            _print_with_story({"ok": True, **about}, map(bytes.decode, story_bytes(book, chosen)))
        else:
            sys.stdout.buffer.writelines(story_bytes(book, chosen))
    _announce(about, output, f"the story of {table.name}", json)


def export(
    ctx: typer.Context, session: SessionName, output: Output = None, json: Json = False
) -> None:
    """Write a whole session, secrets included, as JSON Lines."""
    table = session_of(ctx, session)
    with progress("Exporting", printing=output in _STDOUT) as advance:
        lines = counted(table.export(), advance, table.move)
        if output is not None and output not in _STDOUT:
            with written(output, store_of(ctx).path, private=True) as file:
                file.writelines(map(harmless_json, lines))
        else:
            ascii_only = not stdout_is_utf8()
            sys.stdout.writelines(harmless_json(line, ascii_only) for line in lines)
    what = f"the session {table.name}, with its secrets,"
    _announce({"session": table.name}, output, what, json)


def import_(
    ctx: typer.Context,
    file: Annotated[str, Argument(metavar="FILE", help="What `export` wrote. `-` is stdin.")],
    name: NewName = None,
    json: Json = False,
) -> None:
    """Add an exported session to the store, whole or not at all."""
    with opened(file) as stream, progress("Importing") as advance:
        session = store_of(ctx, create=True).import_archive(metered(stream, advance), name=name)
    status = session.status()
    news = f"Imported the session {session.name}, up to move {status.move}."
    present(ctx, session, status, news=news)


def _list_passages(session: str, book: Book | LinkedBook, json: bool) -> None:
    passages = book.passages(hidden=True)
    if json:
        print_ok({"session": session, "title": book.title, "passages": list(passages)})
        return
    for each in passages:
        edited = f" ({'hidden' if each.hidden else 'edited'} at move {each.edit})"
        indent = "  " * (each.kind != "heading")
        start = " ".join(each.text[:_GLIMPSE].split()) + "…" * (len(each.text) > _GLIMPSE)
        print_text(f"{each.id:<10}{indent}{start}{edited * bool(each.edit)}")


def _print_with_story(reply: dict[str, object], pieces: Iterable[str]) -> None:
    """Print `reply` with one more key, `story`, without ever holding all of it."""
    sys.stdout.write(json_text(reply | {"story": ""}).removesuffix('"}'))
    try:
        sys.stdout.writelines(json_text(piece)[1:-1] for piece in pieces)
        sys.stdout.write('"}')
    finally:
        sys.stdout.write("\n")


def _announce(about: dict[str, str], output: Path | None, what: str, json: bool) -> None:
    if output in _STDOUT:
        return
    name = str(output).encode(errors="backslashreplace").decode()
    print_result(about | {"file": name}, f"Wrote {what} to {name}.", json)
