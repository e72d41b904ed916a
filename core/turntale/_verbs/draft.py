"""A move while it is being made."""

import os
from collections.abc import Sequence
from math import ceil

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.marks import OPEN
from turntale._basics.matching import loose
from turntale._basics.pictures import Pin
from turntale._basics.splitting import first_word
from turntale._engine import chain
from turntale._engine.match import Match
from turntale._engine.records import (
    Cast,
    ChainEntry,
    Move,
    Record,
    StoredEvent,
    StoredText,
    TextRef,
    encode,
)
from turntale._engine.rules_shape import checksum
from turntale._game.models import Audience, Seat
from turntale._game.roles import Right
from turntale._game.words import SAID_ALOUD, Words, handle, player
from turntale._history.state import SessionState, open_prompts
from turntale._present.status import cast_of, problem_of
from turntale._verbs.cast import check_names
from turntale._verbs.schedule import schedule


def check_right(state: SessionState, seat: Seat, right: Right) -> None:
    """Refuse what the game does not let a seat do just now."""
    if not getattr(rights := state.rights(seat), right):
        what = "answer a request" if right == "consent" else right
        message = f"The game does not let {player(seat)} {what} just now. {rights.why}"
        raise Refused(state.gate(seat).let_out(message.strip(), str), "not_allowed")


