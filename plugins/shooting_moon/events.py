"""Everything that can happen to the sheet, the World and the turn in play."""

from enum import StrEnum

from shooting_moon import wording
from shooting_moon.pools import explain, leaders, most_successes, successes
from shooting_moon.sheet import (
    BELOVED,
    But,
    Finale,
    Pair,
    Response,
    ResponseKind,
    Romance,
    Scene,
    TraitKind,
    WorldWord,
    rival,
)
from turntale import Event, Seat, Words, author, player

# The sheet


class SettingAgreed(Event[Romance], name="setting_agreed"):
    setting: Words

    def apply(self, state: Romance) -> None:
        state.setting = self.setting

    def tell(self, state: Romance) -> str:
        return f"The setting: {self.setting}"


class TraitAdded(Event[Romance], name="trait_added", mechanic=True):
    character: Seat
    kind: TraitKind = TraitKind.GAINED
    text: Words
    author: Seat

    def apply(self, state: Romance) -> None:
        state.write(self.character, self.kind, self.text, self.author)

    def tell(self, state: Romance) -> str:
        what = "trait" if self.kind is TraitKind.GAINED else self.kind.title()
        return f"{author(self.text)} gives {state.name(self.character)} the {what} “{self.text}”."


class PairWritten(Event[Romance], name="pair_written", mechanic=True):
    attribute: str
    synonym: Words
    antonym: Words
    author: Seat

    def apply(self, state: Romance) -> None:
        pair = Pair(
            attribute=self.attribute, synonym=self.synonym, antonym=self.antonym, author=self.author
        )
        state.pairs.append(pair)

    def tell(self, state: Romance) -> str:
        return (
            f"For “{state.traits[self.attribute].label}”, {author(self.synonym)} writes "
            f"the synonym “{self.synonym}” and the antonym “{self.antonym}”."
        )


class PairAssigned(Event[Romance], name="pair_assigned", mechanic=True):
    pair: int
    """The pair's place in the order of writing, from 1."""
    synonym_to: Seat

    def apply(self, state: Romance) -> None:
        pair = state.pairs[self.pair - 1]
        pair.assigned = True
        state.write(self.synonym_to, TraitKind.SYNONYM, pair.synonym, pair.author)
        state.write(rival(self.synonym_to), TraitKind.ANTONYM, pair.antonym, pair.author)

    def tell(self, state: Romance) -> str:
        pair = state.pairs[self.pair - 1]
        return (
            f"“{pair.synonym}” goes to {state.name(self.synonym_to)}, "
            f"and “{pair.antonym}” to {state.name(rival(self.synonym_to))}."
        )


class TraitModified(Event[Romance], name="trait_modified", mechanic=True):
    trait: str
    but: Words
    author: Seat

    def apply(self, state: Romance) -> None:
        state.traits[self.trait].but = But(text=self.but, author=self.author)

    def tell(self, state: Romance) -> str:
        trait = state.traits[self.trait]
        return f"{author(self.but)} makes {state.name(trait.character)} “{trait.label}”."


class TraitCrossedOut(Event[Romance], name="trait_crossed_out", mechanic=True):
    trait: str

    def apply(self, state: Romance) -> None:
        state.traits[self.trait].crossed_out = True

    def tell(self, state: Romance) -> str:
        trait = state.traits[self.trait]
        return f"“{trait.label}” is crossed out for {state.name(trait.character)}."


class CharacterNamed(Event[Romance], name="character_named"):
    character: Seat
    name: Words
    description: Words

    def apply(self, state: Romance) -> None:
        character = state.characters[self.character]
        character.name, character.description = self.name, self.description

    def tell(self, state: Romance) -> str:
        role = "the Beloved" if self.character == BELOVED else "a Suitor"
        return f"{self.name}, {role}. {self.description}"


class PrizeAgreed(Event[Romance], name="prize_agreed"):
    prize: Words

    def apply(self, state: Romance) -> None:
        state.prize = self.prize

    def tell(self, state: Romance) -> str:
        return f"The Prize: {self.prize}"


class PointsGained(Event[Romance], name="points_gained", mechanic=True):
    seat: Seat
    points: int

    def apply(self, state: Romance) -> None:
        state.characters[self.seat].points += self.points
        state.scene.scored = True

    def tell(self, state: Romance) -> str:
        total = state.characters[self.seat].points
        return f"{state.name(self.seat)} gains {wording.points(self.points)}, and has {total}."


class PointsSet(Event[Romance], name="points_set", mechanic=True):
    seat: Seat
    points: int

    def apply(self, state: Romance) -> None:
        state.characters[self.seat].points = self.points

    def tell(self, state: Romance) -> str:
        return f"{state.name(self.seat)} now has {wording.points(self.points)}."


# The World


class WordAdded(Event[Romance], name="word_added", mechanic=True):
    word: str
    text: Words
    links: list[str] = []
    author: Seat

    def apply(self, state: Romance) -> None:
        state.world[self.word] = WorldWord(text=self.text, author=self.author, links=[*self.links])

    def tell(self, state: Romance) -> str:
        neighbours = [f"“{state.world[link].text}”" for link in self.links]
        linked = f", linked to {wording.listed(neighbours)}" if neighbours else ""
        return f"{author(self.text)} adds “{self.text}” to the World{linked}."


