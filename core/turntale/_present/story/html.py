"""The story as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile

from turntale._basics.printable import escaped
from turntale._engine.records import END, TITLE
from turntale._present.replies import Passage, Status
from turntale._present.story import markup
from turntale._present.story.contents import opens_chapter
from turntale._present.story.front import TitlePage, ending_of
from turntale._present.story.plates import Draw

_TOP = """\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_IN_MEMORY = 1 << 20


def as_html(
    front: TitlePage, passages: Iterable[Passage], status: Status, draw: Draw
) -> Iterator[str]:
    title, language = escaped(front.title), escaped(front.language)
    yield _TOP.format(title=title, language=language, style=page_style(), policy=POLICY)
    yield from body(front, passages, status, draw)
    yield "</body>\n</html>\n"


def page_style() -> str:
    return markup.style("text", "page")


def body(
    front: TitlePage,
    passages: Iterable[Passage],
    status: Status,
    draw: Draw,
    margin: markup.Margin | None = None,
) -> Iterator[str]:
    """The contents come first but are known last, so a long text waits in a temporary file."""
    chapters: list[markup.ContentsEntry] = []

    def noted(passage: Passage) -> Passage:
        if opens_chapter(passage):
            address = f"#{markup.anchor(passage)}"
            chapters.append(markup.ContentsEntry(passage.text, address, passage.depth or 0))
        return passage

    def beside(id_: str, text: str, edit: int | None = None) -> str:
        place = Passage(id=id_, move=1, kind="heading", text=text, edit=edit)
        return margin(place) if margin else ""

    yield markup.title_page(front, draw) + beside(TITLE, front.title, front.edit)
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="") as text:
        for piece in markup.text_of(map(noted, passages), draw, margin):
            text.write(piece)
        if len(chapters) > 1:
            links = markup.contents(chapters)
            yield f'<nav class="contents" aria-label="Contents">\n{links}</nav>\n'
        yield "<main>\n"
        text.seek(0)
        yield from iter(partial(text.read, 4096), "")
    yield f'<p class="ending" id="{END}">{ending_of(status)}</p>\n{beside(END, "")}'
    yield f"{markup.sheets(status, draw)}</main>\n"
