"""Checking that every roll and draw fell as the seed says."""

import msgspec

from turntale._basics.dice import CHOSEN_SEED
from turntale._engine.records import Move, StoredEvent
from turntale._game.facts import Rolled
from turntale._history.settings import TableSettings
from turntale._present.chance import derivation
from turntale._present.replies import Check


class DiceAudit:
    def __init__(self, settings: TableSettings) -> None:
        self.failure: Check | None = None
        self._settings = settings
        self._seeded = self._manual = self._made_up = 0
        self._was_chosen = False

    def add(self, move: Move) -> None:
        self._was_chosen |= bool(move.seed and move.seed.predictable)
        for event in move.events:
            if event.name in ("rolled", "drew") and self.failure is None:
                try:
                    honest = self._is_honest(move, event)
                except ZeroDivisionError:
                    honest = False
                if not honest:
                    message = f"Chance in move {move.move} did not fall as the seed says."
                    self.failure = Check("failed", message, move.move)

    def _is_honest(self, move: Move, event: StoredEvent) -> bool:
        if derived := derivation(event, self._settings.seed_at(move.move)):
            self._seeded += 1
            return derived.as_stored
        self._manual += not move.via
        self._made_up += bool(move.via)
        faces = msgspec.json.decode(event.data, type=Rolled).faces
        # Dice that explode are asked for in several moves, of which this is the last.
        given = move.value if isinstance(move.value, list) else []
        return self._settings.opening.manual_dice and faces[-len(given) :] == given

    def result(self) -> Check:
        message = f"Rolls and draws that follow from the seed: {self._seeded:,}."
        if self._manual:
            message += f" Rolls made by hand, which are taken on trust: {self._manual:,}."
        if self._made_up:
            message += f" Rolls that the stand-in or a setup made up: {self._made_up:,}."
        if self._was_chosen:
            is_forked = not self._settings.seed.predictable
            message += f" {CHOSEN_SEED}" + " That ended at the fork." * is_forked
        return Check("passed", message)