class WordsLinked(Event[Romance], name="words_linked", mechanic=True):
    word: str
    link: str

    def apply(self, state: Romance) -> None:
        state.world[self.word].links.append(self.link)

    def tell(self, state: Romance) -> str:
        word, link = state.world[self.word], state.world[self.link]
        return f"“{link.text}” and “{word.text}” are now linked in the World."


# The turns


class SceneBegan(Event[Romance], name="scene_began", mechanic=True):
    seat: Seat
    turn: int

    def apply(self, state: Romance) -> None:
        state.turn, state.scene = self.turn, Scene(seat=self.seat)

    def tell(self, state: Romance) -> str:
        return f"The scene belongs to {state.name(self.seat)}."


class LocationChosen(Event[Romance], name="location_chosen"):
    word: str

    def apply(self, state: Romance) -> None:
        state.scene.location = self.word

    def tell(self, state: Romance) -> str:
        return f"The scene: {state.world[self.word].text}"


class HurdleRaised(Event[Romance], name="hurdle_raised", mechanic=True):
    """In a Suitor's turn a Hurdle has a `stake`; in the Beloved's, a `level`."""

    seat: Seat
    element: str
    dice: int
    stake: Words | None = None
    level: int | None = None

    def apply(self, state: Romance) -> None:
        scene = state.scene
        scene.hurdle, scene.stake, scene.level = self.element, self.stake, self.level
        scene.dice[self.seat] = self.dice

    def tell(self, state: Romance) -> str:
        terms = f"The Level is {self.level}" if self.level else f"A loss brings “{self.stake}”"
        return (
            f"{player(self.seat)} raises a Hurdle of {wording.dice(self.dice)} "
            f"from “{state.label(self.element)}”. {terms}."
        )


class ResponseGiven(Event[Romance], name="response_given", mechanic=True):
    seat: Seat
    pool: Seat
    """The Suitor whose pool gains the dice."""
    kind: ResponseKind
    element: str | None
    dice: int

    def apply(self, state: Romance) -> None:
        state.scene.responses.append(Response(seat=self.seat, kind=self.kind))
        state.scene.dice[self.pool] = state.scene.dice.get(self.pool, 0) + self.dice

    def tell(self, state: Romance) -> str:
        source = f"“{state.label(self.element)}”" if self.element else f"the {self.kind}"
        return (
            f"{player(self.seat)} earns {wording.dice(self.dice)} with {source}. "
            f"{state.name(self.pool)} has {state.scene.dice[self.pool]}."
        )


class Stage(StrEnum):
    FIRST = "first"
    SECOND = "second"
    BELOVED = "beloved"
    REROLL = "reroll"
    FINAL = "final"


ROLLS = {
    Stage.FIRST: "The First Pool",
    Stage.SECOND: "The Second Pool",
    Stage.BELOVED: "The Beloved's Hurdle",
    Stage.REROLL: "The re-roll",
    Stage.FINAL: "The roll for the Goals",
}


class PoolsCompared(Event[Romance], name="pools_compared", mechanic=True):
    stage: Stage
    pools: dict[Seat, list[int]]
    winner: Seat | None

    def tell(self, state: Romance) -> str:
        shown = "; ".join(
            f"{state.name(seat)} {' '.join(map(str, sorted(faces, reverse=True))) or 'no dice'}"
            for seat, faces in self.pools.items()
        )
        return f"{ROLLS[self.stage]}: {shown}. {self._verdict(state)}."

    def _verdict(self, state: Romance) -> str:
        best, reason = leaders(self.pools, state.compare), explain(self.pools, state.compare)
        if self.stage is Stage.FINAL and state.finale is Finale.SUCCESSES:
            counts = sorted(map(successes, self.pools.values()), reverse=True)
            best, reason = most_successes(self.pools), f"{counts[0]} to {counts[1]} in successes"
        if self.winner is None:
            tied = wording.listed(map(state.name, best))
            return f"{tied} tie: {reason}" if len(best) > 1 else "It is a tie, by a house rule"
        wins = f"{state.name(self.winner)} wins"
        return f"{wins}: {reason}" if best == [self.winner] else f"{wins}, by a house rule"


# The ending


class ClimaxBegan(Event[Romance], name="climax_began", mechanic=True):
    def apply(self, state: Romance) -> None:
        state.scene = Scene()

    def tell(self, state: Romance) -> str:
        return "The turns are over, and each point becomes a die."


class ElementDescribed(Event[Romance], name="element_described", mechanic=True):
    seat: Seat
    element: str

    def apply(self, state: Romance) -> None:
        state.characters[self.seat].described += 1

    def tell(self, state: Romance) -> str:
        character = state.characters[self.seat]
        return (
            f"{player(self.seat)} brings in “{state.label(self.element)}” "
            f"for die {character.described} of {character.points}."
        )


class GoalsDecided(Event[Romance], name="goals_decided"):
    winner: Seat | None

    def apply(self, state: Romance) -> None:
        state.decided, state.winner = True, self.winner

    def tell(self, state: Romance) -> str:
        if self.winner is None:
            return "Neither Suitor wins the Prize."
        if self.winner == BELOVED:
            return f"The dice give {state.name(BELOVED)} the Dream."
        return f"{state.name(self.winner)} wins the Prize."
