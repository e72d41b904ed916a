"""The table, as one viewer may see it."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from turntale._engine.blame import guarded
from turntale._engine.gate import Gate
from turntale._engine.match import Match
from turntale._engine.records import Move, encode
from turntale._rules.actions import Ruling
from turntale._rules.errors import Fault, Misuse
from turntale._rules.prompts.base import PromptInfo
from turntale._rules.views import Block
from turntale._rules.words import handle
from turntale.sessions._moment import Moment
from turntale.sessions._replies import ActionInfo, EventInfo, Problem, Status, Summary, WordsInfo

_decode_status = msgspec.json.Decoder(Status).decode
_decode_view = msgspec.json.Decoder(list[Block]).decode


def status_of(moment: Moment, gate: Gate, *, as_reply: bool, forms: bool = True) -> Status:
    """Describe the table. A reply also says what the moment's own move did.

    Without `forms`, actions come without their prompts, which can cost as much as all the rest.
    """
    last, company, opening = moment.last, moment.company, moment.company.opening
    status = Status(
        session=moment.history.name,
        game=opening.game,
        game_title=opening.title,
        move=last.move,
        hash=moment.hash,
        over=not last.phase,
        paused=company.paused,
        phase=last.phase or None,
        turn=last.turn or None,
        turns=None,
        title="",
        manual_dice=opening.manual_dice,
        predictable=company.seed.predictable,
        options=opening.options,
        house_rules=opening.house_rules,
        seats=company.seats(),
        lines=_boundaries(moment, "line"),
        veils=_boundaries(moment, "veil"),
        prompts=[PromptInfo(id=p.id, key=p.key, seat=p.seat, aside=p.aside) for p in last.open],
        problem=moment.problem(),
    )
    if isinstance(moment.match, Match):
        _add_game(status, moment.match, gate, forms)
    if as_reply:
        status.events = events_of(last, gate)
        if last.jump and last.kind == "undo":
            status.undoes = last.jump.moves
        elif last.jump:
            status.redoes = last.jump.moves
    data = guarded(opening.game, encode, status)
    gate.prepare(data)
    status = guarded(opening.game, _decode_status, gate.fill(data))
    status.lines, status.veils = _unstruck(status.lines, gate), _unstruck(status.veils, gate)
    return status


def summary_of(moment: Moment) -> Summary:
    last = moment.last
    return Summary(
        session=moment.history.name,
        game=moment.company.opening.game,
        move=last.move,
        at=timestamp(last),
        over=not last.phase,
        paused=moment.company.paused,
        phase=last.phase or None,
        turn=last.turn or None,
        seats=moment.company.seats(),
        awaited=list(dict.fromkeys(each.seat for each in last.open if not each.aside)),
    )


def events_of(move: Move, gate: Gate) -> list[EventInfo]:
    return [
        EventInfo(
            event.name,
            msgspec.json.decode(event.data),
            event.text,
            event.mechanic,
            None if event.to is None else list(event.to),
        )
        for event in move.events
        if gate.admits(event.to)
    ]


def timestamp(move: Move) -> str:
    return datetime.fromtimestamp(move.at, UTC).isoformat().replace("+00:00", "Z")


def _add_game(status: Status, match: Match, gate: Gate, forms: bool) -> None:
    game = match.rules.book.game.id
    status.title, status.turns = match.title, match.turn.of if match.turn else None
    status.prompts = [] if match.parted else guarded(game, list, _prompts(match, gate))
    # A move that is already stored must get its reply, even if the game cannot draw the table.
    try:
        if gate.owner:
            status.state = msgspec.Raw(
                guarded(game, match.rules.book.codec.dump_state, match.state)
            )
        if match.turn and not match.parted:
            status.actions = guarded(game, list, _actions(match, gate, forms))
        status.view = guarded(game, _view, match, gate)
    except Fault as fault:
        status.problem = status.problem or Problem("view_failed", fault.message)


def _prompts(match: Match, gate: Gate) -> Iterator[PromptInfo]:
    for question in match.questions:
        if not question.id:
            continue
        info = question.prompt._info()
        info.secret = question.secrecy
        if question.secrecy and not gate.admits((question.seat,)):
            info = _for_onlookers(info)
        info.id, info.seat, info.aside = question.id, question.seat, question.aside
        yield info


def _for_onlookers(info: PromptInfo) -> PromptInfo:
    """Hide a private prompt, and what a sealed one offers, which may be a private hand."""
    if info.secret == "private":
        return PromptInfo(key=info.key)
    if info.options or info.moves or info.suggestions or info.fields:
        return PromptInfo(key=info.key, title=info.title, secret=info.secret)
    return info


def _actions(match: Match, gate: Gate, forms: bool) -> Iterator[ActionInfo]:
    """Whether an action is on offer can itself be a secret, so onlookers get the bare list."""
    for action in match.rules.book.actions.values():
        ruling = isinstance(action, Ruling)
        if gate.seat is None:
            if seats := [seat for seat in match.state.seats if action._allows(seat)]:
                yield ActionInfo(action.id, action.title, ruling, seats)
        elif prompt := action._offer(match.state, gate.seat):
            offered = ActionInfo(action.id, action.title, ruling, [gate.seat])
            if forms:
                info = offered.prompt = prompt._info()
                info.seat, info.secret = gate.seat, "private" if action.private else ""
            yield offered


def _view(match: Match, gate: Gate) -> list[Block]:
    view = match.rules.book.game.view
    blocks = list(view(match.state, gate.seat)) if view else []
    try:
        return _decode_view(encode(blocks))
    except msgspec.ValidationError as error:
        where = str(error).rpartition(" - at ")[2]
        raise Misuse(f"the view holds a value of the wrong type at {where}") from error


def _boundaries(moment: Moment, kind: str) -> list[WordsInfo]:
    moves = (move for move in moment.company.boundaries if move.kind == kind)
    return [WordsInfo(written.id, handle(written.id)) for move in moves for written in move.words]


def _unstruck(boundaries: list[WordsInfo], gate: Gate) -> list[WordsInfo]:
    return [each for each in boundaries if (read := gate.reading(each.id)) and read.versions]
