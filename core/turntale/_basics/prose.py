"""Reading players' prose as a small part of CommonMark, for every front end to draw.

That is emphasis, strong, strike-through, lists, quotations and line breaks. All else stays text.

Prose comes as *pieces*: the rules' words and players' texts by turns, beginning with the rules'.
Each text is parsed by itself, so a stray mark never reaches another's words.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ANY_MARK = re.compile(r"[*_\\]|~~|\]\(|^[ \t]*(?:>|[-+] |\d+[.)] )", re.MULTILINE)
_LINK = re.compile(r"(?<![!\\])\[([^][\n]+)\]\(([^()\s]+)\)")
_LEFT_AS_TYPED = re.compile(
    r"(?:https?://|www\.)\S*[^\s*_~.,;:!?)]"  # An address.
    r"|^(?![> ]*$)[ -/:-@[-`{-~]+$"  # Nothing but punctuation, such as * * * or >_<
    r"|^\d+[.)]$",  # A number by itself, which begins no list.
    re.MULTILINE,
)
_PUNCTUATION = re.compile(r"[!-/:-@[-`{-~]")
_DEEPEST = 12
"""A text that is nested deeper is drawn as it was typed."""


class Mark(NamedTuple):
    """Some text, a line break, or the start or the end of an element, named as in HTML."""

    kind: Literal["text", "break", "open", "close"]
    value: str = ""
    number: str = ""
    """That of an item in a numbered list."""


def has_marks(text: str) -> bool:
    """Say cheaply whether parsing could change how a text looks."""
    return bool(_ANY_MARK.search(text))


def marks_of(pieces: Sequence[str]) -> list[Mark]:
    """Only a text that stands alone can hold lists and quotations."""
    is_alone = len(pieces) == 3 and not (pieces[0].strip() or pieces[2].strip())
    if is_alone and (blocks := _parsed(_parser().parse, pieces[1])):
        return blocks
    marks = [Mark("open", "p")]
    for place, piece in enumerate(pieces):
        marks += inline_marks(piece) if place % 2 and not is_alone else _unparsed(piece)
    return [*marks, Mark("close", "p")]


def inline_marks(text: str) -> list[Mark]:
    """Read only the emphasis of a text that is within a sentence, or on a sheet."""
    return (has_marks(text) and _parsed(_parser().parseInline, text)) or _unparsed(text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Most commands never need it.

    rules = ["emphasis", "strikethrough", "list", "blockquote", "newline", "escape"]
    return MarkdownIt("zero").enable(rules)


def _parsed(parse: Callable[[str], list["Token"]], text: str) -> list[Mark]:
    text = _LINK.sub(r"\1 (\2)", text)
    text = _LEFT_AS_TYPED.sub(lambda found: _PUNCTUATION.sub(r"\\\g<0>", found[0]), text)
    tokens = [each for block in parse(text) for each in (block, *(block.children or ()))]
    if any(each.level > _DEEPEST for each in tokens):
        return []
    marks = []
    for each in tokens:
        if each.nesting:
            marks.append(Mark("open" if each.nesting > 0 else "close", each.tag, each.info))
        elif each.tag == "br":
            marks.append(Mark("break"))
        elif each.type == "text" and each.content:
            marks.append(Mark("text", each.content))
    return marks


def _unparsed(text: str) -> list[Mark]:
    parts = filter(None, re.split("(\n)", text))
    return [Mark("break") if each == "\n" else Mark("text", each) for each in parts]


def html_of(marks: Sequence[Mark], escaped: Callable[[str], str]) -> str:
    """Return markup that is both HTML and XHTML."""

    def markup(mark: Mark) -> str:
        if mark.kind == "open":
            number = f' value="{int(mark.number)}"' if mark.number else ""
            direction = "" if mark.value in ("em", "strong", "s") else ' dir="auto"'
            return f"<{mark.value}{number}{direction}>"
        if mark.kind == "close":
            return f"</{mark.value}>"
        return "<br/>" if mark.kind == "break" else escaped(mark.value)

    return "".join(map(markup, marks))


class ProseLine(NamedTuple):
    """The signs of the lists and quotations that it is in, as Markdown has them, and its words."""

    margin: str
    marks: list[Mark]
    has_break: bool = False
    """The next line is part of its paragraph."""


def lines_of(pieces: Sequence[str]) -> Iterator[ProseLine]:
    """Lay prose out in lines. An empty one parts paragraphs, but not the items of a list."""
    margins: list[str] = []
    words: list[Mark] = []
    before = Mark("open")

    def line(has_break: bool = False) -> ProseLine:
        made = ProseLine("".join(margins), words.copy(), has_break)
        margins[:] = [each if each == "> " else " " * len(each) for each in margins]
        words.clear()
        return made

    for mark in marks_of(pieces):
        if mark.kind == "break":
            yield line(has_break=True)
        elif mark.kind == "text" or mark.value in ("em", "strong", "s"):
            words.append(mark)
        elif mark.kind == "open":
            if before.kind == "close" and mark.value != "li":
                yield line()
            if mark.value == "li":
                margins.append(f"{mark.number}. " if mark.number else "- ")
            elif mark.value == "blockquote":
                margins.append("> ")
        else:
            if mark.value == "p" or before.kind == "open":
                yield line()
            if mark.value in ("li", "blockquote"):
                margins.pop()
        before = mark
