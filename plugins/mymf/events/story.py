"""What is established before the battle, the Truths, and how it all ends."""

from mymf.names import name
from mymf.pieces import CHARACTERS, KINGS, PIECES
from mymf.state import Character, Truth, War
from mymf.triggers import trigger_title
from turntale import Event, Seat, player


class GenreAgreed(Event[War], name="genre_agreed"):
    genre: str

    def apply(self, war: War) -> None:
        war.genre = self.genre

    def tell(self, war: War) -> str:
        return f"The genre: {self.genre}"


class CharacterDescribed(Event[War], name="character_described", mechanic=True):
    character: str
    name: str
    description: str | None

    def apply(self, war: War) -> None:
        war.characters[self.character] = Character(name=self.name, description=self.description)

    def tell(self, war: War) -> str:
        described = f". {self.description}" if self.description else "."
        piece = PIECES.get(self.character) or CHARACTERS.get(self.character)
        whose = f" ({player(piece.side)}'s {piece.kind})" if piece else ""
        return f"Described: {self.name}{whose}{described}"


class StakesAgreed(Event[War], name="stakes_agreed"):
    stakes: str

    def apply(self, war: War) -> None:
        war.stakes = self.stakes

    def tell(self, war: War) -> str:
        return f"The Stakes: {self.stakes}"


class BattlefieldDescribed(Event[War], name="battlefield_described"):
    battlefield: str

    def apply(self, war: War) -> None:
        war.battlefield = self.battlefield

    def tell(self, war: War) -> str:
        return f"The battlefield: {self.battlefield}"


class TruthGiven(Event[War], name="truth_given"):
    truth: str
    holder: str
    text: str
    by: Seat

    def apply(self, war: War) -> None:
        war.truths[self.truth] = Truth(holder=self.holder, text=self.text)

    def tell(self, war: War) -> str:
        return f"{'A Truth of ' * bool(war.turn)}{name(war, self.holder)}: {self.text}"


class EndCalled(Event[War], name="end_called", mechanic=True):
    seat: Seat
    calling: bool

    def apply(self, war: War) -> None:
        others = [seat for seat in war.calling_for_the_end if seat != self.seat]
        war.calling_for_the_end = [*others, self.seat] if self.calling else others

    def tell(self, war: War) -> str:
        calls = "calls" if self.calling else "no longer calls"
        return f"{player(self.seat)} {calls} for the Final Conflict."


class TriggerMet(Event[War], name="trigger_met", mechanic=True):
    trigger: str

    def apply(self, war: War) -> None:
        war.trigger = self.trigger

    def tell(self, war: War) -> str:
        why = trigger_title(war)
        return f"{why}: that triggers the Final Conflict. It begins once no scene is being played."


class FinalConflictBegan(Event[War], name="final_conflict_began", mechanic=True):
    trigger: str

    def apply(self, war: War) -> None:
        war.final, war.fight = True, None

    def tell(self, war: War) -> str:
        one, other = (name(war, king) for king in KINGS.values())
        return f"The Final Conflict begins, between {one} and {other}."


class VisionGiven(Event[War], name="vision_given"):
    seat: Seat
    vision: str

    def apply(self, war: War) -> None:
        war.visions[self.seat] = self.vision

    def tell(self, war: War) -> str:
        return f"The vision of {name(war, KINGS[self.seat])}: {self.vision}"


class FutureChosen(Event[War], name="future_chosen"):
    seat: Seat

    def apply(self, war: War) -> None:
        war.future = self.seat

    def tell(self, war: War) -> str:
        return f"The vision of {name(war, KINGS[self.seat])} is chosen."


class TruthNegated(Event[War], name="truth_negated"):
    truth: str

    def apply(self, war: War) -> None:
        war.truths[self.truth].negated = True

    def tell(self, war: War) -> str:
        truth = war.truths[self.truth]
        return f"No longer true of {name(war, truth.holder)}: {truth.text}"
