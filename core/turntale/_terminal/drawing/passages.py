"""Drawing the narrative."""

from turntale._client.basics import isolated, spelt_face
from turntale._terminal.drawing.page import QUIET, SECRET, STRONG, WARNING, Page, Span
from turntale._terminal.drawing.pictures import draw_picture
from turntale._terminal.drawing.prose import in_lines
from turntale._terminal.drawing.status import named, turn_count
from turntale.sessions import Passage, Status

_MOST_DICE = 15
ROUTINE = ("answer", "act", "aloud", "private", "blank", "presumed")
"""The topics of notices that need nobody's attention."""


def draw_passage(page: Page, status: Status, passage: Passage) -> None:
    """Each line opens with a mark of play's own, so that no name or text can pass for another's."""
    if passage.scene is not None:
        page.gap()
        page.line((passage.text, STRONG), lead=(page.sign("· · · "), QUIET))
        return
    if passage.kind == "heading":
        page.heading(passage.text, turn_count(passage.text, passage.turn, passage.turns))
        return
    amenders = " and ".join(map(isolated, passage.amended_by))
    amended = amenders and f" (amended by {amenders})"
    marks = (amended, QUIET), (" (secret)" * passage.private, SECRET)
    name, style = named(status, passage.seat or "")
    if passage.author:
        colon = (" (out of character): ", QUIET) if passage.kind == "talk" else ": "
        if passage.to:
            colon = (f" (whispers to {' and '.join(map(isolated, passage.to))}): ", QUIET)
        if passage.channel:
            colon = (f" (in {passage.channel}): ", QUIET)
        author = isolated(passage.author)
        text = in_lines(page, passage.pieces or []) or [isolated(passage.text)]
        voice = f" as {isolated(passage.voice)}" if passage.voice else ""
        page.line((author + voice, style), colon, *text, *marks, lead=page.sign("› "))
    elif passage.text or not passage.picture:
        page.line(*_spans(page, passage, name), *marks, lead=page.bullet)
    draw_picture(page, passage.picture, 2, passage.text)


def _spans(page: Page, passage: Passage, name: str) -> list[Span]:
    if (roll := passage.roll) and not page.plain and len(roll.faces) <= _MOST_DICE:
        dice = ((f" [{spelt_face(face, roll.fate)}]", f"{STRONG} {WARNING}") for face in roll.faces)
        ending = " by hand" * roll.manual + (roll.result and f": {roll.result}")
        return [f"{isolated(roll.player)} rolls", *dice, f"{ending}."]
    if passage.topic == "sealed":  # Even to its own seat, since others may see the screen.
        return [f"{name}'s answer is sealed."]
    if passage.kind == "notice":
        return [(passage.text, QUIET if passage.topic in ROUTINE else WARNING)]
    return in_lines(page, passage.pieces or []) or [passage.text]
