"""Showing the table's next question, and the openings and closings of a sitting."""

from turntale._cli.drawing.blocks import draw_view
from turntale._cli.drawing.page import ACCENT, QUIET, STRONG, WARNING, glimpse
from turntale._cli.drawing.status import draw_company, named, standing
from turntale._cli.play.agenda import CROSSROADS
from turntale._cli.play.asking import draw_field, draw_title
from turntale._cli.play.commands.reading import rules
from turntale._cli.play.floor import described
from turntale._cli.play.question import Question
from turntale._cli.play.sitting import Sitting


def welcome(sitting: Sitting) -> None:
    """Open with the game's premise and sheets if play has yet to begin, or else with a recap."""
    page, status = sitting.page, sitting.status
    recent = list(sitting.session.log(sitting.alone, since=sitting.told))
    unplayed = all(entry.kind == "new" or entry.via == "setup" for entry in recent)
    if unplayed and not status.problem:
        draw_view(page, status.view)
        rules(sitting, "")  # After the sheets, which would push it off the screen.
        page.gap()
        draw_company(page, status)
        if status.view:
            page.line("The sheets are above, for when you need them.")
        sitting.glance.note(status.view)
        sitting.told = status.move - 1
    else:
        page.heading(f"Resuming {status.session}", standing(status))
        draw_company(page, status)
    page.gap()
    hint = "Every move is saved. Try /sheet, /undo and /quit, or /help for more."
    page.line((hint, ACCENT))
    page.gap()
    if not unplayed:
        page.heading("The last moves")


def show(sitting: Sitting, question: Question, *, scrolled: bool) -> None:
    """Draw a question in full if it is new, or name it again if other lines have `scrolled` by."""
    page = sitting.page
    whole = question.seat, question.prompt, sitting.curtain.holder, _other_offers(sitting, question)
    before, sitting.shown = sitting.shown, (whole, question.place)
    same_question = isinstance(before, tuple) and before[0] == whole
    if before != sitting.shown or (scrolled and question.hint is not None):
        page.gap()
        if not same_question:
            _introduce(sitting, question)
        draw_field(page, question)
        if question.place == 0:
            _draw_other_ways(sitting, question)
    elif scrolled:
        _draw_whose(sitting, question)
        more = question.asked.options or question.asked.moves or question.asked.help
        page.line((question.asked.title, STRONG), ("  /look shows more" * bool(more), QUIET))


def _introduce(sitting: Sitting, question: Question) -> None:
    page, status = sitting.page, sitting.status
    if status.problem and status.problem.code == "view_failed":
        page.line((f"The sheets cannot be drawn. {status.problem.message}", WARNING))
    if question in sitting.floor.questions or question.prompt.key == CROSSROADS:
        moving = any(field.moves for field in question.fields)
        draw_view(page, sitting.glance.new_boards(status.view, always=moving))
    _draw_whose(sitting, question)
    draw_title(page, question)


def _draw_whose(sitting: Sitting, question: Question) -> None:
    """Say whose move it is, and where the game stands."""
    page, status = sitting.page, sitting.status
    page.gap()
    if question in sitting.floor.questions:
        title = next(seat.title for seat in status.seats if seat.id == question.seat)
        where = page.sign(f" ({title}) · ") + standing(status)
        page.line(named(status, question.prompt.seat), (where, QUIET))
    elif question.prompt.key == CROSSROADS:
        page.line((standing(status), QUIET))


def _other_offers(sitting: Sitting, question: Question) -> list[tuple[int, str]]:
    floor = sitting.floor
    if question not in floor.questions or sitting.curtain.holder:
        return []
    return [
        (place, described(sitting.status, offer, sitting.bots.seats))
        for place, offer in enumerate(floor.offers, 1)
        if floor.question(offer) is not question
    ]


def _draw_other_ways(sitting: Sitting, question: Question) -> None:
    """Say what else is open. Rivals for the floor were listed when it was given."""
    page, floor = sitting.page, sitting.floor
    others = [] if floor.chosen else _other_offers(sitting, question)
    if question.sealed or question.prompt.kind == "yes_no":
        others = [(place, offer) for place, offer in others if floor.offers[place - 1].aside]
    for place, offer in others:
        lead = (f"/{place} ", ACCENT)
        page.line((glimpse(offer, page.width - 6), QUIET), lead=lead, indent=2)
    if _scene_is_open(sitting, question):
        name = sitting.name(next((s for s in sitting.here if s != question.seat), sitting.here[0]))
        hint = f"Add to the story at any time, like this:  {name}: A door slams."
        page.line((hint, ACCENT), indent=2)


def _scene_is_open(sitting: Sitting, question: Question) -> bool:
    """The table is waiting for prose, and someone may cut in: this is when people talk."""
    prompts = sitting.status.prompts
    awaited = [prompt for prompt in prompts if not prompt.aside]
    at_leisure = all(prompt.kind in ("narration", "form") for prompt in awaited)
    first_look = question.prompt.key == CROSSROADS or question in sitting.floor.awaited
    busy = sitting.floor.chosen or question.secret or not sitting.here
    return at_leisure and len(awaited) < len(prompts) and first_look and not busy
