"""A whole session as JSON Lines: a header, then a move to a line."""

from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from turntale._basics.errors import Refused
from turntale._engine.chain import Broken, ChainCheck, chain_hash
from turntale._engine.move_checks import checked_move
from turntale._engine.records import ChainEntry, Record, StoredText, encode

FORMAT = 3


class Header(Struct, kw_only=True):
    turntale_archive: Annotated[int, Meta(ge=1)]
    """The format version."""
    session: Annotated[str, Meta(min_length=1)]
    game: str
    moves: int
    head: str
    """The hash of the last move."""


class _Version(Struct):
    turntale_archive: int


class _Text(Struct, forbid_unknown_fields=True):
    id: str
    text: str | None
    salt: str | None


class _MoveLine(Struct, forbid_unknown_fields=True, omit_defaults=True):
    move: int
    hash: str
    nonce: str
    body: Raw
    words: list[_Text]
    files: dict[str, bytes] = {}
    pictures: dict[str, bytes] = {}


class Archive(NamedTuple):
    header: Header
    top: int
    """The header's line."""
    records: Iterator[Record]


def write(header: Header, records: Iterable[Record]) -> Iterator[str]:
    yield encode(header).decode() + "\n"
    for record in records:
        entry = record.entry
        words = [_Text(text.id, text.text, text.salt) for text in record.texts]
        line = _MoveLine(entry.move, entry.hash, entry.nonce, Raw(entry.body), words, record.files)
        line.pictures = record.pictures
        yield encode(line).decode() + "\n"


def read(lines: Iterable[str]) -> Archive:
    """Return the header, and records that are checked as they are read.

    Some faults show only at the end, so nothing may be kept until the records run out.
    """
    numbered = _numbered(lines)
    number, first = next(numbered, (1, ""))
    first = first.lstrip("\ufeff")
    try:
        version = msgspec.json.decode(first, type=_Version).turntale_archive
        if version > FORMAT:
            message = (
                f"The archive has format {version}, from a newer Turntale; this one reads up to "
                f"format {FORMAT}. Upgrade Turntale to import it."
            )
            raise Refused(message, "newer_format")
        header = msgspec.json.decode(first, type=Header)
    except (ValueError, RecursionError):
        raise bad_line(number, "this is not the header of a Turntale archive") from None
    return Archive(header, number, _records(header, number, numbered))


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield number, line
    except UnicodeDecodeError as error:
        # A file is decoded a block at a time, and the block may span several lines.
        number += 1 + error.object.count(b"\n", 0, error.start)
        raise bad_line(number, "this is not UTF-8 text") from None


def _records(header: Header, top: int, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    chain = ChainCheck()
    number = top
    emptied: dict[int, int] = {}
    requests: set[str] = set()
    for number, line in lines:
        try:
            record = _record(line, chain.hash)
            chain.add(record)
        except (ValueError, RecursionError) as error:
            raise bad_line(number, f"this is not a whole move ({error})") from None
        except Broken as broken:
            raise bad_line(number, str(broken)) from None
        if chain.move > header.moves:
            raise bad_line(number, f"the header promises only {header.moves} moves")
        if record.move.opening and record.move.opening.game != header.game:
            raise bad_line(top, "the header names another game than the first move does")
        if request := record.move.request:
            if request in requests:
                raise bad_line(number, "this move and an earlier one have one request id")
            requests.add(request)
        if any(text.text is None for text in record.texts) or _lacks_a_picture(record):
            emptied[chain.move] = number
        yield record
    if chain.move < max(header.moves, 1):
        raise bad_line(number + 1, f"the archive ends after move {chain.move} of {header.moves}")
    if chain.hash != header.head:
        raise bad_line(top, "the header's hash is not that of the last move")
    try:
        chain.finish()
    except Broken as broken:
        raise bad_line(emptied[broken.move], str(broken)) from None


def _record(text: str, before: str) -> Record:
    line = msgspec.json.decode(text, type=_MoveLine)
    body = bytes(line.body)
    if chain_hash(before, line.nonce, body) != line.hash:
        # A JSON tool may have respaced the line or changed its escapes. That is no edit.
        body = encode(msgspec.json.decode(body))
    move = checked_move(body)
    audiences = {written.id: written.to for written in move.words}
    amends = move.key if move.kind == "amend" else None
    texts = [StoredText(w.id, w.text, w.salt, audiences.get(w.id), amends) for w in line.words]
    if not line.pictures.keys() <= audiences.keys():
        raise ValueError("it has a picture that is no text's")
    entry = ChainEntry(line.move, line.hash, line.nonce, body)
    return Record(entry, move, texts, line.files, line.pictures)


def _lacks_a_picture(record: Record) -> bool:
    return any(each.picture and each.id not in record.pictures for each in record.move.words)


def bad_line(line: int, why: str) -> Refused:
    return Refused(f"Line {line}: {why}. Nothing was imported.", "bad_archive")
