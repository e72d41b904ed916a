"""The parts of a story as markup that is both HTML and XHTML, for a web page and for an e-book."""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

from msgspec import UNSET

from turntale._basics.pictures import MaybePicture
from turntale._basics.printable import escaped
from turntale._basics.prose import html_of, inline_marks, marks_of
from turntale._game.views import Item, Section
from turntale._present.replies import Passage, Status
from turntale._present.story.contents import heading_level
from turntale._present.story.front import TitlePage, amended, needs_describing, teller_of
from turntale._present.story.plates import Draw
from turntale._present.story.sheets import final_sheets

Margin = Callable[[Passage], str]
"""Gives the markup that follows a passage, such as a way to edit it."""


def style(*names: str) -> str:
    return "".join(files(__package__).joinpath(f"{name}.css").read_text("utf-8") for name in names)


def title_page(front: TitlePage, draw: Draw) -> str:
    cast = "".join(
        f"<li><bdi>{escaped(players)}</bdi> <span>{escaped(role)}</span></li>"
        for players, role in front.cast
    )
    portraits = "".join(_figure(each, 0, draw) for each in front.portraits)
    warning = f'<p class="warning">{escaped(front.warning)}</p>\n' * bool(front.warning)
    return (
        f'<header>\n<h1 id="title" dir="auto">{escaped(front.title)}</h1>\n'
        f'<p class="game">{escaped(front.subtitle)}</p>\n'
        f'<ul class="cast" aria-label="Cast">{cast}</ul>\n{portraits}{warning}</header>\n'
    )


class ContentsEntry(NamedTuple):
    title: str
    address: str
    depth: int = 0


def contents(entries: Iterable[ContentsEntry]) -> str:
    return f"<h2>Contents</h2>\n{_nested(list(entries))}"


def _nested(entries: list[ContentsEntry]) -> str:
    groups: list[list[ContentsEntry]] = []
    for entry in entries:
        if groups and entry.depth > groups[-1][0].depth:
            groups[-1].append(entry)
        else:
            groups.append([entry])
    items = "".join(
        f'<li><a href="{to}" dir="auto">{escaped(title)}</a>{_nested(inner)}</li>\n'
        for (title, to, _), *inner in groups
    )
    return items and f"<ol>\n{items}</ol>\n"


def anchor(passage: Passage) -> str:
    return re.sub(r"[^\w.]", "-", passage.id)


def text_of(passages: Iterable[Passage], draw: Draw, margin: Margin | None = None) -> Iterator[str]:
    """Draw passages, with a scene of any kind in a block of its own."""
    closing = ""
    for passage in passages:
        if passage.kind == "heading" or passage.topic == "again":
            yield closing
            closing = "</div>\n" * bool(passage.scene)
            yield closing and f'<div class="apart" data-kind="{escaped(passage.scene or "")}">\n'
        yield _passage(passage, _figure(passage.picture, passage.move, draw, passage.text))
        yield margin(passage) if margin else ""
    yield closing


def _figure(picture: MaybePicture, move: int, draw: Draw, beside: str = "") -> str:
    if not picture:
        return ""
    if drawn := draw(picture, move):
        return f'<figure class="{"map" if picture.is_sketch else "picture"}">{drawn}</figure>'
    described = f'<p class="referee">{escaped(picture.description)}</p>'
    return described if needs_describing(picture, beside) else ""


def _passage(passage: Passage, figure: str) -> str:
    text, named = escaped(passage.text), f'id="{anchor(passage)}"' + " data-hidden" * passage.hidden
    if passage.kind == "heading":
        tag = f"h{heading_level(passage)}"
        if passage.depth is not UNSET:
            role = "chapter" if passage.scene is None else "scene"
            named += f' class="{passage.topic or role}"'
        return f'<{tag} {named} dir="auto">{text}</{tag}>\n' if text else f"<hr {named}/>\n"
    mark = f' <small class="amended">({escaped(amended(passage))})</small>'
    mark *= bool(passage.amended_by)
    is_prose = passage.kind == "prose" and not passage.mechanic
    if passage.pieces:
        body = html_of(marks_of(passage.pieces), escaped) + mark
    else:
        paragraphs = (each.replace("\n", "<br/>") for each in re.split(r"\n\s*\n", text + mark))
        body = "".join(f'<p dir="auto">{each}</p>' for each in paragraphs)
    if is_prose:
        name = f'<bdi class="teller">{escaped(teller_of(passage))}</bdi>'
        return f'<div {named} class="prose">{name * bool(passage.author)}{figure}{body}</div>\n'
    role = "again" if passage.topic == "again" else "mechanic"
    role = "referee" if passage.kind == "referee" and not passage.mechanic else role
    if passage.pieces or figure:
        return f'<div {named} class="{role}">{figure}{body}</div>\n'
    return f'<p {named} class="{role}" dir="auto">{text}{mark}</p>\n'


def sheets(status: Status, draw: Draw) -> str:
    outlines = final_sheets(status.view)
    drawn = "".join(f"<article>{_section(each, 3, draw)}</article>\n" for each in outlines)
    return drawn and f'<section class="sheets">\n<h2>The sheets</h2>\n{drawn}</section>\n'


def _section(section: Section, depth: int, draw: Draw) -> str:
    level = min(depth, 6)
    heading = f'<h{level} dir="auto">{escaped(section.title)}</h{level}>' if section.title else ""
    values = "".join(
        f'<dt dir="auto">{escaped(each.title)}</dt>'
        f'<dd dir="auto">{_written(each.with_note, each.edit_id)}</dd>'
        for each in section.values
    )
    inner = "".join(_section(each, depth + 1, draw) for each in section.parts)
    figure, items = _figure(section.picture, 0, draw), _items(section.items, draw, section.edit_id)
    return heading + figure + (values and f"<dl>{values}</dl>") + items + inner


def _written(text: str, edit_id: str) -> str:
    """What players can change is their own text, so it has its emphasis."""
    return html_of(inline_marks(text), escaped) if edit_id else escaped(text)


def _items(items: Iterable[Item], draw: Draw, edit_id: str = "") -> str:
    entries = []
    for item in items:
        text = _written(item.text, edit_id)
        text = f"<s>{text}</s>" if item.crossed_out else text
        note = f" <small>{escaped(item.note)}</small>" if item.note else ""
        below = _figure(item.picture, 0, draw, item.text) + _items(item.children, draw)
        entries.append(f'<li dir="auto">{text}{note}{below}</li>')
    return f"<ul>{''.join(entries)}</ul>" if entries else ""
