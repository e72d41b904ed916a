"""The one place where a request becomes a move."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, cast

from msgspec import UNSET

from turntale._basics.errors import Fault, Refused
from turntale._basics.matching import pairs
from turntale._engine.match import Match
from turntale._engine.records import SCRIPTED, Kind, move_of
from turntale._game.asking import each_of
from turntale._game.prompts.base import ALOUD
from turntale._verbs import editing, play, repair, requests, seating, sheets, speaking, timeouts
from turntale._verbs.strike import request_lapsing, strike_everywhere
from turntale._verbs.voices import for_seat
from turntale._verbs.writer import MoveWriter

_STAND_IN_TRIES = 50
_BOT_BURST = 100
"""The stand-in makes so many moves in a row, and leaves any more to the next `tick`."""


def carry_out(writer: MoveWriter, request: requests.Request) -> int:
    """Make the move that a request asks for, with nobody's consent, and return its number."""
    who = getattr(request, "as_", None)
    # The held state may be behind, and a name is then one that it does not know yet.
    if isinstance(who, str) and not writer.newest().settings.has(who):
        request = for_seat(writer.state(), cast(requests.SeatRequest, request))
    if isinstance(request, requests.Tick) and not request.early:
        return (tick(writer) or [writer.state().last.move])[-1]
    kind, fill_in, args = plan(request)
    if kind == "strike":
        with request_lapsing(writer.history):
            move = writer.make(kind, request.request, fill_in, *args)
        strike_everywhere(writer, move - 1)
        return move
    if isinstance(request, requests.Answer) and request.auto:
        stand_in = play.StandIn()
        move = _keep_trying(writer, stand_in, request.request, stand_in.answer, *args[:2])
    else:
        move = writer.make(kind, request.request, fill_in, *args)
    if writer.leaves_nothing_to_do(move):
        return move
    if kind in SCRIPTED and kind != "restart":
        _presume(writer, move)
    return follow_with_bots(writer, move)


def tick(writer: MoveWriter) -> list[int]:
    """Make the timeouts, the stand-in's moves and the reminder that are due, and return them."""
    writer.state()
    if made := writer.time_out():
        _presume(writer, made[0])
    made += _bot_moves(writer)
    if any(0 < due <= writer.context.clock() for due in writer.newest().last.reminders.values()):
        with suppress(Refused):  # Another process was quicker.
            made.append(writer.make("remind", None, timeouts.remind))
    return made


def play_on(writer: MoveWriter, seats: Sequence[str] | None) -> int:
    stand_in = play.StandIn()
    _presume(writer, move := _keep_trying(writer, stand_in, None, stand_in.play, seats))
    return move


def _presume(writer: MoveWriter, move: int) -> None:
    """Follow a move with each yes that it takes for granted. If one fails, its seat is asked."""
    with suppress(Refused, Fault):
        while isinstance(match := writer.newest().match, Match):
            # One that an undo has opened again was objected to.
            due = [q.id for q in match.questions if q.presumed and not q.id_before_undo]
            if not due or move_of(due[0]) < move:
                break
            writer.make("answer", None, play.presume, due[0])


def follow_with_bots(writer: MoveWriter, move: int) -> int:
    """Follow `move` with the stand-in's, and return it. If that fails, `tick` will report it."""
    with suppress(Refused, Fault):
        _bot_moves(writer)
    return move


def _bot_moves(writer: MoveWriter) -> list[int]:
    made: list[int] = []
    with suppress(Refused):  # Another process was quicker, or the session cannot be played.
        while 0 < writer.newest().last.bot_due <= writer.context.clock() and len(made) < _BOT_BURST:
            stand_in = play.StandIn()
            made.append(_keep_trying(writer, stand_in, None, stand_in.play_if_due))
            _presume(writer, made[-1])
    return made


