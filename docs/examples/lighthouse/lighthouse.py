"""Lighthouse: a journal for one keeper, on a random table that remembers what it gave."""

from collections.abc import Iterator
from random import Random

import turntale as tt

KEEPER = "keeper"

# Each row asks one question the first time it comes up, and another when it returns.
OMENS = [
    ("A boat with no crew", "What is aboard?", "Who has come to claim it?"),
    ("A bird in the lamp room", "What does it carry?", "Where does it lead you?"),
    ("A light on the water", "What does it signal?", "How do you answer?"),
    ("A letter in a bottle", "Whose hand is it?", "What do you write back?"),
    ("A step on the stair", "Who do you hope it is?", "Who is it?"),
    ("Fog at noon", "What do you lose in it?", "What does it give back?"),
]


class Entry(tt.Model):
    row: int
    words: tt.Words


class Journal(tt.State):
    nights: int = 7
    name: tt.Words | None = None
    entries: list[Entry] = []

    def on(self, row: int) -> list[tt.Words]:
        return [entry.words for entry in self.entries if entry.row == row]


class Named(tt.Event[Journal], name="named"):
    name: tt.Words

    def apply(self, journal: Journal) -> None:
        journal.name = self.name

    def tell(self, journal: Journal) -> str:
        return f"This is the journal of {self.name}, keeper of the light."


class Written(tt.Event[Journal], name="written"):
    entry: Entry

    def apply(self, journal: Journal) -> None:
        journal.entries.append(self.entry)

    def tell(self, journal: Journal) -> str:
        again = " again" if len(journal.on(self.entry.row)) > 1 else ""
        return f"{OMENS[self.entry.row][0]}{again}. {self.entry.words}"


class Extended(tt.Event[Journal], name="extended", mechanic=True):
    nights: int

    def apply(self, journal: Journal) -> None:
        journal.nights = self.nights

    def tell(self, journal: Journal) -> str:
        return f"The watch will last {self.nights} nights."


@tt.resolution
def find_omen(journal: Journal, face: int) -> int:
    """Return the row that a die gives. A row that has come up twice gives way to the next."""
    rows = [(face - 1 + step) % len(OMENS) for step in range(len(OMENS))]
    return next(row for row in rows if len(journal.on(row)) < 2)


async def arrival(table: tt.Table[Journal]) -> None:
    name = await table.ask(KEEPER, tt.Text("name", "Who keeps the light?", max_words=5))
    table.record(Named(name=name))


async def night(table: tt.Table[Journal]) -> None:
    (face,) = await table.roll(KEEPER, why="The die picks tonight's omen.")
    row = table.resolve(find_omen, table.state, face)
    omen, first, second = OMENS[row]
    if earlier := table.state.on(row):
        prompt = tt.Narration("entry", f"{omen} again. {second}", help=f"You wrote: {earlier[0]}")
    else:
        prompt = tt.Narration("entry", f"{omen}. {first}", help="Write tonight's entry.")
    table.record(Written(entry=Entry(row=row, words=await table.ask(KEEPER, prompt))))


def longer(journal: Journal, seat: tt.Seat) -> tt.Number:
    return tt.Number("nights", "How many nights in all?", journal.nights + 1, 2 * len(OMENS))


def extend(table: tt.Table[Journal], seat: tt.Seat, nights: int) -> None:
    table.record(Extended(nights=nights))


def view(journal: Journal, viewer: tt.Seat | None) -> list[tt.Block]:
    seen = [
        tt.Item(omen, crossed_out=len(entries) == 2, children=[tt.Item(w) for w in entries])
        for row, (omen, _, _) in enumerate(OMENS)
        if (entries := journal.on(row))
    ]
    return [tt.Track("Nights", len(journal.entries), journal.nights), tt.Items("Omens", seen)]


def old_hand(journal: Journal) -> Iterator[tuple[tt.Seat, str, object]]:
    yield KEEPER, "name", "Maren Oske"


def stand_in(journal: Journal, seat: tt.Seat, prompt: tt.Prompt[object], random: Random) -> object:
    return random.choice(["Maren Oske", "Tobit Vane"]) if prompt.key == "name" else None


@tt.hookimpl
def turntale_game() -> tt.Game[Journal]:
    return tt.Game(
        id="lighthouse",
        title="Lighthouse",
        summary="Each night a die picks an omen, and you write of it. Omens come back changed.",
        state=Journal,
        seats={KEEPER: "Keeper"},
        options=[tt.Number("nights", "How many nights?", 1, 2 * len(OMENS))],
        phases=[
            tt.Phase(arrival),
            tt.Phase(
                night,
                until=lambda journal: len(journal.entries) >= journal.nights,
                title=lambda journal, seat: f"Night {len(journal.entries) + 1}",
            ),
        ],
        actions=[tt.Ruling("extend", "Stay on for more nights", longer, extend)],
        hooks=[find_omen],
        view=view,
        setups=[tt.Setup("old_hand", "Begin as Maren Oske", old_hand)],
        stand_in=stand_in,
    )
