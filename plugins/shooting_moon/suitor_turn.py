"""A Suitor's turn: free play, a Hurdle, three Responses, the First Pool and perhaps a Second."""

from functools import partial

from shooting_moon.consent import accepted, consent
from shooting_moon.contest import (
    compare,
    earn_dice,
    give_traits,
    odds,
    price,
    roll,
    score,
    tell_outcome,
)
from shooting_moon.elements import (
    A_TRAIT,
    Passage,
    every_trait,
    flirtation_option,
    named,
    new_word_option,
    passage,
    sheet_options,
    trait_options,
    world_options,
)
from shooting_moon.events import HurdleRaised, LocationChosen, SceneBegan, Stage, TraitAdded
from shooting_moon.second_pool import earn_second_pool, roll_second_pool
from shooting_moon.sheet import (
    BELOVED,
    SUITORS,
    ResponseKind,
    Romance,
    TraitKind,
    rival,
)
from shooting_moon.wording import dice
from turntale import Choice, Form, Narration, Option, Seat, Table, Text, Words, YesNo, player

HURDLE_DICE = 5
RESPONSES = 3


class Hurdle(Passage):
    stake: Words


class Answer(Passage):
    for_partner: bool | None = None


async def suitor_turn(table: Table[Romance], suitor: Seat) -> None:
    if table.state.has_scored(table.turn):
        return
    opponent = rival(suitor)
    table.record(SceneBegan(seat=suitor, turn=table.turn))
    await choose_location(table, suitor)
    stake = await play_until_hurdle(table, suitor)
    while len(table.state.scene.responses) < RESPONSES:
        await respond(table, suitor)

    counts = table.state.scene.dice
    pools = await roll(table, Stage.FIRST, {opponent: counts[opponent], suitor: counts[suitor]})
    best = compare(table, Stage.FIRST, pools)
    await resolve(table, suitor, best, stake)
    if best == [suitor]:
        return
    if count := await earn_second_pool(table, suitor):
        first, pools = best, await roll_second_pool(table, suitor, count, pools)
        best = compare(table, Stage.SECOND, pools)
        if set(best) != set(first):
            await resolve(table, suitor, best, stake)
        else:
            table.tell("The second roll changes nothing.")
    if best == [opponent]:
        await tell_outcome(table, opponent, f"Your Hurdle stops {table.state.name(suitor)}.")
    elif best != [suitor]:
        await tell_outcome(table, suitor, "It ends in a tie.")


# Free play and the Hurdle


async def choose_location(table: Table[Romance], suitor: Seat) -> None:
    def prompt(state: Romance) -> Choice[str]:
        return Choice(
            "location",
            f"Where does {state.name(suitor)} find {state.name(BELOVED)}?",
            [*world_options(state, ""), new_word_option("a new location")],
            help="Your turn opens on a scene with the Beloved, somewhere in the World: the web of "
            "places and things that you all draw on.",
            by_mention=True,
        )

    table.record(LocationChosen(word=await named(table, suitor, await table.ask(suitor, prompt))))


async def play_until_hurdle(table: Table[Romance], suitor: Seat) -> Words:
    """Play freely until the Opponent cuts in. Return the trait that they put at stake."""
    opponent, form = rival(suitor), partial(_hurdle_form, suitor=suitor)
    cut_in = await table.interruptible(free_play(table, suitor), (opponent, form))
    hurdle = cut_in.value if cut_in else await table.ask(opponent, form)
    element = await named(table, opponent, hurdle.element)
    table.record(HurdleRaised(seat=opponent, element=element, dice=HURDLE_DICE, stake=hurdle.stake))
    return hurdle.stake


async def free_play(table: Table[Romance], suitor: Seat) -> None:
    state = table.state
    rule = f"No dice yet. Play on as you like until {player(rival(suitor))} cuts in with trouble."
    prize = [("The Prize", state.prize)] if state.prize else []
    dream = [("The Dream", each.text) for each in state.standing(BELOVED, TraitKind.DREAM)]
    voice = "" if state.three_players else f" Speak for {state.name(BELOVED)} too."
    opening = f"Set the scene: how does {state.name(suitor)} go after the Prize?{voice}"
    await table.ask(suitor, Narration("free_play", opening, help=rule, facts=prize))
    if state.three_players:
        reply = f"How does {state.name(BELOVED)} answer, with the Dream in mind?"
        await table.ask(BELOVED, Narration("free_play", reply, help=rule, facts=dream))


