"""Small games, each with one mistake; and some that only look as if they had one."""

import random
import time
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

import turntale as tt

CARDS = {"ash": "The Ash", "elm": "The Elm", "oak": "The Oak", "yew": "The Yew", "fir": "The Fir"}
SHARED = ["a"]
GAMES = {}


class Toy(tt.State):
    hard: bool = False
    score: int = 0
    things: list[str] = ["cup", "key"]
    spare: list[str] = []
    anything: Any = None
    hands: dict[str, list[str]] = {}
    number: int = 0


class Scored(tt.Event[Toy], name="scored"):
    points: int

    def apply(self, toy):
        toy.score += self.points


class Spoilt(tt.Event[Toy], name="spoilt"):
    how: str

    def apply(self, toy):
        match self.how:
            case "alias":
                toy.spare = toy.things
            case "constant":
                toy.spare = SHARED
            case "set":
                toy.anything = {"a", "b"}
            case "tuple":
                toy.anything = (1, 2)
            case "type":
                toy.number = "seven"
            case "random":
                toy.number = random.getrandbits(60)
            case "other":
                toy.things = ["hat"]

    def tell(self, toy):
        return CARDS[self.how] if self.how == "unsaid" else ""


class Listed(tt.Event[Toy], name="listed"):
    things: list[str]


class Chose(tt.Event[Toy], name="chose"):
    number: int

    def apply(self, toy):
        toy.number = self.number


class Dealt(tt.Event[Toy], name="dealt"):
    seat: str
    cards: list[str]

    def apply(self, toy):
        toy.hands[self.seat] = self.cards


class Cast(tt.Event[Toy], name="cast", mechanic=True):
    seat: str
    card: str

    def apply(self, toy):
        toy.hands[self.seat] = [self.card]

    def tell(self, toy):
        return f"You are {CARDS[self.card]}."


class Played(tt.Event[Toy], name="played"):
    seat: str
    card: str

    def apply(self, toy):
        toy.hands[self.seat].remove(self.card)

    def tell(self, toy):
        return f"{CARDS[self.card]} is played."


async def idle(table):
    await table.ask("a", tt.YesNo("idle", "Well?"))


def game(id_, *scripts, phases=(), **more):
    """Each script is a phase, and there is an idle one on either side of them."""
    middle = [*map(tt.Phase, scripts), *phases]
    GAMES[id_] = globals()[id_.upper()] = tt.Game(
        id=id_,
        title=id_,
        state=Toy,
        seats={"a": "A", "b": "B", "c": "C"},
        min_players=2,
        phases=[tt.Phase(idle, name="before"), *middle, tt.Phase(idle, name="after", rounds=2)],
        **more,
    )


def records(event, when=lambda table: True):
    async def script(table):
        if when(table):
            table.record(event())

    return script


