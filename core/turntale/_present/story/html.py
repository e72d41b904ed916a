"""The story as one HTML file, with no script and nothing to fetch."""

import html
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import groupby

from turntale._present.replies import Passage, Status
from turntale._present.story.contents import amended, cast_of, ending_of, subtitle_of, teller_of
from turntale._present.story.outline import Section, outline
from turntale._printable import printable
from turntale._rules.views import Item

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
        title=_text(status.story_title),
        style=files(__package__).joinpath("story.css").read_text("utf-8"),
        subtitle=_text(subtitle_of(status)),
        cast="".join(
            f"<li><bdi>{_text(players)}</bdi> <span>{_text(seat)}</span></li>"
            for players, seat in cast_of(status)
        ),
    )
    for ready_made, run in groupby(passages, lambda passage: passage.ready_made):
        yield from _folded(*run) if ready_made else map(_passage, run)  # noqa: B031
    yield f'<p class="ending">{ending_of(status)}</p>\n'
    if sheets := outline(status.view):
        yield '<section class="sheets">\n<h2>The sheets</h2>\n<div>\n'
        yield from (f"<article>{_section(section, 3)}</article>\n" for section in sheets)
        yield "</div>\n</section>\n"
    yield "</main>\n</body>\n</html>\n"


def _folded(heading: Passage, *passages: Passage) -> Iterator[str]:
    yield f'<details class="ready-made"><summary>{_text(heading.text)}</summary>\n'
    yield from map(_passage, passages)
    yield "</details>\n"


def _passage(passage: Passage) -> str:
    text = _text(passage.text)
    mark = f' <small class="amended">({_text(amended(passage))})</small>' * bool(passage.amended_by)
    if passage.kind == "heading":
        return f'<h2 dir="auto">{text}</h2>\n'
    if passage.mechanic or passage.kind == "notice":
        return f'<p class="mechanic" dir="auto">{text}{mark}</p>\n'
    paragraphs = re.split(r"\n\s*\n", text + mark)
    body = "".join('<p dir="auto">' + each.replace("\n", "<br>") + "</p>" for each in paragraphs)
    name = f'<bdi class="teller">{_text(teller_of(passage))}</bdi>' if passage.author else ""
    return f'<div class="{passage.kind}">{name}{body}</div>\n'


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