def _hurdle_form(state: Romance, suitor: Seat) -> Form[Hurdle]:
    earns = f"{dice(HURDLE_DICE)} for you"
    traits = [
        *every_trait(state),
        *state.standing(suitor, TraitKind.CONFLICT),
        *state.standing(BELOVED, TraitKind.OBSTACLE),
    ]
    opponent = rival(suitor)
    own = [
        Option(opponent, state.name(opponent), earns, "Your own character, in person"),
        *trait_options(state, state.standing(opponent, TraitKind.CONFLICT), earns),
    ]
    elements = [*sheet_options(state, traits, earns), new_word_option(earns), *own]
    return Form(
        "hurdle",
        f"“As luck would have it…” Cut in with a Hurdle for {state.name(suitor)}",
        Hurdle,
        [
            *passage(elements, "What goes wrong?"),
            Text("stake", f"The trait that {state.name(suitor)} gains if you win", help=A_TRAIT),
        ],
        help="A Hurdle is trouble that gets in love's way: a storm, a jealous aunt, you. "
        f"You roll {dice(HURDLE_DICE)} against what three Responses can earn.",
    )


# Responses


async def respond(table: Table[Romance], suitor: Seat) -> None:
    """Take a Response from either teammate. A suggestion that is turned down counts for nothing."""
    side = table.state.side(suitor)
    forms = {seat: partial(_response_form, table, suitor, seat) for seat in side}
    reply = await table.first((side, forms))
    seat, answer = reply.seat, reply.value
    partner = _partner(table.state, suitor, seat)
    trait = table.state.traits.get(answer.element)
    if partner and (answer.for_partner or (trait and trait.character == partner)):
        earns = price(table, seat, ResponseKind.FOR_PARTNER)
        asked = consent(
            f"Is that what {table.state.name(partner)} does?",
            f"A yes earns your side {earns}; a no costs nothing.",
        )
        if await accepted(table, seat, answer.narration, [partner], asked, friends=[partner]):
            earn_dice(table, seat, suitor, ResponseKind.FOR_PARTNER, answer.element)
    else:
        table.tell(answer.narration)
        earn_dice(table, seat, suitor, ResponseKind.OWN, answer.element)


def _partner(state: Romance, suitor: Seat, seat: Seat) -> Seat | None:
    return next((other for other in state.side(suitor) if other != seat), None)


def _response_form(table: Table[Romance], suitor: Seat, seat: Seat, state: Romance) -> Form[Answer]:
    partner, other = _partner(state, suitor, seat), BELOVED if seat == suitor else suitor
    own = theirs = price(table, seat, ResponseKind.OWN)
    if partner:
        theirs = f"{price(table, seat, ResponseKind.FOR_PARTNER)} if {player(partner)} accepts"
    options = [
        *trait_options(state, state.traits_of(seat), own),
        *trait_options(state, state.traits_of(other), theirs),
        *world_options(state, own, beside=state.traits_of(seat)),
        flirtation_option(own),
    ]
    fields = passage(options, proposal=True, one_price=not partner)
    rule = "A Response shows how you meet the Hurdle, and adds dice to your side's pool."
    if partner:
        question = f"Is this a suggestion for what {state.name(partner)} does?"
        terms = f"Then it earns {theirs}. Drawing on one of their traits is always a suggestion."
        fields.append(YesNo("for_partner", question, help=terms).optional())
        rule += " Either of you may give it, for your own character or as a suggestion."
    title = f"Response {len(state.scene.responses) + 1} of {RESPONSES}: meet the Hurdle"
    return Form("response", title, Answer, fields, help=rule, facts=odds(state))


# Resolving a pool


async def resolve(table: Table[Romance], suitor: Seat, best: list[Seat], stake: Words) -> None:
    state, name = table.state, table.state.name(suitor)
    if best == [suitor]:
        table.tell(f"The dice favour {name}.")
        for seat in state.side(suitor):
            score(table, seat)
        await tell_outcome(table, suitor, f"{name} gets past the Hurdle.")
        for seat in state.side(suitor):
            await give_traits(
                table, seat, [seat], "You won: add a trait, if you like", optional=True
            )
    elif best == [rival(suitor)]:
        table.tell(f"The dice go against {name}, and bring a trait: {stake}")
        table.record(TraitAdded(character=suitor, text=stake, author=rival(suitor)))
    else:
        table.tell("The dice are tied.")
        if state.three_players:
            why = "A tie: give each Suitor a trait"
            await give_traits(table, BELOVED, SUITORS, why, optional=False)
        else:
            for seat in SUITORS:
                why = "A tie: give your rival a trait"
                await give_traits(table, seat, [rival(seat)], why, optional=False)
