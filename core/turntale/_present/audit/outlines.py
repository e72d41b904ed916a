"""Comparing two views by their outlines. It needs no game's code, and sees only what was shown."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from turntale._game.views import Item, Section
from turntale._present.replies import Change


class OutlineNode(NamedTuple):
    """A section, a value or an entry of a list. Only a section has no `text`."""

    title: str
    text: str | None
    children: Sequence["OutlineNode"] = ()
    is_entry: bool = False
    note: str = ""
    """A value's. It is a change of its own, and only while the value stays."""


def nodes_of(sections: Iterable[Section]) -> list[OutlineNode]:
    """What is in a section with no title belongs to the section around it."""
    nodes = []
    for each in sections:
        values = (OutlineNode(value.title, value.text, note=value.note) for value in each.values)
        shown = [OutlineNode("Picture", each.picture.description)] if each.picture else []
        inner = [*shown, *values, *map(_entry, each.items), *nodes_of(each.parts)]
        nodes += [OutlineNode(each.title, None, inner)] if each.title else inner
    return nodes


def nodes_of_json(value: dict[str, Any] | list[Any]) -> list[OutlineNode]:
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return [
        OutlineNode(str(key), None, nodes_of_json(part))
        if isinstance(part, dict | list)
        else OutlineNode(str(key), json.dumps(part, ensure_ascii=False))
        for key, part in parts
    ]


def _entry(item: Item) -> OutlineNode:
    marks = ", ".join(filter(None, (item.note, "crossed out" * item.crossed_out)))
    text = f"{item.text} ({marks})" if marks else item.text
    return OutlineNode(item.text, text, list(map(_entry, item.children)), is_entry=True)


def changes_between(
    before: Sequence[OutlineNode], after: Sequence[OutlineNode], path: Sequence[str] = ()
) -> Iterator[Change]:
    """Yield what has gone, and then what is new or different, in the order of the view."""
    if before == after:
        return
    olds, news = map(_by_name, _where_they_differ(before, after))
    gone = {place: node for place, (key, node) in enumerate(olds.items()) if key not in news}
    pairs: list[tuple[OutlineNode | None, OutlineNode | None]] = []
    for place, (key, new) in enumerate(news.items()):
        is_renamed = key not in olds and place in gone and _is_same_section(gone[place], new)
        pairs.append((gone.pop(place) if is_renamed else olds.get(key), new))
    for old, now in [*((each, None) for each in gone.values()), *pairs]:
        yield from _changes_of(old, now, path)
    was, is_now = (
        [node.title for key, node in one.items() if node.is_entry and key in other]
        for one, other in ((olds, news), (news, olds))
    )
    if was != is_now:
        orders = (
            ", ".join(each.title for each in nodes if each.is_entry) for nodes in (before, after)
        )
        yield Change(list(path), next(orders), next(orders))


def _where_they_differ(
    one: Sequence[OutlineNode], other: Sequence[OutlineNode]
) -> list[Sequence[OutlineNode]]:
    """Drop what both begin and end with, so that of two with one title the right one is missed."""
    start = sum(takewhile(bool, map(eq, one, other)))
    end = sum(takewhile(bool, map(eq, one[start:][::-1], other[start:][::-1])))
    return [nodes[start : len(nodes) - end] for nodes in (one, other)]


def beyond(nodes: Sequence[OutlineNode], public: Sequence[OutlineNode]) -> list[OutlineNode]:
    """List what one view has, and the `public` one lacks."""
    inside = {each.title: each.children for each in public if each.text is None}
    own = (each for each in nodes if each not in public)
    return [
        each._replace(children=beyond(each.children, inside.get(each.title, ()))) for each in own
    ]


def _by_name(nodes: Sequence[OutlineNode]) -> dict[object, OutlineNode]:
    """Of several that share a title, the first is taken to be the first still, and so on."""
    seen, named = Counter[object](), dict[object, OutlineNode]()
    for node in nodes:
        seen[name := (node.title, node.is_entry, node.text is None)] += 1
        named[name, seen[name]] = node
    return named


def _is_same_section(old: OutlineNode, new: OutlineNode) -> bool:
    """Say whether a section that has taken another's place is that one, under a new title.

    It is if one title holds the other, as "Tobias, Suitor 1" does, or if nothing else is new.
    """
    if old.text is not None or new.text is not None or not (old.children and new.children):
        return False
    if f", {old.title}" in new.title or f", {new.title}" in old.title:
        return True
    changes = list(changes_between(old.children, new.children))
    return all(
        (each.before or "?") in old.title and (each.after or "?") in new.title for each in changes
    )


def _changes_of(
    old: OutlineNode | None, new: OutlineNode | None, path: Sequence[str]
) -> Iterator[Change]:
    node = new or old
    assert node is not None
    own = [*path, node.title] if node.title else list(path)
    if old and new and old.title != new.title:
        yield Change(own, old.title, new.title, renamed=True)
    before, after = old.text if old else None, new.text if new else None
    if not (old and new) and node.text is None and not node.children:  # It is an empty list.
        before, after = "" if old else None, "" if new else None
    if before != after:
        yield Change(list(path) if node.is_entry else own, before, after)
    if old and new and old.note != new.note:
        yield Change([*own, "Note"], old.note or None, new.note or None)
    yield from changes_between(old.children if old else (), new.children if new else (), own)
