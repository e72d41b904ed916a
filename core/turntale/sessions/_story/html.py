"""The story as one HTML file, with no script and nothing to fetch."""

import html
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

from turntale._rules.views import Item
from turntale.sessions._printable import printable
from turntale.sessions._replies import Status
from turntale.sessions._story.outline import Section, outline
from turntale.sessions._story.passages import Passage, ending_of, subtitle_of, title_of

_TOP = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<p class="game">{subtitle}</p>
<h1 dir="auto">{title}</h1>
<ul class="cast" aria-label="Cast">{cast}</ul>
</header>
<main>
"""


def as_html(status: Status, passages: Iterable[Passage]) -> Iterator[str]:
    yield _TOP.format(
        title=_text(title_of(status)),
        style=files(__package__).joinpath("story.css").read_text("utf-8"),
        subtitle=_text(subtitle_of(status)),
        cast="".join(
            f"<li><bdi>{_text(seat.player)}</bdi> <span>{_text(seat.title)}</span></li>"
            for seat in status.seats
        ),
    )
    teller = ""
    for passage in passages:
        if passage.kind == "chapter":
            yield f'<h2 dir="auto">{_text(passage.text)}</h2>\n'
        elif passage.kind == "mechanic":
            yield f'<p class="mechanic" dir="auto">{_text(passage.text)}</p>\n'
        else:
            yield _prose(passage, named=passage.teller not in ("", teller))
        teller = passage.teller
    yield f'<p class="ending">{ending_of(status)}</p>\n'
    if sheets := outline(status.view):
        yield '<section class="sheets">\n<h2>The sheets</h2>\n<div>\n'
        yield from (f"<article>{_section(section, 3)}</article>\n" for section in sheets)
        yield "</div>\n</section>\n"
    yield "</main>\n</body>\n</html>\n"


def _prose(passage: Passage, named: bool) -> str:
    paragraphs = re.split(r"\n\s*\n", _text(passage.text))
    body = "".join('<p dir="auto">' + each.replace("\n", "<br>") + "</p>" for each in paragraphs)
    name = f'<bdi class="teller">{_text(passage.teller)}</bdi>' if named else ""
    return f'<div class="prose">{name}{body}</div>\n'


def _section(section: Section, depth: int) -> str:
    level = min(depth, 6)
    heading = f'<h{level} dir="auto">{_text(section.title)}</h{level}>' if section.title else ""
    values = "".join(
        f'<dt dir="auto">{_text(label)}</dt><dd dir="auto">{_text(value)}</dd>'
        for label, value in section.values
    )
    inner = "".join(_section(each, depth + 1) for each in section.sections)
    return heading + (values and f"<dl>{values}</dl>") + _items(section.items) + inner


def _items(items: Iterable[Item]) -> str:
    entries = []
    for item in items:
        text = f"<s>{_text(item.text)}</s>" if item.crossed_out else _text(item.text)
        note = f" <small>{_text(item.note)}</small>" if item.note else ""
        entries.append(f'<li dir="auto">{text}{note}{_items(item.children)}</li>')
    return f"<ul>{''.join(entries)}</ul>" if entries else ""


def _text(text: str) -> str:
    return html.escape(printable(text))
