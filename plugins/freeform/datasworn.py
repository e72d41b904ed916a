"""Reading the oracles of a Datasworn file, the JSON format of Ironsworn and its kin."""

import json
from collections import Counter
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field

from freeform.tables import Entry, Further, Oracle, Oracles
from turntale import Document, RandomTable, Refused, plain_text

_EMPTY = Entry(text="(no result)")


class _Span(Struct):
    min: int | None = None
    max: int | None = None


class _Roll(Struct):
    oracle: str | None = None
    number_of_rolls: int = 1
    duplicates: str = "reroll"


class _Row(_Span):
    """Its range is its own, or since version 0.1, its `roll`."""

    roll: _Span | None = None
    text: str | None = None
    text2: str | None = None
    text3: str | None = None
    oracle_rolls: list[_Roll] | None = None


class _Text(Struct):
    text: str = ""


class _Node(Struct):
    """A collection, or a table."""

    id: str = field(default="", name="_id")
    name: str = ""
    dice: str = "1d100"
    rows: list[_Row] = []
    match: _Text | None = None
    contents: dict[str, "_Node"] | None = None
    collections: dict[str, "_Node"] | None = None


class _Author(Struct):
    name: str = ""


class _Package(Struct):
    oracles: dict[str, _Node]
    title: str = ""
    authors: list[_Author] = []
    license: str | None = None


def oracles_in(file: Document) -> Oracles:
    """A table that cannot be rolled is left out, so that it spoils none of the others."""
    package = _package(file)
    found = [each for node in package.oracles.values() for each in _tables(node, [])]
    names = Counter(node.name for node, _ in found)
    oracles = Oracles(credit=_credit(package))
    for node, above in found:
        # "Table A" and "Likely" mean little without the collection that they are in.
        is_clear = len(above) < 2 and names[node.name] == 1
        name = plain_text(node.name if is_clear or not above else f"{above[-1]}: {node.name}")
        try:
            oracle = Oracle(name=name, table=_table(node), is_markdown=True)
        except ValueError as error:
            file.notes.append(f"The table “{name}” is ignored: {error}.")
            continue
        oracle.group = plain_text(above[0]) if above else ""
        oracle.on_a_match = plain_text(node.match.text) if node.match else ""
        oracles.add(oracle, node.id)
    for node, _ in found:
        called = {
            roll.oracle for row in node.rows for roll in row.oracle_rolls or () if roll.oracle
        }
        for source in sorted(called - oracles.by_source.keys()):
            file.notes.append(f"“{node.name}” calls for {source}, which is not in this file.")
    return oracles


def _package(file: Document) -> _Package:
    try:
        return msgspec.convert(json.loads(file.text()), _Package)
    except json.JSONDecodeError as error:
        message = f"Line {error.lineno}, column {error.colno}: It is not valid JSON."
        raise Refused(f"{message} {error.msg}.", "bad_file") from None
    except msgspec.ValidationError as error:
        raise Refused(f"It is JSON, but not Datasworn. {error}.", "bad_file") from None


def _tables(node: _Node, above: list[str]) -> Iterator[tuple[_Node, list[str]]]:
    """Yield each table, with the names of the collections that it is in."""
    if node.rows:
        yield node, above
    for inner in *(node.contents or {}).values(), *(node.collections or {}).values():
        yield from _tables(inner, [*above, node.name])


def _table(node: _Node) -> RandomTable[Entry]:
    spans = ((row.roll or row, row) for row in node.rows)
    ranges = {f"{at.min}-{at.max}": _entry(row) for at, row in spans if at.min is not None}
    return RandomTable(ranges=ranges, dice=node.dice)


def _entry(row: _Row) -> Entry:
    text = " / ".join(filter(None, (row.text, row.text2, row.text3)))
    further = [
        Further(source=e.oracle or "", times=e.number_of_rolls, afresh=e.duplicates == "reroll")
        for e in row.oracle_rolls or ()
    ]
    return Entry(text=text, further=further) if text or further else _EMPTY


def _credit(package: _Package) -> str:
    by = " and ".join(each.name for each in package.authors if each.name)
    parts = package.title, by and f"by {by}", package.license and f"under {package.license}"
    return plain_text(", ".join(filter(None, parts)))