def crashes(when):
    return records(lambda: Scored(points=1 // 0), when)


def does(id_, event):
    return tt.Action(id_, id_, tt.Confirm(id_, id_), lambda table, seat, _: table.record(event))


def shows(text):
    return lambda toy, viewer: [tt.Fields("Sheet", [("It", str(text(toy, viewer)))])]


# State


async def mutates(table):
    await idle(table)
    table.state.score += 1
    await idle(table)


game("mutating_script", mutates)
game("mutating_view", view=lambda toy, viewer: toy.things.append("x") or [])
for how in ("alias", "constant", "set", "tuple", "type", "random"):
    game(f"state_{how}", records(lambda how=how: Spoilt(how=how)))

# Nondeterminism

tickets = count()
game("hash_order", records(lambda: Listed(things=list(set("abcdefghijkl")))))
game("own_dice", records(lambda: Scored(points=random.getrandbits(60))))
game("global_counter", records(lambda: Scored(points=next(tickets))))

# Slips of the pen


async def forgets_to_await(table):
    table.ask("a", tt.YesNo("lost", "Well?"))


async def adds_up_too_soon(table):
    sum(table.roll("a", 2))


async def asks_a_stranger(table):
    await table.ask("z", tt.YesNo("who", "Who?"))


async def fills_a_misfit(table):
    await table.ask("a", tt.Form("score", "Score", Scored, [tt.Number("pints", "Pints", 1, 3)]))


def cheats(table, seat, value):
    table.state.score += 1


game("unawaited", forgets_to_await)
game("unawaited_roll", adds_up_too_soon)
game("stranger", asks_a_stranger)
game("misfit_form", fills_a_misfit)
game("mutating_action", actions=[tt.Action("cheat", "Cheat", tt.Confirm("cheat", "?"), cheats)])
game("strange_setup", setups=[tt.Setup("quick", "Quick", lambda toy: [("z", "idle", "yes")])])

# Play that cannot go on


async def asks_in_vain(table):
    await table.ask("a", tt.Choice("thing", "Which?", table.state.spare))


async def refuses(table):
    await table.ask("a", tt.Number("guess", "Guess", 1, 3))
    raise tt.Refused("Not that one.")


async def spins(table):
    while table.state.score < 1:
        pass


async def never_asks(table):
    while True:
        table.record(Scored(points=1))


game("empty_choice", asks_in_vain)
game("refusing", refuses)
game("unending", phases=[tt.Phase(idle, until=lambda toy: toy.score > 0)])
game("runaway", never_asks)
game("spinning", spins)

# Interruptions


async def keeps_a_thing(table):
    thing = table.state.things[0]
    await table.ask("a", tt.YesNo("use", "Use it?"))
    table.state.things.index(thing)


async def scores(table):
    await table.ask("a", tt.YesNo("ready", "Ready?"))
    table.record(Scored(points=1))


async def divides(table):
    table.record(Chose(number=6 // table.state.score))


SWAP = does("swap", Spoilt(how="other"))
game("fragile", keeps_a_thing, actions=[tt.Ruling("swap", "Swap", SWAP.prompt, SWAP.perform)])
game("unskippable", scores, idle, divides)

# Views, sentences and stand-ins

game("bad_view", view=lambda toy, viewer: [tt.Fields("Hand", toy.hands[viewer])] if viewer else [])
game("mistyped_view", view=lambda toy, viewer: [tt.Fields("Score", [("Total", toy.score)])])
game("bad_offer", actions=[tt.Action("use", "Use", lambda toy, seat: toy.spare[0], print)])
game("bad_sentence", records(lambda: Spoilt(how="unsaid")))

game("bad_stand_in", stand_in=lambda toy, seat, prompt, random: toy.spare[0])
game("wrong_stand_in", stand_in=lambda toy, seat, prompt, random: "perhaps")

# Faults that need a particular start


async def rolls(table):
    thing = table.state.things[0]
    await table.roll("a")
    table.state.things.index(thing)


game("bad_for_three", crashes(lambda table: len(table.state.seats) == 3))
game("bad_option", crashes(lambda table: table.state.hard), options=[tt.YesNo("hard", "Hard?")])
game("bad_setup", setups=[tt.Setup("quick", "Quick", lambda toy: [("b", "idle", "yes")])])
game("bad_by_hand", rolls, actions=[SWAP])

# Secrets


async def chooses(table):
    number = await table.ask("a", tt.Number("number", "Think of one", 1, 9), private=True)
    table.record(Chose(number=number), to="a")


def deals(private=True):
    async def deal(table):
        deck = table.shuffle(list(CARDS))
        for seat in table.state.seats:
            table.record(Dealt(seat=seat, cards=[deck.pop()]), to=seat if private else None)

    return deal


def plays(private=True, narrated=False):
    async def play(table):
        if hand := table.state.hands["a"]:
            card = await table.ask("a", tt.Choice("card", "Which?", hand), private=private)
            if narrated:
                await table.ask("a", tt.Narration("tale", CARDS[card]))
            table.record(Played(seat="a", card=card))

    return play


async def casts_openly(table):
    table.record(Cast(seat="a", card=table.draw(list(CARDS))))


async def scores_by_own_dice(table):
    table.record(Scored(points=random.getrandbits(60)), to="a")


async def plays_sealed(table):
    hands = {seat: tt.Choice("card", "Which?", hand) for seat, hand in table.state.hands.items()}
    for seat, card in (await table.sealed(table.state.seats, hands)).items():
        table.record(Played(seat=seat, card=card))


async def blurts(table):
    table.tell(f"The number is {table.state.number}.")


async def draws_openly(table):
    await table.ask("a", tt.Narration("omen", table.draw(list(CARDS.values()))))


async def writes_a_secret(table):
    words = await table.ask("a", tt.Text("secret", "Your secret"), private=True)
    table.record(Listed(things=[words]))
    table.tell(f"It is written: {words}")


def own_hand(toy, viewer):
    return [CARDS[card] for card in toy.hands.get(viewer, [])]


def hand_of_a(toy, viewer):
    return own_hand(toy, "a") if viewer == "b" else ""


def guess(toy, seat):
    return tt.Number("guess", "Guess", 0, toy.number)


def probe(table, seat, number):
    if number > table.state.number:
        raise tt.Refused("That is too high.")


async def guesses(table):
    probe(table, "b", await table.ask("b", tt.Number("guess", "Guess", 1, 9)))
    await table.ask("b", tt.Confirm("done", "Done?"))


async def hunts_unseen(table):
    if await table.ask("a", tt.YesNo("wolf", "Do you hunt?"), private=True):
        await table.roll("a", to=())
    await table.ask("b", tt.Confirm("dawn", "Wake"))
    await table.ask("b", tt.Confirm("done", "Done?"))


game("leaky_refusal", chooses, guesses)
game("hunts_unseen", hunts_unseen)
game("leaky_view", chooses, view=shows(lambda toy, viewer: toy.number))
game("leaky_neighbour", deals(), view=shows(hand_of_a))
game("leaky_prompt", deals(), plays(private=False))
game("leaky_action", chooses, actions=[tt.Action("guess", "Guess", guess, lambda *_: None)])
game("leaky_sentence", chooses, blurts)
game("leaky_event", deals(private=False), view=shows(own_hand))
game("leaky_deal", casts_openly, view=shows(own_hand))
game("unsteady_secret", chooses, scores_by_own_dice, view=shows(lambda toy, viewer: toy.score))

game("open_deal", casts_openly, view=shows(lambda toy, viewer: toy.hands))
game("open_play", deals(), plays(), view=shows(own_hand))
game("narrated_play", deals(), plays(narrated=True), view=shows(own_hand))
game("sealed_play", deals(), plays_sealed, view=shows(own_hand))
game("hand_sizes", deals(), view=shows(lambda toy, viewer: [len(h) for h in toy.hands.values()]))
game("open_draw", draws_openly)
game("private_words", writes_a_secret)


# What rules may not read


def tells(sentence):
    async def script(table):
        words = await table.ask("a", tt.Text("name", "Name"))
        table.tell(sentence(words))

    return script


async def asks_too_much(table):
    await table.ask("a", tt.Narration("epic", "An epic", max_length=60_000))


async def offers_a_set(table):
    await table.ask("a", tt.Choice("card", "Which?", list(CARDS), help=" ".join(set(CARDS))))


game("dated", tells(lambda words: str(date.today().year)))
game("timed", tells(lambda words: str(time.time() > 0)))
game("reads_a_file", tells(lambda words: Path(__file__).read_text()[:3]))
game("measures", tells(lambda words: str(len(words))))
game("slices", tells(lambda words: words[:1].join("()")))
game("peeks", tells(lambda words: words + "." * (not words.endswith("."))))
game("too_long", asks_too_much)
game("set_in_a_prompt", offers_a_set)
ONE_SET = tt.Action(
    "pick",
    "Pick",
    lambda toy, seat: tt.Choice("card", "Which?", set(CARDS) if seat == "a" else CARDS),
    lambda table, seat, card: None,
)
game("set_in_one_seats_action", actions=[ONE_SET])
game("set_in_a_view", view=lambda toy, viewer: [tt.Items("Cards", [*map(tt.Item, set(CARDS))])])


class Removed(tt.Event[Toy], name="removed"):
    thing: str

    def apply(self, toy):
        toy.things.remove(self.thing)


class Stocked(tt.Event[Toy], name="stocked"):
    def apply(self, toy):
        toy.things = list(CARDS)


async def wagers(table):
    table.record(Stocked())
    thing = await table.ask("a", lambda toy: tt.Choice("wager", "Which?", toy.things))
    await table.roll("a")
    table.record(Removed(thing=thing))


def stealable(toy, seat):
    return tt.Choice("thing", "Which?", toy.things) if len(toy.things) > 2 else None


async def burns_a_card(table):
    if table.state.things:
        table.record(Removed(thing=table.draw(table.state.things)))
    await idle(table)


STEAL = tt.Action("steal", "Steal", stealable, lambda t, s, thing: t.record(Removed(thing=thing)))
game(
    "robbed", wagers, actions=[does("hum", Scored(points=0)), STEAL, does("sigh", Scored(points=0))]
)
game("burning", burns_a_card)
game("open_ended", phases=[tt.Phase(idle, until=lambda toy: False)], open_ended=True)


def shows_a_private_track(toy, viewer):
    own = tt.Track("Grudge", toy.number, 5, edit=tt.Editable(toy, "number"))
    return [own] if viewer == "a" else [tt.Fields("", [("Grudge", str(toy.number))])]


game("grudge", phases=[tt.Phase(idle, rounds=12)], view=shows_a_private_track)


def takes(id_of, label_of=lambda toy, thing: thing):
    """An action that removes one of the things, whose ids are `id_of(things, thing)`."""

    def offer(toy, seat):
        options = [tt.Option(id_of(toy.things, each), label_of(toy, each)) for each in toy.things]
        return tt.Choice("thing", "Which?", options)

    def take(table, seat, id_):
        things = table.state.things
        table.record(Removed(thing=next(each for each in things if id_of(things, each) == id_)))

    return [tt.Action("take", "Take", offer, take)]


game("ids_by_place", actions=takes(lambda things, thing: f"thing{things.index(thing)}"))
game("bare_numbers", actions=takes(lambda things, thing: str(["cup", "key"].index(thing) + 1)))
game("relabelled", actions=takes(lambda _, thing: thing, lambda toy, _: f"1 of {len(toy.things)}"))
