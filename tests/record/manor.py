"""A game in which hidden things happen only if a private answer was yes."""

import turntale as tt


class Manor(tt.State):
    wolves: list[tt.Seat] = []
    letters: list[tt.Words] = []
    purses: dict[tt.Seat, int] = {}
    candles: int = 0


async def night(table):
    if await table.ask("a", tt.YesNo("wolf", "Do you hunt?"), private=True):
        table.set(table.state, "wolves", ["a"], to="a")
        await table.roll("a", to=())
        table.draw(range(9))
        table.tell("You hunt.", to="a")
    await table.roll("b")
    await table.ask("b", tt.Narration("dawn", "What does the dawn show?"))


async def post(table):
    letter = await table.ask("c", tt.Narration("letter", "Write a letter"), private=True)
    table.set(table.state, "letters", [letter], to="c")
    await table.sealed(lambda manor: manor.seats[:3], tt.Text("guess", "Who hunts?"))


async def reading(table):
    await table.ask("a", tt.Confirm("open", "Open the letter"))
    for letter in table.state.letters:
        table.reveal(letter)
        table.tell(f"It reads: {letter}")
    await table.within(60, table.ask("b", tt.Text("toast", "Give a toast")))


async def toss(table, seat, _):
    if table.state.wolves:
        table.draw(range(9))
    await table.roll(seat)


async def hoard(table, seat, coins):
    await table.roll(seat, to=seat)
    table.set(table.state, "purses", {seat: coins}, to=seat)


def light(table, seat, candles):
    table.set(table.state, "candles", candles)


def stay(table, seat):
    if seat in ("a", "b", "c"):
        raise tt.Refused("The household stays.")


def view(manor, viewer):
    own = [("Hunts", str(viewer in manor.wolves)), ("Purse", str(manor.purses.get(viewer)))]
    candles = tt.Track("Candles", manor.candles, 9, edit=tt.Editable(manor, "candles"))
    return [tt.Fields("You", own), candles]


GAME = tt.Game(
    id="manor",
    title="The Manor",
    state=Manor,
    seats={seat: seat.upper() for seat in "abcd"},
    min_players=3,
    drop_in=tt.DropIn(farewell=stay),
    phases=[tt.Rounds([tt.Phase(night), tt.Phase(post), tt.Phase(reading)], rounds=40)],
    actions=[
        tt.Action("toss", "Toss a die", tt.Confirm("toss", "Toss"), toss),
        tt.Action("hoard", "Hoard", tt.Number("coins", "Coins", 1, 9), hoard, private=True),
        tt.Ruling("light", "Light candles", tt.Number("candles", "Candles", 0, 9), light),
    ],
    view=view,
)
