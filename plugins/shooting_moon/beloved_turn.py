"""The Beloved's turn: one situation, three Hurdles for each Suitor, and a three-way roll."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from shooting_moon.consent import accepted, consent
from shooting_moon.contest import (
    break_tie,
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
    FLIRTATION,
    Passage,
    Twist,
    every_trait,
    named,
    new_word_option,
    passage,
    sheet_options,
    trait_options,
    twist,
)
from shooting_moon.events import HurdleRaised, SceneBegan, Stage, TraitAdded, TraitCrossedOut
from shooting_moon.resolution import award_points
from shooting_moon.sheet import (
    BELOVED,
    CHARACTERS,
    SUITORS,
    ResponseKind,
    Romance,
    TraitKind,
    rival,
)
from shooting_moon.wording import dice, points
from turntale import Choice, Form, Narration, Option, Seat, Table, Text, Words, player

HURDLES = 3


class Level(NamedTuple):
    dice: int
    demands: str


LEVELS = {
    1: Level(5, "something stands in each Suitor's way"),
    2: Level(7, "both Suitors are hindered, and under threat"),
    3: Level(9, "both Suitors are hindered and under threat, and the Beloved is in danger"),
}


class Situation(Passage):
    level: str


class Sacrifice(Passage):
    replacement: Words


async def beloved_turn(table: Table[Romance], beloved: Seat) -> None:
    state = table.state
    if state.has_scored(table.turn):
        return
    table.record(SceneBegan(seat=beloved, turn=table.turn))
    level = await describe_situation(table)
    for number in range(1, HURDLES + 1):
        for suitor in SUITORS:
            await face_hurdle(table, suitor, number)

    pools = await roll(table, Stage.BELOVED, {seat: state.scene.dice[seat] for seat in state.seats})
    best = compare(table, Stage.BELOVED, pools)
    if len(best) == 1:
        await _win(table, best[0], level)
        why = "You won: give each character a trait, if you like"
        await give_traits(table, best[0], CHARACTERS, why, optional=True)
    else:
        table.tell("The dice are tied.")
        why = "A tie at the top: give each character a trait before the re-roll, if you like"
        await give_traits(table, beloved, CHARACTERS, why, optional=True)
        await _win(table, await break_tie(table, pools, best), level)


async def _win(table: Table[Romance], winner: Seat, level: int) -> None:
    table.tell(f"The dice favour {table.state.name(winner)}.")
    score(table, winner, level)
    await tell_outcome(table, winner, f"The dice favour {table.state.name(winner)}.")


async def describe_situation(table: Table[Romance]) -> int:
    """Have the Beloved's player set the Level and the scene. Return the Level."""

    def form(state: Romance) -> Form[Situation]:
        levels = [
            Option(
                str(number),
                f"Level {number}",
                f"{dice(level.dice)} for you, "
                f"{points(table.resolve(award_points, state, BELOVED, number))} for the winner: "
                f"{level.demands}",
            )
            for number, level in LEVELS.items()
        ]
        traits = every_trait(state) + state.standing(BELOVED, TraitKind.OBSTACLE)
        traits += [each for seat in SUITORS for each in state.standing(seat, TraitKind.CONFLICT)]
        earns = "the Level's dice"
        elements = [*sheet_options(state, traits, earns), new_word_option(earns)]
        return Form(
            "situation",
            "Put both Suitors to the test",
            Situation,
            [Choice("level", "How dire is it?", levels), *passage(elements, "What is happening?")],
            help="Each Suitor will earn dice with three Responses. Then all three of you roll, "
            "and only one gains the points.",
        )

    situation = await table.ask(BELOVED, form)
    element, level = await named(table, BELOVED, situation.element), int(situation.level)
    table.record(HurdleRaised(seat=BELOVED, element=element, dice=LEVELS[level].dice, level=level))
    return level


async def face_hurdle(table: Table[Romance], suitor: Seat, number: int) -> None:
    title = f"Hurdle {number} of {HURDLES} for {table.state.name(suitor)}: how does it strike them?"
    rule = "Say what the situation throws at them, such as “The stair gives way.” They respond."
    await table.ask(BELOVED, Narration("impact", title, help=rule))
    given = len(table.state.scene.responses)
    while len(table.state.scene.responses) == given:  # A Response that is refused is chosen again.
        kind = await table.ask(suitor, lambda state: _approaches(table, suitor))
        await RESPONSES[kind].play(table, suitor)


def _approaches(table: Table[Romance], suitor: Seat) -> Choice[ResponseKind]:
    state = table.state
    possible = {
        ResponseKind.TRAIT: state.traits_of(suitor) or state.world,
        ResponseKind.CONFLICT: state.standing(suitor, TraitKind.CONFLICT),
        ResponseKind.SACRIFICE: state.traits_of(suitor),
    }
    options = [
        Option(kind, response.label, price(table, suitor, kind) + response.terms)
        for kind, response in RESPONSES.items()
        if possible.get(kind, True)
    ]
    rule = "The more it costs you, the more dice it adds to your pool."
    title = f"How does {state.name(suitor)} respond?"
    return Choice("approach", title, options, help=rule, facts=odds(state))


# The six Responses


