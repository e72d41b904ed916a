"""What is established before the battle, the Truths, and how it all ends."""

from mymf.names import name
from mymf.pieces import CHARACTERS, KINGS, PIECES, rival
from mymf.state import Character, Truth, War
from turntale import Event, Seat, player


class GenreAgreed(Event[War], name="genre_agreed", mechanic=True):
    genre: str

    def apply(self, war: War) -> None:
        war.genre = self.genre

    def tell(self, war: War) -> str:
        return f"The genre is agreed: {self.genre}"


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
        return f"This is what hangs on their last battle: {self.stakes}"


class BattlefieldDescribed(Event[War], name="battlefield_described"):
    battlefield: str

    def apply(self, war: War) -> None:
        war.battlefield = self.battlefield

    def tell(self, war: War) -> str:
        return f"This is where they meet: {self.battlefield}"


class TruthGiven(Event[War], name="truth_given", mechanic=True):
    truth: str
    holder: str
    text: str
    by: Seat

    def apply(self, war: War) -> None:
        war.truths[self.truth] = Truth(holder=self.holder, text=self.text)

    def tell(self, war: War) -> str:
        return f"{player(self.by)} gives {name(war, self.holder)} a Truth: {self.text}"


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
        return "The Final Conflict is triggered. It begins once no scene is being played."


class FinalConflictBegan(Event[War], name="final_conflict_began"):
    trigger: str

    def apply(self, war: War) -> None:
        war.final, war.fight = True, None

    def tell(self, war: War) -> str:
        one, other = (name(war, king) for king in KINGS.values())
        return f"The battle has run its course. Nothing now stands between {one} and {other}."


class VisionGiven(Event[War], name="vision_given"):
    seat: Seat
    vision: str

    def apply(self, war: War) -> None:
        war.visions[self.seat] = self.vision

    def tell(self, war: War) -> str:
        return f"This is the future that {name(war, KINGS[self.seat])} sees: {self.vision}"


class FutureChosen(Event[War], name="future_chosen"):
    seat: Seat

    def apply(self, war: War) -> None:
        war.future = self.seat

    def tell(self, war: War) -> str:
        seer, dreamer = (name(war, KINGS[seat]) for seat in (self.seat, rival(self.seat)))
        return f"What {seer} saw comes to pass. What {dreamer} saw stays a dream."


class TruthNegated(Event[War], name="truth_negated"):
    truth: str

    def apply(self, war: War) -> None:
        war.truths[self.truth].negated = True

    def tell(self, war: War) -> str:
        truth = war.truths[self.truth]
        return f"It can no longer be said of {name(war, truth.holder)}: {truth.text}"
