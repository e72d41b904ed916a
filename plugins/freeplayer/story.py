"""The rulebook's terms, and all that a game of FreePlayer remembers.

Only the present is kept. Earlier Status Quos, Challenges and Chapters live on in the log.
"""

from enum import StrEnum

from turntale import Model, Seat, State, Words, player

HOST: Seat = "host"
SEATS = {HOST: "Host"} | {f"player{n}": f"Player {n}" for n in range(1, 7)}
LOWEST_BID, HIGHEST_BID = 1, 5
LOWEST_SCOPE, HIGHEST_SCOPE = 2, 999
JOURNEY = 6
"""The steps from Origin to Purpose: five waypoints lie between them."""


class Tone(StrEnum):
    ADD = "add"
    REMOVE = "remove"


class Side(StrEnum):
    """One of the two parties to a Contest."""

    CHALLENGER = "challenger"
    HOST = "host"


class Outcome(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    ABANDONED = "abandoned"
    POWER = "power"
    CONCEDED = "conceded"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


class Tactic(StrEnum):
    """How a pattern goes on from its starting bid."""

    MATCH = "match"
    ESCALATE = "escalate"


class Bids(Model):
    """The two bids of one Contest."""

    challenger: int
    host: int


class Pattern(Model):
    """How the opposition bids in the Host's place."""

    start: int
    tactic: Tactic


class Trait(Model):
    """An Origin, a Purpose or a Power, with the Descriptors that set its bounds."""

    name: Words
    descriptors: Words | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.descriptors})" if self.descriptors else self.name


class Power(Model):
    owner: Seat
    trait: Trait
    spent: bool = False


class Condition(Model):
    """What the Host asks of one step of a Journey."""

    terms: Words | None = None
    by_momentum: bool = False

    def __str__(self) -> str:
        parts = [self.terms, "only by use of Momentum" if self.by_momentum else None]
        return "; ".join(part for part in parts if part)


class Character(Model):
    name: Words
    faction: bool
    origin: Trait
    purpose: Trait
    chapter: int = 1
    step: int = 0
    conditions: dict[int, Condition] = {}
    benefits: list[Words] = []


class Momentum(Model):
    """Something that a Contest added to the Status Quo, or removed from it."""

    holder: Seat
    tone: Tone
    text: Words


class Challenge(Model):
    challengers: list[Seat]
    goal: Words
    plan: Words
    scope: int | None = None
    total: int = 0
    tone: Tone | None = None
    """The Tone of the Contest being bid for. None at all other times."""
    pattern: Pattern | None = None
    last_bids: Bids | None = None
    """What the pattern goes on from."""
    outcome: Outcome | None = None
    newcomers_wait: bool = False
    """Whether it takes a character to join. In a Challenge that was declared under 1.1.0, no."""

    @property
    def score(self) -> tuple[int, int]:
        """The Total and the Scope, for rules that only run once the Scope is set."""
        assert self.scope is not None
        return self.total, self.scope


class Story(State):
    # The options.
    powers: bool = True
    host_edits: bool = False
    season: bool = False
    seasons: str = "Summer, Autumn, Winter, Spring"
    season_start: str = ""
    season_steps: int = 7

    lists: dict[str, list[Words]] = {}
    """The Host's ideas for an origin, a purpose and a power."""
    characters: dict[Seat, Character] = {}
    latecomers: list[Seat] = []
    """Those who joined once the game had begun."""
    held_powers: dict[str, Power] = {}
    powers_granted: int = 0

    status_quo: Words | None = None
    summed_up: list[Momentum] = []
    """The Momentum that went into the last closing summary."""
    momentum: list[Momentum] = []
    """The Momentum applied since then."""
    unused_momentum: dict[Seat, int] = {}
    """What each player won in the latest Challenge, less any that passed a step of a Journey."""
    season_moved: int = 0

    challenge: Challenge | None = None
    challenges: int = 0
    closed: bool = False

    @property
    def players(self) -> list[Seat]:
        return self.seats[1:]

    def is_newcomer(self, seat: Seat) -> bool:
        return seat in self.latecomers and seat not in self.characters

    @property
    def begun(self) -> bool:
        """Whether the turns before play are over. Any of them may have been skipped."""
        return self.status_quo is not None or self.challenges > 0

    @property
    def at_stake(self) -> Challenge:
        """The Challenge, for rules that only run during one."""
        assert self.challenge is not None
        return self.challenge

    @property
    def goal_fact(self) -> tuple[str, str]:
        """Names the Challenge, in the facts of a prompt that is about it."""
        return "Goal", self.at_stake.goal

    def name(self, seat: Seat) -> str:
        """Name a seat's character, or its player if there is none."""
        return self.characters[seat].name if seat in self.characters else player(seat)
