"""The story as an e-book, in EPUB 3."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby
from uuid import NAMESPACE_OID, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from turntale._basics.printable import escaped
from turntale._files.images import media_type
from turntale._present.replies import Passage, Status
from turntale._present.story import markup
from turntale._present.story.contents import opens_chapter
from turntale._present.story.front import TitlePage, ending_of
from turntale._present.story.plates import Draw, Plates

_CONTAINER = """\
<?xml version="1.0" encoding="UTF-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
"""
_PACKAGE = """\
<?xml version="1.0" encoding="UTF-8"?>
<package version="3.0" unique-identifier="id" xmlns="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{id}</dc:identifier>
<dc:title>{title}</dc:title>
<dc:language>{language}</dc:language>
{authors}<meta property="dcterms:modified">{modified}</meta>
</metadata>
<manifest>
<item id="style" href="text.css" media-type="text/css"/>
{items}</manifest>
<spine>
{order}</spine>
</package>
"""
_PAGE = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html lang="{lang}" xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title>{title}</title><link rel="stylesheet" href="text.css"/></head>
<body>
{body}</body>
</html>
"""


def as_epub(
    front: TitlePage, passages: Iterable[Passage], status: Status, modified: str, plates: Plates
) -> bytes:
    """Each outermost chapter is a file. The same story always gives the same bytes."""
    data, draw, pictures = BytesIO(), plates.in_a_file, ""
    pages: list[str] = []
    entries: list[markup.ContentsEntry] = []
    with ZipFile(data, "w") as book:

        def add(name: str, text: str | bytes, compression: int = ZIP_DEFLATED) -> None:
            book.writestr(ZipInfo(name), text, compression)

        def add_page(name: str, title: str, body: str, within: Iterable[Passage] = ()) -> None:
            pages.append(name)
            entries.append(markup.ContentsEntry(title, file := f"{name}.xhtml"))
            for each in within:
                address = f"{file}#{markup.anchor(each)}"
                entries.append(markup.ContentsEntry(each.text, address, each.depth or 0))
            add(file, _PAGE.format(title=escaped(title), lang=escaped(front.language), body=body))

        add("mimetype", "application/epub+zip", ZIP_STORED)
        add("META-INF/container.xml", _CONTAINER)
        add("text.css", markup.style("text"))
        add_page("title", front.title, markup.title_page(front, draw))
        for number, chapter in enumerate(_chapters(passages, status, draw), 1):
            add_page(f"chapter{number}", *chapter)
        if sheets := markup.sheets(status, draw):
            add_page("sheets", "The sheets", sheets)
        for name, picture in plates.files():
            add(name, picture)
            pictures += f'<item id="{name}" href="{name}" media-type="{media_type(picture)}"/>\n'
        order, links = [pages[0], "contents", *pages[1:]], markup.contents(entries[1:])
        add_page("contents", "Contents", f'<nav class="contents" epub:type="toc">\n{links}</nav>\n')
        add("book.opf", _package(front, status, modified, order, pictures))
    return data.getvalue()


def _chapters(
    passages: Iterable[Passage], status: Status, draw: Draw
) -> Iterator[tuple[str, str, list[Passage]]]:
    """Yield each chapter's title and markup, and the headings of the chapters within it.

    There is always one, and the last has the ending.
    """
    opener = None

    def chapter_of(passage: Passage) -> Passage | None:
        nonlocal opener
        opener = passage if opens_chapter(passage) and not passage.depth else opener
        return opener

    title, body, within = "The story", "", list[Passage]()
    for heading, (*run,) in groupby(passages, chapter_of):
        if body:
            yield title, body, within
        within = [each for each in run if opens_chapter(each) and each.depth and each.text.strip()]
        title = (heading and heading.text.strip()) or "The beginning"
        body = "".join(markup.text_of(run, draw))
    yield title, f'{body}<p class="ending">{ending_of(status)}</p>\n', within


def _package(
    front: TitlePage, status: Status, modified: str, pages: list[str], pictures: str
) -> str:
    authors = dict.fromkeys(name for seat in status.seats for name in (*seat.earlier, seat.player))
    roles = {"contents": ' properties="nav"'}
    return _PACKAGE.format(
        id=uuid5(NAMESPACE_OID, status.hash + front.warning).urn,
        title=escaped(front.title),
        language=escaped(front.language),
        authors="".join(f"<dc:creator>{escaped(name)}</dc:creator>\n" for name in authors),
        modified=modified,
        items="".join(
            f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"'
            f"{roles.get(name, '')}/>\n"
            for name in pages
        )
        + pictures,
        order="".join(f'<itemref idref="{name}"/>\n' for name in pages),
    )