class Draft:
    """Starts as a move that changes nothing. It is also the `TextSink` for the move's texts."""

    def __init__(self, state: SessionState, kind: str, now: float) -> None:
        last = state.last
        self.state = state
        self.move = Move(last.move + 1, kind, int(now))
        self.move.open = last.open
        self.stand_as_after(last)
        self.now = state.settings.paused_at if state.settings.paused else ceil(now)
        """When a time limit that is granted by this move begins. A pause stops the time."""
        self.texts: list[StoredText] = []
        self.files: dict[str, bytes] = {}
        self.pictures: dict[str, bytes] = {}
        self.audience: Audience = None
        """Who may read the texts that are kept from now on."""
        self.played = False
        """Whether the rules have been run, so that the match is discarded if this is not stored."""
        self._cast_before: Cast = {}

    def stand_as_after(self, earlier: Move) -> None:
        """Have play stand as it did after an earlier move, apart from its open prompts."""
        move = self.move
        move.phase, move.turn = earlier.phase, earlier.turn
        move.attendance, move.late = earlier.attendance, earlier.late
        move.secrets_of, move.cast_at = earlier.secrets_of, earlier.cast_at
        move.voices_at = earlier.voices_at
        move.restarted = earlier.move > 0 and earlier.may_be_restarted

    def made_by(self, who: str | None, expect: int | None = None) -> None:
        """Name the move's seat, if it has one. With `expect`, that has to be the newest move."""
        self.move.seat = None if who is None else self.state.settings.seat(who)
        if expect not in (None, head := self.state.last.move):
            message = f"The newest move is {head}, not {expect}. Look again before you"
            raise Refused(f"{message} {self.move.kind}.", "log_moved")

    def keep(
        self,
        text: str,
        max_length: int = limits.TEXT,
        max_words: int | None = None,
        narration: bool = False,
        signed: bool = False,
        *,
        salt: str | None = None,
    ) -> Words:
        """A copy of a text is given its `salt`, so that a strike knows the two for the same."""
        move, to = self.move, self.audience
        id_ = f"w{move.move}.{len(self.texts) + 1}"
        salt = salt or os.urandom(chain.SALT_BYTES).hex()
        amends = move.key if move.kind == "amend" else None
        self.texts.append(StoredText(id_, text, salt, to, amends))
        digest = chain.digest(salt, text)
        move.words.append(TextRef(id_, digest, to, narration, max_length, max_words, signed))
        return handle(id_)

    def attach(self, text: Words, data: bytes | None, pins: Sequence[Pin] | None = None) -> bool:
        for kept, ref in zip(self.texts, self.move.words, strict=True):
            if data is not None and handle(kept.id) == text:
                ref.picture, self.pictures[kept.id] = (
                    chain.picture_digest(kept.salt or "", data),
                    data,
                )
                ref.pins = None if pins is None else list(pins)
        return data is not None

    def make_private(self, seat: Seat) -> None:
        """Keep the move, and the texts that it has so far, to one seat."""
        self.move.secret, self.audience = "private", (seat,)
        for text, ref in zip(self.texts, self.move.words, strict=True):
            text.to = ref.to = self.audience

    def check_right(self, right: Right) -> None:
        if self.move.seat:
            check_right(self.state, self.move.seat, right)

    def fill(self, labels: Sequence[str]) -> list[str]:
        if not any(OPEN in label for label in labels):
            return list(labels)
        gate = self.state.gate(self.move.seat)
        if self.move.kind == "join" and self.move.seat:  # The table does not know their name yet.
            gate.players = {**gate.players, self.move.seat: self.move.value}
        return gate.let_out(list(labels), list[str])

    def worded(self, refusal: Refused) -> Refused:
        """A refusal may name things by their handles, so it passes the gate like all else."""
        message, *candidates = self.fill([refusal.message, *refusal.candidates])
        return Refused(message, refusal.code, field=refusal.field, candidates=candidates)

    def match(self, *, mismatch_ok: bool = False) -> Match:
        """Return the match, or refuse if it cannot be played."""
        match = self.state.match
        if isinstance(match, Match) and (mismatch_ok or not match.mismatch):
            match.detour = self.move.detour
            if not self.played:
                self._cast_before = cast_of(match, self.state.last)
            return match
        problem = problem_of(self.state)
        assert problem is not None
        raise Refused(problem.message, problem.code)

    def match_in_play(self, *, mismatch_ok: bool = False) -> Match:
        """Return the match, or refuse if it is paused or over, too."""
        self.check_not_paused()
        match = self.match(mismatch_ok=mismatch_ok)
        if match.turn is None:
            raise Refused("The game is over. An undo would take back its last move.", "game_over")
        return match

    def check_not_paused(self) -> None:
        if self.state.settings.paused:
            raise Refused("The table is paused. Anyone can resume it when all are ready.", "paused")

    def seated(self, who: str) -> Seat:
        """Name the move's seat, whose player has to be at the table."""
        seat = self.move.seat = self.state.settings.seat(who)
        if not self.move.attendance.get(seat, seat in self.state.settings.opening.seats):
            message = f"{player(seat)} is not at the table just now, and has to join it first."
            raise Refused(message, "wrong_seat")
        return seat

    def record_result(self, match: Match, events: list[StoredEvent]) -> None:
        """Take in what the rules did, and where they now stand."""
        move, turn = self.move, match.turn
        move.events, move.headings, move.rules = events, match.headings, match.rules.version
        move.phase, move.turn = (turn.phase, turn.turn) if turn else ("", 0)
        move.restarted = match.began_afresh if move.starts_turn else move.restarted
        move.open = open_prompts(match, move.move, move.open, self.now)
        move.checksum = checksum(match.state) if match.changes else ""
        move.secrets_of = move.secrets_after(self.state.secrets_of())
        if match.last_rules != move.rules:
            move.rules_shape, match.last_rules = match.rules.book.shape, move.rules
        for event in events:
            if SAID_ALOUD in event.text and (text := self._said_aloud()):
                event.text = event.text.replace(SAID_ALOUD, handle(text))
        cast = cast_of(match, move)
        if cast != self._cast_before:
            check_names(move, self.texts, self._cast_before, cast, self.state.gate(None))
        if cast != self._cast_before or (cast and not move.cast_at):
            move.cast, move.cast_at = cast, move.move

    def _said_aloud(self) -> str | None:
        """Return the text that stands for what was just spoken, or for the proposal just agreed to.

        The rules are given the bare words "(said aloud)", so their sentences lack its handle.
        """
        texts, history = self.texts, self.state.history
        if isinstance(self.move.value, bool):
            before = history.play_backwards(self.state.timeline())
            proposal = next(m for m in before if m.kind != "say" and not isinstance(m.value, bool))
            texts = history.texts([ref.id for ref in proposal.words])
        spoken = [each.id for each in texts if (each.text, each.to) == (SAID_ALOUD, None)]
        return spoken[0] if len(spoken) == 1 else None

    def _check_not_for_a_channel(self) -> None:
        """Where a text is taken as it is, `/wolves Hello` must still not reach everyone."""
        for text in (each.text for each in self.texts if each.text and each.text[0] == "/"):
            match, word = self.state.match, loose(first_word(text[1:])[0][: limits.NAME])
            for channel in match.rules.book.game.channels if isinstance(match, Match) else ():
                if word == loose(channel.id) and self.move.key != channel.id:
                    message = f"That looks meant for “{channel.title}”, so it was not sent."
                    raise Refused(f"{message} Say it with the channel {channel.id}.", "malformed")

    def seal(self, request: str | None, content: object) -> Record:
        move, nonce = self.move, os.urandom(chain.SALT_BYTES).hex()
        self._check_not_for_a_channel()
        schedule(move, self.state)
        for ref in move.words:
            ref.signed &= move.secret == "private" and move.seen_by is None
        # A move that names nobody must not give away that the table's one program made it.
        move.program = move.program and move.seat is not None and not move.via
        if request:
            move.request = request
            move.fingerprint = chain.fingerprint(content, nonce, self.texts)
        body = encode(move)
        entry = ChainEntry(move.move, chain.chain_hash(self.state.hash, nonce, body), nonce, body)
        return Record(entry, move, self.texts, self.files, self.pictures)
