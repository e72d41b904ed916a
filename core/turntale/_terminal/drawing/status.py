"""Drawing the table as it stands."""

import msgspec

from turntale._client.basics import CHOSEN_SEED, barred_in_words, isolated
from turntale._client.blocks import entries_of
from turntale._terminal.drawing.blocks import draw_view
from turntale._terminal.drawing.log import draw_events
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, WARNING, Page, Span, seat_style
from turntale._terminal.drawing.prompts import draw_details, draw_form
from turntale.sessions import ConsentInfo, PromptInfo, Status


def draw_status(page: Page, status: Status, *, view: bool = True) -> None:
    """Draw the events, the heading and the open prompts; with `view`, sheets and actions too."""
    draw_events(page, status.events)
    page.heading(standing(status), f"{status.session}, move {status.move}")
    if view:
        draw_players(page, status)
        draw_view(page, status.view)
    if status.objection:
        page.line((f"Consent was taken as given. To object, undo to {status.objection}.", QUIET))
    for alike in _alike(status.prompts):
        page.gap()
        _draw_prompt(page, status, alike)
    draw_role(page, status, "say --channel ")
    if view and (status.actions or any(entries_of(status.view))):
        page.gap()
        _draw_actions(page, status)
    if status.problem or status.paused:
        page.gap()
    if status.problem:
        page.line(status.problem.message, lead=("Problem: ", WARNING))
    if status.paused:
        page.line(("The table is paused.", WARNING))


def draw_role(page: Page, status: Status, before_id: str) -> None:
    """Say which channels the viewer is in, how each is named in a command, and what is barred."""
    for channel in status.channels or ():
        page.line((f"You can talk unseen in “{channel.title}”: {before_id}{channel.id}", ACCENT))
    if status.rights:
        page.line((barred_in_words(status.rights), WARNING))


def draw_consent(page: Page, request: ConsentInfo) -> None:
    page.warn(f"{request.text} {request.warning}".strip())
    for detail in request.details:
        page.line(detail, indent=2)


def standing(status: Status) -> str:
    """Say where the game stands: "The battle, turn 4 of 9"."""
    if status.over:
        return "The game is over"
    title = status.title or (status.phase or "").replace("_", " ").capitalize()
    if status.setup_step:
        return "Setting up, step {} of {}: {}".format(*status.setup_step, title)
    return ", ".join(filter(None, (title, turn_count(title, status.turn, status.turns))))


def turn_count(title: str, turn: int | None, turns: int | None) -> str:
    """Say "turn 4 of 9", unless that adds nothing to the turn's title."""
    if turns == 1 or not turn or (not turns and title.rpartition(" ")[2].isdecimal()):
        return ""
    return f"turn {turn} of {turns}" if turns else f"turn {turn}"


def named(status: Status, seat: str) -> tuple[str, str]:
    """Return the name of a seat's player, in the seat's colour."""
    for place, each in enumerate(status.seats):
        if each.id == seat:
            return isolated(each.player), seat_style(place)
    return seat, STRONG


def draw_players(page: Page, status: Status) -> None:
    """Say who is playing what, and what the table has agreed to leave out."""
    players: list[Span] = []
    for seat in status.seats:
        marks = ", away" * seat.away + ", the stand-in" * seat.bot + ", overdue" * seat.overdue
        players += [", ", named(status, seat.id), (f" ({seat.title}{marks})", QUIET)]
    page.line(f"{status.game_title}: ", *players[1:])
    if fork := status.forked_from:
        page.line((f"It is a fork of {fork.session}, from move {fork.move}.", QUIET))
    if status.predictable:
        page.line((CHOSEN_SEED, WARNING))
    for label, topics in ("Line, left out", status.lines), ("Veil, off screen", status.veils):
        for topic in topics:
            page.line(topic.text, lead=(f"{label}: ", WARNING))


def _alike(prompts: list[PromptInfo]) -> list[list[PromptInfo]]:
    """Group the prompts that differ only in whose they are, with the awaited ones first."""
    groups: dict[bytes, list[PromptInfo]] = {}
    for prompt in sorted(prompts, key=lambda each: each.aside):
        question = msgspec.json.encode(
            msgspec.structs.replace(prompt, id="", first_id="", seat="", by_id=False)
        )
        groups.setdefault(question, []).append(prompt)
    return list(groups.values())


def _title_of(status: Status, prompt: PromptInfo) -> str:
    """Return a prompt's title, or say why there is none to show."""
    if prompt.title:
        return prompt.title
    if status.problem and status.problem.stops_play:
        return "a question that cannot be shown"
    return "a private question"


def _draw_prompt(page: Page, status: Status, alike: list[PromptInfo]) -> None:
    prompt = alike[0]
    who: list[Span] = []
    for each in alike:
        who += [", ", named(status, each.seat), (f" ({each.seat})", QUIET)]
    title = (_title_of(status, prompt), STRONG)
    page.line(
        *who[1:],
        (" may: " if prompt.aside or prompt.meanwhile else ": ", QUIET),
        title,
        lead=page.sign("› "),
    )
    ids = ", ".join(each.id for each in alike)
    facts = [f"{prompt.key} ({ids})", prompt.hint, "unseen" if prompt.unseen else prompt.secret]
    facts.append("optional" * prompt.optional)
    page.line((page.sign(" · ").join(filter(None, facts)), QUIET), indent=2)
    draw_details(page, prompt, 2, ids=True)
    draw_form(page, prompt, 2)


def _draw_actions(page: Page, status: Status) -> None:
    for label, ruling in ("Actions: ", False), ("Rulings: ", True):
        if ids := [action.id for action in status.actions if action.ruling == ruling]:
            page.line(", ".join(ids), lead=(label, QUIET))
    if names := [entry.name for entry in entries_of(status.view)]:
        page.line("; ".join(names), lead=("Can be set: ", QUIET))
