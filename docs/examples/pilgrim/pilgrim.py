"""Pilgrim: a long road with no end, for one to four. Anyone can take a risk at any time."""

from pathlib import Path

import turntale as tt


def read_oracles(file: tt.Document) -> dict[str, tt.RandomTable[str]]:
    tables = {name.lower(): tt.RandomTable.from_rows(rows) for name, rows in file.lists().items()}
    if not {"the road", "the price"} <= tables.keys():
        raise tt.Refused("It needs a list under each of the headings The road and The price.")
    return tables


ORACLES = tt.File("oracles", "Oracles", read_oracles, Path(__file__).with_name("oracles.md"))
WEATHER = tt.RandomTable(weights={"Fair": 3, "Rain": 2, "A hard frost": 1})


class Walker(tt.Model):
    vow: tt.Words = tt.Words("")
    faith: int = 1
    pack: list[tt.Words] = []


class Road(tt.State):
    walkers: dict[tt.Seat, Walker] = {}


async def set_out(table: tt.Table[Road]) -> None:
    if not table.state.walkers:
        table.set(table.state, "walkers", {seat: Walker() for seat in table.state.seats})
    vows = await table.together(table.state.seats, tt.Text("vow", "Why do you walk?"))
    for seat, vow in vows.items():
        table.set(table.state.walkers[seat], "vow", vow)
        table.tell(f"A vow: {vow}")


async def day(table: tt.Table[Road], seat: tt.Seat) -> None:
    weather = await table.consult(seat, WEATHER, why="For the weather.")
    sight = await table.consult(seat, ORACLES.of(table.state)["the road"], why="For the road.")
    table.tell(f"{weather}. {sight}")
    await table.ask(seat, tt.Narration("day", "How does the day end?", help=sight))


async def risk(table: tt.Table[Road], seat: tt.Seat, deed: tt.Words) -> None:
    """Roll 2d6 and your Faith. 8 or more will do, and a Faith buys a second try with three dice."""
    total = (await table.throw(seat, f"2d6{table.state.walkers[seat].faith:+}")).total
    again = tt.YesNo("again", f"{total} falls short of 8. Spend a Faith to try again?")
    if total < 8 and await table.ask(seat, again):
        walker = table.state.walkers[seat]
        table.set(walker, "faith", max(walker.faith - 1, -3))
        total = (await table.throw(seat, "3d6kh2")).total
    if total >= 8:
        await table.ask(seat, tt.Narration("outcome", "It goes well. How?"))
    else:
        table.tell(price := await table.consult(seat, ORACLES.of(table.state)["the price"]))
        await table.ask(seat, tt.Narration("outcome", "How does that come about?", help=price))


RISK = tt.Narration("deed", "What do you attempt?", help="You will roll 2d6 and your Faith for 8.")


def view(road: Road, viewer: tt.Seat | None) -> list[tt.Block]:
    return [sheet(seat, walker) for seat, walker in road.walkers.items()]


def sheet(seat: tt.Seat, walker: Walker) -> tt.Sheet:
    def own(field: str) -> tt.Editable:
        return tt.Editable(walker, field, by=[seat])

    blocks: list[tt.Block] = [
        tt.Fields("", [("Vow", walker.vow)], edit={"Vow": own("vow")}),
        tt.Track("Faith", walker.faith, 3, min=-3, edit=own("faith")),
        tt.Items("Pack", [tt.Item(each) for each in walker.pack], edit=own("pack")),
    ]
    return tt.Sheet(tt.player(seat), blocks)


@tt.hookimpl
def turntale_game() -> tt.Game[Road]:
    return tt.Game(
        id="pilgrim",
        title="Pilgrim",
        summary="Take turns to tell a day on the road. Whenever you try something that could go "
        "wrong, take a risk. Raise your Faith when you keep your vow, and lower it if not.",
        state=Road,
        seats={f"walker{n}": f"Walker {n}" for n in range(1, 5)},
        min_players=1,
        files=[ORACLES],
        open_ended=True,
        phases=[
            tt.Phase(set_out, title="Setting out", setup=True),
            tt.Phase(day, each=lambda road: road.seats, until=lambda _: False, title="Day {turn}"),
        ],
        actions=[tt.Action("risk", "Take a risk", RISK, risk, asks=True)],
        view=view,
    )
