"""The Drowned Valley: a drought uncovers the village where you grew up. Map it before the rain."""

import turntale as tt

FINDS = [
    "The first roof breaks the surface. Whose was it?",
    "A path runs through the mud. Where did you walk it, when you were forbidden to?",
    "Something stands here that nobody remembers. What is it?",
    "This is where the village met to vote on the dam. What is left of it?",
    "One family would not leave. Where did they hold out?",
    "The old river has found its bed again. What did it always divide?",
    "They promised that the graves would be moved. Which one was not?",
    "You hid something on the last night. Where?",
    "The stumps of an orchard show. Who planted it, and for whom?",
    "There are fresh footprints in the silt. Where do they lead?",
    "Here you were happy for one whole afternoon. What was here?",
    "One door is still locked. What was it the door of?",
]
DOUBTS = [
    "You remember it differently. How?",
    "Something happened there that you never told. What?",
    "Who is missing from that memory?",
    "What of it did you carry away, without meaning to?",
]


class Valley(tt.State):
    days: int = 2
    sketches: list[tt.Picture] = []
    finds: tt.Deck = tt.Deck()
    dry: dict[str, str] = {}
    """The names of the places that have come out of the water, by their ids."""


class Drawn(tt.Event[Valley], name="drawn"):
    sketch: tt.Picture
    uncovers: bool = False

    def apply(self, valley: Valley) -> None:
        valley.sketches.append(self.sketch)
        if self.uncovers:
            valley.dry |= {tt.text_id(pin.label): pin.label for pin in self.sketch.pins}


async def shore(table: tt.Table[Valley], seat: tt.Seat) -> None:
    if not table.state.sketches:
        table.tell("Forty years after the dam, the reservoir is drying. You have come back to see.")
    help = "Draw your stretch of the shore, and pin where you stand. Say who you are, and were."
    arrival = tt.Sketch("arrive", "Where do you come down to the water?", help=help)
    table.record(Drawn(sketch=await table.ask(seat, arrival)))


async def day(table: tt.Table[Valley], seat: tt.Seat) -> None:
    valley = table.state
    table.tell(find := table.deal(valley.finds, FINDS))
    help = "Draw it, and pin its name. Say what you see now, and what you remember."
    sketch = await table.ask(seat, tt.Sketch("uncover", find, help=help))
    table.record(Drawn(sketch=sketch, uncovers=True))
    neighbour = table.draw([each for each in valley.seats if each != seat])
    table.tell(doubt := table.draw(DOUBTS))
    await table.ask(neighbour, tt.Narration("doubt", doubt))


async def rain(table: tt.Table[Valley], seat: tt.Seat) -> None:
    if not (places := dict(table.state.dry)):
        return
    options = [tt.Option(id_, label) for id_, label in places.items()]
    choice = tt.Choice("last", "It rains. There is time to visit one place. Which?", options)
    place = places.pop(await table.ask(seat, choice))
    table.set(table.state, "dry", places)
    table.tell(f"In the rain, the water creeps back to this place: {place}.")
    help = "Draw the water over it, in blue. Say what you take away, and what you leave."
    farewell = tt.Sketch("farewell", "How do you leave it?", help=help)
    table.record(Drawn(sketch=await table.ask(seat, farewell)))


async def flood(table: tt.Table[Valley]) -> None:
    if unvisited := ", ".join(table.state.dry.values()):
        table.tell(f"These go under with nobody there to see: {unvisited}.")
    table.tell("By morning there is only the lake.")
    await table.sealed(table.state.seats, tt.Narration("home", "What do you tell them at home?"))


def everyone(valley: Valley) -> list[tt.Seat]:
    return valley.seats


@tt.hookimpl
def turntale_game() -> tt.Game[Valley]:
    return tt.Game(
        id="drowned_valley",
        title="The Drowned Valley",
        summary=(
            "A drought uncovers the village where you grew up. Draw what the water gives back, "
            "and hear how your neighbour remembers it. Then the rain comes. It takes half an hour."
        ),
        state=Valley,
        seats={f"villager{n}": f"Villager {n}" for n in range(1, 5)},
        min_players=2,
        dice=False,
        options=[tt.Number("days", "How many days does the drought last?", 1, 3)],
        phases=[
            tt.Phase(shore, each=everyone, title="The shore"),
            tt.Rounds(
                [tt.Phase(day, each=everyone, title="The water falls")],
                rounds=lambda valley: valley.days,
            ),
            tt.Phase(rain, each=everyone, title="The rain"),
            tt.Phase(flood, title="Still water"),
        ],
        view=lambda valley, viewer: [tt.Map("The valley", valley.sketches)],
    )
