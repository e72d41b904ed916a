"""Wolves and villagers, with every tool that a game of hidden roles has."""

import turntale as tt
from turntale.sessions import Catalog, Store

NAMES = ["Ana", "Bo", "Cy", "Dee", "Eli"]


class Den(tt.Model):
    bones: int = 0


class Hamlet(tt.State):
    wolves: list[tt.Seat] = []
    seer: tt.Seat = ""
    dead: list[tt.Seat] = []
    den: Den = Den()


class Bitten(tt.Event[Hamlet], name="bitten"):
    wolves: list[tt.Seat]

    def apply(self, hamlet):
        hamlet.wolves = self.wolves

    def tell(self, hamlet):
        return "You are a wolf."


class Died(tt.Event[Hamlet], name="died"):
    seat: tt.Seat

    def apply(self, hamlet):
        hamlet.dead.append(self.seat)

    def tell(self, hamlet):
        return f"{tt.player(self.seat)} is dead."


def living(hamlet):
    return [seat for seat in hamlet.seats if seat not in hamlet.dead]


def anyone(key, hamlet):
    return tt.Choice(key, f"Whom do you {key}?", [tt.Option(s, tt.player(s)) for s in hamlet.seats])


async def deal(table):
    seer, *wolves = table.shuffle(table.state.seats)[:3]
    table.record(Bitten(wolves=sorted(wolves)), to=wolves)
    table.set(table.state, "seer", seer, to=seer)


async def night(table):
    hamlet = table.state
    table.tell("Night falls.")
    asked = dict.fromkeys(hamlet.wolves, anyone("eat", hamlet))
    asked[hamlet.seer] = tt.Narration("dream", "What do you dream?")
    answers = await table.within(600, table.unseen(table.together(list(asked), asked)))
    if dream := answers.pop(hamlet.seer, None):
        table.reveal(dream)
    for victim in sorted(set(answers.values()) - set(hamlet.dead)):
        table.record(Died(seat=victim))


async def day(table):
    await table.together(living(table.state), tt.Confirm("sleep", "Go to bed"))


async def prowl(table, seat, sure):
    await table.ask(seat, tt.Text("where", "Where do you prowl?"))


def rights(hamlet, seat):
    lives = seat not in hamlet.dead
    return tt.Rights(narrate=lives, talk=lives, whisper=lives, consent=lives, why="You are dead.")


def view(hamlet, viewer):
    if viewer not in hamlet.wolves:
        return []
    bones = tt.Editable(hamlet.den, "bones")
    return [tt.Track("Bones", hamlet.den.bones, 9, edit=bones)]


def offer_to_wolves(hamlet, seat):
    return tt.Confirm("prowl", "Prowl") if seat in hamlet.wolves else None


GAME = tt.Game(
    id="hamlet",
    title="Hamlet",
    state=Hamlet,
    seats={name.lower(): "Villager" for name in NAMES},
    hidden_roles=True,
    phases=[
        tt.Phase(deal),
        tt.Rounds(
            [tt.Phase(night, title="Night {round}"), tt.Phase(day, title="Day {round}")],
            rounds=2,
            until=lambda hamlet: not living(hamlet),
        ),
    ],
    actions=[tt.Action("prowl", "Prowl", offer_to_wolves, prowl, asks=True, unseen=True)],
    channels=[tt.Channel("pack", "The pack", lambda hamlet: hamlet.wolves)],
    rights=rights,
    view=view,
)


@tt.hookimpl
def turntale_game():
    return GAME


def catalog():
    return Catalog([GAME], installed=False)


def roles_of(session):
    """Return the two wolves and the seer, by their seats."""
    (bitten, seer) = (e.data for e in next(session.log(owner=True)).events if e.to)
    return *bitten["wolves"], seer["value"]


def seed_for(*roles):
    with Store(":memory:", catalog=catalog()) as store:
        return next(n for n in range(999) if roles_of(store.new("hamlet", NAMES, seed=n)) == roles)
