"""Drawing a recap, or what a name was looked up for."""

from msgspec import to_builtins

from turntale._client.audit_text import change_in_words
from turntale._client.briefings import Briefing, note_on
from turntale._terminal.drawing.blocks import draw_outline
from turntale._terminal.drawing.page import QUIET, STRONG, Page
from turntale._terminal.drawing.passages import draw_passage
from turntale.sessions import Change, Status


def draw_briefing(page: Page, status: Status, briefing: Briefing) -> None:
    page.heading(briefing.title)
    for outline in briefing.sheets:
        draw_outline(page, outline, 0)
    page.gap()
    for passage in briefing.passages:
        if passage.kind == "heading":
            page.line((passage.text, STRONG), lead=(page.sign("· · · "), QUIET))
        else:
            draw_passage(page, status, passage)
    draw_changes(page, "On the sheets", briefing.changes)
    if note := note_on(briefing):
        page.line((note, QUIET))


def draw_changes(page: Page, title: str, changes: list[Change]) -> None:
    if changes:
        page.heading(title)
    for change in changes:
        page.line(change_in_words(to_builtins(change)), lead=page.sign("• "))
