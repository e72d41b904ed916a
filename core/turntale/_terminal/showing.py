"""Showing the table's next question, and the welcome that comes before the first."""

from turntale._terminal.agenda import WHO_IS_NEXT
from turntale._terminal.asking import draw_field, draw_title
from turntale._terminal.commands import command_for
from turntale._terminal.commands.reading import recap, rules
from turntale._terminal.dialog import Dialog
from turntale._terminal.drawing.blocks import draw_view
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, WARNING, glimpse
from turntale._terminal.drawing.status import draw_players, named, standing
from turntale._terminal.game import TerminalGame
from turntale._terminal.open_questions import described, is_one_button
from turntale._terminal.view_changes import boards_in


def welcome(terminal: TerminalGame) -> None:
    """Open with the game's premise and sheets if play has yet to begin, or else with a recap."""
    page, status = terminal.page, terminal.status
    recent = list(terminal.session.log(terminal.alone, since=terminal.told))
    unplayed = all(entry.kind == "new" or entry.via == "setup" for entry in recent)
    if unplayed and not status.problem:
        draw_view(page, status.view)
        rules(terminal, "")  # After the sheets, which would push it off the screen.
        page.gap()
        draw_players(page, status)
        if status.view:
            page.line("The sheets are above, for when you need them.")
        terminal.view_changes.note(status.view)
        terminal.told = status.move - 1
    else:
        page.heading(f"Resuming {status.session}", standing(status))
        draw_players(page, status)
    page.gap()
    hint = "Every move is saved. Try /sheet, /undo and /quit, or /help for more."
    page.line((hint, ACCENT))
    if terminal.here and (offered := _commands_open_to_all(terminal)):
        page.line(("This game also has: " + " ".join(offered), ACCENT))
    page.gap()
    if terminal.session.status(terminal.alone, detail="outline").adjourned:
        recap(terminal, "")
        terminal.view_changes.note(status.view)
        terminal.told = status.move
    elif not unplayed:
        page.heading("The last moves")


def _commands_open_to_all(terminal: TerminalGame) -> list[str]:
    """At a shared keyboard, list only the actions that every seat has."""
    statuses = (terminal.session.status(each, detail="outline") for each in terminal.here)
    first, *others = ([action.id for action in status.actions] for status in statuses)
    return [command_for(id_) for id_ in first if all(id_ in each for each in others)]


def show(terminal: TerminalGame, question: Dialog, *, scrolled: bool) -> None:
    """Draw a question in full if it is new, or name it again if other lines have `scrolled` by."""
    page = terminal.page
    holder, others = terminal.private_screen.holder, _other_offers(terminal, question)
    watched = boards_in(terminal.status.view) if question.prompt.key == WHO_IS_NEXT else []
    whole = question.seat, question.prompt, holder, others, watched
    before = terminal.shown
    terminal.shown = whole, question.asked, question.prose, question.asks_all
    same_question = isinstance(before, tuple) and before[0] == whole
    is_open_scene = question.prompt.key == WHO_IS_NEXT and bool(question.prompt.meanwhile)
    if before == terminal.shown and is_open_scene:
        return  # Everyone knows that they may write.
    if before != terminal.shown or (scrolled and question.hint is not None):
        page.gap()
        if not same_question:
            _introduce(terminal, question)
        draw_field(page, question)
        if question.place == 0 and not question.confirming:
            _draw_other_ways(terminal, question)
    elif scrolled:
        _draw_whose(terminal, question)
        more = question.asked.options or question.asked.moves or question.asked.help
        page.line((question.asked.title, STRONG), ("  /look shows more" * bool(more), QUIET))


def _introduce(terminal: TerminalGame, question: Dialog) -> None:
    page, status = terminal.page, terminal.status
    if status.problem and status.problem.code == "view_failed":
        page.line((f"The sheets cannot be drawn. {status.problem.message}", WARNING))
    elif status.problem and status.problem.code == "file_changed":
        page.line((status.problem.message, WARNING))
    if question in terminal.questions.all or question.prompt.key == WHO_IS_NEXT:
        moving = any(field.moves for field in question.fields)
        draw_view(page, terminal.view_changes.new_boards(status.view, always=moving))
    _draw_whose(terminal, question)
    draw_title(page, question)


def _draw_whose(terminal: TerminalGame, question: Dialog) -> None:
    """Say whose move it is, and where the game stands."""
    page, status = terminal.page, terminal.status
    page.gap()
    if question in terminal.questions.all:
        title = next(seat.title for seat in status.seats if seat.id == question.seat)
        where = page.sign(f" ({title}) · ") + standing(status)
        page.line(named(status, question.prompt.seat), (where, QUIET))
    elif question.prompt.key == WHO_IS_NEXT:
        page.line((standing(status), QUIET))


def _other_offers(terminal: TerminalGame, question: Dialog) -> list[tuple[int, str]]:
    questions = terminal.questions
    if question not in questions.all or terminal.private_screen.holder:
        return []
    return [
        (place, described(terminal.status, offer, terminal.bots.seats))
        for place, offer in enumerate(questions.offers, 1)
        if questions.question(offer) is not question
    ]


def _draw_other_ways(terminal: TerminalGame, question: Dialog) -> None:
    """Say what else is open. A question that was chosen from a list needs no second list."""
    page, questions = terminal.page, terminal.questions
    others = [] if questions.chosen else _other_offers(terminal, question)
    is_shared = is_one_button([each.prompt for each in questions.awaited])
    if question.sealed or question.prompt.takes == "yes_or_no" or is_shared:
        others = [(place, offer) for place, offer in others if questions.offers[place - 1].aside]
    for place, offer in others:
        lead = (f"/{place} ", ACCENT)
        page.line((glimpse(offer, page.width - 6), QUIET), lead=lead, indent=2)
    _draw_actions_named(terminal, question)
    if _scene_is_open(terminal, question):
        name = terminal.name(min(terminal.here, key=lambda seat: seat == question.seat))
        hint = f"Add to the story at any time, like this:  {name}: A door slams."
        page.line((hint, ACCENT), indent=2)
        page.line((f"Or in any voice:  {name} as a guard: Halt!", QUIET), indent=2)


def _draw_actions_named(terminal: TerminalGame, question: Dialog) -> None:
    """Give the command for each action that the question names in quotation marks."""
    said = f"{question.prompt.help} {question.prompt.meanwhile}"
    if "“" not in said:
        return
    seat = question.seat or next(iter(terminal.here), None)
    offered = terminal.session.status(seat, detail="outline").actions
    ways = [f"{command_for(a.id)}: {a.title}" for a in offered if f"“{a.title}”" in said]
    if ways:
        terminal.page.line((terminal.page.sign(" · ").join(ways), ACCENT), indent=2)


def _scene_is_open(terminal: TerminalGame, question: Dialog) -> bool:
    """The table is waiting for prose, and someone may cut in: this is when people talk."""
    prompts = terminal.status.prompts
    awaited = [prompt for prompt in prompts if not prompt.aside]
    at_leisure = not any(prompt.is_short for prompt in awaited)
    first_look = question.prompt.key == WHO_IS_NEXT or question in terminal.questions.awaited
    is_seated = any(seat.id in terminal.here and not seat.away for seat in terminal.status.seats)
    busy = terminal.questions.chosen or question.secret or not is_seated
    busy = busy or bool(question.prompt.meanwhile)
    return at_leisure and len(awaited) < len(prompts) and first_look and not busy
