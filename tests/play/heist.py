"""A short game that asks in every way that play has to handle."""

import turntale as tt

SEATS = ["boss", "driver"]
TOOLS = [
    tt.Option("drill", "a diamond drill", "2 dice"),
    tt.Option("key", "a copied key", "1 die"),
    tt.Option("coat", "a copied uniform", "1 die"),
]


class Job(tt.State):
    loot: int = 0
    square: str = "a1"
    alarms: bool = False
    pawned: list[str] = []


class Plan(tt.Model):
    tool: str
    crew: int
    story: tt.Words
    signal: tt.Words | None


class Looted(tt.Event[Job], name="looted"):
    loot: int

    def apply(self, job):
        job.loot = self.loot

    def tell(self, job):
        return f"The loot stands at {self.loot}."


class Moved(tt.Event[Job], name="moved"):
    square: str

    def apply(self, job):
        job.square = self.square

    def tell(self, job):
        return f"The van reaches {self.square}."


class Pawned(tt.Event[Job], name="pawned"):
    tool: str

    def apply(self, job):
        job.pawned.append(self.tool)

    def tell(self, job):
        return f"{tt.player('driver')} pawns the {self.tool}."


async def mark(table):
    prompt = tt.Text("mark", "Name the mark", suggestions=["The Mint", "The Opera"])
    reply = await table.first((SEATS, prompt))
    table.tell(f"{tt.player(reply.seat)} picks the mark: {reply.value}")


def plan_form(job):
    fields = [
        tt.Choice("tool", "With what?", [each for each in TOOLS if each.id not in job.pawned]),
        tt.Number("crew", "How many go in?", 1, 4),
        tt.Narration("story", "How does it go?"),
        tt.Text("signal", "Any signal?").optional(),
    ]
    return tt.Form("plan", "Lay the plan", Plan, fields, help="A drill takes two to carry.")


async def plan(table):
    reply = await table.first(("boss", plan_form), ("driver", tt.Confirm("walk", "Walk away")))
    if reply.key == "walk":
        table.tell("The driver walks away.")
    elif reply.value.tool == "drill" and reply.value.crew < 2:
        raise tt.Refused("One cannot carry the drill.")


async def shares(table):
    claims = await table.sealed(SEATS, tt.Number("share", "Claim your share", 10_000, 99_999))
    if claims["boss"] == claims["driver"]:
        raise tt.Refused(f"{claims['driver']} is taken.")
    table.tell(f"They claim {claims['boss']} and {claims['driver']}.")


async def getaway(table):
    table.record(Looted(loot=sum(await table.roll("boss", 2))))
    steps = [tt.Step("a1", "a2"), tt.Step("a1", "b2", "Through the roadblock")]
    step = await table.ask("driver", tt.GridMove("drive", "Drive", steps))
    table.record(Moved(square=step.end))


def view(job, viewer):
    streets = tt.Grid("Streets", 3, 3, [tt.Token(job.square, "V", "the van")], ["The crew"])
    return [tt.Sheet("The job", [tt.Track("Loot", job.loot, 12)]), streets]


def opening(moves):
    answers = [
        ("boss", "mark", "The Mint"),
        ("boss", "plan", {"tool": "key", "crew": 1, "story": "In by the roof."}),
        ("boss", "share", 20_000),
        ("driver", "share", 30_000),
    ]
    return lambda job: answers[:moves]


HEIST = tt.Game(
    id="heist",
    title="The Heist",
    summary="Two thieves plan a job. Then they do it.",
    state=Job,
    seats={"boss": "Boss", "driver": "Driver"},
    options=[tt.YesNo("alarms", "Are there alarms?")],
    phases=[tt.Phase(mark), tt.Phase(plan), tt.Phase(shares), tt.Phase(getaway)],
    view=view,
    actions=[
        tt.Action(
            "boast",
            "Boast",
            tt.Text("boast", "Of what?"),
            lambda table, seat, words: table.tell(f"{tt.player(seat)} boasts of {words}."),
        ),
        tt.Action(
            "stash",
            "Hide something",
            tt.Text("stash", "What do you hide?"),
            lambda table, seat, words: table.tell(f"You have hidden {words}.", to=seat),
            seats=["driver"],
            private=True,
        ),
        tt.Action(
            "pawn",
            "Pawn a tool",
            tt.Choice("tool", "Which?", TOOLS[:1]),
            lambda table, seat, tool: table.record(Pawned(tool=tool)),
            seats=["driver"],
        ),
        tt.Ruling(
            "set_loot",
            "Set the loot",
            tt.Number("loot", "To what?", 0, 12),
            lambda table, seat, loot: table.record(Looted(loot=loot)),
        ),
    ],
    setups=[
        tt.Setup("marked", "The mark is chosen", opening(1)),
        tt.Setup("planned", "The plan is laid", opening(2)),
        tt.Setup("shared", "The shares are claimed", opening(4)),
    ],
)
