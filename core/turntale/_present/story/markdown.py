"""The story as Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import indent
from urllib.parse import quote

from turntale._basics.pictures import MaybePicture, Picture
from turntale._basics.printable import isolated, printable
from turntale._basics.prose import Mark, inline_marks, lines_of
from turntale._game.views import Item, Section
from turntale._present.replies import Passage, Status
from turntale._present.story.contents import heading_level
from turntale._present.story.front import TitlePage, amended, ending_of, needs_describing, teller_of
from turntale._present.story.sheets import final_sheets

Address = Callable[[Picture], str]
"""Gives the path of a picture's file, if it has one."""

# What is markup anywhere, then what is markup only at the start of a line.
_MARKUP = re.compile(r"([\\`*_\[\]<>#|~$]|&(?=[#\w]+;)|^[-+=:])|^(\d+)([.)])", re.MULTILINE)
_SIGNS = {"em": "*", "strong": "**", "s": "~~"}


def as_markdown(
    front: TitlePage, passages: Iterable[Passage], status: Status, address: Address
) -> Iterator[str]:
    yield f"# {_inline(front.title)}\n\n*{_inline(front.subtitle)}*\n\n"
    yield f"**{_inline(front.warning)}**\n\n" * bool(front.warning) + "## Cast\n\n"
    yield from (f"- {_inline(players)}, {_inline(role)}\n" for players, role in front.cast)
    yield from (f"\n{_picture(each, address)}\n" for each in front.portraits)
    margin = gap = ""
    for passage in passages:
        if passage.kind == "heading":
            yield f"\n{_heading(passage)}\n"
            margin, gap = "> " * bool(passage.scene), ""
        else:
            margin, gap = ("", "") if passage.topic == "again" else (margin, gap)
            told = (
                _picture(passage.picture, address, passage.text),
                passage.text and _passage(passage),
            )
            lines = "\n\n".join(filter(None, told)).split("\n")
            yield f"{gap}\n" + "".join(f"{margin}{line}\n" for line in lines)
            gap = margin.strip()
    yield f"\n*{ending_of(status)}.*\n"
    if sheets := final_sheets(status.view):
        yield "\n## The sheets\n"
        for section in sheets:
            yield from _section(section, 3, address)


def _picture(picture: MaybePicture, address: Address, beside: str = "") -> str:
    if not picture:
        return ""
    if file := address(picture):
        return f"![{_inline(picture.description)}]({quote(file)})"
    return f"*Picture: {_inline(picture.description)}*" if needs_describing(picture, beside) else ""


def _heading(heading: Passage) -> str:
    if title := _inline(heading.text):
        return f"{'#' * heading_level(heading)} {title}"
    return "---"


def _passage(passage: Passage) -> str:
    mark = f" *({_inline(amended(passage))})*" if passage.amended_by else ""
    if passage.topic == "again":
        return f"---\n\n*{_inline(passage.text)}*"
    marked = _marked(passage.pieces) if passage.pieces else ""
    if passage.mechanic or passage.kind == "notice":
        return indent(marked or _inline(passage.text), "> ", lambda _: True) + mark
    if passage.kind == "referee" and marked:  # Underscores cannot pair with the marks within.
        return (marked if "\n" in marked else f"_{marked}_") + mark
    if passage.kind == "referee":
        return f"*{_inline(passage.text)}*{mark}"
    teller = _inline(isolated(teller_of(passage), passage.text))
    gap = "\n\n" if passage.pieces and next(lines_of(passage.pieces)).margin else " "
    return f"{teller and f'**{teller}:**{gap}'}{marked or _paragraphs(passage.text)}{mark}"


def _marked(pieces: list[str]) -> str:
    """Write prose out again, so that nothing in it is markup but what Turntale draws."""
    lines = (
        (margin + _with_signs(marks).strip()).rstrip() + "  " * has_break
        for margin, marks, has_break in lines_of(pieces)
    )
    return "\n".join(lines)


def _with_signs(marks: list[Mark], start: str = "") -> str:
    words = start
    for kind, value, _ in marks:
        after_words = " " * bool(words.strip())  # Less is markup there than at a line's start.
        value = value if after_words else value.lstrip()
        text = _escaped(after_words + printable(value)).removeprefix(after_words)
        words += text if kind == "text" else _SIGNS[value]
    return words


def _written(text: str, edit_id: str, start: str = "") -> str:
    """What players can change is their own text, so it has its emphasis."""
    text = " ".join(text.split())
    return _with_signs(inline_marks(text) if edit_id else [Mark("text", text)], start)


def _section(section: Section, depth: int, address: Address) -> Iterator[str]:
    if section.title:
        yield f"\n{'#' * min(depth, 6)} {_inline(section.title)}\n"
    if picture := _picture(section.picture, address):
        yield f"\n{picture}\n"
    lines = [
        _written(each.with_note, each.edit_id, f"- **{_inline(each.title)}:** ") + "\n"
        for each in section.values
    ]
    if lines or section.items:
        yield "\n" + "".join([*lines, *_items(section.items, "", address, section.edit_id)])
    for inner in section.parts:
        yield from _section(inner, depth + 1, address)


def _items(
    items: Iterable[Item], margin: str, address: Address, edit_id: str = ""
) -> Iterator[str]:
    for item in items:
        text = _written(item.text, edit_id)
        text = f"~~{text}~~" if item.crossed_out else text
        note = f" *({_inline(item.note)})*" if item.note else ""
        yield f"{margin}- {text}{note} {_picture(item.picture, address, item.text)}".rstrip() + "\n"
        yield from _items(item.children, margin + "  ", address)


def _inline(text: str) -> str:
    return _escaped(" ".join(printable(text).split()))


def _paragraphs(text: str) -> str:
    lines = _escaped("\n".join(line.strip() for line in printable(text).split("\n")))
    return re.sub(r"(?<=[^\n])\n(?=[^\n])", "  \n", lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", text)
