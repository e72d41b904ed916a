"""Correcting a text, or destroying it. Neither changes play."""

from typing import Annotated, Any

from turntale._basics.errors import Refused
from turntale._basics.splitting import first_phrase
from turntale._engine.match import Match
from turntale._engine.records import Move, Standing, move_of
from turntale._game.models import Seat
from turntale._game.words import author, checked, handle
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._present.status import cast_of
from turntale._verbs.base import Request, SeatRequest, Usage, unless_none
from turntale._verbs.carrying_strikes import request_lapsing, strike_everywhere
from turntale._verbs.cast import check_names
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, flag
from turntale._verbs.speaking import channel_named
from turntale._verbs.staleness import Seen, stale
from turntale._verbs.texts import draft_strike, id_to_amend, readable
from turntale._verbs.writer import MoveWriter


class Amend(SeatRequest, kw_only=True):
    """Replace a whole text with a corrected one. The old one stays in the log."""

    words: Annotated[str, argument("WORDS", "A few of its words, or its id, such as `w14.1`.")]
    text: Annotated[str, argument("TEXT", "What it should say.", prose=True)]
    expect: Seen = None

    _group = "Repair"
    _needs_seat = True
    _commands = {"amend": Usage("WORDS TEXT", "Correct a text")}

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        words, text = first_phrase(rest)
        return {"words": words, "text": text} if words else None

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, self.words, self.text, *unless_none(self.expect)

    def _draft(self, draft: Draft) -> None:
        move, state, history = draft.move, draft.state, draft.state.history
        seat = move.seat = state.settings.seat(self._who)
        original = readable(state, seat, id_to_amend(state, seat, self.words, self.text))
        if original.text is None:
            raise Refused("That text was struck, and cannot be amended.", "struck")
        first = history.move(move_of(original.id))
        _guard_roles(draft, seat, first, is_public=state.gate(None).may_read(original.id))
        newest = max(history.texts([original.id]), key=lambda version: move_of(version.id))
        if self.expect is not None and newest.amends and move_of(newest.id) > self.expect:
            amender, reading = author(handle(newest.id)), handle(original.id)
            if history.move(move_of(newest.id)).seen_by is not None:
                amender = "Someone"
            raise stale(f"{amender} has amended that meanwhile, to “{reading}”.")
        (written,) = (each for each in first.words if each.id == original.id)
        move.key, draft.audience = original.id, original.to
        move.value = draft.keep(checked(self.text, written.max_length, written.max_words))
        if isinstance(state.match, Match):
            cast = cast_of(state.match, move)
            check_names(move, draft.texts, cast, cast, state.gate(None))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} amends a text of move {move_of(seen.move.key)}{seen.given}"


def _guard_roles(draft: Draft, seat: Seat, first: Move, is_public: bool) -> None:
    """An amendment must be no way round a seat's rights, nor show who can read a secret.

    `first` is the move that wrote the text.
    """
    if first.seen_by is not None:
        if first.seat != seat:
            raise Refused("Only its writer can amend what was written unseen.", "not_allowed")
        draft.move.seen_by = first.seen_by
    elif not is_public and draft.state.has_hidden_roles and first.seat != seat:
        draft.move.seen_by = (seat,)
    if first.kind == "talk" and first.key:
        channel_named(draft, first.key)
    elif first.kind == "talk":
        draft.check_right("whisper" if first.secret else "talk")
    elif first.kind not in ("line", "veil"):
        draft.check_right("narrate")


class Strike(Request, kw_only=True):
    """Destroy a text for good, here and in every fork. Nobody is named."""

    words: Annotated[str, argument("WORDS", "A text's id, such as `w14.1`. The log gives them.")]
    yes: Annotated[bool, flag("Confirm it, since it cannot be undone.")] = False

    _group = "Repair"
    _standing = Standing.CARE | Standing.INTERRUPTS

    def _check_allowed(self, state: SessionState, seat: Seat | None) -> None:
        readable(state, seat, self.words)

    def _arguments(self) -> tuple[object, ...]:
        return (self.words,)

    def _make(self, writer: MoveWriter) -> int:
        if not self.yes:
            message = "A strike cannot be undone. To confirm it, add --yes, or in a request, yes."
            raise Refused(message, "not_confirmed")
        with request_lapsing(writer.history):
            move = super()._make(writer)
        strike_everywhere(writer, move - 1)
        return move

    def _draft(self, draft: Draft) -> None:
        draft_strike(draft, self.words)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"A text of move {move_of(seen.move.key)} is struck from the record."
