"""A small game with a prompt of every kind, so that these tests do not depend on a real one."""

from turntale import (
    Action,
    Choice,
    Confirm,
    Event,
    Fields,
    Form,
    Game,
    GridMove,
    Narration,
    Number,
    Phase,
    Ruling,
    Setup,
    Several,
    State,
    Step,
    Text,
    YesNo,
    player,
    resolution,
)


class Feud(State):
    stake: int = 1
    points: int = 0


class Scored(Event[Feud], name="scored", mechanic=True):
    points: int

    def apply(self, feud):
        feud.points += self.points

    def tell(self, feud):
        return f"The score is {feud.points}."


@resolution
def total(bids):
    return sum(bids)


async def opening(table):
    await table.ask("left", Narration("scene", "Set the scene"))
    fields = [Text("name", "Name"), Narration("past", "Past"), Text("motto", "Motto").optional()]
    hero = await table.ask("right", Form("hero", "Your hero", dict, fields))
    table.tell(f"{player('right')} plays {hero['name']}.")


async def bidding(table):
    bids = await table.sealed(["left", "right"], Number("bid", "Your bid", 1, 5))
    table.record(Scored(points=table.resolve(total, list(bids.values()))))
    await table.ask("left", YesNo("dare", "Dare you roll?"))
    await table.roll("left", 3)


async def parting(table):
    gift = Choice("gift", "A gift", ["red_rose", "red_wine", "salt"])
    await table.first(("left", gift), ("left", Confirm("leave", "Walk out")))
    await table.ask("right", Several("words", "Last words", ["sorry", "never", "soon"]))
    await table.ask("left", GridMove("step", "Step away", [Step("c4", "c6"), Step("c4", "d4")]))
    await table.ask("right", Text("secret", "What do you keep back?"), private=True)
    await table.ask("left", Text("epitaph", "An epitaph").optional())


def score(table, seat, points):
    table.record(Scored(points=points))


def crash(table, seat, points):
    raise ValueError(f"a secret {points}")


def run_on(table, seat, yes):
    while True:
        table.record(Scored(points=0))


QUARREL = Game(
    id="quarrel",
    title="The Quarrel",
    summary="Two neighbours fall out.",
    state=Feud,
    seats={"left": "Left", "right": "Right"},
    phases=[Phase(opening), Phase(bidding, rounds=2), Phase(parting)],
    options=[Number("stake", "The stake", 1, 9)],
    actions=[
        Action("boast", "Boast", Number("points", "How much?", -3, 3), score),
        Ruling("correct", "Correct the score", Number("points", "By how much?", -9, 9), score),
        Action("crash", "Crash", Number("points", "Any number", 0, 99999), crash),
        Action("run_on", "Run on", Confirm("sure", "Sure?"), run_on),
    ],
    hooks=[total],
    setups=[
        Setup(
            "fence",
            "The fence",
            lambda feud: [
                ("left", "scene", "A fence leans."),
                ("right", "hero", {"name": "Mira", "past": "She built it."}),
            ],
        )
    ],
    view=lambda feud, seat: [Fields("Score", [("Points", str(feud.points))])],
)
