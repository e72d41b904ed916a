"""Reading the lists and tables of a Markdown file."""

import re
from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node
from msgspec import Struct

from turntale._basics import limits
from turntale._files.markup import keeping_blanks
from turntale._files.rows import Row, too_many

_BULLETS = str.maketrans(dict.fromkeys("•◦▪●‣", "-"))
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_LABEL = re.compile(r"(\*\*|__)[^\n]{1,60}\1:?|[^\n:]{1,40}:")


class _Found(Struct):
    headings: list[str]
    """Those that it is under, outermost first."""
    label: str
    """The bold words, or those with a colon, straight above it."""
    rows: list[Row]
    is_prose: bool = False


def lists_of(text: str) -> dict[str, list[Row]]:
    """Return the items of each list, under the shortest name that no other has."""
    if text.count("\n") > 2 * limits.ROWS:
        raise too_many("lines", 2 * limits.ROWS)
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    tokens = (
        MarkdownIt("commonmark").enable("table").parse(keeping_blanks(_with_plain_bullets(text)))
    )
    every = [each for each in _found_in(Node(tokens)) if each.rows]
    # Prose beside lists is an introduction. Only a file with no list at all is a list of lines.
    found = [each for each in every if not each.is_prose] or every
    if sum(len(each.rows) for each in found) > limits.ROWS:
        raise too_many("rows", limits.ROWS)
    under = Counter(tuple(each.headings) for each in found)
    paths = [
        (*each.headings, each.label)
        if each.label and (under[tuple(each.headings)] > 1 or not each.headings)
        else tuple(each.headings)
        for each in found
    ]
    alike = Counter(path[-1:] for path in set(paths))
    lists: dict[str, list[Row]] = {}
    for path, each in zip(paths, found, strict=True):
        lists.setdefault(": ".join(path[-1 - (alike[path[-1:]] > 1) :]), []).extend(each.rows)
    return lists


def _found_in(root: Node) -> Iterator[_Found]:
    levels: dict[str, str] = {}
    label = ""
    for node in root.children:
        if node.type == "heading":
            levels = {tag: words for tag, words in levels.items() if tag < node.tag}
            levels[node.tag], label = _text(node), ""
        elif node.type == "paragraph" and _LABEL.fullmatch(node.children[0].content):
            label = _text(node).rstrip(":")
        elif node.type == "paragraph":
            lines = enumerate(_lines(node.children[0]), _line(node))
            rows = [Row(number, [each], "Line") for number, each in lines if each]
            is_prose = not all(row[0][0].isdecimal() for row in rows) or len(rows) < 2
            yield _Found([*levels.values()], label, rows, is_prose)
        elif node.type == "table":
            cells = (row for row in node.walk() if row.type == "tr")
            rows = [Row(_line(row), [*map(_text, row.children)], "Line") for row in cells]
            if len(rows[0].cells) == 1:
                label, rows = label or rows[0][0], rows[1:]
            yield _Found([*levels.values()], label, [row for row in rows if any(row.cells)])
        elif node.type in ("bullet_list", "ordered_list"):
            yield _Found([*levels.values()], label, _items(node))


def _items(listed: Node) -> list[Row]:
    """An item's number is kept only where it has to be a roll, as from 2 to 12, or 11 to 66."""
    numbers = [int(item.info or 1) for item in listed.children]
    first, last = numbers[0], numbers[-1]
    are_rolls = 1 < first < last and (last % first == 0 or (first, last) == (11, 66))
    items = (item for item in listed.children if _text(item))
    return [Row(_line(i), [*[i.info] * are_rolls, _text(i)], "Line") for i in items]


def _text(node: Node) -> str:
    inlines = (each for each in node.walk() if each.type == "inline")
    return "\n\n".join(" ".join(_lines(each)) for each in inlines).strip()


def _line(node: Node) -> int:
    return node.map[0] + 1 if node.map else 0


def _with_plain_bullets(text: str) -> str:
    """A word processor's bullets are no Markdown, and it puts tabs after them."""
    lines = (line.lstrip() for line in text.split("\n"))
    return "\n".join(
        f"- {start[1:].strip()}" if start[:1].translate(_BULLETS) != start[:1] else line
        for line, start in zip(text.split("\n"), lines, strict=True)
    )


def _lines(inline: Node) -> Iterator[str]:
    """Yield the lines of a paragraph without their markup."""
    leaves = (each for each in inline.walk(include_self=False) if not each.is_nested)
    pieces = (
        "\n" if each.type.endswith("break") else each.content
        for each in leaves
        if each.type not in ("image", "html_inline")
    )
    return (line.strip() for line in "".join(pieces).split("\n"))
