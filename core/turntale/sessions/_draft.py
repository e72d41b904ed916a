"""A move while it is being made."""

import os
import time
from collections.abc import Sequence

from turntale._engine import chain
from turntale._engine.match import Match
from turntale._engine.records import Kept, Kind, Link, Move, Record, StoredEvent, Written, encode
from turntale._rules import limits
from turntale._rules.errors import Refused
from turntale._rules.models import Audience
from turntale._rules.words import OPEN, Words, handle
from turntale.sessions._moment import Moment, open_prompts


class Draft:
    """Starts as a move that changes nothing. It is also the scribe of the move's texts."""

    def __init__(self, moment: Moment, kind: Kind) -> None:
        last = moment.last
        self.moment = moment
        self.move = Move(last.move + 1, kind, int(time.time()))
        self.move.phase, self.move.turn, self.move.open = last.phase, last.turn, last.open
        self.texts: list[Kept] = []
        self.audience: Audience = None
        """Who may read the texts that are kept from now on."""
        self.played = False
        """Whether the rules have been run, so that the match is spoilt unless this is stored."""

    def keep(
        self,
        text: str,
        max_length: int = limits.TEXT,
        max_words: int | None = None,
        narration: bool = False,
    ) -> Words:
        move, to = self.move, self.audience
        id_, salt = f"w{move.move}.{len(self.texts) + 1}", os.urandom(chain.SALT_BYTES).hex()
        self.texts.append(Kept(id_, text, salt, to, move.key if move.kind == "amend" else None))
        digest = chain.digest(salt, text)
        move.words.append(Written(id_, digest, to, narration, max_length, max_words))
        return handle(id_)

    def fill(self, labels: Sequence[str]) -> list[str]:
        if not any(OPEN in label for label in labels):
            return list(labels)
        return self.moment.gate(self.move.seat).let_out(list(labels), list[str])

    def match(self, *, parted_too: bool = False) -> Match:
        """Return the match, or refuse if it cannot be played."""
        match = self.moment.match
        if isinstance(match, Match) and (parted_too or not match.parted):
            return match
        problem = self.moment.problem()
        assert problem is not None
        raise Refused(problem.message, problem.code)

    def took_place(self, match: Match, events: list[StoredEvent]) -> None:
        """Take in what the rules did, and where they now stand."""
        move, turn = self.move, match.turn
        move.events, move.rules = events, match.rules.version
        move.phase, move.turn = (turn.phase, turn.turn) if turn else ("", 0)
        move.open = open_prompts(match, move.move)

    def seal(self, request: str | None, content: object) -> Record:
        move, nonce = self.move, os.urandom(chain.SALT_BYTES).hex()
        if request:
            move.request = request
            move.fingerprint = chain.fingerprint(content, nonce, self.texts)
        body = encode(move)
        link = Link(move.move, chain.link_hash(self.moment.hash, nonce, body), nonce, body)
        return Record(link, move, self.texts)