def plan(request: requests.Request) -> tuple[Kind, Callable[..., None], tuple[Any, ...]]:
    """Return a request's kind of move, the function that drafts it, and that function's arguments.

    A stored request id is checked against a digest of the kind and the arguments. So that a retry
    is still known after an upgrade, an argument can be added only where it is not the default.
    """
    verb, who = cast(Kind, type(request).__name__.lower()), getattr(request, "as_", None)
    match request:
        case _ if who is None and isinstance(request, requests.NEED_A_SEAT):
            raise Refused(f'{verb} also needs "as".', "malformed")
        case requests.Answer():
            return verb, play.answer, (who, request.prompt, value_of(request))
        case requests.Act():
            return verb, play.act, (who, request.action, value_of(request), request.reason)
        case requests.Say() if request.to:
            to = each_of(request.to)
            return "talk", speaking.whisper, (who, request.text, request.voice, to)
        case requests.Say():
            voice = _unless_none(request.voice)
            return "talk" if request.ooc else verb, speaking.say, (who, request.text, *voice)
        case requests.Whispers():
            return verb, speaking.allow_whispers, (who, request.on)
        case requests.Set():
            return verb, sheets.set_, (who, *sheets.arguments(request))
        case requests.Join():
            return verb, seating.join, (request.player,)
        case requests.Leave():
            return verb, seating.leave, (who,)
        case requests.Bot():
            return verb, seating.bot, (request.seat, "once" if request.once else request.on)
        case requests.Tick():
            return "timeout", timeouts.time_out, (True,)
        case requests.Undo():
            return verb, repair.undo, (who, request.to, request.force, request.expect)
        case requests.Redo():
            return verb, repair.redo, (who, request.to, request.expect)
        case requests.Restart():
            return verb, play.restart, (who, request.skip, *_unless_none(request.expect))
        case requests.Amend():
            return (
                verb,
                repair.amend,
                (who, request.words, request.text, *_unless_none(request.expect)),
            )
        case requests.Edit():
            return verb, editing.edit, (who, *editing.arguments(request))
        case requests.Strike(yes=False):
            message = "A strike cannot be undone. To confirm it, add --yes, or in a request, yes."
            raise Refused(message, "not_confirmed")
        case requests.Strike():
            return verb, repair.strike, (request.words,)
        case requests.Pause() | requests.Resume():
            return verb, repair.set_paused, ()
        case requests.Handover():
            return verb, repair.handover, (request.seat, request.player)
        case requests.Line() | requests.Veil():
            return verb, repair.boundary, (request.text,)
    raise Refused(f"A {type(request).__name__} is not a request for a move.", "malformed")


def _unless_none(argument: object) -> tuple[object, ...]:
    return () if argument is None else (argument,)


def value_of(request: requests.ValueRequest) -> object:
    """Return the answer that a request gives. Giving none is not skipping, so that is `""`."""
    if not (request.field or request.aloud or request.skip or getattr(request, "auto", False)):
        return "" if request.value is UNSET else request.value
    ways = {
        "a value": request.value is not UNSET,
        "--field" if request.field else "--aloud": request.field or request.aloud,
        "--skip": request.skip,
        "--auto": getattr(request, "auto", False),
    }
    if len(used := [way for way, is_used in ways.items() if is_used]) > 1:
        raise Refused(f"Give {used[0]} or {used[1]}, not both.", "wrong_usage")
    if request.field or request.aloud:
        given = request.field
        fields = given if isinstance(given, dict) else pairs("--field", given)
        return {**fields, **ALOUD} if request.aloud else fields
    return None if request.skip else ""


def _keep_trying(
    writer: MoveWriter, stand_in: play.StandIn, id_: str | None, fill_in: Any, *args: Any
) -> int:
    while True:
        tries = stand_in.tries
        try:
            return writer.make("answer", id_, fill_in, *args)
        except Refused as refusal:
            if stand_in.tries == tries:
                raise
            if stand_in.tries >= _STAND_IN_TRIES:
                message = f"The stand-in found no legal answer in {_STAND_IN_TRIES} tries."
                raise Fault(message, "stand_in_failed") from refusal
