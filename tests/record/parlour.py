"""A small game with one of everything that the record has to keep.

Each seat confides a secret. Then come auctions: sealed bids, a roll for the winner, and a boast.
Last, everyone seals a guess.
"""

from turntale import (
    WAIT,
    Action,
    Choice,
    Confirm,
    Event,
    Fields,
    Game,
    Narration,
    Number,
    Phase,
    Refused,
    Ruling,
    Seat,
    State,
    Text,
    Words,
    hookimpl,
    player,
    resolution,
)


class Parlour(State):
    auctions: int = 2
    limit: int = 5
    coins: dict[Seat, int] = {}
    secrets: dict[Seat, Words] = {}


class Confided(Event[Parlour], name="confided"):
    seat: Seat
    secret: Words

    def apply(self, state):
        state.secrets[self.seat] = self.secret

    def tell(self, state):
        return f"{player(self.seat)} confides: {self.secret}"


class Paid(Event[Parlour], name="paid"):
    seat: Seat
    coins: int

    def apply(self, state):
        state.coins[self.seat] = state.coins.get(self.seat, 0) + self.coins

    def tell(self, state):
        return f"{player(self.seat)} takes {self.coins} coins."


class LimitRaised(Event[Parlour], name="limit_raised"):
    def apply(self, state):
        state.limit += 1


@resolution
def prize(faces):
    return sum(faces)


async def confide(table):
    secrets = await table.together(table.state.seats, Text("secret", "Your secret"), private=True)
    for seat, secret in secrets.items():
        table.record(Confided(seat=seat, secret=secret), to=seat)


async def auction(table):
    bids = await table.sealed(table.state.seats, lambda state: Number("bid", "Bid", 1, state.limit))
    winner = max(bids, key=bids.get)
    faces = await table.roll(winner, 3)
    table.record(Paid(seat=winner, coins=table.resolve(prize, faces)))
    await table.ask(winner, Narration("boast", "Boast"))


async def farewell(table):
    guesses = await table.sealed(table.state.seats, Text("guess", "Guess a secret", max_words=5))
    for seat, guess in guesses.items():
        table.tell(f"{player(seat)} guesses {guess}.")


def raise_limit(table, seat, _):
    table.record(LimitRaised())


def show(table, seat, whom):
    table.reveal(table.state.secrets[seat], to=None if whom == "all" else whom)


async def toss(table, seat, _):
    await table.roll(seat, 1, 1_000_000)


def cut(table, seat, _):
    table.tell(f"You cut card {table.draw(range(1_000_000))}.", to=seat)


def note(table, seat, words):
    table.tell(f"You note: {words}", to=seat)


def pry(table, seat, whom):
    raise Refused(f"Nobody may pry into {table.state.secrets.get(whom, whom)}.")


def stumble(table, seat, _):
    raise ValueError(f"the whole state: {table.state}")


def award(table, seat, coins):
    table.record(Paid(seat=seat, coins=coins))


def view(state, seat):
    # Careless on purpose: every secret goes to every viewer, and only the gate stands in the way.
    return [
        Fields("Secrets", list(state.secrets.items())),
        Fields("Coins", [(player(each), str(coins)) for each, coins in state.coins.items()]),
    ]


def _whom(state, seat):
    return Choice("whom", "Whom?", [*state.secrets, "all"]) if state.secrets else None


@hookimpl
def turntale_game():
    sure = Confirm("sure", "Sure?")
    return Game(
        id="parlour",
        title="The Parlour",
        state=Parlour,
        seats={f"seat{number}": f"Seat {number}" for number in range(1, 9)},
        min_players=2,
        options=[Number("auctions", "How many auctions?", 1, 100_000)],
        phases=[
            Phase(confide),
            Phase(auction, rounds=lambda state: state.auctions),
            Phase(farewell),
        ],
        actions=[
            Action("raise_limit", "Raise the limit", sure, raise_limit),
            Action("show", "Show your secret", _whom, show),
            Action("toss", "Toss a die", sure, toss),
            Action("cut", "Cut the deck", sure, cut),
            Action("note", "Make a note", Text("note", "Note"), note, private=True),
            Action("pry", "Pry", _whom, pry),
            Action("stumble", "Stumble", Confirm("stumble", "Sure?"), stumble),
            Ruling("award", "Award coins", Number("coins", "Coins", 1, 9), award),
        ],
        hooks=[prize],
        view=view,
        stand_in=lambda state, seat, prompt, random: WAIT if prompt.key == "stumble" else None,
    )
