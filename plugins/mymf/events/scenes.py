"""What happens in a scene, and in a conflict within one."""

from mymf.names import name
from mymf.state import Conflict, Contender, Scene, SceneKind, War
from turntale import Event, Seat, author, player

_GROUNDS = {
    "betrayal": "by betraying a Truth",
    "truth": "by a Truth",
    "leader": "as a Leader",
    "dice": "by the dice",
}


class SceneCast(Event[War], name="scene_cast", mechanic=True):
    scene: SceneKind
    framer: Seat
    stipulator: Seat
    resolver: Seat

    def apply(self, war: War) -> None:
        war.this_fight.scene = Scene(
            kind=self.scene, framer=self.framer, stipulator=self.stipulator, resolver=self.resolver
        )

    def tell(self, war: War) -> str:
        return (
            f"In the {self.scene.title()}, {player(self.framer)} is the Framer, "
            f"{player(self.stipulator)} the Stipulator and {player(self.resolver)} the Resolver."
        )


class SceneFramed(Event[War], name="scene_framed", mechanic=True):
    framing: str
    about: str
    characters: list[str]

    def apply(self, war: War) -> None:
        scene = war.this_scene
        scene.framing, scene.about, scene.characters = self.framing, self.about, self.characters

    def tell(self, war: War) -> str:
        return f"The scene is about {name(war, self.about)}. Its framing: {self.framing}"


class SceneStipulated(Event[War], name="scene_stipulated", mechanic=True):
    stipulation: str

    def apply(self, war: War) -> None:
        war.this_scene.stipulation = self.stipulation

    def tell(self, war: War) -> str:
        writer = author(self.stipulation, seat=war.this_scene.stipulator)
        return f"{writer} stipulates: {self.stipulation}"


class ToneSet(Event[War], name="tone_set", mechanic=True):
    tone: str

    def apply(self, war: War) -> None:
        war.this_scene.tone = self.tone

    def tell(self, war: War) -> str:
        writer = author(self.tone, seat=war.this_scene.resolver)
        return f"{writer} sets the closing tone: {self.tone}"


class PartTaken(Event[War], name="part_taken", mechanic=True):
    seat: Seat
    character: str

    def apply(self, war: War) -> None:
        scene = war.this_scene
        scene.parts[self.seat] = self.character
        if self.character not in scene.characters:
            scene.characters.append(self.character)

    def tell(self, war: War) -> str:
        return f"{player(self.seat)} plays {name(war, self.character)} in this scene."


class SceneOpened(Event[War], name="scene_opened", mechanic=True):
    def apply(self, war: War) -> None:
        war.this_scene.opened = True

    def tell(self, war: War) -> str:
        return f"The {war.this_scene.kind.title()} is under way."


class SceneEnded(Event[War], name="scene_ended", mechanic=True):
    def apply(self, war: War) -> None:
        war.this_scene.ended = True

    def tell(self, war: War) -> str:
        return f"{player(war.this_scene.resolver)} ends the {war.this_scene.kind.title()}."


class ConflictRaised(Event[War], name="conflict_raised"):
    over: str
    characters: list[str]

    def apply(self, war: War) -> None:
        scene = war.this_scene
        contenders = [Contender(character=c, seat=scene.controller(c)) for c in self.characters]
        scene.conflict = Conflict(over=self.over, contenders=contenders)
        scene.characters = list(dict.fromkeys(scene.characters + self.characters))

    def tell(self, war: War) -> str:
        one, other = (name(war, character) for character in self.characters)
        return f"In dispute between {one} and {other}: {self.over}"


class TruthInvoked(Event[War], name="truth_invoked"):
    contender: int
    truth: str

    def apply(self, war: War) -> None:
        war.this_conflict.contenders[self.contender].invoked = self.truth

    def tell(self, war: War) -> str:
        truth = war.truths[self.truth]
        return f"A Truth of {name(war, truth.holder)} is invoked: {truth.text}"


class TruthBetrayed(Event[War], name="truth_betrayed"):
    contender: int
    truth: str
    how: str
    reversal: str

    def apply(self, war: War) -> None:
        truth = war.truths[self.truth]
        truth.was, truth.text = truth.text, self.reversal
        war.this_conflict.contenders[self.contender].betrayed = self.truth

    def tell(self, war: War) -> str:
        truth = war.truths[self.truth]
        return f"{self.how}\n\nThe Truth “{truth.was}” becomes “{truth.text}”."


class ConflictDecided(Event[War], name="conflict_decided", mechanic=True):
    winner: int
    by: str

    def apply(self, war: War) -> None:
        war.this_conflict.winner, war.dice_used = self.winner, True

    def tell(self, war: War) -> str:
        winner = war.this_conflict.contenders[self.winner]
        grounds = _GROUNDS.get(self.by, f"by {self.by}")
        return f"{player(winner.seat)} decides for {name(war, winner.character)}, {grounds}."


class ConflictEnded(Event[War], name="conflict_ended"):
    outcome: str
    agreed: bool

    def apply(self, war: War) -> None:
        war.this_scene.conflict = None

    def tell(self, war: War) -> str:
        return self.outcome