async def use_trait(table: Table[Romance], suitor: Seat) -> None:
    def form(state: Romance) -> Form[Passage]:
        earns = price(table, suitor, ResponseKind.TRAIT)
        fields = passage(sheet_options(state, state.traits_of(suitor), earns))
        rule = f"Show how it meets the Hurdle, for {earns}."
        return Form("use_trait", "Respond with a trait or the World", Passage, fields, help=rule)

    answer = await table.ask(suitor, form)
    earn_dice(table, suitor, suitor, ResponseKind.TRAIT, answer.element)


async def use_conflict(table: Table[Romance], suitor: Seat) -> None:
    conflict, name = f"{suitor}.{TraitKind.CONFLICT}", table.state.name(suitor)
    title = f"Respond with your Conflict, “{table.state.label(conflict)}”"
    rule = "Let it make things harder for you, and take a trait that shows it."
    answer = await table.ask(suitor, Form("use_conflict", title, Twist, twist(name), help=rule))
    table.record(TraitAdded(character=suitor, text=answer.trait, author=suitor))
    earn_dice(table, suitor, suitor, ResponseKind.CONFLICT, conflict)


async def complicate(table: Table[Romance], suitor: Seat) -> None:
    title = f"How do you make trouble for {table.state.name(rival(suitor))}?"
    rule = f"It counts if {player(BELOVED)} approves. If not, you choose again."
    narration = await table.ask(suitor, Narration("complicate", title, proposal=True, help=rule))
    asked = consent("Do you approve?", _terms(table, suitor, ResponseKind.COMPLICATION))
    if await accepted(table, suitor, narration, [BELOVED], asked, friends=[BELOVED]):
        earn_dice(table, suitor, suitor, ResponseKind.COMPLICATION, None)


async def flirt(table: Table[Romance], suitor: Seat) -> None:
    rule = "Meet the Hurdle with a look, a word or a touch."
    await table.ask(suitor, Narration("flirt", "How do you flirt your way through?", help=rule))
    earn_dice(table, suitor, suitor, ResponseKind.FLIRTATION, FLIRTATION)


async def take_suggestion(table: Table[Romance], suitor: Seat) -> None:
    name, adviser = table.state.name(suitor), rival(suitor)
    earns = price(table, suitor, ResponseKind.SUGGESTION)
    rule = f"If they take it they earn {earns}, and the trait. Skip if you have none to offer."
    fields = twist(name, proposal=True)
    form = Form("suggest", f"Suggest a Response for {name}", Twist, fields, help=rule)
    if suggestion := await table.ask(adviser, form.optional()):
        question = f"Do you take it, with the trait “{suggestion.trait}”?"
        asked = consent(question, _terms(table, suitor, ResponseKind.SUGGESTION))
        if await accepted(table, adviser, suggestion.narration, [suitor], asked):
            table.record(TraitAdded(character=suitor, text=suggestion.trait, author=adviser))
            earn_dice(table, suitor, suitor, ResponseKind.SUGGESTION, None)


async def sacrifice(table: Table[Romance], suitor: Seat) -> None:
    def form(state: Romance) -> Form[Sacrifice]:
        earns = f"crossed out for {price(table, suitor, ResponseKind.SACRIFICE)}"
        fields = [
            Choice("element", "Which?", trait_options(state, state.traits_of(suitor), earns)),
            Narration("narration", "How is it lost?", proposal=True),
            Text("replacement", "The related, much worse trait that replaces it"),
        ]
        rule = "Both the others must agree that it is a good one. If not, you choose again."
        return Form("sacrifice", "Give up a good trait", Sacrifice, fields, help=rule)

    answer = await table.ask(suitor, form)
    lost = table.state.label(answer.element)
    question = f"Is “{lost}” a good trait, and “{answer.replacement}” a much worse one?"
    asked = consent(question, _terms(table, suitor, ResponseKind.SACRIFICE))
    if await accepted(table, suitor, answer.narration, [rival(suitor), BELOVED], asked):
        table.record(TraitCrossedOut(trait=answer.element))
        table.record(TraitAdded(character=suitor, text=answer.replacement, author=suitor))
        earn_dice(table, suitor, suitor, ResponseKind.SACRIFICE, answer.element)


def _terms(table: Table[Romance], suitor: Seat, kind: ResponseKind) -> str:
    gains = f"{table.state.name(suitor)} gains {price(table, suitor, kind)}"
    return f"With a yes, {gains}. After a no, {player(suitor)} chooses again."


class Approach(NamedTuple):
    play: Callable[[Table[Romance], Seat], Awaitable[None]]
    label: str
    terms: str = ""


RESPONSES = {
    ResponseKind.TRAIT: Approach(use_trait, "Use a trait or the World"),
    ResponseKind.CONFLICT: Approach(use_conflict, "Use your Conflict", ", and a new trait"),
    ResponseKind.COMPLICATION: Approach(
        complicate, "Make trouble for your rival", " if the Beloved's player approves"
    ),
    ResponseKind.FLIRTATION: Approach(flirt, "Flirt"),
    ResponseKind.SUGGESTION: Approach(
        take_suggestion, "Hear your rival's suggestion", " if you take it, and the trait it brings"
    ),
    ResponseKind.SACRIFICE: Approach(
        sacrifice, "Give up a good trait", " if all agree, and a much worse trait in its place"
    ),
}
