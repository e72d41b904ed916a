"""Reading the lists and tables of a Markdown file."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from turntale._rules import limits
from turntale._rules.files.rows import Row, too_many

_BULLETS = str.maketrans(dict.fromkeys("•◦▪●‣", "-"))


def lists_of(text: str) -> dict[str, list[Row]]:
    """Return the items under each heading. A heading with no list has a row for each line."""
    if text.count("\n") > 2 * limits.ROWS:
        raise too_many("lines", 2 * limits.ROWS)
    tokens = MarkdownIt("commonmark").enable("table").parse(_with_plain_bullets(text))
    listed: dict[str, list[Row]] = {}
    bare: dict[str, list[Row]] = {"": []}
    heading, line, depth = "", 0, 0
    for place, token in enumerate(tokens):
        before = tokens[place - 1].type
        line = token.map[0] + 1 if token.map else line
        depth += (token.type == "list_item_open") - (token.type == "list_item_close")
        if token.type in ("list_item_open", "tr_open"):
            listed.setdefault(heading, []).append(Row(line, [], "Line"))
        elif token.type != "inline":
            continue
        elif before == "heading_open" and not depth:
            bare.setdefault(heading := " ".join(_lines(token)), [])
        elif before in ("th_open", "td_open"):
            listed[heading][-1].cells.append(" ".join(_lines(token)))
        elif depth:
            cells = listed[heading][-1].cells
            cells[:] = ["\n\n".join([*cells, " ".join(_lines(token))])]
        else:
            bare[heading] += [Row(n, [each], "Line") for n, each in enumerate(_lines(token), line)]
    # Prose beside lists is an introduction. Only a file with no list at all is a list of lines.
    found = {
        name: [row for row in rows if any(row.cells)] for name, rows in (listed or bare).items()
    }
    if sum(map(len, found.values())) > limits.ROWS:
        raise too_many("rows", limits.ROWS)
    return {name: rows for name, rows in found.items() if rows}


def _with_plain_bullets(text: str) -> str:
    """A word processor's bullets are no Markdown, and it puts tabs after them."""
    lines = (line.lstrip() for line in text.split("\n"))
    return "\n".join(
        f"- {start[1:].strip()}" if start[:1].translate(_BULLETS) != start[:1] else line
        for line, start in zip(text.split("\n"), lines, strict=True)
    )


def _lines(inline: Token) -> Iterator[str]:
    """Yield the lines of a paragraph without their markup."""
    pieces = (
        "\n" if each.type.endswith("break") else each.content * (each.type != "html_inline")
        for each in inline.children or ()
    )
    return (line.strip() for line in "".join(pieces).split("\n"))
