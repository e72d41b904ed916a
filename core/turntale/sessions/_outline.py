"""A status cut down to what a live page shows, and made from the last one where it can be."""

from collections.abc import Iterator

import msgspec

from turntale._engine.blame import guarded
from turntale._engine.gate import Gate
from turntale._engine.match import Match
from turntale._engine.records import encode
from turntale._rules.actions import Ruling
from turntale._rules.errors import Fault
from turntale._rules.models import Seat
from turntale._rules.prompts.base import PromptInfo
from turntale._rules.views import Block
from turntale._rules.words import words_in
from turntale.sessions import _status
from turntale.sessions._moment import Moment
from turntale.sessions._recent import Recent
from turntale.sessions._replies import ActionInfo, Status

_BLOCKS_KEPT = 32
_decode_block = msgspec.json.Decoder(Block).decode


class Outliner:
    """In an outline, others' prompts have no options, actions no prompts, and rulings no place.

    What it keeps is what everyone may see. That holds until a move changes a text or the table.
    """

    def __init__(self, history: Recent) -> None:
        self._history = history
        self._public: Status | None = None
        self._blocks: dict[bytes, Block] = {}

    def outline(self, moment: Moment, seat: Seat | None) -> Status:
        """Call this only while the history is fixed."""
        if self._public is None or self._public.move < self._history.quiet_since:
            self._public, self._blocks = _in_full(moment, None), {}
        if isinstance(match := moment.match, Match) and not match.parted:
            try:
                game = match.rules.book.game.id
                return guarded(game, self._update, self._public, moment, match, moment.gate(seat))
            except Fault:
                pass  # The long way finds the same fault, and has the words for it.
        return _in_full(moment, seat)

    def _update(self, public: Status, moment: Moment, match: Match, gate: Gate) -> Status:
        prompts = [
            each if each.seat == gate.seat else _briefly(each)
            for each in _status._prompts(match, gate)
        ]
        title, prompts = gate.let_out((match.title, prompts), tuple[str, list[PromptInfo]])
        view, last = match.rules.book.game.view, moment.last
        return msgspec.structs.replace(
            public,
            move=last.move,
            hash=moment.hash,
            over=not last.phase,
            phase=last.phase or None,
            turn=last.turn or None,
            turns=match.turn.of if match.turn else None,
            title=title,
            prompts=prompts,
            actions=list(_actions(match, gate.seat)),
            view=[self._let_out(each, gate) for each in view(match.state, gate.seat)]
            if view
            else [],
            problem=None,
        )

    def _let_out(self, block: Block, gate: Gate) -> Block:
        raw = encode(block)
        if (filled := self._blocks.pop(raw, None)) is None:
            gate.prepare(raw)
            filled = _decode_block(gate.fill(raw))
            if any(text.to is not None for text in self._history.texts(words_in(raw.decode()))):
                return filled
        self._blocks[raw] = filled
        if len(self._blocks) > _BLOCKS_KEPT:
            del self._blocks[next(iter(self._blocks))]
        return filled


def _in_full(moment: Moment, seat: Seat | None) -> Status:
    return _status.status_of(moment, moment.gate(seat), as_reply=False, forms=False)


def _briefly(prompt: PromptInfo) -> PromptInfo:
    """One move of a board's is enough to tell which board it is."""
    return msgspec.structs.replace(
        prompt, help="", schema={}, suggestions=[], options=[], moves=prompt.moves[:1], fields=[]
    )


def _actions(match: Match, seat: Seat | None) -> Iterator[ActionInfo]:
    if seat is None or match.turn is None:
        return
    for action in match.rules.book.actions.values():
        if not isinstance(action, Ruling) and action._offer(match.state, seat):
            yield ActionInfo(action.id, action.title, False, [seat])
