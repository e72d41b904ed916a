"""Commands that take moves back, settle a request to, and find what was lost that way."""

from typing import Literal

from msgspec import convert, to_builtins
from msgspec.structs import replace

from turntale import Option
from turntale._client.audit import Search
from turntale._client.queries import reply_of
from turntale._client.typed_line import TypedLine
from turntale._client.writing import written_by
from turntale._terminal.agenda import restarting
from turntale._terminal.commands.verbs import read
from turntale._terminal.dialog import menu, yes_or_no
from turntale._terminal.drawing.page import QUIET, glimpse
from turntale._terminal.game import TerminalGame
from turntale.sessions import Passage, Refused, requests

_TEXTS_TO_OFFER = 20


def undo(terminal: TerminalGame, line: TypedLine) -> None:
    request = read(terminal, line, _named_or_viewer(terminal, line))
    if line.has_bare_number:
        _ask_how_far(terminal, request)
    else:
        _undo(terminal, request)


def _ask_how_far(terminal: TerminalGame, request: requests.Undo) -> None:
    """`/undo 45` can mean three things, so show what is at stake, and ask which."""
    move, page = request.to or 0, terminal.page
    log = list(terminal.session.log(terminal.viewer, since=move - 1)) if move else []
    if not log:
        raise Refused(f"There is no move {move}. /log lists them.", "unknown_move")
    at_stake = [each for each in log if each.undoable]
    if not (at_stake and at_stake[0].move == move):
        message = f"Move {move} {'cannot be undone' if log[0].live else 'is undone already'}."
        raise Refused(
            f"{message} /undo to {move} takes back what came after it.", "nothing_to_undo"
        )
    page.gap()
    for each in at_stake:
        page.line(glimpse(each.text, page.width - 12), lead=(f"{each.move}: ", QUIET), indent=2)
    if not (later := len(at_stake) - 1):
        _undo(terminal, replace(request, to=move - 1))
        return
    rest = f"the {later} after it" if later > 1 else "the one after it"
    ways = {
        f"Take back move {move}, and {rest}": replace(request, to=move - 1),
        f"Take back only move {move}": replace(request, to=None, only=move),
        f"Keep move {move}, and take back {rest}": request,
    }
    options = (Option(str(place), way) for place, way in enumerate(ways, 1))

    def chosen(place: str) -> None:
        terminal.pending_dialog = None  # If that is refused, asking again would not help.
        _undo(terminal, [*ways.values()][int(place) - 1])

    terminal.ask(menu("What should go?", options, "/back leaves it all as it is."), chosen)


def _undo(terminal: TerminalGame, request: requests.Undo) -> None:
    """The owner's refusal would name hidden rolls, so the players' own warning is given instead."""
    session = terminal.session

    def force(sure: bool) -> None:
        terminal.pending_dialog = None  # If the log has moved on, asking again would not help.
        if sure:
            session.make(replace(request, force=True))

    may_cross = not request.force and request.expect == session.move
    warning = may_cross and session.undo_warning(terminal.viewer, to=request.to, only=request.only)
    if warning:
        what = f"move {request.only}" if request.only else "it"
        terminal.ask(yes_or_no(f"Take {what} back all the same?", warning), force)
    else:
        session.make(request)


def restart(terminal: TerminalGame, line: TypedLine) -> None:
    if (request := read(terminal, line, _named_or_viewer(terminal, line))).skip:
        terminal.session.make(request)
    else:
        why = "What was recorded stays. /back leaves the turn as it is."
        terminal.pending_dialog = restarting(terminal, why, request.as_)


def _named_or_viewer(terminal: TerminalGame, line: TypedLine) -> str | None:
    return terminal.check_here(line.seat) if line.seat else terminal.viewer


def object_(terminal: TerminalGame, _: str) -> None:
    """Take back the consent that was just taken as given, so that it is asked for."""
    if not (before := terminal.status.objection):
        message = "No consent has just been taken as given. /undo takes back a move."
        raise Refused(message, "nothing_to_undo")
    _undo(terminal, requests.Undo(as_=terminal.viewer, to=before, expect=terminal.seen.move))


def settle(answer: Literal["allow", "decline", "withdraw"], terminal: TerminalGame, _: str) -> None:
    """Answer the request for consent that is on the screen."""
    if not (request := terminal.consent_request) or not request.open:
        raise Refused("Nobody is asking for consent just now.", "stale_request")
    others = [each for each in terminal.here if each != request.seat]
    asked = (s for s in others if (own := terminal.session.consent_request(s)) and own.is_put_to(s))
    seat = next(asked, next(iter(others), request.seat or ""))
    if answer == "withdraw" and (seat := request.seat or "") not in terminal.here:
        raise Refused("Only whoever asked can withdraw it. You can /decline it.", "wrong_seat")
    terminal.session.submit(requests.Consent(id=request.id, answer=answer), seat)


def undone(terminal: TerminalGame, words: str) -> None:
    """Offer what the people here wrote and lost to an undo. The chosen text is typed for them."""
    reply = reply_of(Search(as_=terminal.viewer, words=words, undone=True), terminal.session, False)
    found = convert(to_builtins(reply["passages"]), list[Passage])
    own = written_by(found, terminal.here, terminal.status)
    if not (texts := {each.id: each for each in own[:_TEXTS_TO_OFFER]}):
        raise Refused("You have no such undone text.", "unknown_words")
    options = (
        Option(id_, glimpse(each.text, terminal.page.width - 24), each.voice or each.author or "")
        for id_, each in texts.items()
    )
    help = "It is put on your line, to change or send. For an older one, add some of its words."

    def recall(id_: str) -> None:
        text = texts[id_]
        who = f"{text.author} as {text.voice}" if text.voice else terminal.shared and text.author
        terminal.recalled = f"{who}: {text.text}" if who else text.text
        terminal.page.line((terminal.recalled, QUIET), indent=2)  # Not every keyboard can edit.

    terminal.ask(menu("Which text would you like back?", options, help), recall)
