"""Drawing the narrative."""

from turntale._client.basics import isolated, lines_of, spelt_face
from turntale._terminal.drawing.page import QUIET, SECRET, STRONG, WARNING, Page, Span
from turntale._terminal.drawing.status import named, turn_count
from turntale.sessions import Passage, Status

_MOST_DICE = 15
_STYLES = {"em": "italic", "strong": STRONG, "s": f"{QUIET} strike"}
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
    marks = (
        (amended, QUIET),
        (" (secret)" * passage.private, SECRET),
    )
    name, style = named(status, passage.seat or "")
    if passage.author:
        colon = (" (out of character): ", QUIET) if passage.kind == "talk" else ": "
        if passage.to:
            colon = (f" (whispers to {' and '.join(map(isolated, passage.to))}): ", QUIET)
        author, text = isolated(passage.author), _marked(page, passage) or [isolated(passage.text)]
        voice = f" as {isolated(passage.voice)}" if passage.voice else ""
        page.line((author + voice, style), colon, *text, *marks, lead=page.sign("› "))
    else:
        page.line(*_spans(page, passage, name), *marks, lead=(page.sign("• "), QUIET))


def _spans(page: Page, passage: Passage, name: str) -> list[Span]:
    if (roll := passage.roll) and not page.plain and len(roll.faces) <= _MOST_DICE:
        dice = ((f" [{spelt_face(face, roll.fate)}]", f"{STRONG} {WARNING}") for face in roll.faces)
        ending = " by hand" * roll.manual + (roll.result and f": {roll.result}")
        return [f"{isolated(roll.player)} rolls", *dice, f"{ending}."]
    if passage.topic == "sealed":  # Even to its own seat, since others may see the screen.
        return [f"{name}'s answer is sealed."]
    if passage.kind == "notice":
        return [(passage.text, QUIET if passage.topic in ROUTINE else WARNING)]
    return _marked(page, passage) or [passage.text]


def _marked(page: Page, passage: Passage) -> list[Span]:
    """Where there are no styles, the marks are left as they were typed, so that none is lost."""
    is_one_way = isolated(passage.text) == passage.text  # Styles would cut an isolate in two.
    if not (passage.pieces and page.has_styles and is_one_way):
        return []
    spans: list[Span] = []
    styles: list[str] = []
    for margin, marks, _ in lines_of(passage.pieces):
        spans += ["\n" * bool(spans or margin), (margin.replace("-", "•"), QUIET)]
        for kind, value, _ in marks:
            if kind == "text":
                spans.append((value, " ".join(styles)))
            elif kind == "open":
                styles.append(_STYLES[value])
            else:
                styles.pop()
    return spans
