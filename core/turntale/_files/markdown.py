"""Reading the lists and tables of a Markdown file, from its syntax tree."""

import re
from collections import Counter
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode as Node
from msgspec import Struct

from turntale._basics import limits
from turntale._basics.errors import brief
from turntale._basics.notation import dice_in
from turntale._files.markup import html_to_text, keeping_blanks, parser
from turntale._files.rows import FilePart, Note, Row, left_out, too_many, with_cells

_UNSEEN = re.compile(r"\A---\s*\n[\w -]+:.*?\n---[ \t]*$|%%.*?%%|<!--.*?(?:-->|\Z)", re.S | re.M)
"""Front matter and comments."""
_WIKI_LINK = re.compile(r"(!?)\[\[(?:([^\[\]|\n]*?)\\?\|)?([^\[\]|\n]+)\]\]")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=\n]+)==")
_BULLET = re.compile(r"^[ \t]*[•◦▪●‣][ \t]*", re.MULTILINE)
_BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]+)[ \t]*$")
_CALLOUT = re.compile(r"\[![\w-]+\][+-]? *(.*)")
_LABEL = re.compile(r"(\*\*|__)[^\n]{1,60}\1:?|[^\n:]{1,40}:")
_RANGE_FIRST = re.compile(r"\d+ ?[-–—] ?\d")


class _Found(Struct):
    part: FilePart
    headings: tuple[str, ...]
    """Those that it is under, outermost first. The title of a callout counts as one."""
    label: str
    """The bold words, or those with a colon, above it."""
    is_prose: bool = False


def parts_of(text: str, note: Note) -> list[FilePart]:
    """Return each list and table. Parts have the same name only if they are in the same place."""
    if text.count("\n") > 2 * limits.ROWS:
        raise too_many("lines", 2 * limits.ROWS)
    every = [each for each in _Note(text, note).found() if each.part.rows]
    # Prose beside lists is an introduction. Only a file with no list at all is a list of lines.
    found = [each for each in every if not each.is_prose] or every
    if sum(len(each.part.rows) for each in found) > limits.ROWS:
        raise too_many("rows", limits.ROWS)
    under = Counter(each.headings for each in found)
    for each in every:
        first, *rest = each.part.rows
        if not under[each.headings] and rest and rest[-1][0][-1].isalnum():
            note(left_out(first, "begins lines that are no list or table"))
    paths = [
        (*each.headings, each.label)
        if each.label and (under[each.headings] > 1 or not each.headings)
        else each.headings
        for each in found
    ]
    endings = Counter(path[n:] for path in set(paths) for n in range(len(path)))
    for path, each in zip(paths, found, strict=True):
        unique = (path[n:] for n in reversed(range(len(path))) if endings[path[n:]] == 1)
        each.part.name = ": ".join(next(unique, path))
    return [each.part for each in found]


