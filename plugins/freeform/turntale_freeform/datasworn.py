"""Reading the tables of a Datasworn file, the JSON format of Ironsworn and its kin."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join
from typing import Any

import msgspec
from msgspec import Struct, field

from turntale import Document, RandomTable, Refused, plain_text
from turntale_freeform.tables import Entry, Further, Oracle, Oracles

_ROLLED = re.compile(r"\{\{(?:text|result)[:>]([^{}]+)\}\}")
_EMBEDDED = re.compile(r"\{\{table\w*[:>][^{}]+\}\}")
_LONGEST_NAME = 200

Path = tuple[str, ...]
"""The names of a table's collections, outermost first, and its own."""


class _Span(Struct):
    min: int | None = None
    max: int | None = None


class _Texts(Struct):
    text: str | None = None
    text2: str | None = None
    text3: str | None = None


class _Roll(Struct):
    oracle: str | None = None
    auto: bool = False
    dice: str | None = None
    number_of_rolls: int = 1
    duplicates: str = "reroll"


class _Row(_Texts):
    """Its range is its own, or since version 0.1, its `roll`."""

    min: int | None = None
    max: int | None = None
    roll: _Span | None = None
    template: _Texts | None = None
    oracle_rolls: list[_Roll] | None = None


class _Table(Struct):
    rows: list[_Row]
    id: str = field(default="", name="_id")
    dice: str = "1d100"
    match: _Texts | None = None


class _Author(Struct):
    name: str = ""


class _Package(Struct):
    title: str = ""
    authors: list[_Author] = []
    license: str | None = None


def oracles_in(file: Document) -> Oracles:
    """A table that cannot be rolled is left out, so that it spoils none of the others."""
    given, package = _decoded(file)
    own = list(_tables(given.pop("oracles", {}), ()))
    found = [*own, *_tables(given, ())]
    endings = Counter(path[n:] for path in {path for path, _ in found} for n in range(len(path)))
    alike = Counter(path[-1] for path, _ in own)
    oracles = Oracles(credit=_credit(package))
    for place, (path, raw) in enumerate(found):
        # "Table A" and "Likely" mean little without the collection that they are in.
        names = (path[-n:] for n in range(1 if len(path) < 3 else 2, len(path)))
        id_ = name = _name(next((each for each in names if endings[each] == 1), path))
        if file.legacy and place < len(own):  # The log has the names that 1.1.0 gave.
            id_ = _name(path[-1:] if len(path) < 3 and alike[path[-1]] == 1 else path[-2:])
        try:
            table = msgspec.convert(raw, _Table)
            oracle = Oracle(name=name, table=_rollable(table, name, file), is_markdown=True)
        except (ValueError, msgspec.ValidationError) as error:
            file.notes.append(f"The table “{name}” is ignored: {error}.")
            continue
        oracle.group = " › ".join(map(plain_text, path[:-1]))
        oracle.on_a_match = plain_text(table.match.text or "") if table.match else ""
        oracles.add(oracle, id_, table.id)
    for own_source, oracle in list(oracles.by_source.items()):
        entries: list[Entry] = oracle.table.entries
        templated = {source for entry in entries for source in entry.template[1::2]}
        for source in templated:  # Starforged's templates still use ids from before a move.
            if sibling := oracles.by_source.get(join(dirname(own_source), basename(source))):
                oracles.by_source.setdefault(source, sibling)
        called = templated | {further.source for entry in entries for further in entry.further}
        for source in sorted(called - {"", *oracles.by_source}):
            file.notes.append(f"“{oracle.name}” calls for {source}, which is not in this file.")
    return oracles


def _decoded(file: Document) -> tuple[dict[str, Any], _Package]:
    try:
        package = msgspec.convert(given := json.loads(file.text()), _Package)
    except json.JSONDecodeError as error:
        message = f"Line {error.lineno}, column {error.colno}: It is not valid JSON."
        raise Refused(f"{message} {error.msg}.", "bad_file") from None
    except msgspec.ValidationError as error:
        raise Refused(f"It is JSON, but not Datasworn. {error}.", "bad_file") from None
    if not given.keys() & {"oracles", "moves", "datasworn_version"}:
        raise Refused("It is JSON, but not Datasworn. It has no oracles or moves.", "bad_file")
    return given, package


def _tables(node: object, path: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield every table, whether it is in a collection, a move, an asset or a truth."""
    if isinstance(node, dict):
        if isinstance(name := node.get("name"), str) and path[-1:] != (name[:_LONGEST_NAME],):
            path = (*path, name[:_LONGEST_NAME])
        if isinstance(node.get("rows"), list) and node["rows"]:
            yield path or ("Table",), node
        node = [each for key, each in node.items() if key != "rows" or isinstance(each, dict)]
    for each in node if isinstance(node, list) else ():
        yield from _tables(each, path)


def _name(path: Path) -> str:
    return plain_text(": ".join(path)) or "Table"


def _rollable(table: _Table, name: str, file: Document) -> RandomTable[Entry]:
    ranges: dict[str, Entry] = {}
    for number, row in enumerate(table.rows, 1):
        span = row.roll or row
        if span.min is None:  # By the schema, it is only there to be printed.
            file.summary.append(f"Row {number} of “{name}” is marked as never rolled.")
        elif (key := f"{span.min} to {span.max}") in ranges:
            raise ValueError(f"two rows have the range {key}")
        else:
            ranges[key] = _entry(row, file.legacy)
    return RandomTable(ranges=ranges, dice=table.dice)


def _entry(row: _Row, legacy: bool) -> Entry:
    """A session of format 2 has made every further roll, and none for a template."""
    texts, templates = ((t.text, t.text2, t.text3) for t in (row, row.template or _Texts()))
    filled = _joined([template or text for template, text in zip(templates, texts, strict=True)])
    template = _ROLLED.split(filled) if row.template and not legacy else []
    further = [
        Further(
            source=roll.oracle or "",
            times=roll.number_of_rolls,
            afresh=roll.duplicates == "reroll",
            dice="" if legacy else roll.dice or "",
        )
        for roll in row.oracle_rolls or ()
        if (roll.auto or legacy) and roll.oracle not in template[1::2]
    ]
    text = _joined(texts) or ("" if further else "(no result)")
    return Entry(text=text, further=further, template=template)


def _joined(texts: Iterable[str | None]) -> str:
    return _EMBEDDED.sub("", " / ".join(filter(None, texts)))


def _credit(package: _Package) -> str:
    by = " and ".join(each.name for each in package.authors if each.name)
    parts = package.title, by and f"by {by}", package.license and f"under {package.license}"
    return plain_text(", ".join(filter(None, parts)))
