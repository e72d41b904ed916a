"""The table, as one viewer may see it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, TypeVar, cast

import msgspec
from msgspec import UNSET, UnsetType

from turntale._basics.errors import Fault, Misuse, some
from turntale._engine.gate import Gate, Public
from turntale._engine.match import Match
from turntale._engine.records import PLAY, Cast, Move, Open, StoredEvent, encode
from turntale._game.actions import Ruling
from turntale._game.asking import Question
from turntale._game.blame import defined_at, guarded, what_it_said
from turntale._game.editables import with_ids
from turntale._game.facts import Rolled
from turntale._game.prompts.base import PromptInfo
from turntale._game.views import Block
from turntale._game.words import handle, words_in
from turntale._history.files import UnreadableFile
from turntale._history.state import SessionState
from turntale._present import prefills
from turntale._present.chance import use_of
from turntale._present.evenings import just_adjourned
from turntale._present.portraits import add_portraits, show_portraits
from turntale._present.replies import (
    ActionInfo,
    ChannelInfo,
    EventInfo,
    ForkedFrom,
    Problem,
    SeatInfo,
    Status,
    WordsInfo,
)
from turntale._present.story.edits import given_title
from turntale._present.voices import (
    characters_of,
    drop_repeated_voices,
    minor_characters_of,
    voiced_so_far,
)

T = TypeVar("T")

_ASIDES = 8
"""The offer to object lasts through this many moves of talk. After that, use an undo."""

_decode_status = msgspec.json.Decoder(Status).decode
_decode_titled = msgspec.json.Decoder(msgspec.defstruct("Titled", [("title", object)])).decode
_decode_view = msgspec.json.Decoder(list[Block]).decode


def status_of(
    state: SessionState, gate: Gate, *, reply_to: Sequence[Move] = (), abridged: bool = False
) -> Status:
    """Describe the table. A reply also says what some moves did, which end with the state's last.

    An `abridged` one is cheaper: others' prompts have no options, actions have no prompts, and
    rulings are left out. The viewer's own sheets come first. While the log is held, it also
    shares public blocks between viewers.
    """
    last, settings, opening = state.last, state.settings, state.settings.opening
    status = Status(
        session=state.history.name,
        game=opening.game,
        game_title=opening.title,
        move=last.move,
        hash=state.hash,
        over=not last.phase,
        paused=settings.paused,
        phase=last.phase or None,
        turn=last.turn or None,
        turns=None,
        title="",
        manual_dice=opening.manual_dice,
        predictable=settings.seed.predictable,
        options=opening.options,
        house_rules=opening.house_rules,
        seats=seats_of(state),
        lines=_boundaries(state, "line"),
        veils=_boundaries(state, "veil"),
        prompts=[
            PromptInfo(
                id=each.id, key=each.key, seat=each.seat, aside=each.aside, unseen=each.unseen
            )
            for each in last.open
            if _knows_of(each, gate, last)
        ],
        problem=problem_of(state, gate.owner),
        whispers=UNSET if settings.whispers else False,
        forked_from=forked_from(state),
        adjourned=just_adjourned(state, gate.seat) or UNSET,
    )
    if abridged and not gate.brackets:
        gate.public = state.history.public(last.move)
    blocks: list[bytes] = []
    if isinstance(state.match, Match):
        blocks = _add_game(status, state, gate, abridged)
    if reply_to:
        status.events = [event for move in reply_to for event in events_of(move, gate)]
        if last.jump and last.kind != "redo":
            status.undoes = last.jump.moves
        elif last.jump:
            status.redoes = last.jump.moves
    add_portraits(status.seats, state)
    data = guarded(opening.game, encode, status)
    gate.prepare(data)
    with state.history.suspecting_damage(last.move):
        status = guarded(opening.game, _decode_status, gate.fill(data))
    status.lines, status.veils = _unstruck(status.lines, gate), _unstruck(status.veils, gate)
    for prompt in (*status.prompts, *(each.prompt for each in status.actions if each.prompt)):
        prefills.drop_unreadable_prefills(prompt, gate)
    drop_repeated_voices(status.seats)
    status.given_title = given_title(state, gate)[0] or UNSET
    if gate.public:
        status.view = _with_public(blocks, iter(status.view), gate.public)
    show_portraits(status)
    return status


def _knows_of(prompt: Open | Question, gate: Gate, last: Move) -> bool:
    return not prompt.unseen or gate.admits((prompt.seat,), last.move)


def problem_of(state: SessionState, owner: bool = False) -> Problem | None:
    """Say why the session cannot be played, if it cannot. Only the `owner` is quoted any words."""
    said = what_it_said(state.failure) if owner else ""
    if isinstance(state.match, Fault):
        message = f"The session is read-only. {state.match.message}"
        if isinstance(state.match, UnreadableFile):
            message += f" {state.match.reason if owner else 'The command doctor says why.'}"
            said = ""
        return Problem("read_only", message + said)
    if state.match.halted:
        mend = "Skip the turn to go on, or restart it once the game has been mended."
        return Problem("turn_failed", f"This turn cannot begin. {state.match.mismatch} {mend}")
    if not state.match.mismatch:
        return None
    what, way_on = "This turn no longer replays under the installed rules", "Restart the turn"
    if isinstance(getattr(state.match.mismatch_cause, "__cause__", None), Fault):
        what, way_on = "This turn cannot go on", "Mend the game, restart the turn"
    message = (
        f"{what}: {state.match.mismatch}. {_about_files(state)}"
        f"{way_on}, or skip it, to go on. What was recorded stays."
    )
    return Problem("rules_changed", message + said)


def _about_files(state: SessionState) -> str:
    if changed := state.rules.changed_files:
        return f"Its file {some(changed)} is no longer read as it was when the session began. "
    if old := [key for key, ref in state.settings.opening.files.items() if not ref.reading]:
        return f"Turntale 1.1.0 may have misread its file {some(old)}, which is now read rightly. "
    return ""


def events_of(move: Move, gate: Gate) -> list[EventInfo]:
    def info(event: StoredEvent) -> EventInfo:
        data, to = msgspec.json.decode(event.data), None if event.to is None else list(event.to)
        text = event.text
        if any(event is each for each in move.changes) and not gate.owner:
            del data["path"]  # It may hold an id that no sheet shows.
        if event.name == "rolled":
            if data.get("manual") and move.via:  # No hand rolled these.
                who = "The setup" if move.via == "setup" else "The stand-in"
                text = msgspec.convert(data, Rolled).made_up_by(who)
            del data["chance"]
            if use := use_of(event, gate):
                data["chance"] = use
        return EventInfo(event.name, data, text, event.mechanic, to, event.picture)

    return [info(event) for event in move.events if gate.admits(event.to, move.move)]


def timestamp(move: Move) -> str:
    return datetime.fromtimestamp(move.at, UTC).isoformat().replace("+00:00", "Z")


def forked_from(state: SessionState) -> ForkedFrom | UnsetType:
    fork = state.settings.last_fork
    return ForkedFrom(str(fork.value["session"]), fork.move - 1) if fork else UNSET


def seats_of(state: SessionState) -> list[SeatInfo]:
    settings = state.settings
    seats = [
        SeatInfo(id_, settings.players[id_], settings.titles[id_], away=not is_here)
        for id_, is_here in state.attendance.items()
    ]
    for seat in seats:
        holders = dict.fromkeys(settings.holders[seat.id].values())
        seat.earlier = [name for name in holders if name != seat.player]
        seat.bot, seat.overdue = seat.id in settings.bots, state.last.is_overdue(seat.id)
    return seats


def _add_game(status: Status, state: SessionState, gate: Gate, abridged: bool) -> list[bytes]:
    """Return the JSON of each block of the view. The status gets those not yet known as public."""
    match = state.match
    assert isinstance(match, Match)
    game, memo = match.rules.book.game, match.memo if gate.public else {}

    def once(work: Callable[[Match, Any], T], seat: str | None) -> T:
        if (work, seat) not in memo:
            memo[work, seat] = work(match, seat)
        return cast(T, memo[work, seat])

    status.title, status.turns = match.title, match.turn.of if match.turn else None
    if step := match.turn and match.rules.book.scheduler.step_of_setup(match.turn):
        status.setup_step = step
    status.objection = _objection(state, gate.seat) or UNSET
    prompts = () if match.mismatch else _prompts(state, match, gate, abridged)
    status.prompts = guarded(game.id, list, prompts)
    voiced = voiced_so_far(state)
    # A move that is already stored must get its reply, even if the game cannot draw the table.
    try:
        for seat in status.seats:
            if not seat.away:
                seat.characters = once(characters_of, seat.id)
            seat.voices = [*once(minor_characters_of, seat.id), *voiced.get(seat.id, ())]
            seat.title = once(_seat_title, seat.id) or seat.title
        if gate.seat and (game.rights or game.channels):
            rights = state.rights(gate.seat)
            status.rights = rights if rights._barred else UNSET
            channels = guarded(game.id, match.channels, gate.seat)
            status.channels = [ChannelInfo(each.id, each.title) for each in channels] or UNSET
        if gate.owner:
            raw = guarded(game.id, match.rules.book.codec.dump_state, match.state)
            status.state = msgspec.Raw(raw)
        if match.turn and not match.mismatch:
            refused = prefills.refused_ruling(state, gate) if gate.seat and not abridged else {}
            status.actions = guarded(game.id, list, _actions(match, gate, abridged, refused))
        blocks = once(_view_as_json, gate.seat)
        if abridged and gate.seat in match.state.seats:
            names = once(characters_of, gate.seat)
            blocks = _own_first(blocks, once(_view_as_json, None), names)
        known = gate.public.last_blocks | gate.public.blocks if gate.public else {}
        if fresh := [raw for raw in blocks if raw not in known]:
            status.view = guarded(game.id, _decoded, fresh, game.view)
    except Fault as fault:
        said = what_it_said(fault) if gate.owner else ""
        status.problem = status.problem or Problem("view_failed", fault.message + said)
        return []
    if match.rules.changed_files and match.last_rules != match.rules.version:
        status.problem = status.problem or Problem("file_changed", _about_files(state).strip())
    return blocks


def _view_as_json(match: Match, seat: str | None) -> list[bytes]:
    return guarded(match.rules.book.game.id, lambda: list(map(encode, with_ids(match.view(seat)))))


def _own_first(blocks: list[bytes], public: list[bytes], characters: list[str]) -> list[bytes]:
    """Put first what onlookers do not see, such as a hand, and the seat's characters' sheets."""

    def is_own(raw: bytes) -> bool:
        title = str(cast(Block, _decode_titled(raw)).title)
        return raw not in public or any(name and name in title for name in characters)

    return sorted(blocks, key=is_own, reverse=True)


def _seat_title(match: Match, seat: str) -> str:
    game = match.rules.book.game
    return str(guarded(game.id, game.seat_title, match.state, seat)) if game.seat_title else ""


def cast_of(match: Match, last: Move) -> Cast:
    """Name the characters after a move, with those of players who have left and may return."""
    if match.rules.book.game.characters is None:
        return {}
    if cast_of not in match.memo:
        match.memo[cast_of] = {}
        for seat in dict.fromkeys([*match.state.seats, *last.attendance]):
            with suppress(Fault):  # A status reports it.
                if names := characters_of(match, seat):
                    match.memo[cast_of][seat] = names
    return cast(Cast, match.memo[cast_of])


def _objection(state: SessionState, seat: str | None) -> int | None:
    """Return the move before the presumed answers that end the timeline, if the seat has one."""
    last = state.last
    if last.kind in PLAY and last.via != "presumed":
        return None
    recent = state.history.backwards(range(max(last.move - _ASIDES, 1), last.move + 1))
    if not any(move.via == "presumed" for move in recent):
        return None
    play = state.history.play_backwards(state.timeline())
    presumed = list(takewhile(lambda move: move.via == "presumed", play))
    return presumed[-1].move - 1 if any(seat in (None, move.seat) for move in presumed) else None


def _prompts(state: SessionState, match: Match, gate: Gate, abridged: bool) -> Iterator[PromptInfo]:
    deadlines = {each.id: each.deadline for each in state.last.open}
    for question in match.questions:
        if not (question.id and _knows_of(question, gate, state.last)):
            continue
        info = question.prompt._info()
        info.secret = question.secrecy
        _mark_unseen(info, question.unseen)
        if gate.seat and gate.seat not in match.state.seats:
            info.meanwhile = ""  # Whoever has left is not invited to narrate.
        if question.secrecy and not gate.admits((question.seat,), state.last.move):
            info = for_onlookers(info)
        elif abridged and question.seat != gate.seat:
            info.help, info.schema, info.suggestions, info.options, info.fields = "", {}, [], [], []
            info.rows = []
            info.moves = info.moves[:1]  # One is enough to tell which board it is on.
        elif question.seat == gate.seat:
            prefills.give_back(info, prefills.earlier_answer(state, question))
        prefills.name_prefills(info)
        info.id, info.seat, info.aside = question.id, question.seat, question.aside
        info.first_id, info.action = (
            question.id_before_change or question.id_before_undo,
            question.action,
        )
        if question.seat in state.last.late:  # It may have been late for an unseen question.
            info.by_id = not match.has_hidden_roles or gate.admits(
                (question.seat,), state.last.move
            )
        if question.limit and (deadline := deadlines.get(question.id)):
            info.time_limit, info.due = deadline.seconds, deadline.due * bool(state.last.due)
        yield info


def _mark_unseen(info: PromptInfo, is_unseen: bool) -> None:
    """Nobody is invited to say an unseen passage aloud."""
    info.unseen = is_unseen
    for each in (info, *info.fields) if is_unseen else ():
        each.written_only = each.takes == "narration"


def for_onlookers(info: PromptInfo) -> PromptInfo:
    """Hide a private prompt, and what a sealed one offers, which may be a private hand."""
    if info.secret == "private":
        return PromptInfo(key=info.key)
    if any((info.options, info.moves, info.suggestions, info.fields, info.prefill, info.picture)):
        return PromptInfo(key=info.key, title=info.title, secret=info.secret)
    return info


def _actions(
    match: Match, gate: Gate, abridged: bool, refused: Mapping[str, object]
) -> Iterator[ActionInfo]:
    """Whether an action is on offer can itself be a secret, so onlookers get the bare list."""
    for action in match.rules.book.actions.values():
        if (ruling := isinstance(action, Ruling)) and abridged:
            continue
        if gate.seat is None:
            if seats := [seat for seat in match.state.seats if action._allows(seat)]:
                yield ActionInfo(action.id, action.title, ruling, seats)
        elif prompt := match.offer(action, gate.seat):
            offered = ActionInfo(action.id, action._title(match.state), ruling, [gate.seat])
            offered.group = action.group or UNSET
            if not abridged:
                info = offered.prompt = prompt._info()
                info.seat, info.secret = gate.seat, "private" if action._is_always_private else ""
                _mark_unseen(info, action.unseen)
                prefills.give_back(info, refused.get(action.id))
                prefills.name_prefills(info)
            yield offered


def _decoded(blocks: list[bytes], view: object) -> list[Block]:
    try:
        return _decode_view(b"[%b]" % b",".join(blocks))
    except msgspec.ValidationError as error:
        where = str(error).rpartition(" - at ")[2]
        raise Misuse(
            f"the view holds a value of the wrong type at {where}{defined_at(view)}"
        ) from error


def _with_public(blocks: list[bytes], fresh: Iterator[Block], public: Public) -> list[Block]:
    """Put the known blocks back among the `fresh` ones, and note those that hold no secret."""
    known = public.last_blocks | public.blocks
    view = [known.get(raw) or next(fresh) for raw in blocks]
    for raw, block in zip(blocks, view, strict=True):
        if raw in known or public.readings.keys() >= set(words_in(raw.decode())):
            public.blocks[raw] = block
    return view


def _boundaries(state: SessionState, kind: str) -> list[WordsInfo]:
    moves = (move for move in state.settings.boundaries if move.kind == kind)
    return [WordsInfo(written.id, handle(written.id)) for move in moves for written in move.words]


def _unstruck(boundaries: list[WordsInfo], gate: Gate) -> list[WordsInfo]:
    return [each for each in boundaries if (read := gate.reading(each.id)) and read.versions]
