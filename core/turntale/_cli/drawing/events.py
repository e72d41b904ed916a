"""Drawing what happened."""

from collections.abc import Iterable

from turntale._cli.drawing.page import QUIET, SECRET, STRONG, WARNING, Page, Part
from turntale.sessions import EventInfo

_MOST_DICE = 15


def draw_events(page: Page, events: Iterable[EventInfo], indent: int = 0) -> None:
    for event in events:
        if event.text:
            private = (
                f" (only for {', '.join(event.to) or 'the owner'})" if event.to is not None else ""
            )
            lead = (page.sign("• "), QUIET)
            page.line(*_worded(page, event), (private, SECRET), lead=lead, indent=indent)


def _worded(page: Page, event: EventInfo) -> list[Part]:
    """Give an event's sentence, with the faces of a roll drawn as dice."""
    faces = event.data.get("faces", []) if event.name == "rolled" else []
    before, found, after = event.text.rpartition(" ".join(map(str, faces)) or "\0")
    if page.plain or not found or len(faces) > _MOST_DICE:
        return [event.text]
    dice: list[Part] = []
    for face in faces:
        dice += [" ", (f"[{face}]", f"{STRONG} {WARNING}")]
    return [before, *dice[1:], after]
