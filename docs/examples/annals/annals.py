"""Annals: a town's history, built out of order as ages, incidents and scenes."""

import turntale as tt

LEVELS = ["age", "incident", "scene"]
LINES = 4


class Entry(tt.Model):
    """An age holds incidents, and an incident holds scenes."""

    id: str
    title: tt.Words
    within: list["Entry"] = []


class Secret(tt.Model):
    author: tt.Seat
    words: tt.Words


class Annals(tt.State):
    rounds: int = 2
    ages: list[Entry] = []
    entries: int = 0
    focus: str = ""
    secrets: dict[tt.Seat, Secret] = {}

    def inside(self, id_: str) -> list[Entry]:
        """Return what an age or an incident holds, or with no id, the ages."""
        everything = [*self.ages, *(incident for age in self.ages for incident in age.within)]
        return next((entry.within for entry in everything if entry.id == id_), self.ages)


class Placed(tt.Event[Annals], name="placed"):
    level: str
    parent: str
    place: int
    title: tt.Words

    def apply(self, annals: Annals) -> None:
        annals.entries += 1
        entry = Entry(id=f"{self.level}{annals.entries}", title=self.title)
        annals.inside(self.parent).insert(self.place, entry)

    def tell(self, annals: Annals) -> str:
        return (
            f"The annals gain {'a' if self.level == 'scene' else 'an'} {self.level}: {self.title}"
        )


class Focused(tt.Event[Annals], name="focused"):
    age: str

    def apply(self, annals: Annals) -> None:
        annals.focus = self.age

    def tell(self, annals: Annals) -> str:
        (title,) = (age.title for age in annals.ages if age.id == self.age)
        return f"The chroniclers turn to this age: {title}"


class Confided(tt.Event[Annals], name="confided", mechanic=True):
    keeper: tt.Seat
    secret: Secret

    def apply(self, annals: Annals) -> None:
        annals.secrets[self.keeper] = self.secret

    def tell(self, annals: Annals) -> str:
        return f"{tt.player(self.secret.author)} confides in {tt.player(self.keeper)}."


async def place(table: tt.Table[Annals], seat: tt.Seat, level: str, parent: str) -> str:
    """Ask for a new entry and for where it falls among its siblings. Return its id."""
    title = await table.ask(seat, tt.Text(level, f"Name the {level}", max_words=12))
    siblings = table.state.inside(parent)
    gaps = [tt.Option(each.id, f"Before {each.title}") for each in siblings]
    gaps.append(tt.Option("last", "After all the others"))
    gap = await table.ask(seat, tt.Choice("when", "When was it?", gaps)) if siblings else "last"
    index = [each.id for each in gaps].index(gap)
    table.record(Placed(level=level, parent=parent, place=index, title=title))
    return table.state.inside(parent)[index].id


async def ages(table: tt.Table[Annals], seat: tt.Seat) -> None:
    await place(table, seat, "age", "")


async def secrets(table: tt.Table[Annals]) -> None:
    seats = table.state.seats
    keepers = {seat: seats[index - 1] for index, seat in enumerate(seats)}
    rule = "Only they can read it until the end. They should hint at it in their scenes."
    prompts = {
        seat: tt.Text("secret", f"Tell {tt.player(keeper)} what the town hides", help=rule)
        for seat, keeper in keepers.items()
    }
    for seat, words in (await table.together(seats, prompts, private=True)).items():
        table.record(Confided(keeper=keepers[seat], secret=Secret(author=seat, words=words)))
        table.reveal(words, to=keepers[seat])


async def vote(table: tt.Table[Annals]) -> None:
    options = [tt.Option(age.id, age.title) for age in table.state.ages]
    ballot = tt.Choice("vote", "Which age next?", options, help="A tie goes to the earliest.")
    votes = list((await table.sealed(table.state.seats, ballot)).values())
    table.record(Focused(age=max((option.id for option in options), key=votes.count)))


async def incident(table: tt.Table[Annals], seat: tt.Seat) -> None:
    await place(table, seat, "scene", await place(table, seat, "incident", table.state.focus))
    seats = table.state.seats
    cut = tt.Narration("cut", "Cut the scene short", help="Say what interrupts it, at any time.")
    if await table.interruptible(scene(table, seats.index(seat)), (seats, cut)):
        table.tell("Here the page is torn.")


async def scene(table: tt.Table[Annals], first: int) -> None:
    seats = table.state.seats
    for line in range(LINES):
        prompt = tt.Narration("line", "What happens next?", help=f"Line {line + 1} of {LINES}.")
        await table.ask(seats[(first + line) % len(seats)], prompt)


async def unsealing(table: tt.Table[Annals]) -> None:
    for keeper, secret in table.state.secrets.items():
        table.reveal(secret.words)
        table.tell(f"All along, {tt.player(keeper)} knew this: {secret.words}")


def tree(entries: list[Entry], depth: int = 0) -> list[tt.Item]:
    return [tt.Item(e.title, LEVELS[depth], children=tree(e.within, depth + 1)) for e in entries]


def view(annals: Annals, viewer: tt.Seat | None) -> list[tt.Block]:
    # Turntale shows each private text only to those who may read it.
    kept = [(tt.player(keeper), str(secret.words)) for keeper, secret in annals.secrets.items()]
    return [tt.Items("Timeline", tree(annals.ages)), tt.Fields("Secrets kept", kept)]


def everyone(annals: Annals) -> list[tt.Seat]:
    return annals.seats


@tt.hookimpl
def turntale_game() -> tt.Game[Annals]:
    return tt.Game(
        id="annals",
        title="Annals",
        summary=(
            "Name the ages of a town, and confide a secret to your neighbour. Then vote for an "
            "age, add incidents to it and play their scenes. The secrets come out at the end."
        ),
        state=Annals,
        seats={f"chronicler{n}": f"Chronicler {n}" for n in range(1, 6)},
        min_players=2,
        options=[tt.Number("rounds", "How many votes?", 1, 5)],
        phases=[
            tt.Phase(ages, each=everyone, title="An age"),
            tt.Phase(secrets),
            tt.Rounds(
                # Players can skip any turn, so there may be no age, or no vote.
                [tt.Phase(vote), tt.Phase(incident, each=everyone, when=lambda a: bool(a.focus))],
                rounds=lambda annals: annals.rounds,
                when=lambda annals: bool(annals.ages),
            ),
            tt.Phase(unsealing, title="What the town hid"),
        ],
        view=view,
    )