class _Note:
    """One file, without what note apps add to Markdown. Its lines keep their numbers."""

    def __init__(self, text: str, note: Note) -> None:
        text = _UNSEEN.sub(lambda unseen: "\n" * unseen[0].count("\n"), text)
        text = _HIGHLIGHT.sub(r"\1", _BULLET.sub("- ", _WIKI_LINK.sub(_shown_by_link, text)))
        lines = keeping_blanks(text).split("\n")
        self._ids = {n: id_[1] for n, line in enumerate(lines) if (id_ := _BLOCK_ID.search(line))}
        self._lines = [_BLOCK_ID.sub("", line) for line in lines]
        self._note = note

    def found(self) -> Iterator[_Found]:
        levels: dict[str, str] = {}
        callouts: dict[Node | None, str] = {}
        label = ""
        for node in _blocks(Node(parser().parse("\n".join(self._lines)))):
            headings = tuple(filter(None, [*levels.values(), callouts.get(node.parent)]))
            if node.type == "heading":
                levels = {tag: words for tag, words in levels.items() if tag < node.tag}
                levels[node.tag], label = _text(node)[: limits.TITLE], ""
            elif node.type == "paragraph" and (callout := _CALLOUT.match(_text(node, "\n"))):
                callouts[node.parent] = callout[1][: limits.TITLE]
            elif node.type == "paragraph" and _LABEL.fullmatch(node.children[0].content):
                label = _text(node).rstrip(":")
            elif node.type == "paragraph":
                rows = _lines(node)
                is_list = len(rows) > 1 and all(row[0][0].isdecimal() for row in rows)
                yield _Found(FilePart("list", rows), headings, label, not is_list)
            elif node.type == "table":
                part = FilePart("table", [*map(self._row, _within(node, "tr"))], id=self._id(node))
                is_list = len(node.children[0].children[0].children) == 1
                header = part.rows.pop(0)[0] if is_list else ""
                part.kind = "list" if is_list else "table"
                part.rows[1 - is_list :] = [row for row in part.rows[1 - is_list :] if row.cells]
                part.id = header or part.id
                yield _Found(part, headings, label or header)
            elif node.type.endswith("_list"):
                rows = _items(node, dice_in(" ".join([*headings[-1:], label])))
                yield _Found(FilePart("list", rows, id=self._id(node)), headings, label)
            elif node.type == "html_block" and re.search(r"<(?:table|[ou]l)\b", node.content, re.I):
                self._note(f"Line {_line(node)}: A table or a list in HTML is left out.")

    def _row(self, node: Node) -> Row:
        row = Row(_line(node), [*map(_text, node.children)], "Line")
        typed = re.split(r"(?<!\\)\|", self._lines[row.number - 1].lstrip("> \t").removeprefix("|"))
        if beyond := " ".join(typed[len(row.cells) :]).strip():
            self._note(f"{row.at()}: {brief(beyond)} is past the last column, so it is left out.")
        return with_cells(row, row.cells)

    def _id(self, node: Node) -> str:
        end = node.map[1] if node.map else 0
        below = (n for n in (end - 1, end, end + 1) if n in self._ids)
        return next((self._ids[n] for n in below if not self._lines[n].strip()), "")


def _shown_by_link(link: re.Match[str]) -> str:
    """An embedded picture or note shows no text of its own."""
    name = link[3] if link[2] else link[3].partition("#^")[0].rpartition("/")[2].strip("#")
    return "" if link[1] else name


def _blocks(parent: Node) -> Iterator[Node]:
    """Yield the blocks in order, with those of quotations, and the tables within lists."""
    for node in parent.children:
        yield from _blocks(node) if node.type == "blockquote" else [node]
        yield from _within(node, "table") if node.type.endswith("_list") else ()


def _within(parent: Node, type_: str) -> Iterator[Node]:
    for node in parent.children:
        yield from [node] if node.type == type_ else _within(node, type_)


def _items(listed: Node, dice: str) -> list[Row]:
    """An item's number is kept only where it has to be a roll, as from 2 to 12, or 11 to 66."""
    items = [(item, list(_within(item, "paragraph"))) for item in listed.children]
    lines = [(item, row) for item, within in items for each in within for row in _lines(each)]
    if listed.type == "ordered_list" and any(_RANGE_FIRST.match(row[0]) for _, row in lines):
        # To Markdown, "2-3. Fog" only goes on with the item above it.
        starts = {_line(item): f"{item.info}. " for item, _ in items}
        return [with_cells(row, [starts.get(row.number, "") + row[0]]) for _, row in lines]
    first, last = (int(listed.children[n].info or 1) for n in (0, -1))
    are_rolls = 1 < first < last and (bool(dice) or last % first == 0 or (first, last) == (11, 66))
    texts = ((item, "\n\n".join(map(_text, within)).strip()) for item, within in items)
    return [Row(_line(i), [*[i.info] * are_rolls, text], "Line") for i, text in texts if text]


def _lines(paragraph: Node) -> list[Row]:
    lines = enumerate(_text(paragraph, "\n").split("\n"), _line(paragraph))
    return [Row(number, [line], "Line") for number, line in lines if line]


def _text(node: Node, line_end: str = " ") -> str:
    """Reduce a paragraph, a heading or a cell. `line_end` stands where only the source wraps."""
    html = parser().renderer.render(node.children[0].to_tokens(), parser().options, {})
    return html_to_text(html.replace("\n", line_end))


def _line(node: Node) -> int:
    return node.map[0] + 1 if node.map else 0
