"""Annals: a town's history, built out of order as ages, incidents and scenes."""

import turntale as tt

LEVELS = ["age", "incident", "scene"]
LINES = 4


class Secret(tt.Model):
    author: tt.Seat
    words: tt.Words


class Annals(tt.State):
    rounds: int = 2
    timeline: tt.Timeline = tt.Timeline()
    focus: str = ""
    secrets: dict[tt.Seat, Secret] = {}


class Placed(tt.Event[Annals], name="placed"):
    place: str
    moment: tt.Moment

    def apply(self, annals: Annals) -> None:
        annals.timeline.add(self.place, self.moment)

    def tell(self, annals: Annals) -> str:
        return f"The annals gain this {self.moment.note}: {self.moment.title}"


class Written(tt.Event[Annals], name="written"):
    scene: str
    text: str

    def apply(self, annals: Annals) -> None:
        annals.timeline.find(self.scene).texts.append(self.text)


class Focused(tt.Event[Annals], name="focused"):
    age: str

    def apply(self, annals: Annals) -> None:
        annals.focus = self.age

    def tell(self, annals: Annals) -> str:
        return f"The chroniclers turn to this age: {annals.timeline.find(self.age).title}"


class Confided(tt.Event[Annals], name="confided", mechanic=True):
    keeper: tt.Seat
    secret: Secret

    def apply(self, annals: Annals) -> None:
        annals.secrets[self.keeper] = self.secret

    def tell(self, annals: Annals) -> str:
        return f"{tt.player(self.secret.author)} confides in {tt.player(self.keeper)}."


async def place(table: tt.Table[Annals], seat: tt.Seat, depth: int, within: str = "") -> str:
    """Ask for a new entry and for where it falls among its siblings. Return its id."""
    level, timeline = LEVELS[depth], table.state.timeline
    title = await table.ask(seat, tt.Text(level, f"Name the {level}", max_words=12))
    when = tt.Place("when", "When was it?", timeline=timeline, depths=[depth], within=within)
    gap = await table.ask(seat, when) if len(when.options) > 1 else when.options[0].id
    table.record(Placed(place=gap, moment=tt.Moment(title=title, note=level)))
    return tt.text_id(title)


async def ages(table: tt.Table[Annals], seat: tt.Seat) -> None:
    await place(table, seat, 0)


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
    options = [tt.Option(age.id, age.title) for age in table.state.timeline.moments]
    ballot = tt.Choice("vote", "Which age next?", options, help="A tie goes to the earliest.")
    votes = list((await table.sealed(table.state.seats, ballot)).values())
    table.record(Focused(age=max((option.id for option in options), key=votes.count)))


async def incident(table: tt.Table[Annals], seat: tt.Seat) -> None:
    id_ = await place(table, seat, 2, await place(table, seat, 1, table.state.focus))
    seats = table.state.seats
    cut = tt.Narration("cut", "Cut the scene short", help="Say what interrupts it, at any time.")
    if reply := await table.interruptible(scene(table, id_, seats.index(seat)), (seats, cut)):
        table.record(Written(scene=id_, text=reply.value))
        table.record(Written(scene=id_, text="Here the page is torn."))


async def scene(table: tt.Table[Annals], id_: str, first: int) -> None:
    seats = table.state.seats
    for line in range(LINES):
        prompt = tt.Narration("line", "What happens next?", help=f"Line {line + 1} of {LINES}.")
        text = await table.ask(seats[(first + line) % len(seats)], prompt)
        table.record(Written(scene=id_, text=text))


async def unsealing(table: tt.Table[Annals]) -> None:
    for keeper, secret in table.state.secrets.items():
        table.reveal(secret.words)
        table.tell(f"All along, {tt.player(keeper)} knew this: {secret.words}")


def story(annals: Annals) -> list[tt.Chapter]:
    # A reader who may not see a secret does not get its sentence either.
    hidden = [f"{tt.player(keeper)} knew this: {s.words}" for keeper, s in annals.secrets.items()]
    return [*annals.timeline.chapters(), tt.Chapter("What the town hid", hidden)]


def view(annals: Annals, viewer: tt.Seat | None) -> list[tt.Block]:
    # Turntale shows each private text only to those who may read it.
    kept = [(tt.player(keeper), str(secret.words)) for keeper, secret in annals.secrets.items()]
    return [annals.timeline.block("Timeline"), tt.Fields("Secrets kept", kept)]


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
                when=lambda annals: bool(annals.timeline.moments),
            ),
            tt.Phase(unsealing, title="What the town hid"),
        ],
        view=view,
        story=story,
    )
