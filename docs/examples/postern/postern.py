"""The Postern: a town is under siege, and someone on its council is selling it."""

from collections import Counter

import turntale as tt

STORES = {
    "well": "The well",
    "granary": "The granary",
    "armoury": "The armoury",
    "mill": "The mill",
}
QUESTIONS = [
    "Someone you love is outside the walls. Who, and why there?",
    "You were seen where you had no business. What do you say you were doing?",
    "What have you hidden from the rationing?",
    "The besiegers' captain knows you by name. How?",
    "What did this town once refuse you?",
    "Whom did you have to turn away from your door today?",
    "There is fresh mud on your boots. Where is it from?",
    "A child asks you how this will end. What do you tell them?",
    "You have paid off an old debt, in silver. Whose was it?",
    "Which of the council did you once trust with your life?",
    "What would you save, if you could carry one thing?",
    "You have not slept since the siege began. What do you hear at night?",
]


class Town(tt.State):
    sworn: list[tt.Seat] = []
    """Those who have taken the besiegers' silver."""
    warden: tt.Seat = ""
    ruined: list[str] = []
    cellar: list[tt.Seat] = []
    is_quiet: bool = False
    """A night has passed with no harm done, so the traitors are caught."""
    has_posted: list[tt.Seat] = []
    questions: tt.Deck = tt.Deck()

    @property
    def free(self) -> list[tt.Seat]:
        return [seat for seat in self.seats if seat not in self.cellar]

    @property
    def at_large(self) -> list[tt.Seat]:
        return [seat for seat in self.sworn if seat not in self.cellar]

    @property
    def has_fallen(self) -> bool:
        return len(self.ruined) == len(STORES)

    @property
    def is_decided(self) -> bool:
        return self.is_quiet or self.has_fallen


class Harm(tt.Model):
    store: str
    sign: tt.Words


class Bought(tt.Event[Town], name="bought"):
    sworn: list[tt.Seat]

    def apply(self, town: Town) -> None:
        town.sworn = self.sworn

    def tell(self, town: Town) -> str:
        return f"{names(self.sworn)} took the besiegers' silver. Tell nobody."


class Appointed(tt.Event[Town], name="appointed"):
    seat: tt.Seat

    def apply(self, town: Town) -> None:
        town.warden = self.seat

    def tell(self, town: Town) -> str:
        return "You are the warden. Each night you can watch one door."


class Watched(tt.Event[Town], name="watched"):
    seat: tt.Seat
    is_bought: bool

    def tell(self, town: Town) -> str:
        return f"{tt.player(self.seat)} {'counts silver' if self.is_bought else 'sleeps soundly'}."


class Ruined(tt.Event[Town], name="ruined"):
    store: str

    def apply(self, town: Town) -> None:
        town.ruined.append(self.store)

    def tell(self, town: Town) -> str:
        return f"{STORES[self.store]} is found ruined."


class LockedUp(tt.Event[Town], name="locked_up"):
    seat: tt.Seat

    def apply(self, town: Town) -> None:
        town.cellar.append(self.seat)

    def tell(self, town: Town) -> str:
        return f"The cellar door shuts on {tt.player(self.seat)}."


class Unmasked(tt.Event[Town], name="unmasked"):
    sworn: list[tt.Seat]
    warden: tt.Seat

    def tell(self, town: Town) -> str:
        fate = (
            "The postern is unbarred, and the town falls." if town.has_fallen else "The town holds."
        )
        warden, sworn = tt.player(self.warden), names(self.sworn)
        return f"{fate} The warden was {warden}. The silver went to {sworn}."


def names(seats: list[tt.Seat]) -> str:
    return " and ".join(map(tt.player, seats))


def people(seats: list[tt.Seat]) -> list[tt.Option[str]]:
    return [tt.Option(seat, tt.player(seat)) for seat in seats]


async def council(table: tt.Table[Town]) -> None:
    town = table.state
    if not town.sworn:
        warden, *others = table.shuffle(town.seats)
        sworn = sorted(others[: 2 if len(town.seats) >= 6 else 1])
        table.record(Bought(sworn=sworn), to=sworn)
        table.record(Appointed(seat=warden), to=warden)
    table.tell("The siege is in its ninth week, and someone on the council has been bought.")
    await table.together(town.seats, tt.Narration("who", "Who are you, and what is your trade?"))


async def night(table: tt.Table[Town]) -> None:
    town = table.state
    table.tell("Night falls.")
    if not town.at_large:
        table.set(town, "is_quiet", True)
        table.tell("At dawn, nothing is amiss.")
        return
    standing = [tt.Option(id_, name) for id_, name in STORES.items() if id_ not in town.ruined]
    sign = tt.Narration("sign", "What trace do you leave?", help="All will read it, unsigned.")
    harm = tt.Form("harm", "Earn your silver", Harm, [sign, tt.Choice("store", "Where?", standing)])
    traitor = town.at_large[table.round % len(town.at_large)]  # Two take turns.
    asked: dict[tt.Seat, tt.Prompt[Harm | str]] = {traitor: harm}
    if town.warden in town.free:
        doors = people([seat for seat in town.free if seat != town.warden])
        asked[town.warden] = tt.Choice("door", "Whose door do you watch?", doors)
    answers = await table.unseen(table.together(list(asked), asked))
    for seat, answer in answers.items():
        if isinstance(answer, Harm):
            table.record(Ruined(store=answer.store))
            table.reveal(answer.sign)
        else:
            table.record(Watched(seat=answer, is_bought=answer in town.sworn), to=seat)


