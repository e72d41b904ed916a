"""Checking that every roll and draw fell as the seed says."""

import msgspec

from turntale._engine import chance
from turntale._engine.records import Move
from turntale._history.settings import TableSettings
from turntale._present.replies import Check
from turntale._rules.facts import Drew, Rolled


class DiceAudit:
    def __init__(self, settings: TableSettings) -> None:
        self.failure: Check | None = None
        self._settings = settings
        self._seeded = self._manual = 0

    def add(self, move: Move) -> None:
        for event in move.events:
            if event.name in ("rolled", "drew") and self.failure is None:
                try:
                    honest = self._is_honest(move, event.name, event.data)
                except ZeroDivisionError:
                    honest = False
                if not honest:
                    message = f"Chance in move {move.move} did not fall as the seed says."
                    self.failure = Check("failed", message, move.move)

    def _is_honest(self, move: Move, name: str, data: msgspec.Raw) -> bool:
        seed = self._settings.seed_at(move.move)
        if name == "drew":
            self._seeded += 1
            drew = msgspec.json.decode(data, type=Drew)
            return drew.picks == chance.picks(seed, drew.chance, len(drew.picks), drew.size)
        rolled = msgspec.json.decode(data, type=Rolled)
        if rolled.manual:
            self._manual += 1
            return self._settings.opening.manual_dice and rolled.faces == move.value
        self._seeded += 1
        return rolled.faces == chance.faces(seed, rolled.chance, len(rolled.faces), rolled.sides)

    def result(self) -> Check:
        message = f"Rolls and draws that follow from the seed: {self._seeded:,}."
        if self._manual:
            message += f" Rolls made by hand, which are taken on trust: {self._manual:,}."
        return Check("passed", message)
