"""A small game that the browser table has never heard of, with one of everything."""

import turntale as tt

ANA, BO, CY = SEATS = ["first", "second", "third"]


class Parlour(tt.State):
    candles: int = 3
    haunted: bool = False
    diary: tt.Words | None = None
    notes: list[tt.Words] = []


class Confided(tt.Event[Parlour], name="confided", mechanic=True):
    diary: tt.Words

    def apply(self, parlour):
        parlour.diary = self.diary

    def tell(self, parlour):
        return f"The diary says {self.diary}."


class Noted(tt.Event[Parlour], name="noted"):
    note: tt.Words

    def apply(self, parlour):
        parlour.notes.append(self.note)

    def tell(self, parlour):
        return f"A note reads {self.note}."


class Lit(tt.Event[Parlour], name="lit", mechanic=True):
    candles: int

    def apply(self, parlour):
        parlour.candles = self.candles

    def tell(self, parlour):
        return f"{self.candles} candles burn."


GUEST = tt.Form(
    "guest",
    "Who calls?",
    dict,
    [
        tt.Text("name", "Their name", max_words=3, suggestions=["Mr Ash"]),
        tt.Narration("entrance", "How do they enter?"),
        tt.Number("age", "Their age", 1, 99),
        tt.YesNo("invited", "Were they invited?"),
        tt.Choice("mood", "Their mood", ["grave", "merry"]).optional(),
        tt.Several("gifts", "What do they bring?", ["wine", "news", "fog"], min=0),
    ],
)


async def evening(table):
    await table.ask(ANA, tt.Narration("scene", "Set the scene"))
    await table.ask(BO, tt.Narration("reply", "And then?").optional())
    diary = await table.ask(ANA, tt.Text("diary", "Where is the will hidden?"), private=True)
    table.record(Confided(diary=diary), to=ANA)
    await table.sealed([ANA, BO], tt.Text("guess", "Who did it?"))
    await table.ask(CY, tt.Confirm("knock", "Knock on the table"))
    await table.roll(CY, 2)
    await table.ask(CY, GUEST)
    await table.ask(BO, tt.GridMove("step", "Cross the room", [tt.Step("a1", "b2", "to the fire")]))
    table.reveal(diary)
    await table.ask(ANA, tt.YesNo("again", "Is that all?"))
    await table.ask(CY, tt.Choice("seat", "Where does the guest sit?", ["a2", "b1"]))


def view(parlour, viewer):
    blocks = [
        tt.Track("Candles", parlour.candles, 5),
        tt.Items("Notes", [tt.Item(note) for note in parlour.notes]),
        tt.Web("Gossip", parlour.notes, [(n - 1, n) for n in range(1, len(parlour.notes))]),
        tt.Grid("The room", 2, 2, [tt.Token("a1", "B", "the butler")]),
    ]
    # The same block for everyone, which only the gate keeps from those who may not read it.
    return [*blocks, tt.Fields("The diary", [("It says", parlour.diary or "")])]


def note(table, seat, text):
    table.record(Noted(note=text))


def light(table, seat, candles):
    table.record(Lit(candles=candles))


def whisper(table, seat, text):
    table.tell(f"A whisper: {text}", to=seat)


GAME = tt.Game(
    id="parlour",
    title="The Parlour",
    summary="An evening at home.",
    state=Parlour,
    seats=dict(zip(SEATS, ["First", "Second", "Third"], strict=True)),
    options=[tt.Number("candles", "How many candles?", 1, 5), tt.YesNo("haunted", "Haunted?")],
    phases=[tt.Phase(evening)],
    actions=[
        tt.Action("note", "Leave a note", tt.Text("note", "What does it say?"), note),
        tt.Ruling("light", "Light candles", tt.Number("candles", "How many?", 0, 5), light),
        tt.Ruling("whisper", "Whisper", tt.Text("text", "What?"), whisper, private=True),
    ],
    view=view,
)

ANSWERS = [
    (ANA, "scene", "Rain on the glass."),
    (BO, "reply", "A clock stops."),
    (ANA, "diary", "under the third stair"),
    (ANA, "guess", "the vicar's twin"),
    (BO, "guess", "the parrot"),
    (CY, "knock", True),
    (CY, "guest", {"name": "Ash", "entrance": "Wet.", "age": 9, "invited": False, "gifts": []}),
    (BO, "step", "a1 b2"),
    (ANA, "again", True),
    (CY, "seat", "b1"),
]
