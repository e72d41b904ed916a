"""The Night Ferry: a game by post, for a crew that comes and goes."""

from datetime import timedelta
from pathlib import Path

import turntale as tt

CROSSINGS = 5


class Passenger(tt.Model):
    asks: str
    fare: int


def read_passengers(file: tt.Document) -> dict[str, Passenger]:
    passengers = {}
    for row in file.rows("passenger", "asks", optional=["fare"]):
        if not row["passenger"] or row["passenger"] in passengers:
            raise row.refuse("Each passenger needs a name of their own.", "passenger")
        passengers[row["passenger"]] = Passenger(asks=row["asks"], fare=row.whole("fare", 1))
    if len(passengers) < CROSSINGS:
        raise tt.Refused(f"It needs {CROSSINGS} passengers or more.")
    return passengers


PASSENGERS = tt.File(
    "passengers",
    "The passengers",
    read_passengers,
    default=Path(__file__).with_name("passengers.csv"),
    help="A sheet with the columns passenger, asks and fare.",
)


class Ferry(tt.State):
    hours: int = 24
    quay: tt.Deck = tt.Deck()
    fares: int = 0
    duties: dict[tt.Seat, tt.Words] = {}
    lost_property: list[tt.Words] = []


async def sign_on(table: tt.Table[Ferry], seat: tt.Seat) -> None:
    if seat in table.state.duties:
        return
    prompt = tt.Text("duty", "What is your job aboard?", help="A few words: “I trim the lamps.”")
    if duty := await table.within(timedelta(hours=table.state.hours), table.ask(seat, prompt)):
        table.set(table.state, "duties", {**table.state.duties, seat: duty})
        table.tell(f"Signing on: {duty}")


async def crossing(table: tt.Table[Ferry]) -> None:
    ferry, passengers = table.state, PASSENGERS.of(table.state)
    name = table.deal(ferry.quay, passengers)
    table.tell(f"{name} waits on the quay, and asks {passengers[name].asks}.")

    ballot = tt.YesNo("aboard", "Do we take them?", help="Silence counts for neither side.")
    limit = timedelta(hours=ferry.hours)
    votes = await table.within(limit, table.sealed(lambda now: now.seats, ballot)) or {}
    aboard = 2 * sum(votes.values()) >= len(votes)
    table.tell("The gangplank goes down." if aboard else "The ferry leaves without them.")

    question = "What happens on the water?" if aboard else "What do you see, looking back?"
    telling = table.first((lambda now: now.seats, tt.Narration("tale", question)))
    if await table.within(limit, telling) is None:
        table.tell("Fog hides the rest.")
    table.discard(ferry.quay, name)
    if aboard:
        table.set(ferry, "fares", ferry.fares + passengers[name].fare)


async def dawn(table: tt.Table[Ferry]) -> None:
    prompt = tt.Narration(
        "dawn", f"The night took {table.state.fares} in fares. What will yours buy?"
    )
    await table.within(
        timedelta(hours=table.state.hours), table.together(table.state.seats, prompt)
    )


def view(ferry: Ferry, viewer: tt.Seat | None) -> list[tt.Block]:
    left = [tt.Item(each) for each in ferry.lost_property]
    return [
        tt.Fields("The crew", [(tt.player(seat), duty) for seat, duty in ferry.duties.items()]),
        tt.Track("Fares", ferry.fares, 12, tally=True, edit=tt.Editable(ferry, "fares")),
        tt.Items("Lost property", left, edit=tt.Editable(ferry, "lost_property")),
    ]


@tt.hookimpl
def turntale_game() -> tt.Game[Ferry]:
    return tt.Game(
        id="night_ferry",
        title="The Night Ferry",
        summary="You crew the ferry of the dead for one night. At each quay, vote in secret on a "
        "passenger; then whoever writes first tells the crossing. Nobody is waited for too long.",
        state=Ferry,
        seats={f"hand{n}": f"Hand {n}" for n in range(1, 7)},
        min_players=1,
        options=[tt.Number("hours", "How many hours does the ferry wait for an answer?", 1, 168)],
        files=[PASSENGERS],
        drop_in=tt.DropIn(welcome=sign_on),
        phases=[
            tt.Phase(sign_on, each=lambda ferry: ferry.seats, title="Signing on", setup=True),
            tt.Phase(crossing, rounds=CROSSINGS, title="Crossing {turn}"),
            tt.Phase(dawn),
        ],
        dice=False,
        view=view,
    )