async def day(table: tt.Table[Town], seat: tt.Seat) -> None:
    question = "What reaches you, down in the cellar?"
    if seat in table.state.free:
        question = table.deal(table.state.questions, QUESTIONS)
        table.discard(table.state.questions, question)
    if not table.state.questions.left(QUESTIONS):
        table.reshuffle(table.state.questions)
    table.tell(f"For {tt.player(seat)}: {question}")
    await table.ask(seat, tt.Narration("scene", question, help="You need not tell the truth."))


async def vote(table: tt.Table[Town]) -> None:
    free = table.state.free
    ballot = tt.Choice("vote", "Who goes to the cellar?", people(free), help="Talk first.")
    votes = Counter((await table.sealed(free, ballot)).values())
    (seat, count), *_ = votes.most_common()
    if list(votes.values()).count(count) > 1:
        table.tell("The council cannot agree.")
        return
    table.tell(f"By {count} votes of {len(free)}, the council turns on {tt.player(seat)}.")
    await table.ask(seat, tt.Narration("plea", "What do you say as they take you down?"))
    table.record(LockedUp(seat=seat))


async def reckoning(table: tt.Table[Town]) -> None:
    town = table.state
    table.record(Unmasked(sworn=town.sworn, warden=town.warden))
    table.tell("The council asks why.")
    await table.together(town.sworn, tt.Narration("why", "Why did you do it?"))
    loyal = [seat for seat in town.seats if seat not in town.sworn]
    table.open_scene("A year later")
    await table.together(loyal, tt.Narration("after", "Where are you, a year later?"))


def letter(town: Town, seat: tt.Seat) -> tt.Prompt[tt.Words] | None:
    is_open = seat in town.free and seat not in town.has_posted
    return tt.Text("letter", "What does it say?", help="You can do this once.") if is_open else None


def post(table: tt.Table[Town], seat: tt.Seat, words: tt.Words) -> None:
    table.set(table.state, "has_posted", [*table.state.has_posted, seat], to=())
    table.reveal(words)
    table.tell(f"An unsigned letter is nailed to the council's door: “{words}”.")


def rights(town: Town, seat: tt.Seat) -> tt.Rights:
    if seat in town.cellar and not town.is_decided:
        why = "In the cellar, you are heard only when you are asked."
        return tt.Rights(narrate=False, talk=False, whisper=False, consent=False, why=why)
    return tt.Rights()


def view(town: Town, viewer: tt.Seat | None) -> list[tt.Block]:
    stores = [tt.Item(name, crossed_out=id_ in town.ruined) for id_, name in STORES.items()]
    cellar = [tt.Item(tt.player(seat)) for seat in town.cellar]
    blocks: list[tt.Block] = [tt.Items("The stores", stores), tt.Items("In the cellar", cellar)]
    if viewer in town.sworn:
        return [tt.Fields("Your secret", [("Bought", names(town.sworn))]), *blocks]
    if viewer:
        role = "The warden" if viewer == town.warden else "Loyal"
        return [tt.Fields("Your secret", [("You are", role)]), *blocks]
    return blocks


def plotters(town: Town) -> list[tt.Seat]:
    """One alone has nobody to talk to."""
    return town.at_large if len(town.at_large) > 1 else []


@tt.hookimpl
def turntale_game() -> tt.Game[Town]:
    return tt.Game(
        id="postern",
        title="The Postern",
        summary=(
            "You are the council of a besieged town, and one of you has been bought: two, if you "
            "are six or more. Each night a traitor ruins a store, and the warden watches a door. "
            "Each day you all answer a question, and can lock one of you up. If the fourth store "
            "goes, the town falls."
        ),
        length="About an hour",
        mood="Hungry and suspicious",
        state=Town,
        seats={f"councillor{n}": f"Councillor {n}" for n in range(1, 8)},
        min_players=4,
        dice=False,
        hidden_roles=True,
        phases=[
            tt.Phase(council, title="The council"),
            tt.Rounds(
                [
                    tt.Phase(night, title="Night {round}"),
                    tt.Phase(day, each=lambda town: town.seats, title="Day {round}"),
                    tt.Phase(vote, title="Day {round}"),
                ],
                until=lambda town: town.is_decided,
            ),
            tt.Phase(reckoning, title="The reckoning"),
        ],
        actions=[tt.Action("letter", "Nail up an unsigned letter", letter, post, unseen=True)],
        channels=[
            tt.Channel("bought", "The bought", plotters),
            tt.Channel("cellar", "The cellar", lambda town: town.cellar),
        ],
        rights=rights,
        view=view,
    )
